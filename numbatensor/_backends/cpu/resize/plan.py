"""The implementations of `Resize`, in the order in which they are tried, and of `GridSample`."""

import math
from typing import NamedTuple

from ...._core.layout import strided
from ...._primitives.resize.grid_sample import PADDING_MODES, TAPS_OF_MODE, GridSample
from ...._primitives.resize.resize import Resize
from ...._primitives.spec import Operand, Spec
from ...._scalar.table import WIDE_FLOATS
from ...common.pool import Volume, as_volume, byte_strides
from ...common.resize import plan_passes
from ...interface import Launch
from ...registry import Staged
from .. import implements, kernel
from ..runtime.launcher import launch_of
from .resample_plan import plan_pass
from .separable_plan import plan_separable

SEPARABLE_MAX_INTERLEAVED_CHANNELS = 8
"""Pixels with more channels fill vectors as they lie, so passes suit them."""
POINTS_AT_ONCE = 256
"""The points of a grid that are located together."""
POINT_ARRAY_BYTES = 8 * POINTS_AT_ONCE
POINT_ARRAYS = 8
"""In the scratch memory of `grid_sample`, each with up to a word for each of those points."""
ZEROS, BORDER, REFLECTION = range(len(PADDING_MODES))


class GridSampleParams(NamedTuple):
    """Strides are in bytes, and an image is a volume of depth 1."""

    input_shape: Volume
    input_strides: Volume
    points: int
    """The points in one image's grid."""
    grid_stride: int
    """From one image's grid to the next."""
    padding: int
    """How a point's coordinates are padded: `ZEROS`, `BORDER` or `REFLECTION`."""
    tap_padding: int
    """How its taps are. The cubic mode pads those, and leaves the point where it is."""
    align_corners: int


class GridSampleOperands(NamedTuple):
    out: Operand
    input: Operand
    grid: Operand


@implements(Resize)
def plan_in_one_pass(resize: Resize, out: Spec, input: Spec) -> Launch | None:
    if input.dtype not in WIDE_FLOATS:
        return None
    return plan_separable("weighted", resize.axes, out, input, SEPARABLE_MAX_INTERLEAVED_CHANNELS)


@implements(Resize)
def plan_in_passes(resize: Resize, out: Spec, input: Spec) -> Staged:
    return plan_passes(resize, input, plan_pass)


@implements(GridSample)
def plan_grid_sample(sample: GridSample, out: Spec, input: Spec, grid: Spec) -> Staged:
    of = out.dtype._opmath
    dims = input.ndim - 2
    taps = TAPS_OF_MODE[sample.mode]
    padding = PADDING_MODES.index(sample.padding_mode)
    input = input.cast(of)
    grid = grid.cast(of)
    if not (grid.layout.is_contiguous or strided(grid.shape[1:], grid.strides[1:]).is_contiguous):
        grid = grid.contiguous()
    operands = GridSampleOperands(out=out.cast(of), input=input, grid=grid)
    images = input.shape[0]
    params = GridSampleParams(
        input_shape=as_volume(input.shape, dims, absent=1),
        input_strides=byte_strides(input, dims),
        points=math.prod(out.shape[2:]),
        grid_stride=grid.strides[0] * of.itemsize * (images > 1),
        padding=padding,
        tap_padding=padding if sample.mode == "bicubic" else ZEROS,
        align_corners=sample.align_corners,
    )
    launch = launch_of(
        kernel("resize.grid_sample", "grid_sample", of._name, dims, taps),
        operands,
        params,
        traffic=16 + 4 * taps**dims,
        scratch=POINT_ARRAYS * POINT_ARRAY_BYTES,
        units=images * params.points,
    )
    return Staged(launch, operands)
