"""Programs for walks along lines: reductions, scans, softmax and scatters."""

import math
import struct
from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise
from typing import Any

from ...._core import caches
from ...._core.dtypes import dtype
from ...._planner.nest import Loops, Nest, read_numel, words
from ...._scalar.op import Op
from ...._scalar.reductions import Form, TypedReduction
from ...._scalar.table import WIDE_FLOATS
from ...interface import Launch
from .. import abi
from ..kernels import kernel
from ..runtime import memory
from ..runtime.launcher import bind, get_num_threads, launcher, program, simple
from . import routines
from .walks import Walker

_METHODS = {Form.SCAN: abi.SCANNING, Form.NORMALISE: abi.NORMALISING}
_FAR_BYTES = 1 << 20
"""Random writes to a larger target wait for memory, which a second thread can do too."""
_MOST_RANGES = 8
_share = struct.Struct(f"{len(abi.Share._fields)}q").pack


def _read(start: bytes) -> tuple[abi.Head, abi.Walk]:
    head, walk = start[: abi.BODY_AT], start[abi.WALK_AT : abi.MOVERS_AT]
    return abi.Head(*memoryview(head).cast("q")), abi.Walk(*memoryview(walk).cast("q"))


@caches.small
def reduction(typed: TypedReduction) -> Callable[[Nest], Launch | None]:
    method, stored = _METHODS.get(typed.reduction.form, abi.REDUCING), typed.prologue.stored
    # Reading is cheap beside writing, so a second thread pays later than the bytes would say.
    traffic = max(sum([of.itemsize for of in stored[1:]]), 2) // 2
    width = max(typed.element.itemsize, 4, *[of.itemsize for of in stored])
    walker = Walker(
        method,
        partial(routines.reducing, typed),
        [0 if method == abi.REDUCING else typed.out.itemsize, *routines.movable(typed.prologue)],
        routines.block_width(typed.prologue, width),
        traffic if method == abi.REDUCING else 8 * traffic,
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
    if not start and walker.demand.method == abi.NORMALISING:
        return None
    launch, (head, walk) = walker.launch(nest, start), _read(start)

    def in_parts(*operands: Any) -> int:
        slots = memory.allocate(head.units * walk.state_bytes)
        return launch(*operands, slots.address, bytearray(8 * head.units // walk.parts))

    return launch if walk.parts == 1 else in_parts


@cache
def _scattering(op: Op, of: dtype) -> Walker:
    width = of.itemsize
    routine = routines.single(routines.scatter_kernel(op, of), (width, width, 8, 8), 0, 0)
    return Walker(
        abi.SCATTERING, lambda _: routine, (), width, 4 * width + 16, short_line=0, few_lines=4
    )


def scatter(op: Op, of: dtype, nest: Nest, size: int, step: int) -> Launch:
    """The lines run along the indexed dimension, so a thread that owns a line owns its target."""
    walker, step = _scattering(op, of), step * of.itemsize
    start, shares = walker.choose(nest), _share(step, 0, size, True)
    if read_numel(nest)[0] >= abi.SMALL and (ranges := min(get_num_threads(), _MOST_RANGES)) > 1:
        (head, walk), (shape, strides, *_) = _read(start), Loops.of(nest)
        groups = math.prod(shape[1:]) // (walk.columns if walk.column_dim else walk.rows)
        in_lines = walk.column_dim and walk.columns * of.itemsize >= abi.LINE
        if groups < get_num_threads() and (in_lines or size * abs(step) > _FAR_BYTES):
            # Too few lines to share: each thread takes them all, for a range of the indices.
            cuts = pairwise([k * size // ranges for k in range(ranges + 1)])
            shares = b"".join([_share(step, low, high - low, False) for low, high in cuts])
            strides = (*[(*each, 0) for each in strides], (0,) * len(shape) + (4,))
            nest = Loops((*shape, ranges), strides, depth=1).packed()
            start = words(head._replace(units=head.units * ranges)) + start[abi.BODY_AT :]
    launch = walker.launch(nest, start)
    return lambda count, target, source, index: launch(count, target, source, index, shares)


@cache
def copy_and_scatter(op: Op, of: dtype) -> Launch:
    return simple(routines.scatter_kernel(op, of, "copy_and_scatter"), 6 * of.itemsize + 8)


@cache
def running_extreme(name: str, of: dtype) -> Launch:
    return simple(kernel("running", "running_extreme", name, of._name), 32)


@cache
def layer_norm(of: dtype) -> Launch:
    task, scratch = kernel("layer_norm", "layer_norm", of._name), 24 * abi.NORMALISED_ROWS
    return bind(launcher(), program(task, traffic=3 * of.itemsize, scratch=scratch))


@cache
def index_checker() -> Launch:
    """`launch(count, indices, size)`."""
    return simple(kernel("scatter", "check_indices"), 4)
