"""The kernel behind `nest.merge`.

1. Drop the dimensions of size 1.
2. Order the rest by the leading operand's strides, so that it goes forward through memory. Axes
   that are reduced or scanned come before all others.
3. Merge neighbours that are evenly spaced in every operand.
4. Without such axes, look for an input that runs fastest along another dimension than the output
   does. That dimension goes second, so that a 2-D block of the first two is compact in both.
"""

from numba import njit

from .._jit.codegen import cpython
from .._jit.codegen.machine import KERNEL, Words, address_of, fields, helper, store_fields, words
from .._jit.registry import registered
from .nest import HEADER_BYTES, MAX_CHANNELS, SIZE, SPEED, STRIDES, Header, Pattern, Slots

_STILL = 1 << 61
"""The speed of a dimension along which the leading operand does not move."""
_KEPT = 1 << 62
"""While they are sorted, this is added to the speed of the dimensions that are not axes."""


@njit(**KERNEL)
def _read(slots: Slots, whole: int, operand: int, column: Words, pitch: int) -> bool:
    """Fill a column of the table with an operand's strides, and say whether it broadcasts."""
    shape, rank = whole, cpython.tuple_size(whole)
    if cpython.is_index(operand):
        counted, step = cpython.as_bits(operand), 1
        for dim in range(rank - 1, -1, -1):
            column[dim * pitch] = step * (counted >> dim & 1)
            if counted >> dim & 1:
                step *= cpython.as_bits(cpython.tuple_item(shape, dim))
        return True
    strides = operand
    if not cpython.is_sequence(operand):
        shape, strides = words(operand + slots.shape)[0], words(operand + slots.strides)[0]
    missing = rank - cpython.tuple_size(strides)
    fits = missing >= 0 or strides == operand
    for dim in range(rank):
        own, stride = dim - missing, 0
        if own >= 0:
            stride = cpython.as_bits(cpython.tuple_item(strides, own))
        if own >= 0 and strides != operand:
            size = cpython.as_bits(cpython.tuple_item(shape, own))
            fits &= size == 1 or size == cpython.as_bits(cpython.tuple_item(whole, dim))
            stride *= size != 1
        column[dim * pitch] = stride
    return fits


@helper
def _bring(table: Words, pitch: int, dim: int, to: int) -> None:
    """Move a row forward. Those that it passes keep their order."""
    for k in range((dim + 1) * pitch - 1, (to + 1) * pitch - 1, -1):
        table[k], table[k - pitch] = table[k - pitch], table[k]


@njit(**KERNEL)
def _merge_rows(table: Words, pitch: int, rank: int) -> int:
    """Sort and merge, and give the number of dimensions that are left."""
    ndim = 0
    while True:
        fastest = -1
        for dim in range(ndim, rank):
            ahead = fastest < 0 or table[dim * pitch + SPEED] <= table[fastest * pitch + SPEED]
            fastest = dim if ahead and table[dim * pitch + SIZE] != 1 else fastest
        if fastest < 0:
            return ndim
        _bring(table, pitch, fastest, ndim)
        row, last = ndim * pitch, max(ndim - 1, 0) * pitch
        joins = ndim > 0 and table[last + SPEED] ^ table[row + SPEED] < _KEPT
        column = STRIDES
        while joins and column < pitch:
            joins = table[last + column] * table[last + SIZE] == table[row + column]
            column += 1
        if joins:
            table[last + SIZE], table[row + SIZE] = table[last + SIZE] * table[row + SIZE], 1
        else:
            ndim += 1


@njit(**KERNEL)
def _contested(table: Words, pitch: int, ndim: int) -> int:
    """The fastest dimension of the first input that disagrees with the output, or 0."""
    for column in range(STRIDES + 1, pitch):
        fastest = 0
        for dim in range(1, ndim):
            if 0 < abs(table[dim * pitch + column]) < abs(table[fastest * pitch + column]):
                fastest = dim
        if fastest:
            return fastest
    return 0


@registered()
@njit(**KERNEL)
def merge(bound: int, args: Words, nargs: int) -> int:
    slots = fields(Slots, cpython.bytes_address(bound))
    rank, has_axes = cpython.tuple_size(args[0]), int(cpython.is_index(args[1]))
    axes, pitch = cpython.as_bits(args[1]) if has_axes else -1, nargs - has_axes
    nest = cpython.new_bytes(0, HEADER_BYTES + 8 * (rank + 2) * pitch)
    if not nest:
        return 0
    table, lead = words(cpython.bytes_address(nest) + HEADER_BYTES), STRIDES - has_axes
    for k in range((rank + 2) * pitch):  # so that equal nests are equal bytes, spare rows and all
        table[k] = 0
    for column in range(lead, pitch):
        at = words(address_of(table, column))
        if not _read(slots, args[0], args[column + has_axes], at, pitch):
            cpython.release(nest)
            return cpython.new_bytes(0, 0)
    numel = 1
    for dim in range(rank):
        table[dim * pitch + SIZE] = cpython.as_bits(cpython.tuple_item(args[0], dim))
        speed = abs(table[dim * pitch + lead]) or _STILL
        table[dim * pitch + SPEED] = speed if axes >> dim & 1 else speed + _KEPT
        numel *= table[dim * pitch + SIZE]

    ndim, depth, pattern = _merge_rows(table, pitch, rank), 0, Pattern.ROWS.value
    for dim in range(ndim * has_axes):
        depth += table[dim * pitch + SPEED] < _KEPT
        table[dim * pitch + SPEED] &= _KEPT - 1
    second = 0 if has_axes else _contested(table, pitch, ndim)
    if not has_axes and ndim < 2:
        pattern = Pattern.FLAT.value if table[STRIDES] == 1 or not ndim else pattern
        for column in range(STRIDES, STRIDES + (pitch - STRIDES) * ndim):
            pattern = pattern if 0 <= table[column] <= 1 else Pattern.ROWS.value
    elif second:
        _bring(table, pitch, second, 1)
        few = min(table[SIZE], table[pitch + SIZE]) <= MAX_CHANNELS
        pattern = Pattern.INTERLEAVE.value if few else Pattern.TILES.value
    # Add dimensions of size 1, until there are two: with axes, one of either sort.
    while ndim < 2 or ndim == depth or depth < has_axes:
        for column in range(pitch):
            table[ndim * pitch + column] = 1 - has_axes
        table[ndim * pitch + SIZE], table[ndim * pitch + SPEED] = 1, _STILL
        if depth < has_axes:
            _bring(table, pitch, ndim, 0)
            depth = 1
        ndim += 1
    store_fields(cpython.bytes_address(nest), Header(pattern, numel, ndim, depth, pitch - STRIDES))
    return nest
