"""Sorting and selection. The order is stable, and NaN is the largest value."""

import math
from collections.abc import Sequence
from typing import Any, overload

from ..._core import dtypes, formats
from ..._core.arguments import Array, wrap_dim
from ..._core.dtypes import dtype as DType
from ..._core.layout import SCALAR, row_major
from ..._dispatch.copying import cast, copied, in_rows
from ..._dispatch.host import holding, values
from ..._dispatch.ordering import LONGEST, NAN_LAST, NAN_WINS, ordered
from ..._dispatch.outputs import copy_to_out
from ..._primitives.errors import BadIndex, UnsupportedDtype, refuse_float8
from ..._tensor.tensor import Tensor, view_of
from ..._tensor.types import HOST_TYPES
from ..creation.factories import filled
from ..declaration import op
from ..indexing.gather import gather
from ..results import Median, Selected, Sort, Topk

_TOP_BIT = -1 << 63
_NATIVE = frozenset(HOST_TYPES[dtypes.ordered_as(of)] for of in dtypes.ALL)


def held(array: Array, of: DType = dtypes.int64) -> Tensor:
    return holding(array, row_major(array.shape), of)


def check_ordered(name: str, input: Tensor) -> None:
    refuse_float8(name, input._type.dtype)
    if input._type.dtype.is_complex:
        raise UnsupportedDtype(f"{name}(): complex numbers have no order")


def as_keys(tensor: Tensor) -> Tensor:
    """Values in the same order, in a dtype that the kernels take."""
    if (of := tensor._type.dtype) is dtypes.uint64:
        return tensor.view(dtypes.int64) ^ _TOP_BIT
    return tensor if tensor._type in _NATIVE else cast(tensor, dtypes.ordered_as(of))


def from_keys(keys: Tensor, of: DType) -> Tensor:
    return (keys ^ _TOP_BIT).view(of) if of is dtypes.uint64 else cast(keys, of)


def places(
    name: str,
    input: Tensor,
    dim: int,
    first: int,
    count: int,
    descending: bool = False,
    nans: int = NAN_LAST,
    keepdim: bool = True,
    with_values: bool = True,
) -> tuple[Any, Tensor]:
    """`ordered`, for any tensor. `dim` is not negative, and a 0-d tensor is one line."""
    layout = input._layout
    if input._type in _NATIVE and layout.ndim and count and 0 < layout.numel < LONGEST:
        return ordered(input, dim, first, count, descending, nans, keepdim, with_values)
    check_ordered(name, input)
    if not layout.ndim:
        return input.clone(), input.new_zeros((), dtype=dtypes.int64)
    if not (count and layout.numel):
        shape = (*layout.shape[:dim], *[count] * keepdim, *layout.shape[dim + 1 :])
        return input.new_empty(shape), input.new_empty(shape, dtype=dtypes.int64)
    keys = as_keys(input)
    if layout.shape[dim] < LONGEST:
        _, indices = ordered(keys, dim, first, count, descending, nans, True, False)
    else:
        indices = _places_by_numpy(keys, dim, first, count, descending, nans)
    found = in_rows(gather(input, dim, indices)) if with_values else indices
    return (found, indices) if keepdim else (found.squeeze(dim), indices.squeeze(dim))


def _places_by_numpy(
    keys: Tensor, dim: int, first: int, count: int, descending: bool, nans: int
) -> Tensor:
    """For lines whose positions do not fit beside a key."""
    if descending:
        backward = held(values(keys.flip(dim)).argsort(dim, kind="stable"))
        order = keys.shape[dim] - 1 - backward.flip(dim)
    else:
        order = held(values(keys).argsort(dim, kind="stable"))
    if nans == NAN_LAST:
        return in_rows(order.narrow(dim, first, count))
    numbers = (keys == keys).sum(dim, True)
    middles = (numbers - 1).clamp_(min=0) >> 1
    return gather(
        order, dim, numbers.where(numbers < keys.shape[dim], first) if nans == NAN_WINS else middles
    )


def line_of(name: str, input: Tensor, dim: int, may_be_empty: bool = False) -> tuple[int, int]:
    """The dimension, counted from the start, and its size."""
    dim = wrap_dim(dim, input._layout.ndim, name)
    length = (input._layout.shape or (1,))[dim]
    if not (length or may_be_empty):
        raise IndexError(f"{name}(): Expected reduction dim {dim} to have non-zero size")
    return dim, length


def sortable(tensor: Tensor) -> Array:
    """With AVX-512, NumPy 2.4 can leave float16 unsorted, so that is widened."""
    return values(cast(tensor, tensor.dtype._opmath))


def _like(input: Tensor, result: Tensor) -> Tensor:
    """A sort's results have the input's strides, if those leave no gaps."""
    if input._layout is result._layout:
        return result
    layout = input._layout if formats.is_dense(input._layout) else row_major(input._layout.shape)
    same = result._layout.strides == layout.strides
    return result if same else copied(result, layout, result._type)


@op(axis=True, host_only=True)
def argsort(
    input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool | None = False
) -> Tensor:
    """The indices that sort along a dimension. Equal values always keep their order."""
    dim, length = line_of("argsort", input, dim, True)
    _, indices = places("argsort", input, dim, 0, length, bool(descending), with_values=False)
    return _like(input, indices)


@op(axis=True, out="copy", host_only=True)
def sort(
    input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool | None = False
) -> Selected:
    """The values in order along a dimension, and their indices. It is always stable."""
    dim, length = line_of("sort", input, dim, True)
    found, indices = places("sort", input, dim, 0, length, bool(descending))
    return Sort(_like(input, found), _like(input, indices))


@op(out="copy", host_only=True)
def msort(input: Tensor) -> Tensor:
    """The values in order along dimension 0."""
    return sort(input, 0).values


@op(axis=True, out="copy", host_only=True)
def topk(
    input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True
) -> Selected:
    """The `k` largest or smallest values along a dimension, always in order, and their indices."""
    dim, length = line_of("topk", input, dim, True)
    if not 0 <= k <= length:
        raise RuntimeError(f"topk(): k must be from 0 to {length}, got {k}")
    return Topk(*places("topk", input, dim, 0, k, bool(largest)))


@overload
def median(input: Tensor) -> Tensor: ...
@overload
def median(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> Selected: ...
@op(axis=True, host_only=True)
def median(input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Any = None) -> Any:
    """The lower middle value, or NaN if there is one; along a dimension, with its index."""
    return middle("median", Median, NAN_WINS, input, dim, keepdim, out)


def middle(
    name: str, result: Any, nans: int, input: Tensor, dim: int | None, keepdim: bool, out: Any
) -> Any:
    if dim is not None:
        dim, length = line_of(name, input, dim)
        found = result(*places(name, input, dim, (length - 1) // 2, 1, False, nans, bool(keepdim)))
        return found if out is None else copy_to_out(name, found, out)
    if keepdim or out is not None:
        raise TypeError(f"{name}(): keepdim and out need the argument dim")
    if not (length := input._layout.numel):
        check_ordered(name, input)
        if not input.dtype.is_floating_point:
            raise BadIndex(f"{name}(): the tensor is empty, and {input.dtype} has no NaN to give")
        return cast(filled(name, SCALAR, HOST_TYPES[dtypes.float32], math.nan), input.dtype)
    line = view_of(in_rows(input), row_major((length,)))
    return places(name, line, 0, (length - 1) // 2, 1, False, nans, False)[0]
