"""Steps that reduce and scan. A walk along lines gives them blocks whose rows are contiguous.

A line runs *along* a row, or else *across* the rows, so that each column has its own. Either way
the inner loop is over columns, and vectorises. Each line has a state in scratch memory: the values
lie in one array, and the extras, if the fold has them, in a second.

A few elements are combined in their own precision, and only then join the wider state. That is as
accurate as pairwise summation, and spares most of the conversions.
"""

from typing import Any, NamedTuple

from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from ..._core import dtypes
from ..._core.dtypes import dtype
from ..._core.layout import MAX_INT64
from ..._plan.folds import FOLDS, SUM, Fold, Form
from ..._plan.rules import at_least_single
from ..._plan.scalar.arithmetic import is_finite
from ..._plan.scalar.primitives import larger, larger_number, plus, smaller_number
from ..abi import LINE, PHASE_FIRST, PHASE_LAST, PHASE_MERGE
from ..jit import target
from .convert import value_type
from .loops import for_each
from .machine import KERNEL, Block
from .scalars import inlined
from .typed import matcher, reader, writer

OUT, SOURCE, STATE, PHASE, SETTINGS = range(5)
"""A step's windows. To locate, the last is an output for the values, and the indices follow."""

_CHUNK = 512
"""Elements of a row that are summed in their own precision: 16 in each of 32 lanes."""
_NARROW_CHUNK = 128
"""The same with vectors of 16 bytes, where a loop has as few as 8 lanes."""


class _States(NamedTuple):
    """Functions on `count` states at an address."""

    begin: Any
    """`begin(block, count)` starts or merges them, as the phase demands."""
    get: Any
    """`get(address, count, k)` gives a value and an extra."""
    absorb: Any
    """`absorb(address, count, k, value, extra)`."""


def _states(fold: Fold, of: dtype) -> _States:
    state, join, combine = fold.state(of), fold.paired(of), fold.combine
    extra = dtypes.int64 if fold.form is Form.LOCATE else state
    width, paired = max(state.itemsize, 8), join is not None
    identity = state._numpy.type(fold.identity(of))
    no_extra = extra._numpy.type(MAX_INT64 if fold.form is Form.LOCATE else 0)
    read_value, write_value = reader(state, rewritten=True), writer(state)
    read_extra, write_extra = reader(extra, rewritten=True), writer(extra)
    join = join or inlined(lambda value, extra, other, _: (combine(other, value), extra))

    @inlined
    def get(at: int, count: int, k: int) -> Any:
        return read_value(at, k), read_extra(at + count * width, k) if paired else no_extra

    @inlined
    def absorb(at: int, count: int, k: int, other: Any, other_extra: Any) -> None:
        value, extra = get(at, count, k)
        value, extra = join(value, extra, other, other_extra)
        write_value(at, k, value)
        if paired:
            write_extra(at + count * width, k, extra)

    @inlined
    def begin(block: Block, count: int) -> None:
        at, (phase, parts, slot) = block[STATE][0], block[PHASE]
        if phase & PHASE_FIRST:
            for k in range(count):
                write_value(at, k, identity)
                if paired:
                    write_extra(at + count * width, k, no_extra)
        for part in range(1, parts):
            for k in range(count):
                value, extra = get(at + part * slot, count, k)
                absorb(at, count, k, value, extra)

    return _States(begin, get, absorb)


def _near(fold: Fold, of: dtype, to: dtype) -> Any:
    """The Numba type in which a few elements are combined: no coarser than they or the result."""
    if of.is_floating_point or of.is_complex:
        return value_type(to if to is dtypes.float64 and not of.is_complex else at_least_single(of))
    return value_type(dtypes.int32 if of.itemsize <= 2 and fold is SUM else fold.state(of))


