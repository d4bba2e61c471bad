"""Programs for `kernels/pieces.py`."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain

from ...._core.layout import Layout
from ...interface import Launch
from .. import kernel
from ..legacy import abi
from ..runtime.launcher import bind, launcher, program, simple

_SMALL_PLANE, _LONG_ROW = 64, 1 << 14
_NO_RUN = abi.Run(0, 0, 0, 0)


def pieces(
    width: int,
    result: Layout,
    source: Layout,
    runs: Mapping[int, Sequence[tuple[int, int | None, int]]],
) -> Launch | None:
    """`launch(count, out, source, constant)`, for a dense result with `runs` along some dimensions.

    None where a launch for each block is better: the rows are too long to share out, or the planes
    so small that finding each would take longer than filling it.
    """
    axes: list[list[abi.Run]] = []
    may_join = False
    for dim in sorted(range(result.ndim), key=result.strides.__getitem__):
        size, step = result.shape[dim], source.strides[dim] * width
        if dim in runs and [run for run in runs[dim] if run[0]] != [(size, 0, 1)]:
            given = [abi.Run(n, (at or 0) * step, by * step, at is None) for n, at, by in runs[dim]]
            axes, may_join = [*axes, given], False
        elif may_join and (last := axes[-1][0]).length * last.step == step:
            axes[-1] = [last._replace(length=last.length * size)]
        elif size > 1:
            axes, may_join = [*axes, [abi.Run(size, 0, step, False)]], True
    if not axes:
        return None
    axes = _with_longer_rows(axes, width)
    sizes = [sum([run.length for run in axis]) for axis in axes]
    if sizes[0] > _LONG_ROW or (math.prod(sizes[:2]) < _SMALL_PLANE and result.numel > abi.SMALL):
        return None
    body = [len(axes)]
    for size, axis in zip(sizes, axes):
        body += size, *chain(*axis, *[_NO_RUN] * (abi.RUNS - len(axis)))
    task, rows = kernel("movement.pad", "pieces", width), result.numel // sizes[0]
    return bind(
        launcher(), program(task, body, traffic=2 * width, scratch=2 * abi.BAND_BYTES, units=rows)
    )


def _with_longer_rows(axes: list[list[abi.Run]], width: int) -> list[list[abi.Run]]:
    """Rows that stay whole, such as the channels of pixels, join the runs of the next dimension."""
    if len(axes) < 2 or axes[0] != [abi.Run(length := axes[0][0].length, 0, width, False)]:
        return axes
    runs = axes[1]
    joins = all(run.is_blank or run.length < 2 or run.step == length * width for run in runs)
    if not joins or sum([run.length for run in runs]) * length > _LONG_ROW:
        return axes
    longer = [
        run._replace(length=run.length * length, step=0 if run.is_blank else width) for run in runs
    ]
    return [longer, *axes[2:]]


@cache
def triangle(width: int) -> Launch:
    return simple(kernel("movement.pad", "triangle"), 2 * width, abi.LINE)
