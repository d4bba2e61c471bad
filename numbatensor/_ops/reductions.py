"""Sums, products, extremes and tests over dimensions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypedDict, Unpack, overload

from .._core import dtypes
from .._core.arguments import integer
from .._core.dtypes import Category, as_dtype
from .._core.dtypes import dtype as DType
from .._core.layout import CACHE_SIZE, Layout
from .._dispatch.copying import clone
from .._dispatch.folding import (
    PLAIN,
    Dims,
    Reducing,
    as_dims,
    closing,
    plan_reduction,
    reading,
    settings,
)
from .._dispatch.outputs import produce
from .._dispatch.recipes import UnsupportedDtype
from .._dispatch.results import Max, Min, Selected, copy_to_out, deliver_both
from .._scalar import reductions as folds
from .._scalar import table
from .._scalar.reductions import Reduction, TypedReduction
from .._tensor.tensor import Tensor, allocate, check_tensor, recorders
from .._tensor.types import TensorType
from .binary import maximum, minimum
from .conversion import cast

# fmt: off
__all__ = [
    "all", "amax", "amin", "any", "argmax", "argmin", "count_nonzero", "max", "mean", "min", "prod",
    "sum",
]
# fmt: on


class NumpyNames(TypedDict, total=False):
    """PyTorch takes these for `dim` and `keepdim` too."""

    axis: Dims
    keepdims: bool


def renamed(op: str, dim: Any, keepdim: bool, names: NumpyNames) -> tuple[Any, bool]:
    if unknown := names.keys() - NumpyNames.__optional_keys__:
        raise TypeError(f"{op}() got an unexpected keyword argument {sorted(unknown)[0]!r}")
    if ("axis" in names and dim is not None) or ("keepdims" in names and keepdim):
        raise TypeError(f"{op}() got an argument by two names")
    return names.get("axis", dim), names.get("keepdims", keepdim)


def accumulator(of: DType) -> DType:
    """The dtype of a sum or a product."""
    return dtypes.int64 if of._category <= Category.INTEGER else of


def _inexact(of: DType) -> DType:
    if of._category <= Category.INTEGER:
        raise RuntimeError(f"mean(): the dtype must be floating or complex, got {of}; use .float()")
    return of


def _ordered(of: DType) -> DType:
    if of.is_complex:
        raise UnsupportedDtype(f"complex numbers have no order, so {of} has no extreme")
    return of


def _truth(of: DType) -> DType:
    return of if of is dtypes.uint8 else dtypes.bool_


@dataclass(frozen=True, eq=False)
class _Reducer:
    name: str
    reduction: Reduction
    result: Callable[[DType], DType]
    """From the input's dtype."""
    of_masks: bool = False
    """Whether all that matters of an element is whether it is zero."""


_SUM, _PROD = _Reducer("sum", folds.SUM, accumulator), _Reducer("prod", folds.PROD, accumulator)
_MEAN, _COUNT = (
    _Reducer("mean", folds.SUM, _inexact),
    _Reducer("count_nonzero", folds.SUM, lambda _: dtypes.int64, True),
)
_AMAX, _AMIN = _Reducer("amax", folds.MAX, _ordered), _Reducer("amin", folds.MIN, _ordered)
_ANY, _ALL = _Reducer("any", folds.MAX, _truth, True), _Reducer("all", folds.MIN, _truth, True)


def _work(how: _Reducer, of: DType, asked: Any) -> TypedReduction:
    to = how.result(of) if asked is None else as_dtype(asked, how.name)
    prologue = table.typed_copy(dtypes.bool_, of) if how.of_masks else reading(of, to)
    return TypedReduction(how.reduction, prologue, _inexact(to) if how is _MEAN else to)


@lru_cache(CACHE_SIZE)
def _recipe(
    how: _Reducer, layout: Layout, ttype: TensorType, dim: Any, keepdim: bool, asked: Any
) -> Any:
    return plan_reduction(how.name, _work(how, ttype.dtype, asked), ttype, dim, keepdim, layout)


