"""Round rows of floats to int8, with a scale for each block.

In scratch memory a row is a run of blocks. Each has a header, and then the planes of its integers.
"""

from ...._core import dtypes
from ...._primitives.quantized import BLOCK, LIMIT, MIN_MAGNITUDE, QUAD, ZERO_POINT
from ..simd.byte_dots import ByteDots, largest_magnitude
from ..simd.flow import Variable, loop, when
from ..simd.formats import Simd
from ..simd.lanes import maximum, sum_lanes
from ..simd.moves import store
from ..simd.stored import Stored
from ..simd.value import Value
from .plan import BLOCK_HEADER_BYTES

SCALE_AT, START_AT = 0, 4
"""The places of a header's fields."""
_ROUNDER = 1.5 * 2**23
"""Added to a small float32, this leaves the nearest integer in its low bits."""


def block_bytes(dots: ByteDots) -> int:
    return BLOCK_HEADER_BYTES + dots.planes * BLOCK


def row_bytes(dots: ByteDots, k: Value) -> Value:
    return (k + (BLOCK - 1)) // BLOCK * block_bytes(dots)


def _round_block(dots: ByteDots, of: dtypes.dtype, target: Value, source: Value) -> None:
    floats, words = Simd(dtypes.float32, lanes=BLOCK), Simd(dtypes.int32, lanes=BLOCK)
    x = Stored(floats, of).load(source)
    largest = maximum(MIN_MAGNITUDE, largest_magnitude(x))
    store(target + SCALE_AT, largest / LIMIT + largest * 0)  # NaN, unless all are finite

    shifted = x * (LIMIT / largest) + _ROUNDER
    integers = words.reinterpret(shifted) - words.reinterpret(floats.splat(_ROUNDER))
    store(target + START_AT, words.convert(sum_lanes(integers) * (dots.subtracted - ZERO_POINT)))
    bytes_ = Simd(dtypes.int8, lanes=BLOCK).convert(integers)
    quads = Simd(dtypes.int32, lanes=BLOCK // QUAD).reinterpret(bytes_)
    for plane in range(dots.planes):
        store(target + BLOCK_HEADER_BYTES + plane * BLOCK, dots.signed_plane(plane, quads))


def round_rows(
    dots: ByteDots,
    of: dtypes.dtype,
    target: Value,
    source: Value,
    rows: Value,
    k: Value,
    spare: Value,
) -> None:
    """Round contiguous rows. `spare` has room for a block of floats, to pad the last of a row."""
    simd = Simd(dtypes.int16 if of._is_narrow else of)
    place = Variable(target)
    for row in loop(rows):
        for first in loop(0, k, BLOCK):
            block = Variable(source + (row * k + first) * simd.width)
            with when(first + BLOCK > k):
                for done in loop(0, BLOCK, simd.lanes):
                    part = simd.load_first(block.value + done * simd.width, k - first - done)
                    simd.store(spare + done * simd.width, part)
                block.value = spare
            _round_block(dots, of, place.value, block.value)
            place.value += block_bytes(dots)
