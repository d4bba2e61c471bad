"""The functions of `special`. `tools/generate.py` writes this file from the declarations in `_ops`."""

# mypy: ignore-errors

from __future__ import annotations

from .._dispatch.elementwise import apply
from .._dispatch.host import number
from .._dispatch.runner import make_room
from .._ops.arguments import Operand
from .._ops.elementwise.special import ERFC, ERFINV, I0, LGAMMA, NDTR, SINC, XLOGY
from .._ops.elementwise.special import logit as _logit
from .._ops.elementwise.transcendental import ERF, SIGMOID
from .._tensor.tensor import Tensor, check_tensor


def ndtr(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The standard normal distribution function."""
    if type(input) is not Tensor:
        check_tensor(input, "ndtr", "input")
    return apply(NDTR, out, input)


def logit(input: Tensor, eps: float | None = None, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `sigmoid`. With `eps`, the input is first kept that far from 0 and 1."""
    if type(input) is not Tensor:
        check_tensor(input, "logit", "input")
    if eps is not None:
        eps = float(number(eps, "logit").real)
    try:
        return _logit(input, eps, out=out)
    except MemoryError as error:
        make_room(error)
    return _logit(input, eps, out=out)


def erf(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The error function."""
    if type(input) is not Tensor:
        check_tensor(input, "erf", "input")
    return apply(ERF, out, input)


def erfc(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 - erf(input)`, accurate where that is small."""
    if type(input) is not Tensor:
        check_tensor(input, "erfc", "input")
    return apply(ERFC, out, input)


def erfinv(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `erf`."""
    if type(input) is not Tensor:
        check_tensor(input, "erfinv", "input")
    return apply(ERFINV, out, input)


def i0(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the first kind and order 0."""
    if type(input) is not Tensor:
        check_tensor(input, "i0", "input")
    return apply(I0, out, input)


def sinc(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`sin(pi * input) / (pi * input)`, or 1 at 0."""
    if type(input) is not Tensor:
        check_tensor(input, "sinc", "input")
    return apply(SINC, out, input)


def xlogy(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input * log(other)`, or 0 where `input` is."""
    return apply(XLOGY, out, input, other)


def expit(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 / (1 + exp(-input))`."""
    if type(input) is not Tensor:
        check_tensor(input, "expit", "input")
    return apply(SIGMOID, out, input)


def gammaln(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the gamma function's size."""
    if type(input) is not Tensor:
        check_tensor(input, "gammaln", "input")
    return apply(LGAMMA, out, input)


__all__ = ["erf", "erfc", "erfinv", "expit", "gammaln", "i0", "logit", "ndtr", "sinc", "xlogy"]
