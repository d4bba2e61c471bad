"""Steps that reduce and scan. A walk along lines gives them blocks whose rows are contiguous.

A line runs *along* a row, or else *across* the rows, so that each column has its own. Either way
the inner loop is over columns, and vectorises. Each line has a state in scratch memory: the values
lie in one array, and the extras, if the reduction has them, in a second.

A few elements are combined in their own precision, and only then join the wider state. That is as
accurate as pairwise summation, and spares most of the conversions.
"""

from typing import Any

from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from ...._core import dtypes
from ...._core.dtypes import dtype
from ...._jit import target
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.loop_hints import for_each
from ...._jit.codegen.machine import KERNEL, Block
from ...._jit.codegen.scalars import Accumulator, compilable, inlined
from ...._jit.registry import Variants, Wanted, registered
from ...._scalar.library.arithmetic import is_finite
from ...._scalar.library.intrinsics import plus
from ...._scalar.reductions import MAX, REDUCTIONS, RUN, STATE_BYTES, SUM, Form, Reduction
from ...._scalar.table import WIDE_FLOATS
from ..legacy.lanes import BAND, along_row, down_columns, itself, squared_from
from ..loops.elements import matcher, reader, writer
from ..loops.records import PHASE_FIRST, PHASE_LAST, PHASE_MERGE
from ..loops.routines import reduction_kernel
from ..runtime.abi import LINE

OUT, SOURCE, STATE, PHASE, SETTINGS = range(5)
"""A step's windows. To locate, the last is an output for the values, and the indices follow."""
_SHORT_ROW = 128
_FEW_LINES = 16


def variants(form: Form) -> Variants:
    def constants(wanted: Wanted) -> list[Any]:
        typed = list(wanted.reductions(form))
        if form is Form.REDUCE and "scatter" in wanted.ops:  # this checks its indices
            typed += MAX.variants(dtypes.uint64)
        return [reduction_kernel(each).constants for each in typed]

    return constants


def _states(rule: Accumulator) -> tuple[Any, Any, Any]:
    """The functions `begin`, `get` and `absorb`, on `count` states at an address."""
    state, extra, join = rule.state, rule.extra, rule.paired_join
    width, paired = max(state.itemsize, 8), rule.has_extra
    identity, no_extra = rule.identity, rule.no_extra
    read_value, write_value = reader(state, rewritten=True), writer(state)
    read_extra, write_extra = reader(extra, rewritten=True), writer(extra)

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
        """Start or merge them, as the phase demands."""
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

    return begin, get, absorb


def _run(reduction: Reduction, of: dtype, to: dtype) -> tuple[Any, int]:
    """The Numba type of a run's state, no coarser than the result, and the longest run."""
    near, length = reduction.run(of) if reduction.run else (reduction.state(of), RUN)
    if of.is_floating_point and not target.has_avx2():
        length //= 4  # a loop has as few as 8 lanes, and each lane's error grows with its share
    return value_type(to if to is dtypes.float64 and of.is_floating_point else near), length


def run_of_sum(of: dtype) -> int:
    return _run(SUM, of, of)[1]


def _whole(
    reduction: Reduction, rule: Accumulator, of: dtype, to: dtype, term: Any = itself
) -> Any:
    """`whole(address, count)` gives the state of contiguous elements."""
    read, width, (near, length) = reader(of), of.itemsize, _run(reduction, of, to)
    identity, step, join = rule.identity, rule.step, rule.join
    quick_step, short = compilable(reduction.quick_step), _SHORT_ROW * (of in WIDE_FLOATS)

    @inlined
    def one_by_one(at: int, count: int, part: Any) -> Any:
        for k in range(count):
            part = near(step(part, read(at, k)))
        return part

    fold = along_row(of, join, term, near) if of in WIDE_FLOATS else one_by_one

    @inlined
    def whole(at: int, count: int) -> Any:
        total = identity
        while count > 0:
            total = join(total, fold(at, min(length, count), near(identity)))
            at, count = at + length * width, count - length
        return total

    @inlined
    def whole_unless_nan(at: int, count: int) -> Any:
        """Minding NaN triples the work. A sum shows whether that is needed, on an idle unit."""
        if count > short:
            extreme, total = identity, near(0)
            for k in range(count):
                extreme, total = quick_step(extreme, read(at, k)), plus(total, read(at, k))
            if total == total:
                return extreme
        return whole(at, count)

    return whole_unless_nan if reduction.quick_step and of.is_floating_point else whole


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


def _columns_of_floats(rule: Accumulator, of: dtype, near: Any, term: Any) -> Any:
    """`take_rows(state, columns, address, pitch, rows)`. Runs go in the states' spare half."""
    (_, _, absorb), fold = _states(rule), down_columns(of, rule.join, term, near)
    read, wide = reader(dtypes.BY_NAME[near.name], rewritten=True), value_type(rule.state)
    identity, zero = rule.identity, rule.no_extra

    @inlined
    def take_rows(state: int, count: int, at: int, pitch: int, rows: int) -> None:
        runs = state + count * STATE_BYTES // 2
        for row in range(0, rows, BAND):
            fold(runs, at + row * pitch, pitch, min(rows - row, BAND), count, near(identity))
            for k in range(count):
                absorb(state, count, k, wide(read(runs, k)), zero)

    return take_rows