def _whole(fold: Fold, of: dtype, to: dtype) -> Any:
    """`whole(address, count)` combines a contiguous run, in the state's type."""
    read, combine, near, width = reader(of), fold.combine, _near(fold, of, to), of.itemsize
    identity = fold.state(of)._numpy.type(fold.identity(of))
    chunk = 4 * _CHUNK
    if of.is_floating_point and fold is SUM:
        chunk = _CHUNK if "avx2" in target.vector_features() else _NARROW_CHUNK

    checked = fold.selects and of.is_floating_point
    unchecked = larger_number if combine is larger else smaller_number

    @inlined
    def whole(at: int, count: int) -> Any:
        total = identity
        for start in range(0, count, chunk):
            part, first = near(identity), at + start * width
            for k in range(min(chunk, count - start)):
                part = combine(part, read(first, k))
            total = combine(total, part)
        return total

    @inlined
    def whole_unless_nan(at: int, count: int) -> Any:
        """Minding NaN triples the work. A sum shows whether that is needed, on an idle unit."""
        extreme, total = identity, near(0)
        for k in range(count):
            extreme, total = unchecked(extreme, read(at, k)), plus(total, read(at, k))
        return extreme if total == total else whole(at, count)

    return whole_unless_nan if checked else whole


def _lanes(of: dtype) -> int:
    """LLVM would size its vectors by the wide state, and load half vectors of the elements."""
    return 0 if of.is_complex or of.itemsize == 8 else 8


@inlined
def holds(element: Any, extreme: Any) -> Any:
    """Whether an element is the extreme of those that include it. If any is NaN, that is."""
    return (element == extreme) | (element != element)


@inlined
def _lines_in(block: Block, rows: int, columns: int) -> int:
    _, down, across = block[STATE]
    return columns if across else rows if down else 1


def reduce(name: str, element: str, result: str) -> Any:
    """The step that reduces each line to one value."""
    fold, of, to = FOLDS[name], dtypes.BY_NAME[element], dtypes.BY_NAME[result]
    (begin, get, absorb), whole = _states(fold, of), _whole(fold, of, to)
    near = _near(fold, of, to)
    read, write, width, wide = reader(of), writer(to), to.itemsize, value_type(fold.state(of))
    combine, conclude, setting = fold.combine, fold.conclusion(of), reader(dtypes.float64)
    zero, compensated = fold.state(of)._numpy.type(0), fold.paired(of) is not None

    @inlined
    def four(k: int, at: int, step: int) -> Any:
        first = combine(near(read(at, k)), read(at + step, k))
        return combine(first, combine(near(read(at + 2 * step, k)), read(at + 3 * step, k)))

    @inlined
    def take_eight(k: int, state: int, count: int, at: int, step: int) -> None:
        absorb(
            state, count, k, wide(combine(four(k, at, step), four(k, at + 4 * step, step))), zero
        )

    eight_rows = for_each(take_eight, _lanes(of))

    @inlined
    def total(state: int, count: int, k: int) -> Any:
        value, lost = get(state, count, k)
        return wide(value + lost) if compensated and is_finite(lost) else value

    @njit(**KERNEL)
    def reduce(block: Block, rows: int, columns: int, stream: int) -> int:
        (src, src_row, _), (state, down, across) = block[SOURCE], block[STATE]
        phase, count = block[PHASE][0], _lines_in(block, rows, columns)
        begin(block, count)
        rows = 0 if phase & PHASE_MERGE else rows
        if across:
            for row in range(0, rows - 7, 8):
                eight_rows(columns, (state, count, src + row * src_row, src_row))
            for row in range(rows & -8, rows):
                for k in range(columns):
                    absorb(state, count, k, wide(read(src + row * src_row, k)), zero)
        else:
            for row in range(rows):
                absorb(state, count, row * down, whole(src + row * src_row, columns), zero)
        if phase & PHASE_LAST:
            out, step = block[OUT][0], block[OUT][2] if across else block[OUT][1]
            divisor, root = setting(block[SETTINGS][0], 0), setting(block[SETTINGS][0], 1)
            if step == width:
                for k in range(count):
                    write(out, k, conclude(total(state, count, k), divisor, root))
            else:
                for k in range(count):
                    write(out + k * step, 0, conclude(total(state, count, k), divisor, root))
        return 0

    return reduce


