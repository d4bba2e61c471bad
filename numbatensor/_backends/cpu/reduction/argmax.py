"""The step that finds each line's extreme value, and the first index at which it lies."""

from typing import Any

from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from ...._core import dtypes
from ...._core.dtypes import dtype
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.loop_hints import for_each
from ...._jit.codegen.machine import KERNEL, Block, address_of, stack, windows_of
from ...._jit.codegen.scalars import Accumulator, inlined
from ...._jit.registry import registered
from ...._scalar.reductions import REDUCTIONS, Form
from ..loops.elements import reader, writer
from ..loops.records import PHASE_LAST, PHASE_MERGE
from ..runtime.abi import LINE
from ..simd.formats import Simd
from ..simd.lanes import bit_mask
from .plan import LocateWindows
from .states import LineStates, column_lanes, count_lines, fold_contiguous, variants


@inlined
def _is_extreme(element: Any, extreme: Any) -> Any:
    """Whether an element is the extreme of some that include it. If any is NaN, that one is."""
    return (element == extreme) | (element != element)


def _finder(of: dtype, state: dtype) -> Any:
    """`find(address, count, extreme)`, which gives the first index of the extreme in a row."""
    read, write = reader(of), writer(of)
    in_state = value_type(state)
    is_float = of.is_floating_point
    is_mask = of is dtypes.bool_
    bits = Simd(dtypes.BY_NAME[f"int{8 * of.itemsize}"], lanes=LINE // of.itemsize)

    @inlined
    def find(at: int, count: int, extreme: Any) -> int:
        # NaN and zero have several forms in a float's bits. Any other value has one.
        if count >= bits.lanes and extreme == extreme and (extreme != 0 or not is_float):
            stored = address_of(stack(1), 0)
            write(stored, 0, extreme)
            wanted = bits.broadcast(stored)
            for start in range(0, count, bits.lanes):
                start = min(start, count - bits.lanes)
                vector = bits.load(at + start * bits.width)
                found = bit_mask(vector != 0 if is_mask and extreme else vector == wanted)
                if found:
                    return start + trailing_zeros(found)
        for k in range(count):
            if _is_extreme(in_state(read(at, k)), extreme):
                return k
        return 0  # another thread has changed the row

    return find


@registered(variants(Form.LOCATE))
def locate(name: str, element: str) -> Any:
    """`argmax` or `argmin`."""
    reduction = REDUCTIONS[name]
    of = dtypes.BY_NAME[element]
    rule = Accumulator(reduction, of)
    line_states = LineStates(rule)
    begin, get, absorb = line_states.begin, line_states.get, line_states.absorb
    join, paired_join = rule.join, rule.paired_join
    fold = fold_contiguous(reduction, of, of)
    find = _finder(of, rule.state)
    read, write = reader(of), writer(of)
    write_index = writer(dtypes.int64)
    in_state = value_type(rule.state)

    @inlined
    def take_four(
        k: int, states: int, lines: int, at: int, pitch: int, last: int, index: int, stride: int
    ) -> None:
        """Take a column of four rows. Any row past the last repeats it, which changes nothing."""
        a = in_state(read(at, k))
        b = in_state(read(at + min(1, last) * pitch, k))
        c = in_state(read(at + min(2, last) * pitch, k))
        d = in_state(read(at + min(3, last) * pitch, k))
        best = join(join(a, b), join(c, d))
        early = index if _is_extreme(a, best) else index + stride
        late = 2 * stride if _is_extreme(c, best) else 3 * stride
        place = early if _is_extreme(a, best) | _is_extreme(b, best) else index + late
        absorb(states, lines, k, best, place)

    take_four_rows = for_each(take_four, column_lanes(of))

    @njit(**KERNEL)
    def locate(block: Block, rows: int, columns: int, stream: int) -> int:
        windows = windows_of(LocateWindows, block)
        src, pitch, _ = windows.source
        states, line_per_row, line_per_column = windows.state
        first_index, index_by_row, index_by_column = windows.indices
        phase = windows.phase[0]
        lines = count_lines(windows.state, rows, columns)
        begin(states, lines, windows.phase)
        for row in range(0, 0 if phase & PHASE_MERGE else rows, 4 if line_per_column else 1):
            at = src + row * pitch
            index = first_index + row * index_by_row
            if line_per_column:
                last = rows - 1 - row
                take_four_rows(columns, (states, lines, at, pitch, last, index, index_by_row))
                continue
            # The extreme value is quick to find. Its place matters only if it can win.
            line = row * line_per_row
            extreme = fold(at, columns)
            best, place = get(states, lines, line)
            if paired_join(best, place, extreme, index)[1] != place:
                k = find(at, columns, extreme)
                absorb(states, lines, line, in_state(read(at, k)), index + k * index_by_column)
        if phase & PHASE_LAST:
            index_stride = windows.out[2] if line_per_column else windows.out[1]
            value_stride = windows.values[2] if line_per_column else windows.values[1]
            for line in range(lines):
                best, place = get(states, lines, line)
                write_index(windows.out[0] + line * index_stride, 0, place)
                write(windows.values[0] + line * value_stride, 0, best)
        return 0

    return locate