def _reduce(
    how: _Reducer,
    input: Tensor,
    dim: Any,
    keepdim: bool,
    dtype: DType | None,
    out: Tensor | None,
    names: NumpyNames,
) -> Tensor:
    if names:
        dim, keepdim = renamed(how.name, dim, keepdim, names)
    if type(input) is not Tensor or not (dim is None or type(dim) is int):
        input, dim = check_tensor(input, how.name), as_dims(dim, how.name)
    if type(keepdim) is not bool:
        raise TypeError(f"{how.name}(): keepdim must be a bool, got {keepdim!r}")
    if out is not None and dtype is None and how in (_SUM, _PROD, _MEAN):
        dtype = check_tensor(out, how.name, "out").dtype
    if recorders and (
        closed := closing(how.name, _work(how, input.dtype, dtype), input, dim, keepdim)
    ):
        (launch, layout, ttype, length), operands = closed
    else:
        launch, layout, ttype, length = _recipe(
            how, input._layout, input._type, dim, keepdim, dtype
        )
        operands = [input._address]
    result = produce(
        launch, layout, ttype, *operands, settings(length, 0) if how is _MEAN else PLAIN
    )
    return result if out is None else copy_to_out(how.name, result, out, casting=how.of_masks)


def sum(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
    **names: Unpack[NumpyNames],
) -> Tensor:
    """The sum over some dimensions, or all. Integers and bools give int64."""
    return _reduce(_SUM, input, dim, keepdim, dtype, out, names)


def mean(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
    **names: Unpack[NumpyNames],
) -> Tensor:
    """The mean over some dimensions, or all."""
    return _reduce(_MEAN, input, dim, keepdim, dtype, out, names)


def prod(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
    **names: Unpack[NumpyNames],
) -> Tensor:
    """The product over a dimension, or all. Integers and bools give int64."""
    return _reduce(_PROD, input, dim, keepdim, dtype, out, names)


def amax(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    **names: Unpack[NumpyNames],
) -> Tensor:
    """The largest value over some dimensions, or all; NaN if there is one."""
    return _reduce(_AMAX, input, dim, keepdim, None, out, names)


def amin(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    **names: Unpack[NumpyNames],
) -> Tensor:
    """The smallest value over some dimensions, or all; NaN if there is one."""
    return _reduce(_AMIN, input, dim, keepdim, None, out, names)


def _test(how: _Reducer, input: Tensor, dim: Any, keepdim: bool, out: Any, names: Any) -> Tensor:
    if isinstance(dim, tuple | list) and not dim:  # unlike the others, these then reduce nothing
        mask = clone(cast(check_tensor(input, how.name), dtypes.bool_))
        return copy_to_out(how.name, cast(mask, _truth(input.dtype)), out, casting=True)
    return _reduce(how, input, dim, keepdim, None, out, names)


def any(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    **names: Unpack[NumpyNames],
) -> Tensor:
    """Whether any element is not zero, over some dimensions or all."""
    return _test(_ANY, input, dim, keepdim, out, names)


def all(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    **names: Unpack[NumpyNames],
) -> Tensor:
    """Whether no element is zero, over some dimensions or all."""
    return _test(_ALL, input, dim, keepdim, out, names)


def count_nonzero(input: Tensor, dim: Dims = None, **names: Unpack[NumpyNames]) -> Tensor:
    """How many elements are not zero, over some dimensions or all."""
    return _reduce(_COUNT, input, dim, False, None, None, names)


def _search(reduction: Reduction, of: DType) -> TypedReduction:
    return TypedReduction(reduction, table.typed_copy(_ordered(of), of), dtypes.int64)


@lru_cache(CACHE_SIZE)
def _locating(
    reduction: Reduction, layout: Layout, ttype: TensorType, dim: int | None, keepdim: bool
) -> Reducing:
    return plan_reduction(
        reduction.name, _search(reduction, ttype.dtype), ttype, dim, keepdim, layout
    )


