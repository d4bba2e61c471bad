"""The plan of a convolution: whether the kernel suits it, the size of a patch, and the tables."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from ...._core import dtypes
from ...._core.arguments import Ints
from ...._core.integers import ceil_div, equal_part, round_up
from ...._core.layout import ordered
from ...._core.records import pack_all
from ...._primitives.conv import Convolution, Geometry, geometry_of
from ...._primitives.spec import Operand, Spec
from ...interface import Launch
from ...registry import Staged
from .. import implements, kernel
from ..runtime.abi import LINE, MAX_SCRATCH
from ..runtime.launcher import launch_of
from .blocked_plan import plan_blocked
from .patch_plan import (
    Correlation,
    Packing,
    ordinary_correlation,
    plan_patch,
    transposed_correlation,
)

MAX_MR = 8
"""Filters in a register tile, on a target with 32 vector registers. With 16 there are half."""

IM2COL_FROM_FILTERS = 8
"""With so many filters in a group, a matrix product may repay the copy of every window."""
IM2COL_BELOW_PIXELS = 12
"""The copy pays if an image has fewer outputs than this, since most of each tile would be idle."""
IM2COL_ABOVE_STRIDE = 64
"""The copy also pays if windows are further apart than this, since they then share little."""
MAX_TAPS = 1 << 16
"""The limit on a filter's taps, plus the phases if it is transposed. Each is a table's entry."""
MAX_OFFSET = 1 << 31
"""The largest reach, stride or padding, so that no sum of offsets in the kernel can overflow."""
GATHER_FILTERS_ABOVE_WEIGHTS = 8192
"""A transposed convolution with more weights copies them, so that each filter's lie together."""

_PATCH_BYTES = 32 << 10
"""A packed patch and its results should fit the first-level cache."""
_PATCH_PIXELS = 256
"""A patch aims for at least so many outputs, even past the cache, if the scratch memory allows."""
_MIN_PATCH_PIXELS = 32
"""If it allows fewer than these, the kernel declines."""
_OVERRUN_BYTES = 2 * LINE
"""A tile may pass the last pixel by up to two vectors."""
_ENOUGH_UNITS = 16
"""With fewer patches than this, threads share the filters too."""


class Axis(NamedTuple):
    """One spatial dimension."""

    input_size: int
    input_stride: int
    """The bytes between two of the input's elements."""
    stride: int
    """The input's elements between two outputs of a phase."""
    output_size: int
    phases: int
    patches: int
    patch_outputs: int
    """A patch's outputs in each phase."""
    piece_size: int


class ConvParams(NamedTuple):
    """Strides count bytes."""

    depth: Axis
    height: Axis
    width: Axis
    groups: int
    channels: int
    """The input's channels in each group."""
    filters: int
    """The output's channels in each group."""
    filters_in_unit: int
    pieces: int
    phases: int
    image_stride: int
    channel_stride: int
    weight_group_stride: int
    weight_filter_stride: int
    plane_bytes: int
    """The room for one channel of one piece, in the packed patch."""
    sums_bytes: int
    """The room for one filter's results, before they are copied out."""


class Point(NamedTuple):
    z: int
    y: int
    x: int


class Phase(NamedTuple):
    first_output: Point
    first_tap: int
    end_tap: int


class Tap(NamedTuple):
    """The bytes to one step of k, from the start of the packed patch and from that of a filter."""

    patch_offset: int
    weight_offset: int


class ConvOperands(NamedTuple):
    out: Operand
    input: Operand
    weight: Operand
    bias: Operand
    origins: Operand
    """A `Point` for each piece."""
    phases: Operand
    taps: Operand


class _Patch(NamedTuple):
    packings: list[Packing]
    plane_bytes: int
    scratch: int


@implements(Convolution)
def plan_blocked_convolution(
    conv: Convolution, out: Spec, input: Spec, weight: Spec, bias: Spec | None
) -> Staged | None:
    geometry = geometry_of(conv, input.shape[-conv.dims :], weight.shape[2:])
    if not _is_within_reach(geometry):
        return None
    return plan_blocked(conv, geometry, out, input, weight, bias)


