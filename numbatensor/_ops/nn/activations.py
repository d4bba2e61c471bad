"""Activation functions."""

from ..._core import dtypes
from ..._core.arguments import wrap_dim
from ..._core.limits import finfo
from ..._core.numbers import Number
from ..._dispatch.copying import cast
from ..._dispatch.elementwise import apply
from ..._primitives.errors import UnsupportedDtype
from ..._scalar.library import activations, complexes, exponential, special
from ..._scalar.op import Op
from ..._scalar.rules import common, finely_scaled, finely_tuned, first, floating
from ..._scalar.table import FLOATS, INEXACT, REAL_NUMBERS
from ..._tensor.tensor import Tensor
from ..arguments import Real
from ..declaration import function, op
from ..elementwise.rounding import RELU, clamp
from ..elementwise.transcendental import SIGMOID, TANH

_SILU = Op("silu", 1, exponential.silu, common, INEXACT, for_complex=complexes.silu, is_long=True)
_LEAKY_RELU = Op("leaky_relu", 2, lambda a, slope: a if a > 0 else a * slope, finely_scaled, FLOATS)
_SOFTPLUS = Op("softplus", 3, special.softplus, finely_tuned, FLOATS, is_long=True)
_LOGSIGMOID = Op("logsigmoid", 1, special.logsigmoid, common, FLOATS, is_long=True)
_THRESHOLD = Op("threshold", 3, activations.threshold, finely_tuned, REAL_NUMBERS)
_HARDSHRINK = Op("hardshrink", 2, activations.hardshrink, first, FLOATS)
_SOFTSHRINK = Op("softshrink", 2, activations.softshrink, finely_tuned, FLOATS)
_TANHSHRINK = Op("tanhshrink", 1, activations.tanhshrink, floating, FLOATS, is_long=True)
_SOFTSIGN = Op("softsign", 1, activations.softsign, floating, FLOATS)
_HARDSIGMOID = Op("hardsigmoid", 1, activations.hardsigmoid, common, FLOATS)
_HARDSWISH = Op("hardswish", 1, activations.hardswish, common, FLOATS)
_ELU = Op("elu", 2, activations.elu, finely_tuned, FLOATS, is_long=True)
_CELU = Op("celu", 2, activations.celu, finely_tuned, FLOATS, is_long=True)
_SELU = Op("selu", 1, activations.selu, common, FLOATS, is_long=True)
_MISH = Op("mish", 1, activations.mish, common, FLOATS, is_long=True)
_GLU = Op("glu", 2, activations.glu, common, FLOATS, is_long=True)
_GELUS = {
    "none": Op("gelu", 1, exponential.gelu, common, FLOATS, is_long=True),
    "tanh": Op(
        "gelu_by_tanh", 1, exponential.gelu_by_tanh, common, FLOATS, called="gelu", is_long=True
    ),
}


@function(namespace="nn.functional")
def relu(input: Tensor, inplace: bool = False) -> Tensor:
    """`input`, or 0 where that is negative."""
    return apply(RELU, input if inplace else None, input)


@function(namespace="nn.functional")
def silu(input: Tensor, inplace: bool = False) -> Tensor:
    """`input * sigmoid(input)`."""
    return apply(_SILU, input if inplace else None, input)


@function(namespace="nn.functional")
def gelu(input: Tensor, approximate: str = "none") -> Tensor:
    """`input` times the normal distribution function of it, or with `"tanh"` nearly so."""
    if approximate not in ("none", "tanh"):
        raise RuntimeError(f"gelu(): approximate must be 'none' or 'tanh', got {approximate!r}")
    return apply(_GELUS[approximate], None, input)


@function(namespace="nn.functional")
def leaky_relu(input: Tensor, negative_slope: Real = 0.01, inplace: bool = False) -> Tensor:
    """`input`, scaled by `negative_slope` where it is negative."""
    return apply(_LEAKY_RELU, input if inplace else None, input, negative_slope)


@function(namespace="nn.functional")
def leaky_relu_(input: Tensor, negative_slope: Real = 0.01) -> Tensor:
    """`leaky_relu`, in place."""
    return leaky_relu(input, negative_slope, True)


