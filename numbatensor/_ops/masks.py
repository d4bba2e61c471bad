"""Questions about which of a tensor's elements are not zero."""

from .._core import dtypes
from .._core.layout import row_major
from .._tensor import Tensor, allocate, assemble
from .copying import copied


def _as_mask(tensor: Tensor) -> Tensor:
    if tensor._kind.dtype is dtypes.bool_ and tensor._layout.is_contiguous:
        return tensor
    return copied(tensor, row_major(tensor._layout.shape), tensor._kind.siblings[dtypes.bool_])


def all_nonzero(tensor: Tensor) -> bool:
    mask, count = _as_mask(tensor), tensor._layout.numel
    return not count or mask._kind.backend.count_true(mask._address, count) == count


def flat_nonzero(tensor: Tensor) -> Tensor:
    """The positions of the elements that are not zero, as if the tensor were flattened."""
    mask, kind = _as_mask(tensor), tensor._kind.siblings[dtypes.int64]
    if not mask._layout.numel:
        return allocate(row_major((0,)), kind)
    found = kind.backend.find_true(mask._address, mask._layout.numel)
    return assemble(found, found.address, row_major((found.nbytes // kind.width,)), kind)
