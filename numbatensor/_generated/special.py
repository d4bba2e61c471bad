"""The functions of `special`. `tools/generate.py` writes this file from the declarations in `_ops`."""

# mypy: ignore-errors

from __future__ import annotations

from typing import TYPE_CHECKING

from .._core.arguments import by_numpy_name, integer, one_or_more, refuse_missing
from .._core.dtypes import as_dtype
from .._core.dtypes import dtype as DType
from .._ops.elementwise.gamma import ZETA, igamma, igammac, mvlgamma
from .._ops.elementwise.gamma import digamma as _digamma
from .._ops.elementwise.gamma import polygamma as _polygamma
from .._ops.elementwise.probability import ENTR, ERFCX, I0E, I1, I1E, LOG_NDTR, NDTRI, XLOG1PY
from .._ops.elementwise.special import ERFC, ERFINV, I0, LGAMMA, NDTR, SINC, XLOGY
from .._ops.elementwise.special import logit as _logit
from .._ops.elementwise.transcendental import ERF, EXP2, EXPM1, LOG1P, SIGMOID
from .._scalar.reductions import LOG_SOFTMAX, SOFTMAX
from .._tensor.overrides import PLAIN, PLAIN_TENSORS, overrides, redirect, takes_over
from .._tensor.tensor import Tensor
from . import defer

if TYPE_CHECKING:
    from .._dispatch.access import make_room
    from .._dispatch.elementwise import apply
    from .._dispatch.host import number
    from .._dispatch.outputs import copy_to_out
    from .._ops.arguments import Operand, Sizes
    from .._ops.elementwise.rounding import round as _round
    from .._ops.reduction.scans import _softmax as _softmax_
    from .._ops.reduction.scans import log_softmax as _log_softmax
    from .._ops.reduction.scans import softmax as _softmax
    from .._ops.reduction.statistics import logsumexp as _logsumexp
defer(globals(), "numbatensor._dispatch.elementwise", apply="apply")
defer(globals(), "numbatensor._dispatch.host", number="number")
defer(globals(), "numbatensor._dispatch.outputs", copy_to_out="copy_to_out")
defer(globals(), "numbatensor._dispatch.access", make_room="make_room")
defer(globals(), "numbatensor._ops.elementwise.rounding", _round="round")
defer(globals(), "numbatensor._ops.reduction.statistics", _logsumexp="logsumexp")
defer(
    globals(),
    "numbatensor._ops.reduction.scans",
    _softmax="softmax",
    _softmax_="_softmax",
    _log_softmax="log_softmax",
)


