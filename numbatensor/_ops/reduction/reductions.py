"""Sums, products, extremes and tests over dimensions."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, overload

from ..._core import caches, dtypes
from ..._core.arguments import Ints, flag, integer
from ..._core.dtypes import Category
from ..._core.dtypes import dtype as DType
from ..._dispatch.copying import cast, clone_of
from ..._dispatch.elementwise import apply
from ..._dispatch.outputs import copy_to_out
from ..._dispatch.reducing import run_reduce
from ..._primitives.errors import UnsupportedDtype, refuse_float8
from ..._primitives.reduction import Reducer
from ..._scalar.op import Op
from ..._scalar.reductions import ARGMAX, ARGMIN, MAX, MIN, PROD, SUM
from ..._scalar.rules import common
from ..._scalar.table import INEXACT
from ..._tensor.tensor import Tensor
from ..arguments import Axes, Flag, Shape, tensor_like
from ..declaration import method, op
from ..elementwise.rounding import MAXIMUM, MINIMUM
from ..results import Max, Min, Selected, named


def accumulator(of: DType) -> DType:
    """The dtype of a sum or a product."""
    return dtypes.int64 if of._category <= Category.INTEGER else of


def inexact(name: str, of: DType) -> DType:
    refuse_float8(name, of)
    if of._category <= Category.INTEGER:
        raise RuntimeError(
            f"{name}(): the dtype must be floating or complex, got {of}; use .float()"
        )
    return of


def _ordered(of: DType) -> DType:
    if of.is_complex:
        raise UnsupportedDtype(f"complex numbers have no order, so {of} has no extreme")
    return of


def _place(of: DType) -> DType:
    return _ordered(of) and dtypes.int64


def _place_of_number(of: DType) -> DType:
    if of is dtypes.bool_:
        raise UnsupportedDtype("argmax() and argmin() do not support bool; convert it with .byte()")
    return _place(of)


def _truth(of: DType) -> DType:
    return of if of is dtypes.uint8 else dtypes.bool_


_SUM, _PROD = Reducer("sum", SUM, accumulator), Reducer("prod", PROD, accumulator)
_MEAN = Reducer("mean", SUM, partial(inexact, "mean"), averages=True)
_COUNT = Reducer("count_nonzero", SUM, lambda _: dtypes.int64, of_masks=True)
_AMAX, _AMIN = Reducer("amax", MAX, _ordered), Reducer("amin", MIN, _ordered)
_ANY, _ALL = Reducer("any", MAX, _truth, of_masks=True), Reducer("all", MIN, _truth, of_masks=True)
_MAX, _ARGMAX = Reducer("max", ARGMAX, _place), Reducer("argmax", ARGMAX, _place_of_number)
_MIN, _ARGMIN = Reducer("min", ARGMIN, _place), Reducer("argmin", ARGMIN, _place_of_number)


@op(out="dtype")
def sum(
    input: Tensor, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None
) -> Tensor:
    """The sum over some dimensions, or all. Integers and bools give int64."""
    return run_reduce(_SUM, input, dim, keepdim, dtype)


_NAN_TO_ZERO = Op("nan_to_zero", 1, lambda a: a if a == a else type(a)(0), common, INEXACT)
_NANSUM = Reducer("nansum", SUM, prologue=_NAN_TO_ZERO)


@op(out="dtype")
def nansum(
    input: Tensor, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None
) -> Tensor:
    """`sum`, in which NaN counts as zero."""
    if input.dtype not in INEXACT:
        return sum(input, dim, keepdim, dtype=dtype)
    if dtype not in (None, input.dtype):  # each element is cast before it is added
        return sum(apply(_NAN_TO_ZERO, None, input), dim, keepdim, dtype=dtype)
    return run_reduce(_NANSUM, input, dim, keepdim)


@op(out="dtype")
def mean(
    input: Tensor, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None
) -> Tensor:
    """The mean over some dimensions, or all."""
    return run_reduce(_MEAN, input, dim, keepdim, dtype and inexact("mean", dtype))


@op(out="dtype")
def nanmean(
    input: Tensor, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None
) -> Tensor:
    """`mean` of the elements that are not NaN."""
    to = inexact("nanmean", dtype or inexact("nanmean", input.dtype))
    total = nansum(cast(input, to), dim, keepdim, dtype=to._opmath)
    return cast(total / cast((input == input).sum(dim, keepdim), total.dtype), to)


@op(out="dtype")
def prod(
    input: Tensor, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None
) -> Tensor:
    """The product over a dimension, or all. Integers and bools give int64."""
    return run_reduce(_PROD, input, dim, keepdim, dtype)


@op(out="copy")
def amax(input: Tensor, dim: Axes = None, keepdim: Flag = False) -> Tensor:
    """The largest value over some dimensions, or all; NaN if there is one."""
    return run_reduce(_AMAX, input, dim, keepdim)


@op(out="copy")
def amin(input: Tensor, dim: Axes = None, keepdim: Flag = False) -> Tensor:
    """The smallest value over some dimensions, or all; NaN if there is one."""
    return run_reduce(_AMIN, input, dim, keepdim)


class Extremes(NamedTuple):
    min: Tensor
    max: Tensor


_Aminmax = named(Extremes, "aminmax")


@op(out="copy")
def aminmax(input: Tensor, *, dim: int | None = None, keepdim: Flag = False) -> Extremes:
    """`amin` and `amax`, along a dimension or over all."""
    return _Aminmax(amin(input, dim, keepdim), amax(input, dim, keepdim))


def _truth_of_each(input: Tensor) -> Tensor:
    """Unlike the other reductions, `any` and `all` reduce nothing if given no dimension."""
    return cast(clone_of(cast(input, dtypes.bool_)), _truth(input.dtype))


@op(out="cast")
def any(input: Tensor, dim: Axes = None, keepdim: Flag = False) -> Tensor:
    """Whether any element is not zero, over some dimensions or all."""
    return _truth_of_each(input) if dim == () else run_reduce(_ANY, input, dim, keepdim)


@op(out="cast")
def all(input: Tensor, dim: Axes = None, keepdim: Flag = False) -> Tensor:
    """Whether no element is zero, over some dimensions or all."""
    return _truth_of_each(input) if dim == () else run_reduce(_ALL, input, dim, keepdim)


@op
def count_nonzero(input: Tensor, dim: Axes = None, *, keepdims: Flag = False) -> Tensor:
    """How many elements are not zero, over some dimensions or all."""
    return run_reduce(_COUNT, input, dim, keepdims)


@op(out="copy")
def argmax(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    """The first index of the largest value along a dimension, or in the flattened tensor."""
    return run_reduce(_ARGMAX, input, dim, keepdim)[0]


@op(out="copy")
def argmin(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    """The first index of the smallest value along a dimension, or in the flattened tensor."""
    return run_reduce(_ARGMIN, input, dim, keepdim)[0]


def _extreme(
    ways: tuple[Any, ...], input: Tensor, second: Any, keepdim: bool, dim: Any, other: Any, out: Any
) -> Any:
    of_pairs, of_all, along, result = ways
    if second is not None:  # a tensor stands for a dimension only if it is given by that name
        if dim is not None or other is not None:
            raise TypeError(f"{along.name}(): expected either one dim or one other tensor")
        dim, other = (None, second) if isinstance(second, Tensor) else (second, None)
    if other is not None:
        return apply(of_pairs, out, input, tensor_like(other, along.name, "other"))
    if dim is None:
        return copy_to_out(
            along.name, run_reduce(of_all, input, None, flag(keepdim, along.name)), out
        )
    found = run_reduce(along, input, integer(dim, along.name), bool(keepdim))[::-1]
    return copy_to_out(along.name, result(*found), out)


_LARGEST, _SMALLEST = (MAXIMUM, _AMAX, _MAX, Max), (MINIMUM, _AMIN, _MIN, Min)


@overload
def max(input: Tensor, *, out: Tensor | None = None) -> Tensor: ...
@overload
def max(input: Tensor, other: Tensor, /, *, out: Tensor | None = None) -> Tensor: ...
@overload
def max(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> Selected: ...
@op  # type: ignore[misc]
def max(
    input: Tensor,
    dim_or_other: Any = None,
    keepdim: bool = False,
    *,
    dim: Any = None,
    other: Any = None,
    out: Any = None,
) -> Any:
    """The largest value; those along `dim`, with their indices; or `maximum` with a tensor."""
    return _extreme(_LARGEST, input, dim_or_other, keepdim, dim, other, out)


@overload
def min(input: Tensor, *, out: Tensor | None = None) -> Tensor: ...
@overload
def min(input: Tensor, other: Tensor, /, *, out: Tensor | None = None) -> Tensor: ...
@overload
def min(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> Selected: ...
@op  # type: ignore[misc]
def min(
    input: Tensor,
    dim_or_other: Any = None,
    keepdim: bool = False,
    *,
    dim: Any = None,
    other: Any = None,
    out: Any = None,
) -> Any:
    """The smallest value; those along `dim`, with their indices; or `minimum` with a tensor."""
    return _extreme(_SMALLEST, input, dim_or_other, keepdim, dim, other, out)


@method
def sum_to_size(self: Tensor, size: Shape) -> Tensor:
    """The reverse of `expand`: sums over the dimensions along which `size` would be stretched."""
    if size and size == self._layout.shape:
        return self
    dims, keepdim = _stretched_dims(self._layout.shape, size)
    total = run_reduce(_SUM, self, dims, keepdim)
    return total if total._layout.shape == size else total.view(size)


@caches.small
def _stretched_dims(shape: Ints, size: Ints) -> tuple[Ints, bool]:
    """Those dimensions, and whether to keep them."""
    padded = (1,) * (len(shape) - len(size)) + size
    if padded != tuple([1 if to == 1 else now for to, now in zip(padded, shape)]):
        raise RuntimeError(f"sum_to_size(): {list(size)} is not expandable to {list(shape)}")
    return tuple([dim for dim, to in enumerate(padded) if to == 1]), len(size) == len(shape)
