"""Find one item of a batch, for the tasks that take whole lines or matrices."""

from ...._core.records import size_of
from ...._jit.codegen.machine import fields, helper
from .batch_table import BatchDim

_DIM_BYTES = size_of(BatchDim)


@helper
def locate(index: int, dims: int, ndim: int) -> tuple[int, int, int]:
    """An item's offsets in two operands, and the items from it to the innermost dimension's end.

    `dims` is the address of the table that `batch_words` made.
    """
    innermost = fields(BatchDim, dims).size
    remaining = innermost - index % innermost
    first = second = 0
    for k in range(ndim):
        dim = fields(BatchDim, dims + k * _DIM_BYTES)
        index, place = divmod(index, dim.size)
        first += place * dim.first_stride
        second += place * dim.second_stride
    return first, second, remaining