def locate(name: str, element: str, result: str) -> Any:
    """The step that finds each line's extreme value, and the first index at which it lies."""
    fold, of = FOLDS[name], dtypes.BY_NAME[element]
    (begin, get, absorb), whole, join = _states(fold, of), _whole(fold, of, of), fold.paired(of)
    assert join is not None
    read, write_value, write_index = reader(of), writer(of), writer(dtypes.BY_NAME[result])
    wide, matches, is_float = value_type(fold.state(of)), matcher(of), of.is_floating_point
    span, combine = LINE // of.itemsize, fold.combine

    @inlined
    def find(at: int, count: int, value: Any) -> int:
        if count >= span and value == value and (value != 0 or not is_float):
            for start in range(0, count, span):  # no other bits stand for this value
                start = min(start, count - span)
                found = matches(at, start, value)
                if found:
                    return start + trailing_zeros(found)
        for k in range(count):
            if holds(wide(read(at, k)), value):
                return k
        return 0  # another thread has changed the row

    @inlined
    def take_four(
        k: int, state: int, count: int, at: int, step: int, last: int, index: int, by: int
    ) -> None:
        """Rows past the last stand for it again, which changes nothing."""
        a, b = wide(read(at, k)), wide(read(at + min(1, last) * step, k))
        c, d = wide(read(at + min(2, last) * step, k)), wide(read(at + min(3, last) * step, k))
        best = combine(combine(a, b), combine(c, d))
        early, late = index if holds(a, best) else index + by, 2 * by if holds(c, best) else 3 * by
        place = early if holds(a, best) | holds(b, best) else index + late
        absorb(state, count, k, best, place)

    four_rows = for_each(take_four, _lanes(of))

    @njit(**KERNEL)
    def locate(block: Block, rows: int, columns: int, stream: int) -> int:
        (src, src_row, _), (state, down, across) = block[SOURCE], block[STATE]
        phase, count = block[PHASE][0], _lines_in(block, rows, columns)
        index, index_row, index_column = block[SETTINGS + 1]
        begin(block, count)
        for row in range(0, 0 if phase & PHASE_MERGE else rows, 4 if across else 1):
            at, first = src + row * src_row, index + row * index_row
            if across:
                four_rows(columns, (state, count, at, src_row, rows - 1 - row, first, index_row))
            else:
                # The extreme value is quick to find. Its place matters only if it can win.
                extreme, (best, place) = whole(at, columns), get(state, count, row * down)
                if join(best, place, extreme, first)[1] != place:
                    k = find(at, columns, extreme)
                    absorb(state, count, row * down, wide(read(at, k)), first + k * index_column)
        if phase & PHASE_LAST:
            indices, values = block[OUT], block[SETTINGS]
            for k in range(count):
                best, place = get(state, count, k)
                write_index(indices[0] + k * (indices[2] if across else indices[1]), 0, place)
                write_value(values[0] + k * (values[2] if across else values[1]), 0, best)
        return 0

    return locate


def scan(name: str, element: str, result: str) -> Any:
    """The step that stores each line's running value."""
    fold, of = FOLDS[name], dtypes.BY_NAME[element]
    (begin, get, absorb), combine = _states(fold, of), fold.combine
    read, write, wide = reader(of), writer(dtypes.BY_NAME[result]), value_type(fold.state(of))
    keep, zero = writer(fold.state(of)), fold.state(of)._numpy.type(0)

    @njit(**KERNEL)
    def scan(block: Block, rows: int, columns: int, stream: int) -> int:
        (dst, dst_row, _), (src, src_row, _) = block[OUT], block[SOURCE]
        (state, down, across), count = block[STATE], _lines_in(block, rows, columns)
        begin(block, count)
        for row in range(rows):
            out, at = dst + row * dst_row, src + row * src_row
            if across:
                for k in range(columns):
                    absorb(state, count, k, wide(read(at, k)), zero)
                    write(out, k, get(state, count, k)[0])
            else:
                total = get(state, count, row * down)[0]
                for k in range(columns):
                    total = combine(total, read(at, k))
                    write(out, k, total)
                keep(state, row * down, total)
        return 0

    return scan
