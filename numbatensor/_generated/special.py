"""The functions of `special`. `tools/generate.py` writes this file from the declarations in `_ops`."""

# mypy: ignore-errors

from __future__ import annotations

from typing import TYPE_CHECKING

from .._core.arguments import by_numpy_name, integer, refuse_missing
from .._core.dtypes import as_dtype
from .._core.dtypes import dtype as DType
from .._ops.elementwise.special import ERFC, ERFINV, I0, LGAMMA, NDTR, SINC, XLOGY
from .._ops.elementwise.special import logit as _logit
from .._ops.elementwise.transcendental import ERF, SIGMOID
from .._scalar.reductions import LOG_SOFTMAX, SOFTMAX
from .._tensor.overrides import PLAIN, PLAIN_TENSORS, overrides, redirect, takes_over
from .._tensor.tensor import Tensor
from . import defer

if TYPE_CHECKING:
    from .._dispatch.access import make_room
    from .._dispatch.elementwise import apply
    from .._dispatch.host import number
    from .._ops.arguments import Operand
    from .._ops.reduction.scans import _softmax as _softmax_
    from .._ops.reduction.scans import log_softmax as _log_softmax
    from .._ops.reduction.scans import softmax as _softmax
defer(globals(), "numbatensor._dispatch.elementwise", apply="apply")
defer(globals(), "numbatensor._dispatch.host", number="number")
defer(globals(), "numbatensor._dispatch.access", make_room="make_room")
defer(
    globals(),
    "numbatensor._ops.reduction.scans",
    _softmax="softmax",
    _softmax_="_softmax",
    _log_softmax="log_softmax",
)


def ndtr(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The standard normal distribution function."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ndtr", "input"):
        return redirect(ndtr, locals())
    return apply(NDTR, out, input)


def logit(input: Tensor, eps: float | None = None, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `sigmoid`. With `eps`, the input is first kept that far from 0 and 1."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "logit", "input"):
        return redirect(logit, locals())
    if eps is not None:
        if type(eps) is not float:
            eps = float(number(eps, "logit").real)
    try:
        return _logit(input, eps, out=out)
    except MemoryError as error:
        make_room(error)
    return _logit(input, eps, out=out)


def erf(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The error function."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "erf", "input"):
        return redirect(erf, locals())
    return apply(ERF, out, input)


def erfc(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 - erf(input)`, accurate where that is small."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "erfc", "input"):
        return redirect(erfc, locals())
    return apply(ERFC, out, input)


def erfinv(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `erf`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "erfinv", "input"):
        return redirect(erfinv, locals())
    return apply(ERFINV, out, input)


def i0(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the first kind and order 0."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "i0", "input"):
        return redirect(i0, locals())
    return apply(I0, out, input)


def sinc(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`sin(pi * input) / (pi * input)`, or 1 at 0."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sinc", "input"):
        return redirect(sinc, locals())
    return apply(SINC, out, input)


def xlogy(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input * log(other)`, or 0 where `input` is."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(xlogy, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(xlogy, locals())
    return apply(XLOGY, out, input, other)


def expit(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 / (1 + exp(-input))`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "expit", "input"):
        return redirect(expit, locals())
    return apply(SIGMOID, out, input)


def gammaln(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the gamma function's size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "gammaln", "input"):
        return redirect(gammaln, locals())
    return apply(LGAMMA, out, input)


def softmax(
    input: Tensor, dim: int = None, dtype: DType | None = None, axis: int | None = None
) -> Tensor:
    """`exp(input)`, scaled to sum to 1 along a dimension."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "softmax", "input"):
        return redirect(softmax, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "softmax")
    if dim is None:
        refuse_missing("softmax", dim=dim)
    if type(dim) is not int:
        dim = integer(dim, "softmax")
    if dtype is not None:
        dtype = as_dtype(dtype, "softmax")
    try:
        return _softmax_(SOFTMAX, input, dim, dtype or input._type.dtype)
    except MemoryError as error:
        make_room(error)
    return _softmax(input, dim, dtype)


def log_softmax(
    input: Tensor, dim: int = None, dtype: DType | None = None, axis: int | None = None
) -> Tensor:
    """The logarithm of `softmax`, without its underflow."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "log_softmax", "input"):
        return redirect(log_softmax, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "log_softmax")
    if dim is None:
        refuse_missing("log_softmax", dim=dim)
    if type(dim) is not int:
        dim = integer(dim, "log_softmax")
    if dtype is not None:
        dtype = as_dtype(dtype, "log_softmax")
    try:
        return _softmax_(LOG_SOFTMAX, input, dim, dtype or input._type.dtype)
    except MemoryError as error:
        make_room(error)
    return _log_softmax(input, dim, dtype)


__all__ = [
    "erf",
    "erfc",
    "erfinv",
    "expit",
    "gammaln",
    "i0",
    "log_softmax",
    "logit",
    "ndtr",
    "sinc",
    "softmax",
    "xlogy",
]
