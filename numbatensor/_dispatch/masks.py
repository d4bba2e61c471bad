"""Count a mask's true elements. `elementwise.py` needs that, to refuse a divisor of zero."""

from .._backends.cpu.runtime.memory import InlineStorage
from .._core import dtypes
from .._core.integers import ceil_div
from .._core.layout import row_major
from .._primitives.indexing.masks import STRETCH, CountTrue
from .._tensor.tensor import Tensor
from .copying import copy_as
from .runner import run_flat

_COUNT_TRUE = CountTrue()


def as_mask(tensor: Tensor) -> Tensor:
    """A contiguous bool tensor, which is true wherever this one is not zero."""
    if tensor._type.dtype is dtypes.bool_ and tensor._layout.is_contiguous:
        return tensor
    return copy_as(tensor, row_major(tensor._layout.shape), tensor._type.siblings[dtypes.bool_])


def count_true(mask: Tensor) -> tuple[bytearray, int]:
    """The true elements in each stretch of a contiguous mask, and in all."""
    length = mask._layout.numel
    if not length:
        return bytearray(), 0
    counts = bytearray(8 if length <= STRETCH else 8 * ceil_div(length, STRETCH))
    run_flat(_COUNT_TRUE, mask, counts)
    if len(counts) == 8:
        return counts, int.from_bytes(counts, "little")
    return counts, sum(memoryview(counts).cast("q"))


def all_nonzero(tensor: Tensor) -> bool:
    if tensor.is_meta:  # it has no zero to be refused for
        return True
    mask = as_mask(tensor)
    length = tensor._layout.numel
    if type(storage := mask._storage) is InlineStorage and len(storage) == length:
        return 0 not in storage
    return count_true(mask)[1] == length