@implements(Convolution)
def plan_convolution(
    conv: Convolution, out: Spec, input: Spec, weight: Spec, bias: Spec | None
) -> Staged | None:
    geometry = geometry_of(conv, input.shape[-conv.dims :], weight.shape[2:])
    if not _suits_kernel(conv, geometry, out, weight):
        return None
    of = out.dtype._opmath
    out = out.cast(of).contiguous()
    input = input.cast(of)
    if input.strides[-1] != 1:
        input = input.contiguous()
    weight = weight.cast(of)
    if conv.is_transposed and weight.numel > GATHER_FILTERS_ABOVE_WEIGHTS:
        weight = weight.with_layout(ordered(weight.shape, [*range(weight.ndim - 1, 1, -1), 0, 1]))
    bias = bias and bias.cast(of).contiguous()
    launch = _launch(conv, geometry, out, input, weight, bias)
    return Staged(launch, (out, input, weight, bias)) if launch else None


def _suits_kernel(conv: Convolution, geometry: Geometry, out: Spec, weight: Spec) -> bool:
    window = geometry.window
    out_channels = out.shape[-conv.dims - 1]
    spacing = math.prod(window.stride)
    if out.dtype not in dtypes.FLOATS:
        return False
    is_sparse = (
        math.prod(geometry.output_size) < IM2COL_BELOW_PIXELS or spacing > IM2COL_ABOVE_STRIDE
    )
    if is_sparse and out_channels >= IM2COL_FROM_FILTERS * conv.groups:
        return False
    taps = weight.numel // out_channels + spacing * conv.is_transposed
    return taps <= MAX_TAPS and _is_within_reach(geometry)


def _is_within_reach(geometry: Geometry) -> bool:
    window = geometry.window
    return max(*window.reach, *window.stride, *geometry.padding_before) <= MAX_OFFSET


def _byte_strides(spec: Spec) -> list[int]:
    """A dimension of size 1 can have any stride, so this gives it 0."""
    return [stride * spec.width * (size > 1) for size, stride in zip(spec.shape, spec.strides)]


