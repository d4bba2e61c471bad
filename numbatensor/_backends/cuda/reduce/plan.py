"""Launches of `kernels/reductions.py`."""

import math

from ...._core.arguments import Ints
from ...._jit.kernel import Kernel
from ...._planner.nest import Loops, Nest
from ...._scalar.reductions import CUMPROD, STATE_BYTES, Form, TypedReduction
from ...._scalar.table import INEXACT
from ...interface import Launch
from .. import kernel
from ..loops.sweeps import RANK, names, sweep_of
from ..runtime.context import Context

_ENOUGH_THREADS, _FEWEST_ITEMS, _MERGED_AT_ONCE = 1 << 18, 16, 64


def reduction_kernel(typed: TypedReduction, indexing: str) -> Kernel:
    row, (op, (result, inputs), (_, *stored)), out = typed
    dtypes = names(result, *inputs), names(out, *stored)
    function = "scan" if row.form is Form.SCAN else "reduce"
    return kernel("reduce.reductions", function, row.name, op.name, indexing, *dtypes)


def _shares(lines: int, length: int) -> list[int]:
    """How many threads share a line, in each pass of a reduction. The last pass has one."""
    passes = [max(min(_ENOUGH_THREADS // lines, length // _FEWEST_ITEMS), 1)]
    while passes[-1] > 1:
        passes.append(-(-passes[-1] // _MERGED_AT_ONCE))
    return passes


def reduction(gpu: Context, typed: TypedReduction, nest: Nest) -> Launch | None:
    plan = Loops.of(nest)
    if typed.reduction.form is Form.NORMALISE:
        return None
    if plan.depth > RANK:
        raise NotImplementedError(
            f"{typed.reduction}(): on CUDA, at most {RANK} dimensions with gaps between "
            "them can be reduced at once; call .contiguous() first"
        )
    still = [(0,) * len(plan.shape)]  # a sum's settings
    sweep = sweep_of(plan.shape, [*plan.strides, *still], typed.widths)
    chosen, length = reduction_kernel(typed, sweep.indexing), math.prod(plan.shape[: plan.depth])
    lines, neighbours = math.prod(sweep.shape) // length, int(plan.speeds[0] == min(plan.speeds))
    # A stretch's product may overflow where the running product, being tiny or zero, does not.
    in_order = typed.reduction is CUMPROD and typed.element in INEXACT
    shares = [1] if in_order else _shares(lines, length)

    def launch(_: int, *operands: int | bytes) -> int:
        addresses, _held = gpu.addresses(operands)
        states = [gpu.allocate(lines * parts * STATE_BYTES) for parts in shares[:-1]]
        chain = [0, *[each.address for each in states], 0]
        levels = list(zip([length, *shares], shares, chain, chain[1:]))
        passes: list[Ints] = [(*level, 0) for level in levels]
        if typed.reduction.form is Form.SCAN:
            passes += [(*level, 0, totals) for *level, totals in reversed(levels[:-1])]
        for each in sweep.launches(addresses):
            for items, parts, *states_at in passes:
                this = lines, length, items, parts, neighbours, *states_at
                gpu.run(chosen, lines * parts, sweep.shape, each, this)
        return addresses[0]

    return launch
