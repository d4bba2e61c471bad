"""The launches of pads, rolls and triangles."""

import math
from itertools import chain
from typing import NamedTuple

from ...._core.records import pack_words
from ...._planner import nest
from ...._primitives.movement.pad import Runs, blocks_of
from ...._primitives.spec import Operand, Spec
from ...._scalar.table import typed_copy
from ...interface import Launch
from ...registry import loop_on
from .. import kernel
from ..loops.records import SMALL
from ..runtime.abi import LINE
from ..runtime.launcher import launch_of

BAND_BYTES = 8 << 10
"""The rows that are made together. They stay in the first-level cache."""
RUNS_PER_AXIS = 3
_ROW_MAX = 1 << 14
"""A row is never shared between threads, so one of more elements is better copied in blocks."""
_PLANE_MIN = 64
"""Finding a plane of fewer elements takes longer than filling it."""


class Run(NamedTuple):
    """Neighbours along one axis of the result, and where the input has them, in bytes."""

    length: int
    offset: int
    stride: int
    is_constant: int


_NO_RUN = Run(length=0, offset=0, stride=0, is_constant=False)
Axis = list[Run]
"""A dimension of the result, or several that are copied whole and have been merged."""


class PadOperands(NamedTuple):
    out: Operand
    input: Operand
    constant: Operand
    ndim: Operand
    sizes: Operand
    """A table of each axis's length, the fastest first."""
    runs: Operand
    """A table of `RUNS_PER_AXIS` runs for each axis."""


class TriangleParams(NamedTuple):
    width: int
    is_lower: int


class TriangleOperands(NamedTuple):
    out: Operand
    input: Operand
    rows: Operand
    columns: Operand
    diagonal: Operand


def plan_rows(runs: Runs, out: Spec, input: Spec, constant: Spec) -> Launch | None:
    """One launch that makes the result row by row, unless its rows or its planes do not suit."""
    width = out.ttype.width
    numel = out.layout.numel
    axes = _merge_into_rows(_axes_of(runs, out, input), width)
    sizes = [sum([run.length for run in axis]) for axis in axes]
    if not axes or sizes[0] > _ROW_MAX or (numel > SMALL and math.prod(sizes[:2]) < _PLANE_MIN):
        return None
    table: list[int] = []
    for axis in axes:
        table += chain(*axis, *[_NO_RUN] * (RUNS_PER_AXIS - len(axis)))
    operands = PadOperands(
        out=out,
        input=input,
        constant=constant,
        ndim=len(axes),
        sizes=pack_words(sizes),
        runs=pack_words(table),
    )
    return launch_of(
        kernel("movement.pad", "pad", width),
        operands,
        traffic=2 * width,
        scratch=2 * BAND_BYTES,
        units=numel // sizes[0],
    )


def _axes_of(runs: Runs, out: Spec, input: Spec) -> list[Axis]:
    """The result's axes, the fastest first."""
    layout = out.layout
    axes: list[Axis] = []
    may_merge = False
    for dim in sorted(range(layout.ndim), key=layout.strides.__getitem__):
        size = layout.shape[dim]
        stride = input.layout.strides[dim] * out.ttype.width
        if dim in runs and [run for run in runs[dim] if run[0]] != [(size, 0, 1)]:
            axes.append(
                [
                    Run(length, (start or 0) * stride, step * stride, start is None)
                    for length, start, step in runs[dim]
                ]
            )
            may_merge = False
        elif may_merge and (last := axes[-1][0]).length * last.stride == stride:
            axes[-1] = [Run(last.length * size, 0, last.stride, False)]
        elif size > 1:
            axes.append([Run(size, 0, stride, False)])
            may_merge = True
    return axes


def _merge_into_rows(axes: list[Axis], width: int) -> list[Axis]:
    """Rows that stay whole, such as the channels of pixels, join the runs of the next axis."""
    if len(axes) < 2 or axes[0] != [(length := axes[0][0].length, 0, width, False)]:
        return axes
    runs = axes[1]
    merges = all(run.is_constant or run.length < 2 or run.stride == length * width for run in runs)
    if not merges or sum([run.length for run in runs]) * length > _ROW_MAX:
        return axes
    longer = [
        run._replace(length=run.length * length, stride=0 if run.is_constant else width)
        for run in runs
    ]
    return [longer, *axes[2:]]


def plan_blocks(runs: Runs, out: Spec, input: Spec) -> Launch:
    """A copy or a fill for each block."""
    width = out.width
    plan_copy = loop_on(out.ttype.backend, typed_copy(out.dtype, out.dtype)).strided
    copies = []
    for block in blocks_of(runs, out.layout, input.layout):
        copy = plan_copy(nest.merge(block.shape, None, out.strides, block.input_strides or 0))
        copies.append((copy, math.prod(block.shape), block))

    def launch(numel: int, result: int, source: int, constant: bytes) -> bool:
        for copy, count, (_, out_offset, strides, input_offset) in copies:
            origin = constant if strides is None else source + input_offset * width
            copy(count, result + out_offset * width, origin)
        return True

    return launch


def launch_triangle(operands: TriangleOperands, is_lower: bool) -> Launch:
    width = operands.out.width
    params = TriangleParams(width=width, is_lower=is_lower)
    task = kernel("movement.pad", "triangle")
    return launch_of(task, operands, params, traffic=2 * width, scratch=LINE)