def _locator(
    reduction: Reduction, input: Tensor, dim: Any, keepdim: bool, names: Any
) -> tuple[Reducing, Any]:
    """The reduction, and its inputs."""
    if names:
        dim, keepdim = renamed(reduction.name, dim, keepdim, names)
    if type(input) is not Tensor or not (dim is None or type(dim) is int):
        input, dim = (
            check_tensor(input, reduction.name),
            dim if dim is None else integer(dim, reduction.name),
        )
    if recorders and (
        closed := closing(
            reduction.name, _search(reduction, input.dtype), input, dim, bool(keepdim)
        )
    ):
        return closed
    return _locating(reduction, input._layout, input._type, dim, bool(keepdim)), (input._address,)


def _locate(
    reduction: Reduction, input: Tensor, dim: Any, keepdim: bool, names: Any
) -> tuple[Tensor, ...]:
    (launch, layout, ttype, _), operands = _locator(reduction, input, dim, keepdim, names)
    values = allocate(layout, input._type)
    return values, produce(launch, layout, ttype, *operands, values._address, 0)


def _place(
    reduction: Reduction, input: Tensor, dim: Any, keepdim: bool, out: Any, names: Any
) -> Tensor:
    (launch, layout, ttype, _), operands = _locator(reduction, input, dim, keepdim, names)
    if input._type.dtype is dtypes.bool_:
        raise UnsupportedDtype(
            f"{reduction}() does not support bool input; convert it with .byte()"
        )
    values = ttype.backend.allocate(layout.numel * input._type.width)
    unwanted = values if 0 < layout.numel * 8 <= ttype.inline_bytes else values.address
    indices = produce(launch, layout, ttype, *operands, unwanted, 0)
    return indices if out is None else copy_to_out(reduction.name, indices, out)


def argmax(
    input: Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    **names: Unpack[NumpyNames],
) -> Tensor:
    """The first index of the largest value along a dimension, or in the flattened tensor."""
    return _place(folds.ARGMAX, input, dim, keepdim, out, names)


def argmin(
    input: Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    **names: Unpack[NumpyNames],
) -> Tensor:
    """The first index of the smallest value along a dimension, or in the flattened tensor."""
    return _place(folds.ARGMIN, input, dim, keepdim, out, names)


@overload
def max(input: Tensor, *, out: Tensor | None = None) -> Tensor: ...
@overload
def max(input: Tensor, other: Tensor, /, *, out: Tensor | None = None) -> Tensor: ...
@overload
def max(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> Selected: ...
def max(
    input: Tensor,
    dim: Any = None,
    keepdim: bool = False,
    *,
    other: Any = None,
    out: Any = None,
    **names: Any,
) -> Any:
    """The largest value; those along `dim`, with their indices; or `maximum` with a tensor."""
    if isinstance(dim, Tensor) or other is not None:
        return maximum(input, dim if other is None else other, out=out)
    if dim is None and names.get("axis") is None:
        return _reduce(_AMAX, input, None, keepdim, None, out, names)  # type: ignore[arg-type]
    return deliver_both(Max(*_locate(folds.ARGMAX, input, dim, keepdim, names)), out)


@overload
def min(input: Tensor, *, out: Tensor | None = None) -> Tensor: ...
@overload
def min(input: Tensor, other: Tensor, /, *, out: Tensor | None = None) -> Tensor: ...
@overload
def min(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> Selected: ...
def min(
    input: Tensor,
    dim: Any = None,
    keepdim: bool = False,
    *,
    other: Any = None,
    out: Any = None,
    **names: Any,
) -> Any:
    """The smallest value; those along `dim`, with their indices; or `minimum` with a tensor."""
    if isinstance(dim, Tensor) or other is not None:
        return minimum(input, dim if other is None else other, out=out)
    if dim is None and names.get("axis") is None:
        return _reduce(_AMIN, input, None, keepdim, None, out, names)  # type: ignore[arg-type]
    return deliver_both(Min(*_locate(folds.ARGMIN, input, dim, keepdim, names)), out)
