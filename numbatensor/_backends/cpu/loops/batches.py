"""Find one item of a batch, for the tasks that take whole lines or matrices."""

from ...._jit.codegen.machine import helper, words


@helper
def locate(index: int, dims: int, ndim: int) -> tuple[int, int, int]:
    """Its offsets in two operands, and the items from it to the end of the innermost dimension.

    Each dimension, the innermost first, has its size and both operands' steps at `dims`.
    """
    table, first, second = words(dims), 0, 0
    left = table[0] - index % table[0]
    for dim in range(ndim):
        index, place = divmod(index, table[3 * dim])
        first, second = first + place * table[3 * dim + 1], second + place * table[3 * dim + 2]
    return first, second, left
