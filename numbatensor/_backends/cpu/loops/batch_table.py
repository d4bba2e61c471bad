"""The table of a batch's dimensions, by which `batches.locate` finds an item in two operands."""

from collections.abc import Sequence
from typing import NamedTuple


class BatchDim(NamedTuple):
    """An entry of the table. The strides are in bytes."""

    size: int
    first_stride: int
    second_stride: int


WORDS_PER_DIM = len(BatchDim._fields)


def batch_words(
    shape: Sequence[int], first: Sequence[int], second: Sequence[int], width: int
) -> list[int]:
    """The words of at least one `BatchDim`, the innermost first, from two operands' strides.

    Neighbouring dimensions become one where both operands run through them evenly.
    """
    table: list[int] = []
    merging_strides = None
    for size, first_stride, second_stride in zip(shape[::-1], first[::-1], second[::-1]):
        if size == 1:
            continue
        if (first_stride, second_stride) == merging_strides:
            table[-WORDS_PER_DIM] *= size
        else:
            table += size, first_stride * width, second_stride * width
        merging_strides = first_stride * size, second_stride * size
    return table or [1, 0, 0]
