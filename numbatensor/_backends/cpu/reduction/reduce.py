"""The step that reduces each line to one value."""

from typing import Any

from numba import njit

from ...._core import dtypes
from ...._core.dtypes import dtype
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.loop_hints import for_each
from ...._jit.codegen.machine import KERNEL, Block, fields, windows_of
from ...._jit.codegen.scalars import Accumulator, inlined
from ...._jit.registry import registered
from ...._primitives.reduction import Finish
from ...._scalar.library.arithmetic import is_finite
from ...._scalar.reductions import REDUCTIONS, STATE_BYTES, Form
from ...._scalar.table import WIDE_FLOATS
from ..loops.elements import reader, writer
from ..loops.records import PHASE_LAST, PHASE_MERGE
from ..simd.rows import BAND_ROWS, fold_columns, itself, squared_offset_from
from .plan import ReduceWindows
from .states import LineStates, column_lanes, count_lines, fold_contiguous, run_of, variants


def _float_columns(rule: Accumulator, of: dtype, run_dtype: dtype, term: Any) -> Any:
    """`take_rows(states, columns, address, pitch, rows)`, for float32 and float64.

    The totals of each band of rows wait in the spare half of the states' memory.
    """
    absorb = LineStates(rule).absorb
    fold = fold_columns(of, rule.join, term, run_dtype)
    read = reader(run_dtype, rewritten=True)
    in_state = value_type(rule.state)
    idle = run_dtype._numpy.type(rule.identity)
    no_extra = rule.no_extra

    @inlined
    def take_rows(states: int, columns: int, at: int, pitch: int, rows: int) -> None:
        totals = states + columns * STATE_BYTES // 2
        for row in range(0, rows, BAND_ROWS):
            fold(totals, at + row * pitch, pitch, min(rows - row, BAND_ROWS), columns, idle)
            for k in range(columns):
                absorb(states, columns, k, in_state(read(totals, k)), no_extra)

    return take_rows


def _any_columns(rule: Accumulator, of: dtype, run_dtype: dtype) -> Any:
    """`take_rows(states, columns, address, pitch, rows)`, for any dtype. A run has eight rows."""
    absorb = LineStates(rule).absorb
    lift, step, join = rule.lift, rule.step, rule.join
    read = reader(of)
    in_run, in_state = value_type(run_dtype), value_type(rule.state)
    no_extra = rule.no_extra

    @inlined
    def total_of_four(k: int, at: int, pitch: int) -> Any:
        first = step(in_run(lift(read(at, k))), read(at + pitch, k))
        second = step(in_run(lift(read(at + 2 * pitch, k))), read(at + 3 * pitch, k))
        return join(first, second)

    @inlined
    def take_eight(k: int, states: int, columns: int, at: int, pitch: int) -> None:
        total = join(total_of_four(k, at, pitch), total_of_four(k, at + 4 * pitch, pitch))
        absorb(states, columns, k, in_state(total), no_extra)

    take_eight_rows = for_each(take_eight, column_lanes(of))

    @inlined
    def take_rows(states: int, columns: int, at: int, pitch: int, rows: int) -> None:
        for row in range(0, rows - 7, 8):
            take_eight_rows(columns, (states, columns, at + row * pitch, pitch))
        for row in range(rows & -8, rows):
            for k in range(columns):
                absorb(states, columns, k, in_state(lift(read(at + row * pitch, k))), no_extra)

    return take_rows


@registered(variants(Form.REDUCE))
def reduce(name: str, element: str, result: str, terms: str = "") -> Any:
    """With the `terms` "squares", it reduces the squares of the elements."""
    reduction = REDUCTIONS[name]
    of, to = dtypes.BY_NAME[element], dtypes.BY_NAME[result]
    rule = Accumulator(reduction, of)
    line_states = LineStates(rule)
    begin, get, absorb = line_states.begin, line_states.get, line_states.absorb
    finish = rule.finish
    no_extra = rule.no_extra
    is_compensated = rule.has_extra
    in_state = value_type(rule.state)
    write = writer(to)
    width = to.itemsize

    term = squared_offset_from if terms else itself
    summed_in = dtypes.float64 if terms else to  # a square can be beyond the range of float32
    run_dtype = run_of(reduction, of, summed_in).dtype
    fold = fold_contiguous(reduction, of, summed_in, term)
    if of in WIDE_FLOATS:
        take_rows = _float_columns(rule, of, run_dtype, term)
    else:
        take_rows = _any_columns(rule, of, run_dtype)

    @inlined
    def total(states: int, lines: int, line: int) -> Any:
        value, lost = get(states, lines, line)
        return in_state(value + lost) if is_compensated and is_finite(lost) else value

    @njit(**KERNEL)
    def reduce(block: Block, rows: int, columns: int, stream: int) -> int:
        windows = windows_of(ReduceWindows, block)
        src, src_pitch, _ = windows.source
        states, line_per_row, line_per_column = windows.state
        phase = windows.phase[0]
        lines = count_lines(windows.state, rows, columns)
        begin(states, lines, windows.phase)
        rows = 0 if phase & PHASE_MERGE else rows
        if line_per_column:
            take_rows(states, lines, src, src_pitch, rows)
        else:
            for row in range(rows):
                state = fold(src + row * src_pitch, columns)
                absorb(states, lines, row * line_per_row, state, no_extra)
        if phase & PHASE_LAST:
            out, row_stride, column_stride = windows.out
            stride = column_stride if line_per_column else row_stride
            divisor, root = fields(Finish, windows.finish[0])
            if stride == width:  # this loop vectorises
                for k in range(lines):
                    write(out, k, finish(total(states, lines, k), divisor, root))
            else:
                for k in range(lines):
                    write(out + k * stride, 0, finish(total(states, lines, k), divisor, root))
        return 0

    return reduce
