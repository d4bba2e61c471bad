"""The step that stores each line's running value."""

from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, Block, windows_of
from ...._jit.codegen.scalars import Accumulator, inlined
from ...._jit.registry import registered
from ...._scalar.reductions import REDUCTIONS, Form
from ..loops.elements import reader, writer
from ..loops.records import Window
from .plan import LineWindows
from .states import LineStates, count_lines, variants

_VECTORISE_FROM_COLUMNS = 16
"""Fewer lines, side by side, go four at a time in scalar registers."""


@registered(variants(Form.SCAN))
def scan(name: str, element: str, result: str) -> Any:
    of, to = dtypes.BY_NAME[element], dtypes.BY_NAME[result]
    rule = Accumulator(REDUCTIONS[name], of)
    line_states = LineStates(rule)
    begin, get, absorb = line_states.begin, line_states.get, line_states.absorb
    lift, step = rule.lift, rule.step
    no_extra = rule.no_extra
    in_state = value_type(rule.state)
    read, write = reader(of), writer(to)
    read_state, write_state = reader(rule.state, rewritten=True), writer(rule.state)
    src_width, dst_width = of.itemsize, to.itemsize

    @inlined
    def advance(total: Any, out: int, at: int) -> Any:
        total = in_state(step(total, read(at, 0)))
        write(out, 0, total)
        return total

    @inlined
    def scan_by_fours(states: int, lines: int, length: int, dst: Window, src: Window) -> None:
        """Each step waits for the last, so four lines go at once. Any past the last repeat it.

        Here a window's strides are from line to line, and along a line.
        """
        dst_start, dst_line, dst_stride = dst
        src_start, src_line, src_stride = src
        for first in range(0, lines, 4):
            out = dst_start + first * dst_line
            at = src_start + first * src_line
            last = lines - 1 - first
            second, third, fourth = min(1, last), min(2, last), min(3, last)
            a = read_state(states, first)
            b = read_state(states, first + second)
            c = read_state(states, first + third)
            d = read_state(states, first + fourth)
            for _ in range(length):
                a = advance(a, out, at)
                if last:
                    b = advance(b, out + second * dst_line, at + second * src_line)
                    c = advance(c, out + third * dst_line, at + third * src_line)
                    d = advance(d, out + fourth * dst_line, at + fourth * src_line)
                out += dst_stride
                at += src_stride
            write_state(states, first + fourth, d)
            write_state(states, first + third, c)
            write_state(states, first + second, b)
            write_state(states, first, a)

    @njit(**KERNEL)
    def scan(block: Block, rows: int, columns: int, stream: int) -> int:
        windows = windows_of(LineWindows, block)
        dst, dst_pitch, _ = windows.out
        src, src_pitch, _ = windows.source
        states, _, line_per_column = windows.state
        lines = count_lines(windows.state, rows, columns)
        begin(states, lines, windows.phase)
        if not line_per_column:
            scan_by_fours(
                states, rows, columns, (dst, dst_pitch, dst_width), (src, src_pitch, src_width)
            )
        elif columns < _VECTORISE_FROM_COLUMNS:
            scan_by_fours(
                states, columns, rows, (dst, dst_width, dst_pitch), (src, src_width, src_pitch)
            )
        else:
            for row in range(rows):
                for k in range(columns):
                    element = read(src + row * src_pitch, k)
                    absorb(states, lines, k, in_state(lift(element)), no_extra)
                    write(dst + row * dst_pitch, k, get(states, lines, k)[0])
        return 0

    return scan
