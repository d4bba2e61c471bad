"""Programs for walks along lines: reductions, scans, softmax and scatters."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from ...._core import caches
from ...._core.dtypes import dtype
from ...._planner.nest import Nest
from ...._scalar.reductions import Form, TypedReduction
from ...._scalar.table import WIDE_FLOATS
from ...interface import Launch
from .. import kernel
from ..loops import records, routines
from ..loops.walkers import Walker
from ..runtime import abi, memory
from ..runtime.launcher import simple

_METHODS = {Form.SCAN: records.SCANNING, Form.NORMALISE: records.NORMALISING}


def _read(start: bytes) -> tuple[abi.Head, records.Walk]:
    head, walk = start[: abi.PARAMS_AT], start[records.WALK_AT : records.MOVERS_AT]
    return abi.Head(*memoryview(head).cast("q")), records.Walk(*memoryview(walk).cast("q"))


@caches.small
def reduction(typed: TypedReduction) -> Callable[[Nest], Launch | None]:
    method, stored = _METHODS.get(typed.reduction.form, records.REDUCING), typed.prologue.stored
    # Reading is cheap beside writing, so a second thread pays later than the bytes would say.
    traffic = max(sum([of.itemsize for of in stored[1:]]), 2) // 2
    width = max(typed.element.itemsize, 4, *[of.itemsize for of in stored])
    walker = Walker(
        method,
        partial(routines.reducing, typed),
        [
            0 if method == records.REDUCING else typed.out.itemsize,
            *routines.movable(typed.prologue),
        ],
        routines.block_width(typed.prologue, width),
        traffic if method == records.REDUCING else 8 * traffic,
        **_limits(typed),
    )
    return walker.or_else(partial(_large, walker))


def _limits(typed: TypedReduction) -> dict[str, int]:
    """Some steps take shorter rows than the loops that LLVM vectorises."""
    form, of = typed.reduction.form, typed.element
    if form is Form.SCAN:
        return {"short_line": 0, "few_lines": 0}
    if form is Form.NORMALISE:
        return {"short_line": 8, "few_lines": 8}
    return {"short_line": 8, "few_lines": 3} if form is Form.REDUCE and of in WIDE_FLOATS else {}


def _large(walker: Walker, nest: Nest) -> Launch | None:
    start = walker.choose(nest)
    if not start and walker.demand.method == records.NORMALISING:
        return None
    launch, (head, walk) = walker.launch(nest, start), _read(start)

    def in_parts(*operands: Any) -> int:
        slots = memory.allocate(head.units * walk.state_bytes)
        return launch(*operands, slots.address, bytearray(8 * head.units // walk.parts))

    return launch if walk.parts == 1 else in_parts


@cache
def running_extreme(name: str, of: dtype) -> Launch:
    return simple(kernel("reduce.cummax", "running_extreme", name, of._name), 32)
