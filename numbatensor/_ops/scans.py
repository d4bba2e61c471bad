"""Work along one dimension that keeps the shape: running sums and products, and softmax."""

from typing import Any

from .._core.arguments import dim_or_axis, integer
from .._core.dtypes import as_dtype
from .._core.dtypes import dtype as DType
from .._dispatch.copying import contiguous
from .._dispatch.derive import in_place
from .._dispatch.elementwise import apply
from .._dispatch.folding import line_recipe
from .._dispatch.outputs import produce
from .._dispatch.recipes import UnsupportedDtype
from .._dispatch.results import copy_to_out
from .._scalar import reductions as folds
from .._scalar import table
from .._scalar.reductions import Reduction
from .._tensor.tensor import Tensor, check_tensor
from . import reductions, unary
from .conversion import cast

__all__ = ["cumprod", "cumsum", "log_softmax", "softmax"]


def _along(
    reduction: Reduction, input: Tensor, dim: Any, axis: Any, dtype: Any, out: Any
) -> Tensor:
    if type(input) is not Tensor or type(dim) is not int or axis is not None:
        dim = dim if axis is None else dim_or_axis(dim, axis, None, reduction.name)
        input, dim = check_tensor(input, reduction.name), integer(dim, reduction.name)
    to = input._type.dtype
    if dtype is not None:
        to = as_dtype(dtype, reduction.name)
    elif not reduction.selects:
        to = (
            reductions.accumulator(to)
            if out is None
            else check_tensor(out, reduction.name, "out").dtype
        )
    if reduction.selects and not to.is_floating_point:
        raise UnsupportedDtype(
            f"{reduction}() is not implemented for {to}; convert it with .float()"
        )
    launch, layout, ttype = line_recipe(reduction, input._layout, input._type, dim, to)
    if launch is None:
        result = _softmax_in_passes(reduction, contiguous(cast(input, to)), dim)
    else:
        result = produce(launch, layout, ttype, input._address)
    return result if out is None else copy_to_out(reduction.name, result, out)


def _softmax_in_passes(reduction: Reduction, input: Tensor, dim: int) -> Tensor:
    """On a GPU, and for lines too long to stay in the cache."""
    highest = reductions.amax(input, dim, True)
    shares = apply(table.EXP_OF_DIFFERENCE, input, highest)
    totals = reductions.sum(shares, dim, True)
    if reduction is folds.SOFTMAX:
        return cast(shares.div_(totals), input.dtype)
    shifted = shares.copy_(input).sub_(cast(highest, shares.dtype))
    return cast(shifted.sub_(unary.log(totals)), input.dtype)


def cumsum(
    input: Tensor,
    dim: int | None = None,
    *,
    axis: int | None = None,
    dtype: DType | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """The running sum along a dimension. Integers and bools give int64."""
    return _along(folds.CUMSUM, input, dim, axis, dtype, out)


def cumprod(
    input: Tensor,
    dim: int | None = None,
    *,
    axis: int | None = None,
    dtype: DType | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """The running product along a dimension. Integers and bools give int64."""
    return _along(folds.CUMPROD, input, dim, axis, dtype, out)


def softmax(
    input: Tensor,
    dim: int | None = None,
    dtype: DType | None = None,
    *,
    axis: int | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """`exp(input)`, scaled to sum to 1 along a dimension."""
    return _along(folds.SOFTMAX, input, dim, axis, dtype, out)


def log_softmax(
    input: Tensor,
    dim: int | None = None,
    dtype: DType | None = None,
    *,
    axis: int | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """The logarithm of `softmax`, without its underflow."""
    return _along(folds.LOG_SOFTMAX, input, dim, axis, dtype, out)


cumsum_, cumprod_ = in_place(cumsum), in_place(cumprod)
