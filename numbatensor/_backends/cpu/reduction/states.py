"""What the steps share: the lines' states, and the fold of contiguous elements.

A block's rows are contiguous. A line lies along a row, or else down a column. Either way the inner
loop is over columns, and vectorises. Each line has a state in scratch memory: the values lie in one
array, and the extras, if the reduction has them, in a second.

A *run* of a few elements is combined in their own precision, and only then joins the wider state.
That is as accurate as pairwise summation, and spares most of the conversions.
"""

from typing import Any, NamedTuple

from ...._core import dtypes
from ...._core.dtypes import dtype
from ...._jit import target
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.scalars import Accumulator, compilable, inlined
from ...._jit.registry import Variants, Wanted
from ...._scalar.library.intrinsics import plus
from ...._scalar.reductions import MAX, RUN, Form, Reduction
from ...._scalar.table import WIDE_FLOATS
from ..loops.elements import reader, writer
from ..loops.records import PHASE_FIRST, Window
from ..simd.rows import fold_row, itself
from .plan import step_kernel

_IGNORE_NAN_FROM_ELEMENTS = 128
"""A longer row repays a first try with the quick step, which may have to be done again."""


def variants(form: Form) -> Variants:
    """What to register for the step of a form."""

    def constants(wanted: Wanted) -> list[Any]:
        typed = list(wanted.reductions(form))
        if form is Form.REDUCE and "scatter" in wanted.ops:  # this checks its indices
            typed += MAX.variants(dtypes.uint64)
        return [step_kernel(each).constants for each in typed]

    return constants


class LineStates:
    """Functions for a kernel, on the states of `count` lines at an address."""

    def __init__(self, rule: Accumulator) -> None:
        join = rule.paired_join
        has_extra = rule.has_extra
        identity, no_extra = rule.identity, rule.no_extra
        width = max(rule.state.itemsize, 8)
        read_value, write_value = reader(rule.state, rewritten=True), writer(rule.state)
        read_extra, write_extra = reader(rule.extra, rewritten=True), writer(rule.extra)

        @inlined
        def get(states: int, count: int, line: int) -> Any:
            """A line's value and its extra."""
            extra = read_extra(states + count * width, line) if has_extra else no_extra
            return read_value(states, line), extra

        @inlined
        def absorb(states: int, count: int, line: int, other: Any, other_extra: Any) -> None:
            """Join a state to a line's."""
            value, extra = get(states, count, line)
            value, extra = join(value, extra, other, other_extra)
            write_value(states, line, value)
            if has_extra:
                write_extra(states + count * width, line, extra)

        @inlined
        def begin(states: int, count: int, phase: Window) -> None:
            """Start the states, or merge those of the parts, as the phase demands."""
            flags, parts, part_bytes = phase
            if flags & PHASE_FIRST:
                for line in range(count):
                    write_value(states, line, identity)
                    if has_extra:
                        write_extra(states + count * width, line, no_extra)
            for part in range(1, parts):
                for line in range(count):
                    value, extra = get(states + part * part_bytes, count, line)
                    absorb(states, count, line, value, extra)

        self.get, self.absorb, self.begin = get, absorb, begin


@inlined
def count_lines(state: Window, rows: int, columns: int) -> int:
    """How many lines a block touches."""
    _, line_per_row, line_per_column = state
    return columns if line_per_column else rows if line_per_row else 1


class Run(NamedTuple):
    dtype: dtypes.dtype
    length: int


def run_of(reduction: Reduction, of: dtype, to: dtype) -> Run:
    """The dtype of a run's total, which is no coarser than the result, and the longest run."""
    total, length = reduction.run(of) if reduction.run else (reduction.state(of), RUN)
    if of.is_floating_point and not target.has_avx2():
        length //= 4  # a loop has as few as 8 lanes, and each lane's error grows with its share
    return Run(to if to is dtypes.float64 and of.is_floating_point else total, length)


def fold_contiguous(reduction: Reduction, of: dtype, to: dtype, term: Any = itself) -> Any:
    """`fold(address, count)`, which gives the state of contiguous elements."""
    rule = Accumulator(reduction, of)
    identity, step, join = rule.identity, rule.step, rule.join
    quick_step = compilable(reduction.quick_step)
    quick_from = _IGNORE_NAN_FROM_ELEMENTS * (of in WIDE_FLOATS)
    run_dtype, run_length = run_of(reduction, of, to)
    in_run = value_type(run_dtype)
    read = reader(of)
    width = of.itemsize

    @inlined
    def fold_plainly(at: int, count: int, total: Any) -> Any:
        for k in range(count):
            total = in_run(step(total, read(at, k)))
        return total

    fold_run = fold_row(of, join, term, run_dtype) if of in WIDE_FLOATS else fold_plainly

    @inlined
    def fold(at: int, count: int) -> Any:
        total = identity
        while count > 0:
            total = join(total, fold_run(at, min(run_length, count), in_run(identity)))
            at += run_length * width
            count -= run_length
        return total

    @inlined
    def fold_unless_nan(at: int, count: int) -> Any:
        """Minding NaN triples the work. A sum shows whether that is needed, on an idle unit."""
        if count > quick_from:
            extreme = identity
            total = in_run(0)
            for k in range(count):
                extreme = quick_step(extreme, read(at, k))
                total = plus(total, read(at, k))
            if total == total:
                return extreme
        return fold(at, count)

    return fold_unless_nan if reduction.quick_step and of.is_floating_point else fold


def column_lanes(of: dtype) -> int:
    """The lanes for a loop that takes a row into the states of its columns, or 0 for any.

    LLVM would size its vectors by the wide state, and load half vectors of the elements.
    """
    return 0 if of.is_complex or of.itemsize == 8 else 8