def zeta(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Hurwitz's zeta: the sum of `(other + k) ** -input` over every k from 0."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(zeta, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(zeta, locals())
    return apply(ZETA, out, input, other)


def digamma(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The derivative of `lgamma`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "digamma", "input"):
        return redirect(digamma, locals())
    try:
        return _digamma(input, out=out)
    except MemoryError as error:
        make_room(error)
    return _digamma(input, out=out)


psi = digamma


def polygamma(n: int, input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The `n`-th derivative of `digamma`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "polygamma", "input"):
        return redirect(polygamma, locals())
    if type(n) is not int:
        n = integer(n, "polygamma")
    try:
        return _polygamma(n, input, out=out)
    except MemoryError as error:
        make_room(error)
    return _polygamma(n, input, out=out)


def multigammaln(input: Tensor, p: int, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the multivariate gamma function, of dimension `p`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "multigammaln", "input"):
        return redirect(multigammaln, locals())
    if type(p) is not int:
        p = integer(p, "multigammaln")
    try:
        result = mvlgamma(input, p)
        return result if out is None else copy_to_out("multigammaln", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = mvlgamma(input, p)
    return result if out is None else copy_to_out("multigammaln", result, out, True)


def gammainc(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The share of the gamma distribution of shape `input` that lies below `other`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "gammainc", "input"):
        return redirect(gammainc, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "gammainc", "other"):
        return redirect(gammainc, locals())
    try:
        return igamma(input, other, out=out)
    except MemoryError as error:
        make_room(error)
    return igamma(input, other, out=out)


def gammaincc(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 - igamma(input, other)`, accurate where that is small."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "gammaincc", "input"):
        return redirect(gammaincc, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "gammaincc", "other"):
        return redirect(gammaincc, locals())
    try:
        return igammac(input, other, out=out)
    except MemoryError as error:
        make_room(error)
    return igammac(input, other, out=out)


def erfcx(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`exp(input ** 2) * erfc(input)`, without the overflow of its first factor."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "erfcx", "input"):
        return redirect(erfcx, locals())
    return apply(ERFCX, out, input)


def log_ndtr(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of `ndtr`, accurate in both tails."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "log_ndtr", "input"):
        return redirect(log_ndtr, locals())
    return apply(LOG_NDTR, out, input)


def ndtri(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `ndtr`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ndtri", "input"):
        return redirect(ndtri, locals())
    return apply(NDTRI, out, input)


def entr(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`-input * log(input)`, which is 0 at 0, and minus infinity below."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "entr", "input"):
        return redirect(entr, locals())
    return apply(ENTR, out, input)


def xlog1py(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input * log1p(other)`, or 0 where `input` is."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(xlog1py, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(xlog1py, locals())
    return apply(XLOG1PY, out, input, other)


def i0e(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`exp(-abs(input)) * i0(input)`, without overflow."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "i0e", "input"):
        return redirect(i0e, locals())
    return apply(I0E, out, input)


def i1e(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`exp(-abs(input)) * i1(input)`, without overflow."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "i1e", "input"):
        return redirect(i1e, locals())
    return apply(I1E, out, input)


def i1(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the first kind and order 1."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "i1", "input"):
        return redirect(i1, locals())
    return apply(I1, out, input)


modified_bessel_i1 = i1


def round(input: Tensor, *, decimals: int = 0, out: Tensor | None = None) -> Tensor:
    """`input`, rounded to so many decimal places, and ties to even."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "round", "input"):
        return redirect(round, locals())
    if type(decimals) is not int:
        decimals = integer(decimals, "round")
    try:
        return _round(input, decimals=decimals, out=out)
    except MemoryError as error:
        make_room(error)
    return _round(input, decimals=decimals, out=out)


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


def exp2(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`2 ** input`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "exp2", "input"):
        return redirect(exp2, locals())
    return apply(EXP2, out, input)


def expm1(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`exp(input) - 1`, accurate near 0."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "expm1", "input"):
        return redirect(expm1, locals())
    return apply(EXPM1, out, input)


def log1p(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`log(1 + input)`, accurate near 0."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "log1p", "input"):
        return redirect(log1p, locals())
    return apply(LOG1P, out, input)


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


def i0(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the first kind and order 0."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "i0", "input"):
        return redirect(i0, locals())
    return apply(I0, out, input)


modified_bessel_i0 = i0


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


def logsumexp(
    input: Tensor,
    dim: Sizes = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    axis: Sizes | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """`log(sum(exp(input)))` over some dimensions, without overflow."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "logsumexp", "input"):
        return redirect(logsumexp, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "logsumexp")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "logsumexp")
    if dim is None:
        refuse_missing("logsumexp", dim=dim)
    dim = one_or_more(dim, "logsumexp")
    try:
        result = _logsumexp(input, dim, keepdim)
        return result if out is None else copy_to_out("logsumexp", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _logsumexp(input, dim, keepdim)
    return result if out is None else copy_to_out("logsumexp", result, out, True)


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
    "digamma",
    "entr",
    "erf",
    "erfc",
    "erfcx",
    "erfinv",
    "exp2",
    "expit",
    "expm1",
    "gammainc",
    "gammaincc",
    "gammaln",
    "i0",
    "i0e",
    "i1",
    "i1e",
    "log1p",
    "log_ndtr",
    "log_softmax",
    "logit",
    "logsumexp",
    "modified_bessel_i0",
    "modified_bessel_i1",
    "multigammaln",
    "ndtr",
    "ndtri",
    "polygamma",
    "psi",
    "round",
    "sinc",
    "softmax",
    "xlog1py",
    "xlogy",
    "zeta",
]
