"""The `where` kernel."""

from numba import njit

from ...._jit.codegen.machine import KERNEL, Block, Constant, elements
from ...._jit.registry import Wanted, registered
from ...._scalar.library.arithmetic import select


def _variants(wanted: Wanted) -> list[tuple[int]]:
    selecting = [typed for typed in wanted.typed_ops() if typed.op.function is select]
    return [(typed.signature.result.itemsize,) for typed in selecting]


@registered(_variants)
@njit(**KERNEL)
def where(width: Constant, block: Block, rows: int, columns: int, stream: int) -> int:
    """Select by a mask, in rows that the walk has made contiguous."""
    dst, condition, first, second = block[0], block[1], block[2], block[3]
    for row in range(rows):
        out = elements(dst[0] + row * dst[1], width)
        mask = elements(condition[0] + row * condition[1], 1)
        if_true = elements(first[0] + row * first[1], width)
        if_false = elements(second[0] + row * second[1], width)
        for column in range(columns):
            # Loading both sides first makes this a vector blend; a random mask costs no branch.
            a, b = if_true[column], if_false[column]
            out[column] = a if mask[column] else b
    return 0
