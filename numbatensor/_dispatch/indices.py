"""Check the values of index tensors, and count negative ones from the end."""

import struct
from functools import lru_cache
from typing import Any

from .._backends.cpu.runtime.memory import address_space
from .._core import dtypes
from .._core.layout import CACHE_SIZE, Layout, strided
from .._scalar import reductions as folds
from .._scalar import table
from .._scalar.reductions import TypedReduction
from .._tensor.tensor import Tensor
from .._tensor.types import HOST, TensorType
from .elementwise import apply
from .folding import PLAIN, plan_reduction
from .host import item, values
from .outputs import produce

_FEW = 48
"""Python reads this many indices in less time than a launch takes."""
_UNPACK = [struct.Struct(f"{count}Q").unpack_from for count in range(_FEW + 1)]


class IndexOutOfRange(IndexError, RuntimeError):
    """PyTorch raises one or the other, depending on the operation and even on the dimension."""


@lru_cache(CACHE_SIZE)
def _highest(layout: Layout, ttype: TensorType) -> Any:
    """Seen as unsigned, a negative index is a huge one."""
    distinct = tuple([size if stride else 1 for size, stride in zip(layout.shape, layout.strides)])
    typed = TypedReduction(folds.MAX, table.typed_copy(dtypes.uint64, dtypes.uint64), dtypes.uint64)
    return plan_reduction("amax", typed, ttype, None, False, strided(distinct, layout.strides))[:3]


def all_below(index: Tensor, size: int) -> bool:
    """Whether every element of an int64 tensor is from 0 up to `size`."""
    layout = index._layout
    if not layout.numel:
        return True
    if index._type.backend is not HOST:
        return item(produce(*_highest(layout, index._type), index._address, PLAIN)) < size
    if layout.numel <= _FEW and layout.is_contiguous:
        return max(_UNPACK[layout.numel](address_space, index._address - 1)) < size
    highest = bytearray(8)
    _highest(layout, index._type)[0](1, highest, index._address, PLAIN)
    return _UNPACK[1](highest)[0] < size


def check_range(op: str, index: Tensor, dim: int, size: int, negatives: bool) -> None:
    """Raise for an index out of range, naming it. It is slow: call it on suspicion."""
    indices = values(index)
    for value in (indices.min(), indices.max()) if indices.size else ():
        if not -size * negatives <= value < size:
            raise IndexOutOfRange(
                f"{op}(): index {value} is out of bounds for dimension {dim} with size {size}"
            )


def wrapped(op: str, index: Tensor, dim: int, size: int) -> Tensor:
    """Int64 indices that are all in range, and none negative."""
    if all_below(index, size):
        return index
    result = apply(table.ADD_OFFSET, 0, index, size, 1)
    if not all_below(result, size):
        check_range(op, index, dim, size, negatives=True)
    return result
