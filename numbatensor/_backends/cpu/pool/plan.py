"""The implementations of `Pool`, in the order in which they are tried.

The gains that they state are over `plan_directly`, in float32 on one core with AVX-512.
"""

import math
from typing import NamedTuple

from ...._core.dtypes import int64
from ...._core.integers import ceil_div
from ...._primitives.pool import Pool, PoolAxis, Reduction
from ...._primitives.spec import Operand, Spec
from ...common import pool as common
from ...interface import Launch
from ...registry import Staged
from .. import implements, kernel
from ..resize.separable_plan import plan_separable
from ..runtime.launcher import launch_of

TABLES_MAX_INTERLEAVED_CHANNELS = 4
"""With 2 to 4 channels last, tables are 1 to 10 times as fast as the direct kernel on 224 x 224
images. With more, the channels of a pixel fill most of that kernel's vectors."""
INPUTS_IN_A_SEGMENT = 4096
"""A unit moves about so far along a row of the input, so that threads can share one long row."""
MAX_TRAFFIC = 1 << 20
"""An output with more is worth a thread anyway, and the launcher's product must not overflow."""


class DirectParams(NamedTuple):
    """The direct kernel's parameters. Signals and images are volumes with sides of 1."""

    depth: PoolAxis
    height: PoolAxis
    width: PoolAxis
    input_strides: common.Volume
    """In bytes."""
    planes: int
    """The planes of an image of the result: one for each channel, or 1 if those come last."""
    channels: int
    """The channels of a pixel in a plane: 1, or all if they come last."""
    segment: int
    """The pixels of a row of the result that make a unit."""
    interior_start: int
    interior_end: int
    """The pixels of a row between these two have evenly spaced windows that hold no padding."""


class DirectOperands(NamedTuple):
    out: Operand
    input: Operand
    indices: Operand


@implements(Pool)
def plan_by_tables(
    pool: Pool, out: Spec, indices: Spec | None, input: Spec
) -> Launch | Staged | None:
    """Pool with the separable filter, whose vectors need no windows of one shape.

    It is 3 times as fast for `max_pool2d(x, 3, 2, 1)` of 64 planes of 56 x 56, and 29 times for
    `adaptive_avg_pool2d(x, 100)` of 24 planes of 224 x 224.
    """
    if indices or input.dtype is int64:
        return None
    axes = pool.axes(input.shape)
    if not (of := common.kernel_dtype(input.dtype, axes)):
        return None
    staged = out.cast(of), input.cast(of)
    launch = plan_separable(pool.reduction, axes, *staged, TABLES_MAX_INTERLEAVED_CHANNELS)
    return Staged(launch, staged) if launch and of is not input.dtype else launch


@implements(Pool)
def plan_in_passes(pool: Pool, out: Spec, indices: Spec | None, input: Spec) -> Staged | None:
    """Pool a dimension at a time, where that takes fewer taps.

    It is 5 times as fast for `max_pool2d(x, 13, 1, 6)` of 56 x 56 pixels with 64 channels last.
    """
    return common.plan_passes(pool, input, _direct_launch)


@implements(Pool)
def plan_directly(
    pool: Pool, out: Spec, indices: Spec | None, input: Spec
) -> Launch | Staged | None:
    """Reduce each window whole."""
    return common.plan_direct(pool, out, indices, input, _direct_launch)


def _direct_launch(
    reduction: Reduction, axes: common.Axes, out: Spec, indices: Spec | None, input: Spec
) -> Launch:
    dims = len(axes)
    depth, height, width = common.three_axes(axes)
    all_channels = input.shape[-dims - 1]
    channels = all_channels if common.has_channels_last(input, dims) else 1
    interior_start, interior_end = _interior(width)
    params = DirectParams(
        depth=depth,
        height=height,
        width=width,
        input_strides=common.byte_strides(input, dims),
        planes=all_channels // channels,
        channels=channels,
        segment=max(INPUTS_IN_A_SEGMENT // (channels * max(width.stride, 1)), 1),
        interior_start=interior_start,
        interior_end=interior_end,
    )
    rows = out.numel // (width.output_size * channels)
    taps = math.prod([axis.max_taps for axis in axes])
    return launch_of(
        kernel("pool.direct_pool", "pool", out.dtype._name, reduction),
        DirectOperands(out=out, input=input, indices=indices),
        params,
        traffic=min(out.width * (2 + taps), MAX_TRAFFIC),
        units=rows * ceil_div(width.output_size, params.segment),
    )


def _interior(axis: PoolAxis) -> tuple[int, int]:
    """The start and the end of the outputs whose windows are evenly spaced and hold no padding."""
    if axis.remainder:
        return 0, 0
    reach = (axis.kernel_size - 1) * axis.dilation + 1
    end = (axis.input_size + axis.padding - reach) // axis.stride + 1
    return ceil_div(axis.padding, axis.stride), max(min(end, axis.output_size), 0)
