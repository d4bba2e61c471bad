"""The vector loops of resampling: a row that is the weighted sum of some evenly spaced rows.

LLVM vectorises only innermost loops, and here that is the one over the taps. So the vectors are
written out, several at once, and their totals stay in registers until the last tap.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ...._core import dtypes
from ...._core.dtypes import dtype
from ...._jit import target
from ..simd.flow import Variable, as_integer, loop, when
from ..simd.formats import Simd
from ..simd.lanes import maximum, minimum, multiply_add, select
from ..simd.permutes import multiply_add_pairs, pack_to_bytes, unpack_bytes
from ..simd.tracing import unrolled
from ..simd.value import Value
from .separable_plan import MAX_FLOAT32_TAPS

_BLOCK_BYTES = 256, 128, 32
"""The parts in which a row of floats is taken. LLVM splits each into the target's own vectors."""
_AVX2_BYTES = 32


class RowTaps(NamedTuple):
    """The rows to sum."""

    first: Any
    """The address of the first."""
    stride: Any
    """The bytes from each to the next."""
    taps: Any
    weights: Any
    """Their address, in an entry of a `WeightTable`."""
    shift: Any
    """The fractional bits of the weights for bytes."""


def row_summer(of: dtype) -> Any:
    """`sum_rows(out, length, rows)`, which writes `length` elements. `rows` is a `RowTaps`."""
    return _byte_summer() if of is dtypes.uint8 else _float_summer(of)


def _cover(length: Value, sizes: Sequence[int]) -> Iterator[tuple[Value, int]]:
    """Loop over a row in blocks, the largest size first, and give each one's start and size.

    A last block steps back to end with the row, unless a single smaller one would do.
    """
    done = Variable(as_integer(0))
    for size, smaller in pairwise((*sizes, 0)):
        last = length - size
        for start in loop(done.value, select(last >= 0, length - smaller, 0), size):
            yield minimum(start, last), size
            done.value = start + size


def _float_summer(of: dtype) -> Any:
    width = of.itemsize
    sizes = [*[nbytes // width for nbytes in _BLOCK_BYTES], 1]
    stored = {size: Simd(of, lanes=size) for size in {*sizes, 16}}
    doubles = {size: Simd(dtypes.float64, lanes=size) for size in (16, 1)}

    def sum_block(out: Value, start: Value, rows: RowTaps, totals: Simd) -> None:
        simd = stored[totals.lanes]
        total = Variable(totals.zeros())
        for tap in loop(rows.taps):
            weight = simd.load_one(rows.weights + tap * width)
            x = totals.convert(simd.load(rows.first + tap * rows.stride + start * width))
            total.value = select(weight == 0, total.value, multiply_add(x, weight, total.value))
        simd.store(out + start * width, total.value)

    @unrolled
    def sum_rows(out: Value, length: Value, rows: RowTaps) -> None:
        with when(rows.taps > MAX_FLOAT32_TAPS):
            for start, size in _cover(length, list(doubles)):
                sum_block(out, start, rows, doubles[size])
        with when(rows.taps <= MAX_FLOAT32_TAPS):
            for start, size in _cover(length, sizes):
                sum_block(out, start, rows, stored[size])

    return sum_rows


def _byte_summer() -> Any:
    has_avx2 = target.has_avx2()
    sizes = [2 * _AVX2_BYTES] * has_avx2 + [_AVX2_BYTES, 8, 1]
    bytes_ = {size: Simd(dtypes.uint8, lanes=size) for size in (_AVX2_BYTES, 8, 1)}
    ints = {size: Simd(dtypes.int32, lanes=size) for size in bytes_}
    shorts = Simd(dtypes.int16, lanes=1)

    def weight_of(rows: RowTaps, tap: Value) -> Value:
        return ints[1].load_one(rows.weights + tap * 4)

    def initial_total(rows: RowTaps, simd: Simd) -> Variable:
        """A half in fixed point, so that the final shift rounds to the nearest."""
        return Variable(simd.splat(as_integer(1) << rows.shift >> 1))

    def sum_tap_by_tap(out: Value, start: Value, size: int, rows: RowTaps) -> None:
        total = initial_total(rows, ints[size])
        for tap in loop(rows.taps):
            x = bytes_[size].load(rows.first + start + tap * rows.stride)
            weight = shorts.convert(weight_of(rows, tap))  # 16 bits multiply faster
            total.value += ints[size].convert_unsigned(x) * weight
        bytes_[size].store(out + start, minimum(maximum(total.value >> rows.shift, 0), 255))

    def sum_in_pairs(out: Value, start: Value, size: int, rows: RowTaps) -> None:
        """Interleave the bytes of two taps as int16, so that one instruction takes both."""
        simd = bytes_[_AVX2_BYTES]
        sums = ints[_AVX2_BYTES // 4]
        starts = [start + k for k in range(0, size, _AVX2_BYTES)]
        totals = [[initial_total(rows, sums) for _ in range(4)] for _ in starts]
        for tap in loop(0, rows.taps, 2):
            # After an odd number of taps the table has a weight of 0, but the input has no row.
            partner = select(tap + 1 < rows.taps, tap + 1, tap)
            weights = sums.splat(weight_of(rows, tap) & 0xFFFF | weight_of(rows, tap + 1) << 16)
            for at, quarters in zip(starts, totals):
                a, b = (simd.load(rows.first + k * rows.stride + at) for k in (tap, partner))
                pairs = [x for half in unpack_bytes(a, b) for x in unpack_bytes(half, simd.zeros())]
                for total, pair in zip(quarters, pairs):
                    total.value += multiply_add_pairs(pair, weights)
        for at, quarters in zip(starts, totals):
            simd.store(out + at, pack_to_bytes(*[total.value >> rows.shift for total in quarters]))

    @unrolled
    def sum_rows(out: Value, length: Value, rows: RowTaps) -> None:
        for start, size in _cover(length, sizes):
            sum_block = sum_in_pairs if has_avx2 and size >= _AVX2_BYTES else sum_tap_by_tap
            sum_block(out, start, size, rows)

    return sum_rows
