"""Sorting and selection. The order is stable, and NaN is the largest value."""

import math
from collections.abc import Sequence
from typing import Any, overload

from ..._core import dtypes
from ..._core.arguments import Array, wrap_dim
from ..._core.dtypes import dtype as DType
from ..._core.layout import SCALAR, row_major
from ..._dispatch.copying import cast, in_rows
from ..._dispatch.host import from_values, values
from ..._dispatch.outputs import copy_to_out
from ..._dispatch.runner import run
from ..._primitives.errors import BadIndex, UnsupportedDtype, refuse_float8
from ..._primitives.sort import NAN_LAST, NAN_WINS, SelectRanks, Sort
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor, view_of
from ..creation.factories import filled
from ..declaration import op
from ..indexing.gather import gather
from ..results import Median, Selected, Topk
from ..results import Sort as Sorted

_TOP_BIT = -1 << 63
_UNORDERED = frozenset((*dtypes.FLOAT8, *dtypes.COMPLEXES))


def check_ordered(name: str, input: Tensor) -> None:
    if input._type.dtype in _UNORDERED:
        refuse_float8(name, input._type.dtype)
        raise UnsupportedDtype(f"{name}(): complex numbers have no order")


def check_line(name: str, input: Tensor, dim: int, may_be_empty: bool = False) -> tuple[int, int]:
    """The dimension, counted from the start, and its size. A 0-d tensor is one line."""
    dim = wrap_dim(dim, input._layout.ndim, name)
    length = (input._layout.shape or (1,))[dim]
    if not (length or may_be_empty):
        raise IndexError(f"{name}(): Expected reduction dim {dim} to have non-zero size")
    return dim, length


def as_keys(tensor: Tensor) -> Tensor:
    """Values in the same order, in a signed dtype of 32 or 64 bits."""
    of = tensor._type.dtype
    if of is dtypes.uint64:
        return tensor.view(dtypes.int64) ^ _TOP_BIT
    return cast(tensor, dtypes.ordered_as(of))


def from_keys(keys: Tensor, of: DType) -> Tensor:
    """The inverse of `as_keys`."""
    return (keys ^ _TOP_BIT).view(of) if of is dtypes.uint64 else cast(keys, of)


def sortable_array(tensor: Tensor) -> Array:
    """With AVX-512, NumPy 2.4 can leave float16 unsorted, so that is widened."""
    return values(cast(tensor, tensor.dtype._opmath))


def index_tensor(array: Array) -> Tensor:
    """A new int64 tensor with an array's values."""
    return from_values(array, row_major(array.shape), dtypes.int64)


def take_ranks(name: str, input: Tensor, ranks: Sort | SelectRanks) -> tuple[Any, Tensor]:
    """The values and the indices at some ranks. A 0-d tensor has just itself to give."""
    check_ordered(name, input)
    if not input._layout.ndim:
        return input.clone(), input.new_zeros((), dtype=dtypes.int64)
    indices, found = run(ranks, input)
    return found, indices


@decomposes(Sort, host_only=True)
def _sort_by_numpy(sort: Sort, input: Tensor) -> tuple[Tensor, Tensor | None]:
    dim = sort.dim
    if sort.with_values:
        indices, _ = run(sort._replace(with_values=False), input)
        return indices, gather(input, dim, indices)
    if not sort.descending:
        return index_tensor(sortable_array(input).argsort(dim, kind="stable")), None
    # The reverse of the ascending order of a reversed line keeps equal values in their order.
    backward = index_tensor(sortable_array(input.flip(dim)).argsort(dim, kind="stable"))
    return input.shape[dim] - 1 - backward.flip(dim), None


@decomposes(SelectRanks, host_only=True)
def _select_by_sorting(select: SelectRanks, input: Tensor) -> tuple[Tensor, Tensor | None]:
    dim = select.dim

    def finish(result: Tensor) -> Tensor:
        return result if select.keepdim else result.squeeze(dim)

    if select.with_values:
        indices, _ = run(select._replace(keepdim=True, with_values=False), input)
        return finish(indices), finish(gather(input, dim, indices))
    order, _ = run(Sort(dim, select.descending, with_values=False), input)
    if select.nans == NAN_LAST:
        return finish(order.narrow(dim, select.first, select.k)), None
    numbers = (input == input).sum(dim, True)
    rank = numbers if select.nans == NAN_WINS else (numbers - 1).clamp_(min=0) >> 1
    rank = rank.where(numbers < input.shape[dim], select.first)
    return finish(gather(order, dim, rank)), None


@op
def argsort(
    input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool | None = False
) -> Tensor:
    """The indices that sort along a dimension. Equal values always keep their order."""
    dim = wrap_dim(dim, input._layout.ndim, "argsort")
    return take_ranks("argsort", input, Sort(dim, bool(descending), with_values=False))[1]


@op(out="copy")
def sort(
    input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool | None = False
) -> Selected:
    """The values in order along a dimension, and their indices. It is always stable."""
    dim = wrap_dim(dim, input._layout.ndim, "sort")
    return Sorted(*take_ranks("sort", input, Sort(dim, bool(descending), with_values=True)))


@op(out="copy")
def msort(input: Tensor) -> Tensor:
    """The values in order along dimension 0."""
    return sort(input, 0).values


@op(out="copy")
def topk(
    input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True
) -> Selected:
    """The `k` largest or smallest values along a dimension, always in order, and their indices."""
    dim, length = check_line("topk", input, dim, may_be_empty=True)
    if not 0 <= k <= length:
        raise RuntimeError(f"topk(): k must be from 0 to {length}, got {k}")
    return Topk(*take_ranks("topk", input, SelectRanks(dim, 0, k, bool(largest))))


@overload
def median(input: Tensor) -> Tensor: ...
@overload
def median(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> Selected: ...
@op
def median(input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Any = None) -> Any:
    """The lower middle value, or NaN if there is one; along a dimension, with its index."""
    return lower_median("median", Median, NAN_WINS, input, dim, keepdim, out)


def lower_median(
    name: str, result: Any, nans: int, input: Tensor, dim: int | None, keepdim: bool, out: Any
) -> Any:
    """`median` or `nanmedian`, whose `result` is a class of named tuples."""
    if dim is not None:
        dim, length = check_line(name, input, dim)
        middle = SelectRanks(dim, (length - 1) // 2, 1, keepdim=bool(keepdim), nans=nans)
        found = result(*take_ranks(name, input, middle))
        return found if out is None else copy_to_out(name, found, out)
    if keepdim or out is not None:
        raise TypeError(f"{name}(): keepdim and out need the argument dim")
    if not (length := input._layout.numel):
        check_ordered(name, input)
        if not input.dtype.is_floating_point:
            raise BadIndex(f"{name}(): the tensor is empty, and {input.dtype} has no NaN to give")
        return filled(name, SCALAR, input._type, math.nan)
    line = view_of(in_rows(input), row_major((length,)))
    middle = SelectRanks(0, (length - 1) // 2, 1, keepdim=False, nans=nans)
    return take_ranks(name, line, middle)[0]
