"""The `where` kernel."""

from typing import NamedTuple

from numba import njit

from ...._jit.codegen.machine import KERNEL, Block, Constant, elements, windows_of
from ...._jit.registry import Wanted, registered
from ...._scalar.library.arithmetic import select
from ..loops.records import Window


class WhereWindows(NamedTuple):
    out: Window
    mask: Window
    if_true: Window
    if_false: Window


@njit(forceinline=True, **KERNEL)
def _row_of(window: Window, row: int) -> int:
    address, row_stride, _ = window
    return address + row * row_stride


def _variants(wanted: Wanted) -> list[tuple[int]]:
    selecting = [typed for typed in wanted.typed_ops() if typed.op.function is select]
    return [(typed.signature.result.itemsize,) for typed in selecting]


@registered(_variants)
@njit(**KERNEL)
def where(width: Constant, block: Block, rows: int, columns: int, stream: int) -> int:
    """Select by a mask, in rows that the walk has made contiguous."""
    windows = windows_of(WhereWindows, block)
    for row in range(rows):
        out = elements(_row_of(windows.out, row), width)
        mask = elements(_row_of(windows.mask, row), 1)
        if_true = elements(_row_of(windows.if_true, row), width)
        if_false = elements(_row_of(windows.if_false, row), width)
        for column in range(columns):
            # Loading both sides first makes this a vector blend; a random mask costs no branch.
            a, b = if_true[column], if_false[column]
            out[column] = a if mask[column] else b
    return 0
