"""The plans of reductions and scans. Softmax and `cummax` run by their decompositions."""

import math
from typing import Any, NamedTuple

from ...._core.integers import ceil_div
from ...._jit.kernel import Kernel
from ...._planner.nest import Loops, Nest
from ...._primitives.reduction import Reduce, Scan
from ...._primitives.spec import Spec
from ...._scalar.reductions import CUMPROD, STATE_BYTES, Form, TypedReduction
from ...._scalar.table import INEXACT
from ...interface import Launch
from .. import implements, kernel
from ..loops.sweeps import RANK, names, sweep_of

_ENOUGH_THREADS = 1 << 18
"""A line is shared until there are so many threads in all."""
_FEWEST_ITEMS = 16
"""No thread takes fewer of a line's elements."""
_MERGED_AT_ONCE = 64
"""The states that one thread merges in a later pass."""


class Pass(NamedTuple):
    """One launch of a kernel, which gets this as a plain tuple."""

    lines: int
    length: int
    items: int
    """The elements or states that each line has left."""
    parts: int
    """The threads that share them."""
    neighbours: int
    """Whether those threads are next to each other."""
    source: int
    """The address of the states to read, or 0 for the inputs."""
    target: int
    """The address of the states to write, or 0 for the output."""
    before: int
    """The address of the scanned states that a scan starts from, or 0."""


def reduction_kernel(typed: TypedReduction, indexing: str) -> Kernel:
    row, (op, (result, inputs), (_, *stored)), out = typed
    dtypes = names(result, *inputs), names(out, *stored)
    function = "scan" if row.form is Form.SCAN else "reduce"
    return kernel("reduction.reductions", function, row.name, op.name, indexing, *dtypes)


def _shares(lines: int, length: int) -> list[int]:
    """How many threads share a line, in each pass of a reduction. The last pass has one."""
    passes = [max(min(_ENOUGH_THREADS // lines, length // _FEWEST_ITEMS), 1)]
    while passes[-1] > 1:
        passes.append(ceil_div(passes[-1], _MERGED_AT_ONCE))
    return passes


@implements(Reduce)
def plan_reduce(primitive: Reduce, out: Spec, *specs: Spec) -> Launch:
    locates = primitive.reducer.reduction.form is Form.LOCATE
    return _plan_passes(out.ttype.backend, *primitive.loops(out, specs[1:] if locates else specs))


@implements(Scan)
def plan_scan(primitive: Scan, out: Spec, *inputs: Spec) -> Launch:
    return _plan_passes(out.ttype.backend, *primitive.loops(out, inputs))


def _plan_passes(gpu: Any, typed: TypedReduction, nest: Nest, *last: int | bytes) -> Launch:
    """`last` is the operand that the reduction's form has after the tensors, if it has one."""
    loops = Loops.of(nest)
    if loops.depth > RANK:
        raise NotImplementedError(
            f"{typed.reduction}(): on CUDA, at most {RANK} dimensions with gaps between "
            "them can be reduced at once; call .contiguous() first"
        )
    finish_strides = (0,) * len(loops.shape)
    sweep = sweep_of(loops.shape, [*loops.strides, finish_strides], typed.widths)
    chosen = reduction_kernel(typed, sweep.indexing)
    length = math.prod(loops.shape[: loops.depth])
    lines = math.prod(sweep.shape) // length
    neighbours = int(loops.speeds[0] == min(loops.speeds))
    # A stretch's product may overflow where the running product, being tiny or zero, does not.
    in_order = typed.reduction is CUMPROD and typed.element in INEXACT
    shares = [1] if in_order else _shares(lines, length)

    def launch(_: int, *operands: int | bytes) -> bool:
        addresses, _held = gpu.addresses(operands + last)
        states = [gpu.allocate(lines * parts * STATE_BYTES) for parts in shares[:-1]]
        places = [0, *[each.address for each in states], 0]
        passes = [
            Pass(lines, length, items, parts, neighbours, source, target, before=0)
            for items, parts, source, target in zip([length, *shares], shares, places, places[1:])
        ]
        if typed.reduction.form is Form.SCAN:
            passes += [up._replace(target=0, before=up.target) for up in reversed(passes[:-1])]
        for each in sweep.launches(addresses):
            for this in passes:
                gpu.run(chosen, lines * this.parts, sweep.shape, each, tuple(this))
        return True

    return launch
