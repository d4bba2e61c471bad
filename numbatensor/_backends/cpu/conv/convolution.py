"""The task of convolutions and of their transposes, as matrix products with no copy of the windows.

A unit *packs* a patch of each input channel, with its padding, so that every tap reads consecutive
elements whatever the stride. A *tile* of some filters by some vectors then runs over the patch as
over one long row, however short its rows are. A transposed convolution does so in several *phases*,
each for the outputs that have the same taps.

The task fails if a weight is NaN or infinite, since its product with the packed padding is not 0.
"""

from functools import partial
from itertools import pairwise, product
from math import isfinite
from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, elements, fields, helper, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._jit.target import vector_bytes
from ..legacy.abi import BODY_AT, FILTERS, LONG_SUM, Convolution, Patch, Phase, size_of
from ..legacy.emitting import Total, Value, Vectors, emitted, span, when
from ..loops.elements import reader
from ..movement.contiguous_copy import copy_bytes
from ..runtime.abi import LINE, OPERANDS_AT, Job
from ..simd.moves import move

_PATCH_AT, _PATCH, _PHASE = BODY_AT + size_of(Convolution), size_of(Patch), size_of(Phase)
_ABREAST = 3
"""Vectors in a tile. With its filters, their totals fill three quarters of the registers."""


class _Operands(NamedTuple):
    out: int
    source: int
    weights: int
    bias: int
    """Or 0."""