def _require_floats(name: str, input: Tensor) -> None:
    if input._type.dtype not in FLOATS:
        raise UnsupportedDtype(f"{name}() is not implemented for {input.dtype}; call .float()")


@op
@function(namespace="nn.functional")
def prelu(input: Tensor, weight: Tensor) -> Tensor:
    """`leaky_relu` with the slopes in `weight`: one for all channels, or one for each."""
    channels = input.shape[1] if input.ndim > 1 else 1
    if weight.dtype is not input.dtype or weight.ndim > 1 or weight.numel() not in (1, channels):
        raise RuntimeError(
            f"prelu(): expected a vector of 1 or {channels} slopes of {input.dtype}, "
            f"got {list(weight.shape)} of {weight.dtype}"
        )
    _require_floats("prelu", input)
    shape = [-1, *[1] * (input.ndim - 2)] if input.ndim else []
    return apply(_LEAKY_RELU, None, input, weight.view(shape))


@function
@function(namespace="nn.functional")
def rrelu(
    input: Tensor,
    lower: Real = 1 / 8,
    upper: Real = 1 / 3,
    training: bool = False,
    inplace: bool = False,
) -> Tensor:
    """`leaky_relu` with slopes drawn between two limits, or unless `training` with their mean."""
    _require_floats("rrelu", input)
    if not lower <= upper:
        raise RuntimeError(f"rrelu(): lower ({lower}) must not exceed upper ({upper})")
    if not training:
        return leaky_relu(input, (lower + upper) / 2, inplace)
    is_scaled = input <= 0  # only these take a number from the generator
    drawn = input.new_empty(int(is_scaled.sum()), dtype=dtypes.float64).uniform_(lower, upper)
    slopes = input.new_ones(input.shape).masked_scatter_(is_scaled, cast(drawn, input.dtype))
    return input.mul_(slopes) if inplace else slopes.mul_(input)


@function
@function(namespace="nn.functional")
def rrelu_(
    input: Tensor, lower: Real = 1 / 8, upper: Real = 1 / 3, training: bool = False
) -> Tensor:
    """`rrelu`, in place."""
    return rrelu(input, lower, upper, training, True)


def _threshold(out: Tensor | None, input: Tensor, limit: Number, value: Number) -> Tensor:
    if input._type.dtype in dtypes.INTEGERS:
        limit, value = int(limit.real), int(value.real)
    return apply(_THRESHOLD, out, input, limit, value)


@function
@function(namespace="nn.functional")
def threshold(input: Tensor, threshold: Number, value: Number, inplace: bool = False) -> Tensor:
    """`input` where it exceeds `threshold`, and elsewhere `value`."""
    return _threshold(input if inplace else None, input, threshold, value)


@function
@function(namespace="nn.functional")
def threshold_(input: Tensor, threshold: Number, value: Number) -> Tensor:
    """`threshold`, in place."""
    return _threshold(input, input, threshold, value)


@function(namespace="nn.functional")
def hardtanh(
    input: Tensor, min_val: Real = -1.0, max_val: Real = 1.0, inplace: bool = False
) -> Tensor:
    """`input`, kept between two limits. Integers stay integers."""
    if min_val > max_val:
        raise ValueError(f"hardtanh(): min_val ({min_val}) must not exceed max_val ({max_val})")
    of = input._type.dtype
    if of not in REAL_NUMBERS:
        raise UnsupportedDtype(f"hardtanh() is not implemented for {of}; call .float()")
    if not of.is_floating_point:
        min_val, max_val = int(min_val), int(max_val)
        if min_val < 0 and not of.is_signed:
            raise RuntimeError(f"hardtanh(): {of} cannot have the negative limit {min_val}")
    return clamp(input, min_val, max_val, out=input if inplace else None)


@function(namespace="nn.functional")
def hardtanh_(input: Tensor, min_val: Real = -1.0, max_val: Real = 1.0) -> Tensor:
    """`hardtanh`, in place."""
    return hardtanh(input, min_val, max_val, True)


@function(namespace="nn.functional")
def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    """`input`, kept from 0 to 6."""
    return hardtanh(input, 0.0, 6.0, inplace)


@function(namespace="nn.functional")
def hardsigmoid(input: Tensor, inplace: bool = False) -> Tensor:
    """`relu6(input + 3) / 6`."""
    return apply(_HARDSIGMOID, input if inplace else None, input)