def _columns(rule: Accumulator, of: dtype, near: Any) -> Any:
    """The same for any dtype."""
    (_, _, absorb), read, wide = _states(rule), reader(of), value_type(rule.state)
    lift, take, join, zero = rule.lift, rule.step, rule.join, rule.no_extra

    @inlined
    def four(k: int, at: int, step: int) -> Any:
        first = take(near(lift(read(at, k))), read(at + step, k))
        return join(first, take(near(lift(read(at + 2 * step, k))), read(at + 3 * step, k)))

    @inlined
    def take_eight(k: int, state: int, count: int, at: int, step: int) -> None:
        absorb(state, count, k, wide(join(four(k, at, step), four(k, at + 4 * step, step))), zero)

    eight_rows = for_each(take_eight, _lanes(of))

    @inlined
    def take_rows(state: int, count: int, at: int, pitch: int, rows: int) -> None:
        for row in range(0, rows - 7, 8):
            eight_rows(count, (state, count, at + row * pitch, pitch))
        for row in range(rows & -8, rows):
            for k in range(count):
                absorb(state, count, k, wide(lift(read(at + row * pitch, k))), zero)

    return take_rows


@registered(variants(Form.REDUCE))
def reduce(name: str, element: str, result: str, terms: str = "") -> Any:
    """The step that reduces each line to one value. Its `terms` may be the elements' squares."""
    reduction, of, to = REDUCTIONS[name], dtypes.BY_NAME[element], dtypes.BY_NAME[result]
    summed_in = dtypes.float64 if terms else to  # a square can be beyond the range of float32
    rule, (near, _) = Accumulator(reduction, of), _run(reduction, of, summed_in)
    term, is_float = squared_from if terms else itself, of in WIDE_FLOATS
    (begin, get, absorb), whole = _states(rule), _whole(reduction, rule, of, summed_in, term)
    take_rows = _columns_of_floats(rule, of, near, term) if is_float else _columns(rule, of, near)
    write, width, wide, finish = writer(to), to.itemsize, value_type(rule.state), rule.finish
    zero, compensated, setting = rule.no_extra, rule.has_extra, reader(dtypes.float64)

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
            take_rows(state, count, src, src_row, rows)
        else:
            for row in range(rows):
                absorb(state, count, row * down, whole(src + row * src_row, columns), zero)
        if phase & PHASE_LAST:
            out, step = block[OUT][0], block[OUT][2] if across else block[OUT][1]
            divisor, root = setting(block[SETTINGS][0], 0), setting(block[SETTINGS][0], 1)
            if step == width:
                for k in range(count):
                    write(out, k, finish(total(state, count, k), divisor, root))
            else:
                for k in range(count):
                    write(out + k * step, 0, finish(total(state, count, k), divisor, root))
        return 0

    return reduce


@registered(variants(Form.LOCATE))
def locate(name: str, element: str, result: str) -> Any:
    """The step that finds each line's extreme value, and the first index at which it lies."""
    reduction, of = REDUCTIONS[name], dtypes.BY_NAME[element]
    rule = Accumulator(reduction, of)
    (begin, get, absorb), whole = _states(rule), _whole(reduction, rule, of, of)
    read, write_value, write_index = reader(of), writer(of), writer(dtypes.BY_NAME[result])
    wide, matches, is_float = value_type(rule.state), matcher(of), of.is_floating_point
    span, join, paired_join = LINE // of.itemsize, rule.join, rule.paired_join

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
        best = join(join(a, b), join(c, d))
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
                if paired_join(best, place, extreme, first)[1] != place:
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


@registered(variants(Form.SCAN))
def scan(name: str, element: str, result: str) -> Any:
    """The step that stores each line's running value."""
    rule = Accumulator(REDUCTIONS[name], of := dtypes.BY_NAME[element])
    (begin, get, absorb), lift, step = _states(rule), rule.lift, rule.step
    read, write, wide = reader(of), writer(dtypes.BY_NAME[result]), value_type(rule.state)
    keep, recall, zero = writer(rule.state), reader(rule.state, rewritten=True), rule.no_extra
    width, to_width = of.itemsize, dtypes.BY_NAME[result].itemsize

    @inlined
    def advance(total: Any, out: int, at: int) -> Any:
        total = wide(step(total, read(at, 0)))
        write(out, 0, total)
        return total

    @inlined
    def in_turn(state: int, lines: int, length: int, dst: Any, src: Any) -> None:
        """Each step waits for the last, so four lines go at once. Any past the last repeat it."""
        for first in range(0, lines, 4):
            out, at, last = dst[0] + first * dst[1], src[0] + first * src[1], lines - 1 - first
            i, j, k = min(1, last), min(2, last), min(3, last)
            a, b = recall(state, first), recall(state, first + i)
            c, d = recall(state, first + j), recall(state, first + k)
            for _ in range(length):
                a = advance(a, out, at)
                if last:
                    b = advance(b, out + i * dst[1], at + i * src[1])
                    c = advance(c, out + j * dst[1], at + j * src[1])
                    d = advance(d, out + k * dst[1], at + k * src[1])
                out, at = out + dst[2], at + src[2]
            keep(state, first + k, d)
            keep(state, first + j, c)
            keep(state, first + i, b)
            keep(state, first, a)

    @njit(**KERNEL)
    def scan(block: Block, rows: int, columns: int, stream: int) -> int:
        (dst, dst_row, _), (src, src_row, _) = block[OUT], block[SOURCE]
        (state, _, across), count = block[STATE], _lines_in(block, rows, columns)
        begin(block, count)
        if not across:
            in_turn(state, rows, columns, (dst, dst_row, to_width), (src, src_row, width))
        elif columns < _FEW_LINES:
            in_turn(state, columns, rows, (dst, to_width, dst_row), (src, width, src_row))
        else:
            for row in range(rows):
                out, at = dst + row * dst_row, src + row * src_row
                for k in range(columns):
                    absorb(state, count, k, wide(lift(read(at, k))), zero)
                    write(out, k, get(state, count, k)[0])
        return 0

    return scan
