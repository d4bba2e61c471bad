"""Make a sparse tensor; and the methods of one, as a dense tensor answers them.

These call their tensor `input`, so that even `Tensor.to_dense(x)` is offered to a sparse one.
"""

import math
from typing import Any, NoReturn

from ..._core import dtypes, formats
from ..._core.arguments import Ints
from ..._core.dtypes import dtype as DType
from ..._core.layout import row_major
from ..._core.tensor_types import same_device
from ..._tensor.tensor import Tensor
from ..arguments import Place
from ..creation.data import as_tensor
from ..declaration import function, method
from .coo import places_of, sparse


@function
def sparse_coo_tensor(
    indices: Any = None,
    values: Any = None,
    size: Ints | None = None,
    *,
    dtype: DType | None = None,
    device: Place = None,
    pin_memory: bool = False,
    requires_grad: bool = False,
    check_invariants: bool | None = None,
    is_coalesced: bool | None = None,
) -> Tensor:
    """A sparse tensor that has `values[k]` at `indices[:, k]`, and zeros elsewhere.

    Values with equal indices add up. By default the size is the least that holds them all; given
    only a size, the tensor is all zeros. The indices are always checked.
    """
    if values is None:
        size = size if indices is None else tuple(indices)
        if size is None:
            raise TypeError("sparse_coo_tensor(): expected indices and values, or a size")
        indices, values = as_tensor([], dtypes.int64).view(len(size), 0), []
    values = as_tensor(values, dtype, device)
    indices = as_tensor(indices, dtypes.int64, values.device if device is None else device)
    same_device("sparse_coo_tensor", (indices._type, values._type))
    values = values if values.ndim else values.view(1)
    if indices.ndim != 2 or indices.shape[1] != len(values):
        raise RuntimeError(
            f"sparse_coo_tensor(): {len(values)} values need indices of the shape "
            f"[sparse_dim, {len(values)}], got {list(indices.shape)}"
        )
    shape = _checked_shape(indices, values, size)
    if is_coalesced and not (indices.is_meta or places_of(indices, shape).diff().gt(0).all()):
        raise RuntimeError(
            "sparse_coo_tensor(): is_coalesced is True, but the indices repeat or are out of order"
        )
    return sparse(indices, values, shape, bool(is_coalesced)).requires_grad_(requires_grad)


def _checked_shape(indices: Tensor, values: Tensor, size: Ints | None) -> Ints:
    rank, dense_shape = len(indices), values._layout.shape[1:]
    least = [0] * rank
    if indices.numel() and not (indices.is_meta and size is not None):
        if (lowest := indices.min().item()) < 0:
            raise RuntimeError(f"sparse_coo_tensor(): found the negative index {lowest}")
        least = [highest + 1 for highest in indices.amax(1).tolist()]
    shape = row_major((*least, *dense_shape) if size is None else tuple(size)).shape
    if len(shape) != rank + len(dense_shape) or shape[rank:] != dense_shape:
        raise RuntimeError(
            f"sparse_coo_tensor(): the size must have {rank} sparse dimensions and then the "
            f"values' {list(dense_shape)}, got {list(shape)}"
        )
    if any(needed > given for needed, given in zip(least, shape)):
        raise RuntimeError(
            f"sparse_coo_tensor(): the indices need a size of at least {least}, got {list(shape)}"
        )
    return shape


@method
def to_sparse(
    input: Tensor,
    sparse_dim: int | None = None,
    *,
    layout: formats.layout | None = None,
    blocksize: None = None,
    dense_dim: int | None = None,
) -> Tensor:
    """A sparse copy, whose first `sparse_dim` dimensions are indexed. By default all are."""
    if layout not in (None, formats.sparse_coo) or blocksize is not None:
        raise NotImplementedError("to_sparse(): the only sparse layout is torch.sparse_coo")
    shape = input._layout.shape
    rank = len(shape) - (dense_dim or 0) if sparse_dim is None else sparse_dim
    if not min(len(shape), 1) <= rank <= len(shape):
        raise RuntimeError(
            f"to_sparse(): the shape {list(shape)} cannot have {rank} sparse dimensions"
        )
    rows = input.as_subclass(Tensor).reshape(math.prod(shape[:rank]), *shape[rank:])
    is_kept = rows.bool().reshape(len(rows), math.prod(shape[rank:])).any(1)
    indices = is_kept.view(shape[:rank]).nonzero().t().contiguous()
    return sparse(indices, rows[is_kept], shape, True)


@method
def to_sparse_coo(input: Tensor) -> Tensor:
    """`to_sparse`."""
    return to_sparse(input)


@method
def to_dense(
    input: Tensor, dtype: DType | None = None, *, masked_grad: bool | None = None
) -> Tensor:
    """A dense copy of a sparse tensor. A dense one is returned itself."""
    return input if dtype is None else input.to(dtype)


@method
def sparse_dim(input: Tensor) -> int:
    """How many dimensions are indexed: 0, unless the tensor is sparse."""
    return 0


@method
def dense_dim(input: Tensor) -> int:
    """How many dimensions are not indexed: all, unless the tensor is sparse."""
    return input._layout.ndim


def _needs_sparse(op: str) -> NoReturn:
    raise RuntimeError(f"{op}(): expected a sparse tensor, got a strided one; call .to_sparse()")


@method
def coalesce(input: Tensor) -> Tensor:
    """A sparse tensor with its indices in order, and the values of equal ones added up."""
    return _needs_sparse("coalesce")


@method
def is_coalesced(input: Tensor) -> bool:
    """Whether the indices of a sparse tensor are known to be distinct and in order."""
    return _needs_sparse("is_coalesced")


@method
def indices(input: Tensor) -> Tensor:
    """The indices of a coalesced sparse tensor, a column for each value."""
    return _needs_sparse("indices")


@method
def values(input: Tensor) -> Tensor:
    """The values of a coalesced sparse tensor."""
    return _needs_sparse("values")
