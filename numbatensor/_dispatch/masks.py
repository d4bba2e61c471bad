"""Run compaction: find, pick or replace the elements at which a tensor is not zero."""

from .._backends.cpu.indexing.plan import spread_true, tally, unravel_true
from .._backends.cpu.runtime.memory import InlineStorage
from .._core import dtypes
from .._core.layout import row_major, strided
from .._core.tensor_types import TensorType
from .._tensor.tensor import Tensor, allocate, assemble
from .._tensor.types import HOST
from .copying import copied, in_rows
from .legacy import produce

_FEW = 4096
"""With more, divisions in vector lanes repay their launch."""


def _as_mask(tensor: Tensor) -> Tensor:
    if tensor._type.dtype is dtypes.bool_ and tensor._layout.is_contiguous:
        return tensor
    return copied(tensor, row_major(tensor._layout.shape), tensor._type.siblings[dtypes.bool_])


def all_nonzero(tensor: Tensor) -> bool:
    mask, count = _as_mask(tensor), tensor._layout.numel
    if type(storage := mask._storage) is InlineStorage and len(storage) == count:
        return 0 not in storage
    return not count or mask._type.backend.count_true(mask._address, count) == count


def _selected(mask: Tensor, ttype: TensorType, source: int, width: int) -> Tensor:
    if not mask._layout.numel:
        return allocate(row_major((0,)), ttype)
    found, address, count = ttype.backend.select_true(
        mask._address, mask._layout.numel, source, width
    )
    return assemble(found, address, row_major((count,)), ttype)


def flat_nonzero(tensor: Tensor) -> Tensor:
    """The positions of the elements that are not zero, as if the tensor were flattened."""
    return _selected(_as_mask(tensor), tensor._type.siblings[dtypes.int64], 0, 0)


def few_coordinates(tensor: Tensor) -> Tensor | None:
    """A row of indices for each element that is not zero, if one launch can write them all."""
    layout, ttype = tensor._layout, tensor._type
    if ttype.backend is not HOST or not 0 < layout.numel <= _FEW:
        return None
    mask = _as_mask(tensor)
    found, address, count = unravel_true(mask._address, layout.numel, layout.shape)
    rows = strided((count, layout.ndim), (1, count))
    return assemble(found, address, rows, ttype.siblings[dtypes.int64])


def picked(source: Tensor, mask: Tensor) -> Tensor:
    """The elements at which a bool mask of the same shape is true."""
    source, mask = in_rows(source), in_rows(mask)
    return _selected(mask, source._type, source._address, source._type.width)


def replaced(input: Tensor, mask: Tensor, source: Tensor) -> Tensor | None:
    """`masked_scatter` in one pass, if it is on the CPU and the source has enough elements."""
    ttype, layout = input._type, input._layout
    if ttype.backend is not HOST or source._type is not ttype or not layout.numel:
        return None
    input, mask, source, count = in_rows(input), in_rows(mask), in_rows(source), layout.numel
    counts, found = tally(mask._address, count)
    if not 0 < found <= source._layout.numel:
        return None
    operands = mask._address, count, counts, source._address, input._address
    result = produce(spread_true(ttype.width), row_major(layout.shape), ttype, *operands)
    return result if result._address else None