def _launch(
    conv: Convolution, geometry: Geometry, out: Spec, input: Spec, weight: Spec, bias: Spec | None
) -> Launch | None:
    """The launch for operands in the forms that the kernel takes, or None if no patch fits."""
    dims = conv.dims
    missing = 3 - dims
    correlate = transposed_correlation if conv.is_transposed else ordinary_correlation
    correlations = [ordinary_correlation(1, 1, 1, 1, 0)] * missing
    correlations += map(correlate, geometry.output_size, *geometry.window, geometry.padding_before)
    channels = input.shape[-dims - 1] // conv.groups
    filters = out.shape[-dims - 1] // conv.groups
    patch = _fit_patch(correlations, channels, filters, out.width)
    if patch is None:
        return None

    images = input.shape[0] if input.ndim == dims + 2 else 1
    image_stride, channel_stride, *input_strides = [0, *_byte_strides(input)][-dims - 2 :]
    depth, height, width = [
        Axis(
            input_size=size,
            input_stride=stride,
            stride=correlation.stride,
            output_size=correlation.output_size,
            phases=len(correlation.phases),
            patches=ceil_div(correlation.outputs_in_phase, packing.outputs),
            patch_outputs=packing.outputs,
            piece_size=packing.piece_size,
        )
        for size, stride, correlation, packing in zip(
            (1,) * missing + input.shape[-dims:],
            [0] * missing + input_strides,
            correlations,
            patch.packings,
        )
    ]
    patches = images * conv.groups * depth.patches * height.patches * width.patches
    filters_in_unit = equal_part(filters, filters * patches // _ENOUGH_UNITS)
    filters_in_unit = max(round_up(filters_in_unit, MAX_MR), 2 * MAX_MR)

    # A weight is filters x channels x taps, or if transposed channels x filters x taps.
    filter_stride, weight_channel_stride, *tap_strides = _byte_strides(weight)
    group_stride = filter_stride * (weight.shape[0] // conv.groups) * (conv.groups > 1)
    if conv.is_transposed:
        filter_stride, weight_channel_stride = weight_channel_stride, filter_stride
    weight_strides = (weight_channel_stride, *[0] * missing, *tap_strides)
    phases, taps = _tap_tables(correlations, patch, channels, weight_strides, out.width)
    origins = list(map(Point._make, product(*[each.origins for each in patch.packings])))

    params = ConvParams(
        depth=depth,
        height=height,
        width=width,
        groups=conv.groups,
        channels=channels,
        filters=filters,
        filters_in_unit=filters_in_unit,
        pieces=len(origins),
        phases=len(phases),
        image_stride=image_stride,
        channel_stride=channel_stride,
        weight_group_stride=group_stride,
        weight_filter_stride=filter_stride,
        plane_bytes=patch.plane_bytes,
        sums_bytes=patch.plane_bytes + _OVERRUN_BYTES,
    )
    operands = ConvOperands(
        out=out,
        input=input,
        weight=weight,
        bias=bias,
        origins=pack_all(origins),
        phases=pack_all(phases),
        taps=taps,
    )
    taps_in_phase = phases[-1].end_tap // len(phases)
    return launch_of(
        kernel("conv.conv", "convolve", out.dtype._name),
        operands,
        params,
        traffic=out.width * (4 + taps_in_phase // min(filters, 4)),
        scratch=patch.scratch,
        units=patches * ceil_div(filters, filters_in_unit),
    )


def _fit_patch(
    correlations: list[Correlation], channels: int, filters: int, width: int
) -> _Patch | None:
    """A patch that fits the cache if possible, and the scratch memory in any case.

    That memory holds a cache line of zeros, the sums of a tile's filters, and the packed input.
    """

    def planes(packings: list[Packing]) -> int:
        return channels * math.prod([len(each.origins) for each in packings])

    pixel_bytes = width * (planes(plan_patch(correlations, _PATCH_PIXELS)) + min(filters, MAX_MR))
    pixels = max(_PATCH_BYTES // pixel_bytes, _PATCH_PIXELS)
    while pixels >= _MIN_PATCH_PIXELS:
        _, rows, columns = packings = plan_patch(correlations, pixels)
        # An odd number of lines spreads the planes over the cache's sets.
        plane_bytes = (ceil_div(rows.piece_size * columns.piece_size * width, LINE) | 1) * LINE
        sums_bytes = MAX_MR * (plane_bytes + _OVERRUN_BYTES)
        scratch = LINE + sums_bytes + planes(packings) * plane_bytes + _OVERRUN_BYTES
        if scratch <= MAX_SCRATCH:
            return _Patch(packings, plane_bytes, scratch)
        pixels = pixels * 3 // 4
    return None


def _tap_tables(
    correlations: list[Correlation], patch: _Patch, channels: int, weight_strides: Ints, width: int
) -> tuple[list[Phase], bytes]:
    """The phases, and the table of all their `Tap`s.

    The packed patch is an array of pieces (along z, y and x) x channels x rows x columns. A tap's
    offsets are sums of a term for its channel and one for each dimension.
    """
    _, rows, columns = patch.packings
    x_piece_stride = channels * patch.plane_bytes
    y_piece_stride = len(columns.origins) * x_piece_stride
    piece_strides = len(rows.origins) * y_piece_stride, y_piece_stride, x_piece_stride
    index_strides = 0, columns.piece_size * width, width
    channel_terms = np.arange(channels)[:, None] * Tap(patch.plane_bytes, weight_strides[0])

    phases = []
    tables = []
    end_tap = 0
    for phase in product(*[range(len(each.phases)) for each in correlations]):
        table = channel_terms
        for dim, (correlation, packing) in enumerate(zip(correlations, patch.packings)):
            terms = []
            for offset, weight_index in correlation.phases[phase[dim]]:
                piece, index = packing.places[offset]
                patch_offset = piece * piece_strides[dim] + index * index_strides[dim]
                terms.append(Tap(patch_offset, weight_index * weight_strides[1 + dim]))
            table = table[..., None, :] + np.array(terms, np.int64).reshape(-1, 2)
        phases.append(Phase(Point(*phase), first_tap=end_tap, end_tap=end_tap + table.size // 2))
        tables.append(table.tobytes())
        end_tap = phases[-1].end_tap
    return phases, b"".join(tables)
