"""Activation functions."""

from ..._core.callers import warn
from ..._core.dtypes import dtype as DType
from ..._dispatch.copying import cast
from ..._dispatch.elementwise import apply
from ..._primitives.errors import UnsupportedDtype, refuse_float8
from ..._scalar.library import complexes, exponential, special
from ..._scalar.op import Op
from ..._scalar.rules import common, fine, finely_scaled
from ..._scalar.table import FLOATS, INEXACT
from ..._tensor.tensor import Tensor
from ..arguments import Real
from ..declaration import function
from ..elementwise.rounding import RELU
from ..elementwise.transcendental import SIGMOID, TANH

_SILU = Op("silu", 1, exponential.silu, common, INEXACT, for_complex=complexes.silu, is_long=True)
_LEAKY_RELU = Op("leaky_relu", 2, lambda a, slope: a if a > 0 else a * slope, finely_scaled, FLOATS)
_SOFTPLUS = Op("softplus", 3, special.softplus, fine, FLOATS, is_long=True)
_LOGSIGMOID = Op("logsigmoid", 1, special.logsigmoid, common, FLOATS, is_long=True)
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


@function(namespace="nn.functional")
def softplus(input: Tensor, beta: Real = 1, threshold: Real = 20) -> Tensor:
    """`log(1 + exp(beta * input)) / beta`, or `input` where `beta * input` exceeds `threshold`."""
    refuse_float8("softplus", input.dtype)
    if not input.dtype.is_floating_point:
        raise UnsupportedDtype(f"softplus() is not implemented for {input.dtype}")
    return cast(apply(_SOFTPLUS, None, input, beta, threshold), input.dtype)


@function(namespace="nn.functional")
def logsigmoid(input: Tensor) -> Tensor:
    """`log(sigmoid(input))`, without underflow."""
    return apply(_LOGSIGMOID, None, input)


function(SIGMOID, namespace="nn.functional")
function(TANH, namespace="nn.functional")


def _implicit_dim(name: str, input: Tensor) -> int:
    warn(f"{name}(): leaving out `dim` is deprecated")
    return int(input.ndim not in (0, 1, 3))


@function(namespace="nn.functional")
def softmax(
    input: Tensor, dim: int | None = None, _stacklevel: object = 3, dtype: DType | None = None
) -> Tensor:
    """`exp(input)`, scaled to sum to 1 along a dimension."""
    return input.softmax(_implicit_dim("softmax", input) if dim is None else dim, dtype)


@function(namespace="nn.functional")
def log_softmax(
    input: Tensor, dim: int | None = None, _stacklevel: object = 3, dtype: DType | None = None
) -> Tensor:
    """The logarithm of `softmax`, without its underflow."""
    return input.log_softmax(_implicit_dim("log_softmax", input) if dim is None else dim, dtype)