@function(namespace="nn.functional")
def hardswish(input: Tensor, inplace: bool = False) -> Tensor:
    """`input * hardsigmoid(input)`."""
    return apply(_HARDSWISH, input if inplace else None, input)


@function(namespace="nn.functional")
def mish(input: Tensor, inplace: bool = False) -> Tensor:
    """`input * tanh(softplus(input))`."""
    return apply(_MISH, input if inplace else None, input)


@function(namespace="nn.functional")
def elu(input: Tensor, alpha: Real = 1.0, inplace: bool = False) -> Tensor:
    """`input`, or where that is negative `alpha * expm1(input)`."""
    return apply(_ELU, input if inplace else None, input, alpha)


@function(namespace="nn.functional")
def elu_(input: Tensor, alpha: Real = 1.0) -> Tensor:
    """`elu`, in place."""
    return elu(input, alpha, True)


@function
@function(namespace="nn.functional")
def celu(input: Tensor, alpha: Real = 1.0, inplace: bool = False) -> Tensor:
    """`input`, or where that is negative `alpha * expm1(input / alpha)`."""
    if not alpha:
        raise RuntimeError("celu(): ZeroDivisionError: alpha cannot be 0")
    return apply(_CELU, input if inplace else None, input, alpha)


@function
@function(namespace="nn.functional")
def celu_(input: Tensor, alpha: Real = 1.0) -> Tensor:
    """`celu`, in place."""
    return celu(input, alpha, True)


@function(namespace="nn.functional")
def selu(input: Tensor, inplace: bool = False) -> Tensor:
    """The scaled `elu` that keeps a mean of 0 and a variance of 1."""
    return apply(_SELU, input if inplace else None, input)


@function
@function(namespace="nn.functional")
def selu_(input: Tensor) -> Tensor:
    """`selu`, in place."""
    return selu(input, True)


@function(namespace="nn.functional")
def glu(input: Tensor, dim: int = -1) -> Tensor:
    """The first half of a dimension, times the sigmoid of the second."""
    if not input.ndim or input.shape[wrap_dim(dim, input.ndim, "glu")] % 2:
        raise RuntimeError(f"glu(): dimension {dim} of {list(input.shape)} cannot be halved")
    return apply(_GLU, None, *input.chunk(2, dim))


@op
@function(namespace="nn.functional")
def hardshrink(input: Tensor, lambd: Real = 0.5) -> Tensor:
    """`input`, or 0 where that is within `lambd` of it."""
    _require_floats("hardshrink", input)
    return apply(_HARDSHRINK, None, input, lambd)


@function(namespace="nn.functional")
def softshrink(input: Tensor, lambd: Real = 0.5) -> Tensor:
    """`input`, moved towards 0 by as much as `lambd`."""
    _require_floats("softshrink", input)
    if not 0 <= lambd <= finfo(input.dtype).max:
        raise RuntimeError(f"softshrink(): lambd must be from 0 and fit {input.dtype}, got {lambd}")
    return apply(_SOFTSHRINK, None, input, lambd)


@function(namespace="nn.functional")
def tanhshrink(input: Tensor) -> Tensor:
    """`input - tanh(input)`."""
    return input - input.tanh() if input.is_complex() else apply(_TANHSHRINK, None, input)


@function(namespace="nn.functional")
def softsign(input: Tensor) -> Tensor:
    """`input / (1 + abs(input))`."""
    if input.is_complex():
        return input / cast(input.abs() + 1, input.dtype)
    return apply(_SOFTSIGN, None, input)


@function(namespace="nn.functional")
def softplus(input: Tensor, beta: Real = 1, threshold: Real = 20) -> Tensor:
    """`log(1 + exp(beta * input)) / beta`, or `input` where `beta * input` exceeds `threshold`."""
    return apply(_SOFTPLUS, None, input, beta, threshold)


@function(namespace="nn.functional")
def logsigmoid(input: Tensor) -> Tensor:
    """`log(sigmoid(input))`, without underflow."""
    return apply(_LOGSIGMOID, None, input)


function(SIGMOID, namespace="nn.functional")
function(TANH, namespace="nn.functional")
