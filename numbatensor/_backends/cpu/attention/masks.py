"""What a mask means for a tile: the keys that need not be computed, and the bias of the others."""

import math
import operator
from functools import reduce

from ...._core import dtypes
from ..runtime.abi import LANE, LINE
from ..simd.flow import Variable, loop, when
from ..simd.formats import Simd
from ..simd.lanes import bit_mask, count_bits, minimum, select
from ..simd.moves import prefetch
from ..simd.value import Value
from .panels import Panel, each_vector, panel_pitch, softmax_of
from .plan import FORMATS
from .rows import PLACE_BYTES, POSITION_AT, Rows, table_entry
from .softmax import integers_like, largest_lane, note_bias

FAINT_BIAS = -1e30
"""Masks often hide a key by the lowest finite float. Beside a usual score, it too weighs 0."""
USUAL_SCORE = -1e20
"""A query with no larger score may have only faint keys, and must then weigh them after all."""


def rows_are_alike(mask: Rows) -> Value:
    """Whether the rows all have the same bytes, as for padding. If in doubt, they have not."""
    strided = mask.strided
    is_broadcast = (strided.row_stride | strided.member_stride) == 0
    width = strided.column_stride
    is_contiguous = reduce(
        operator.or_,
        [(strided.format == k) & (width == of.itemsize) for k, of in enumerate(FORMATS)],
    )
    nbytes = select(is_contiguous & ~is_broadcast, mask.columns * width, 0)
    are_alike = Variable(is_broadcast | (nbytes >= LANE))
    first = mask.address + table_entry(mask.offsets, 0)
    for size, applies in (LINE, nbytes >= LINE), (LANE, (nbytes >= LANE) & (nbytes < LINE)):
        chunks = Simd(dtypes.int64, lanes=size // dtypes.int64.itemsize)
        for row in loop(select(applies, mask.count, 0)):
            address = mask.address + table_entry(mask.offsets, row)
            differences = Variable(chunks.zeros())
            for start in loop(0, nbytes, size):
                prefetch(address + nbytes + start)  # for the next block of keys
                offset = minimum(start, nbytes - size)
                differences.value |= chunks.load(address + offset) ^ chunks.load(first + offset)
            are_alike.value &= bit_mask(differences.value != 0) == 0
    return are_alike.value


def visible_keys(simd: Simd, biases: Value, keys: Value) -> tuple[Value, Value, Value, Value]:
    """Trim the hidden and the faint keys from both ends of a row of biases.

    It gives the first key and the end of those that are left, whether any of those has a bias, and
    whether any key is faint.
    """
    first, end = Variable(simd.splat(keys)), Variable(simd.zeros())
    zeros, faint = Variable(keys.like(0)), Variable(keys.like(0))
    for start in loop(0, keys, simd.lanes):
        key = simd.ramp() + start
        bias = select(key < keys, simd.load(biases + start * simd.width), -math.inf)
        is_hidden = bias < FAINT_BIAS
        first.value = select(is_hidden, first.value, minimum(key, first.value))
        end.value = select(is_hidden, end.value, key + 1)
        zeros.value += count_bits(bit_mask(bias == 0))
        faint.value |= bit_mask(is_hidden & (bias > -math.inf))
    end_key = keys.like(largest_lane(end.value))
    first_key = minimum(keys.like(-largest_lane(-first.value)), end_key)
    return first_key, end_key, zeros.value != end_key - first_key, faint.value != 0


def finish_bias(
    simd: Simd,
    panel: Panel,
    bias: Value,
    first_key: Value,
    keys: Value,
    is_masked: Value,
    is_causal: Value,
) -> None:
    """Hide the future in a tile's bias if `is_causal`, and note which queries see a key.

    The tile holds the mask's bias if `is_masked`, and otherwise nothing yet.
    """
    pitch = panel_pitch(simd)
    for offset in each_vector(simd, panel):
        softmax = softmax_of(simd, panel, offset)
        sees = Variable(simd.splat(1))
        with when(is_masked | is_causal):
            sees.value = simd.load(softmax.sees)
            places = panel.places + POSITION_AT + offset // simd.width * PLACE_BYTES
            positions = Simd(dtypes.int64, lanes=simd.lanes).gather(
                [places + lane * PLACE_BYTES for lane in range(simd.lanes)]
            )
            last_seen = select(is_causal, simd.convert(positions - first_key), math.inf)
            for key in loop(keys):
                address = bias + key * pitch + offset
                given = select(is_masked, simd.load(address), 0)
                found = given + select(last_seen < key, simd.splat(-math.inf), 0)
                simd.store(address, found)
                sees.value = note_bias(sees.value, found)
        simd.store(softmax.sees, sees.value)


def are_finite(simd: Simd, address: Value, pitch: Value, rows: Value, columns: Value) -> Value:
    """Whether some rows in scratch memory have no NaN and no infinity."""
    bits = integers_like(simd)
    spoiled = Variable(rows.like(0))
    for first in loop(0, columns, simd.lanes):
        nans = Variable(bits.zeros())
        for row in loop(rows):
            vector = simd.load(address + row * pitch + first * simd.width)
            nans.value |= bits.reinterpret(vector - vector)
        spoiled.value |= bit_mask((nans.value != 0) & simd.first_lanes(columns - first))
    return spoiled.value == 0
