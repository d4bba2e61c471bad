"""The table that `kernels/batches.py` reads."""

from ...._core.arguments import Ints


def batch_words(shape: Ints, first: Ints, second: Ints, width: int) -> list[int]:
    """From two operands' strides. Neighbours that both run through evenly become one dimension."""
    table: list[int] = []
    for size, a, b in zip(shape[::-1], first[::-1], second[::-1]):
        if table and (a * width, b * width) == (table[-3] * table[-2], table[-3] * table[-1]):
            table[-3] *= size
        elif size > 1:
            table += size, a * width, b * width
    return table or [1, 0, 0]
