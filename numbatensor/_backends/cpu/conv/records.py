"""What the blocked kernel shares with its plan."""

from typing import NamedTuple

from ...._core import dtypes
from ...._primitives.spec import Operand
from ..runtime.abi import LINE

DTYPES = dtypes.float32, dtypes.float16, dtypes.bfloat16
FLOAT = 4
"""The bytes in an element of anything packed."""
WORD = 8
DIRECT, WINOGRAD, DEPTHWISE = range(3)

MR = 6
"""Pixels in a register tile."""
DEPTHWISE_PIXELS = 8
"""A depthwise tile has one vector for each, and needs so many to hide their latency."""
MAX_RUN = 7
"""The weights of a run of taps stay in registers, beside such a tile."""
BLOCK_BYTES = 4 * LINE
"""A row of the widest tile: a block's filters, and for Winograd its channels too."""
POINTS = 16
"""The elements of a filter, after Winograd's transform."""
TRANSFORMED_AT_ONCE = 16
"""The channels whose weights are packed together for that transform, in the first cache."""
QUEUE_BYTES = 24 << 10
"""The room for a step's list of what to prefetch."""


class Axis(NamedTuple):
    """The batch, the height or the width."""

    input_size: int
    output_size: int
    stride: int
    """The input's elements between two outputs. The strides below count bytes."""
    padding: int
    patches: int
    patch_outputs: int
    extent: int
    """The elements that a patch reads, padding included."""
    input_stride: int
    output_stride: int
    patch_stride: int


class ChannelStrides(NamedTuple):
    input_stride: int
    output_stride: int
    patch_stride: int


class WeightStrides(NamedTuple):
    filter_stride: int
    channel_stride: int
    tap_stride: int


class Room(NamedTuple):
    """Where each part of the scratch memory starts. The prefetch queue comes first."""

    windows: int
    bias: int
    patch: int
    weights: int
    points: int
    """Where Winograd's method keeps what it is transforming."""
    totals: int
    end: int


class BlockedParams(NamedTuple):
    method: int
    square: int
    """The side of a square of outputs that the method computes together."""
    batch: Axis
    height: Axis
    width: Axis
    channel: ChannelStrides
    weight: WeightStrides
    taps: int
    runs: int
    """The `Run`s of a depthwise filter."""
    has_padding: int
    """Whether a patch may reach beyond the image."""
    groups: int
    channels: int
    """The channels in a group. Each block of a depthwise convolution counts as a group."""
    filters: int
    all_filters: int
    block_channels: int
    channel_blocks: int
    block_filters: int
    blocks_in_unit: int
    units_in_patch: int
    units: int
    shares: int
    """The launcher hands out so many runs of units."""
    totals_stride: int
    totals_bytes: int
    """Between the totals of two blocks of filters, or 0 if one step finishes each."""
    room: Room
    stored_width: int
    """The bytes in an element of the operands."""
    load: int
    """The address of the `copy_matrix` that packs operands."""
    store: int
    """The address of the one that writes results."""


class Run(NamedTuple):
    """Some taps in a row of a depthwise filter, which lie a stride apart."""

    offset: int
    """That of the first, in a window."""
    first_tap: int
    tap_step: int
    length: int


class BlockedOperands(NamedTuple):
    out: Operand
    input: Operand
    weight: Operand
    bias: Operand
    taps: Operand
    """The offset in a window of each tap of each channel of a block, or else the `Run`s."""