def _tiles(lanes: Vectors, most: int, *args: Value) -> None:
    """`biases` is contiguous. The last filter stands in for those that a tile has too many.

    Unless `adds` is 0, the sums are added to those that are staged already.
    """
    staged, pitch, packed, nbytes, weights, by_filter, filters, biases, taps, end, adds = args
    size = lanes.count * lanes.width

    def tile(at: Value, height: int, abreast: int) -> None:
        rows = [(filters - 1).at_most(row) for row in range(height)]
        cells = list(product(range(height), range(abreast)))
        totals = [Total(lanes.repeat(biases + rows[row] * lanes.width)) for row, _ in cells]
        for tap in span(end, 16, taps):
            xs = [lanes.load(packed + at + tap.word() + k * size) for k in range(abreast)]
            offset = tap.word(1)
            factors = [lanes.repeat(weights + row * by_filter + offset) for row in rows]
            for total, (row, k) in zip(totals, cells):
                total.add(xs[k] * factors[row])
        targets = [staged + at + pitch * row + k * size for row, k in cells]
        with when(adds > 0):
            for total, target in zip(totals, targets):
                total.add(lanes.load(target))
        for total, target in zip(totals, targets):
            target.store(total.value)

    for lower, height in pairwise((0, 1, most // 2, most)):
        with when((filters > lower).both(filters < height + 1)):
            done, abreast = Total(nbytes.like(0)), _ABREAST * (2 if height == 1 else 1)
            for at in span(nbytes - (abreast - 2) * size, abreast * size):
                tile(at, height, abreast)
                done.add(at.like(abreast * size))
            for at in span(nbytes, size, done.value):
                tile(at, height, 1)


@helper
def _within(first: int, stride: int, count: int, length: int) -> tuple[int, int]:
    """Of `count` indices from `first`, the range of those from 0 up to a length."""
    if stride == 1:
        return max(-first, 0), min(length - first, count)
    return max(-(first // stride), 0), min((length - 1 - first) // stride + 1, count)


@registered(lambda wanted: zip(wanted.computed()), ops=["conv"])
def convolve(element: str) -> Any:
    of, most = dtypes.BY_NAME[element], FILTERS * vector_bytes() // LINE
    tiles, width = emitted(partial(_tiles, Vectors(of, vector_bytes()), most)), of.itemsize
    read = reader(of, rewritten=True)

    @helper
    def copy_patch(to: Any, source: Any, rows: int, columns: int) -> None:
        (dst, dst_row, dst_column), (src, src_row, src_column) = to, source
        for _ in range(rows):
            if dst_column == src_column == width:
                copy_bytes(dst, src, columns * width)
            elif dst_column == width and src_column == 2 * width:  # this becomes shuffles
                for k in range(columns):
                    elements(dst, width)[k] = elements(src, width)[2 * k]
            else:
                for k in range(columns):
                    move(dst + k * dst_column, src + k * src_column, width)
            dst, src = dst + dst_row, src + src_row

    @helper
    def is_finite_filter(weights: int, taps: int, end: int) -> bool:
        is_finite = True
        for tap in range(taps, end, 16):
            is_finite &= isfinite(read(weights + words(tap)[1], 0))
        return is_finite

    @inlined
    def pack(to: int, source: int, p: Any, dims: Any, place: Any, starts: int, zeros: int) -> None:
        """Each piece of the patch has every channel's rows."""
        deep, down, across = dims
        pitch = across.packed * width
        for piece in range(p.pieces):
            z = place[0] * deep.stride + words(starts)[3 * piece]
            y = place[1] * down.stride + words(starts)[3 * piece + 1]
            x = place[2] * across.stride + words(starts)[3 * piece + 2]
            top, bottom = _within(y, down.stride, down.packed, down.length)
            left, right = _within(x, across.stride, across.packed, across.length)
            rows = bottom - top if 0 <= z < deep.length and left < right else 0
            if rows < down.packed or right - left < across.packed:
                for at in range(0, p.ins * p.plane_bytes, LINE):
                    move(to + at, zeros, LINE)
            at = source + z * deep.step + (y + top * down.stride) * down.step
            at += (x + left * across.stride) * across.step
            for _ in range(p.ins):
                found = at, down.stride * down.step, across.stride * across.step
                copy_patch(
                    (to + top * pitch + left * width, pitch, width), found, rows, right - left
                )
                to, at = to + p.plane_bytes, at + p.by_channel

    @njit(**KERNEL)
    def convolve(job: int, start: int, stop: int, scratch: int) -> int:
        program, operands = fields(Job, job).program, fields(_Operands, job + OPERANDS_AT)
        p, at = fields(Convolution, program + BODY_AT), program + _PATCH_AT
        dims = fields(Patch, at), fields(Patch, at + _PATCH), fields(Patch, at + 2 * _PATCH)
        (deep, down, across), starts = dims, at + 3 * _PATCH
        zeros, staged, pitch = scratch, scratch + LINE, across.packed * width
        packed = staged + FILTERS * p.staged_bytes
        for k in range(LINE // 8):
            words(zeros)[k] = 0
        for unit in range(start, stop):
            rest, block = divmod(unit, p.blocks)
            rest, x = divmod(rest, across.patches)
            rest, y = divmod(rest, down.patches)
            rest, z = divmod(rest, deep.patches)
            image, group = divmod(rest, p.groups)
            y, x = y * down.extent, x * across.extent
            if unit == start or not block:
                source = operands.source + image * p.by_image + group * p.ins * p.by_channel
                pack(packed, source, p, dims, (z, y, x), starts, zeros)
            end = min((block + 1) * p.block, p.outs)
            for first in range(block * p.block, end, most):
                channel, filters = group * p.outs + first, min(end - first, most)
                weights = operands.weights + group * p.by_group + first * p.by_filter
                biases = operands.bias + channel * width if operands.bias else zeros
                at = starts + 24 * p.pieces
                for _ in range(p.phases):
                    phase, taps = fields(Phase, at), at + _PHASE
                    at, layer = taps + 16 * phase.taps, z * deep.spacing + phase.layer
                    row, column = y * down.spacing + phase.row, x * across.spacing + phase.column
                    rows = _within(row, down.spacing, down.extent, down.new)[1]
                    columns = _within(column, across.spacing, across.extent, across.new)[1]
                    if layer >= deep.new or min(rows, columns) < 1:
                        continue
                    nbytes = (rows - 1) * pitch + columns * width
                    for done in range(0, max(phase.taps, 1), LONG_SUM):
                        part = taps + 16 * done
                        # fmt: off
                        tiles(staged, p.staged_bytes, packed, nbytes, weights, p.by_filter, filters,
                              zeros if done else biases, part, min(part + 16 * LONG_SUM, at), done)
                        # fmt: on
                    for k in range(filters):
                        # A weight that is not finite shows in every sum, so one sum tells.
                        suspect = not isfinite(read(staged + k * p.staged_bytes, 0))
                        if suspect and not is_finite_filter(weights + k * p.by_filter, taps, at):
                            return 1
                        plane = (image * p.groups * p.outs + channel + k) * deep.new + layer
                        out = (
                            operands.out + ((plane * down.new + row) * across.new + column) * width
                        )
                        to = out, down.spacing * across.new * width, across.spacing * width
                        copy_patch(to, (staged + k * p.staged_bytes, pitch, width), rows, columns)
        return 0

    return convolve
