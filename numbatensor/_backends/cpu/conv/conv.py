"""The convolution kernel. A unit is one patch of one group, for some of its filters.

    pack the patch's input, unless the unit before had the same patch
    for each mr filters, and each phase:
        sum register tiles along the packed patch, as if it were one row
        copy the rows of those sums to the output

The task fails if a weight is NaN or infinite, since its product with the packed padding is not 0.
"""

from collections.abc import Iterator
from functools import partial
from math import isfinite
from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._core.integers import ceil_div
from ...._core.records import size_of
from ...._jit.codegen.machine import KERNEL, elements, fields, helper, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ..gemm.microkernel import microkernel, tile_rows
from ..loops.elements import reader
from ..movement.contiguous_copy import copy_bytes
from ..runtime.abi import LINE
from ..runtime.jobs import operands_of, params_of
from ..simd.flow import Variable, loop, when
from ..simd.formats import Simd
from ..simd.moves import load_word, move
from ..simd.tracing import unrolled
from ..simd.value import Value
from .plan import MAX_MR, ConvOperands, ConvParams, Phase, Point, Tap

_NR_VECTORS = 3
"""Vectors in a row of a tile. The totals of its mr rows fill three quarters of the registers."""
_KC = 512
"""Taps are summed in blocks of so many, since one running float32 total would lose digits."""
_POINT_BYTES = size_of(Point)
_PHASE_BYTES = size_of(Phase)
_TAP_BYTES = size_of(Tap)


class _Plane(NamedTuple):
    """Rows and columns in memory."""

    address: int
    row_stride: int
    column_stride: int


class _Strip(NamedTuple):
    """The product of up to mr filters with a packed patch, over one block of taps."""

    sums: Any
    patch: Any
    nbytes: Any
    """From the patch's first output to the end of its last."""
    weights: Any
    filters: Any
    biases: Any
    taps: Any
    end_of_taps: Any
    accumulates: Any
    """Whether to add to `sums`, which an earlier block has written."""


def _mr(simd: Simd) -> int:
    """Filters in a tile. Vectors as wide as a cache line come with twice the registers."""
    return MAX_MR * simd.nbytes // LINE


def _compute_strip(simd: Simd, p: Any, strip: _Strip) -> None:
    """Cover a strip with wide tiles, and its end with tiles of one vector."""

    def k_offsets() -> Iterator[tuple[Value, Value]]:
        for address in loop(strip.taps, strip.end_of_taps, _TAP_BYTES):
            tap: Any = Tap._make([load_word(address, k) for k in range(len(Tap._fields))])
            yield tap.weight_offset, tap.patch_offset

    def compute_tile(rows: list[Value], start: Value, vectors: int) -> None:
        columns = [start + vector * simd.nbytes for vector in range(vectors)]
        biases = [[simd.broadcast(strip.biases + row * simd.width)] * vectors for row in rows]
        filters = [strip.weights + row * p.weight_filter_stride for row in rows]
        pixels = [strip.patch + column for column in columns]
        tile = microkernel(simd, biases, filters, pixels, k_offsets())
        totals = [Variable(vector) for row in tile for vector in row]
        targets = [strip.sums + k * p.sums_bytes + at for k in range(len(rows)) for at in columns]
        with when(strip.accumulates):
            for total, target in zip(totals, targets):
                total.value += simd.load(target)
        for total, target in zip(totals, targets):
            simd.store(target, total.value)

    for rows in tile_rows(strip.filters, (1, _mr(simd) // 2, _mr(simd))):
        # A single filter needs more totals, to hide the latency of each multiply-add.
        vectors = _NR_VECTORS * (2 if len(rows) == 1 else 1)
        done = Variable(strip.nbytes.like(0))
        for start in loop(0, strip.nbytes - (vectors - 2) * simd.nbytes, vectors * simd.nbytes):
            compute_tile(rows, start, vectors)
            done.value += vectors * simd.nbytes
        for start in loop(done.value, strip.nbytes, simd.nbytes):
            compute_tile(rows, start, 1)


@helper
def _within(first: int, stride: int, count: int, size: int) -> tuple[int, int]:
    """The range of the i below `count` for which `0 <= first + i * stride < size`."""
    if stride == 1:
        return max(-first, 0), min(size - first, count)
    return max(-(first // stride), 0), min((size - 1 - first) // stride + 1, count)


@inlined
def _outputs_from(first: int, axis: Any) -> int:
    """How many of a patch's outputs in one phase exist, along an axis, if this is the first."""
    return _within(first, axis.phases, axis.patch_outputs, axis.output_size)[1]


def _plane_copier(width: int) -> Any:
    @helper
    def copy_plane(to: Any, source: Any, rows: int, columns: int) -> None:
        dst = to.address
        src = source.address
        for _ in range(rows):
            if to.column_stride == source.column_stride == width:
                copy_bytes(dst, src, columns * width)
            elif to.column_stride == width and source.column_stride == 2 * width:
                for k in range(columns):  # this becomes shuffles
                    elements(dst, width)[k] = elements(src, width)[2 * k]
            else:
                for k in range(columns):
                    move(dst + k * to.column_stride, src + k * source.column_stride, width)
            dst += to.row_stride
            src += source.row_stride

    return copy_plane


def _patch_packer(width: int, copy_plane: Any) -> Any:
    @inlined
    def pack_patch(p: Any, to: int, image: int, corner: Any, origins: int, zeros: int) -> None:
        """Pack each channel of each piece. `corner` is the patch's first output in a phase."""
        row_bytes = p.width.piece_size * width
        for piece in range(p.pieces):
            origin = fields(Point, origins + piece * _POINT_BYTES)
            z = corner.z * p.depth.stride + origin.z
            y = corner.y * p.height.stride + origin.y
            x = corner.x * p.width.stride + origin.x
            top, bottom = _within(y, p.height.stride, p.height.piece_size, p.height.input_size)
            left, right = _within(x, p.width.stride, p.width.piece_size, p.width.input_size)
            rows = bottom - top if 0 <= z < p.depth.input_size and left < right else 0
            if rows < p.height.piece_size or right - left < p.width.piece_size:  # it has padding
                for offset in range(0, p.channels * p.plane_bytes, LINE):
                    move(to + offset, zeros, LINE)
            first = image + z * p.depth.input_stride
            first += (y + top * p.height.stride) * p.height.input_stride
            first += (x + left * p.width.stride) * p.width.input_stride
            for channel in range(p.channels):
                source = _Plane(
                    first + channel * p.channel_stride,
                    row_stride=p.height.stride * p.height.input_stride,
                    column_stride=p.width.stride * p.width.input_stride,
                )
                target = _Plane(to + top * row_bytes + left * width, row_bytes, width)
                copy_plane(target, source, rows, right - left)
                to += p.plane_bytes

    return pack_patch


@registered(lambda wanted: zip(wanted.computed()), ops=["conv"])
def convolve(element: str) -> Any:
    """The task for a convolution or its transpose, with a contiguous result."""
    of = dtypes.BY_NAME[element]
    width = of.itemsize
    simd = Simd(of)
    mr = _mr(simd)
    read = reader(of, rewritten=True)
    compute_strip = unrolled(partial(_compute_strip, simd))
    copy_plane = _plane_copier(width)
    pack_patch = _patch_packer(width, copy_plane)

    @helper
    def has_finite_weights(weights: int, taps: int, end_of_taps: int) -> bool:
        is_finite = True
        for tap in range(taps, end_of_taps, _TAP_BYTES):
            is_finite &= isfinite(read(weights + fields(Tap, tap).weight_offset, 0))
        return is_finite

    @njit(**KERNEL)
    def convolve(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(ConvOperands, job)
        p = params_of(ConvParams, job)
        zeros = scratch
        sums = zeros + LINE
        patch = sums + MAX_MR * p.sums_bytes
        for k in range(LINE // 8):
            words(zeros)[k] = 0
        patch_row_bytes = p.width.piece_size * width
        out_row_bytes = p.width.output_size * width
        out_layer_bytes = p.height.output_size * out_row_bytes
        out_channel_bytes = p.depth.output_size * out_layer_bytes
        filter_blocks = ceil_div(p.filters, p.filters_in_unit)

        for unit in range(start, stop):
            rest, filter_block = divmod(unit, filter_blocks)
            rest, patch_x = divmod(rest, p.width.patches)
            rest, patch_y = divmod(rest, p.height.patches)
            rest, patch_z = divmod(rest, p.depth.patches)
            image, group = divmod(rest, p.groups)
            corner = Point(
                patch_z, patch_y * p.height.patch_outputs, patch_x * p.width.patch_outputs
            )
            if unit == start or not filter_block:
                source = ops.input + image * p.image_stride + group * p.channels * p.channel_stride
                pack_patch(p, patch, source, corner, ops.origins, zeros)

            end_filter = min((filter_block + 1) * p.filters_in_unit, p.filters)
            for first_filter in range(filter_block * p.filters_in_unit, end_filter, mr):
                filters = min(end_filter - first_filter, mr)
                channel = group * p.filters + first_filter
                biases = ops.bias + channel * width if ops.bias else zeros
                weights = ops.weight + group * p.weight_group_stride
                weights += first_filter * p.weight_filter_stride
                for index in range(p.phases):
                    phase = fields(Phase, ops.phases + index * _PHASE_BYTES)
                    z = corner.z * p.depth.phases + phase.first_output.z
                    y = corner.y * p.height.phases + phase.first_output.y
                    x = corner.x * p.width.phases + phase.first_output.x
                    rows = _outputs_from(y, p.height)
                    columns = _outputs_from(x, p.width)
                    if z >= p.depth.output_size or min(rows, columns) < 1:
                        continue

                    taps = ops.taps + phase.first_tap * _TAP_BYTES
                    end_of_taps = ops.taps + phase.end_tap * _TAP_BYTES
                    # A phase with no taps still gets the bias.
                    for block in range(taps, max(end_of_taps, taps + 1), _KC * _TAP_BYTES):
                        strip = _Strip(
                            sums=sums,
                            patch=patch,
                            nbytes=(rows - 1) * patch_row_bytes + columns * width,
                            weights=weights,
                            filters=filters,
                            biases=biases if block == taps else zeros,
                            taps=block,
                            end_of_taps=min(block + _KC * _TAP_BYTES, end_of_taps),
                            accumulates=block > taps,
                        )
                        compute_strip(p, strip)

                    out = ops.out + (image * p.groups * p.filters + channel) * out_channel_bytes
                    out += z * out_layer_bytes + y * out_row_bytes + x * width
                    for k in range(filters):
                        found = _Plane(sums + k * p.sums_bytes, patch_row_bytes, width)
                        # A weight that is not finite shows in every sum, so one sum tells.
                        own_weights = weights + k * p.weight_filter_stride
                        is_suspect = not isfinite(read(found.address, 0))
                        if is_suspect and not has_finite_weights(own_weights, taps, end_of_taps):
                            return 1
                        target = _Plane(
                            out + k * out_channel_bytes,
                            row_stride=p.height.phases * out_row_bytes,
                            column_stride=p.width.phases * width,
                        )
                        copy_plane(target, found, rows, columns)
        return 0

    return convolve
