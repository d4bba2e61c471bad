"""Normalisations."""

from ..._core import dtypes
from ..._core.arguments import Ints
from ..._core.limits import finfo
from ..._dispatch.copying import cast, in_rows
from ..._dispatch.elementwise import apply_all
from ..._dispatch.reducing import run_reduce
from ..._dispatch.runner import run
from ..._primitives.norm import LayerNorm, RmsNorm
from ..._primitives.spec import decomposes
from ..._scalar import rules
from ..._scalar.library import parts
from ..._scalar.op import Op
from ..._scalar.table import FLOATS, INEXACT
from ..._tensor.tensor import Tensor
from ..arguments import Dims, Real
from ..declaration import function
from ..reduction.statistics import VARIANCE, accurate_mean, mean_square

_STANDARDISE = Op(
    "standardise", 5, parts.standardise, rules.fine, FLOATS, called="layer_norm", is_step=True
)
_DEFAULT_EPS = {of: finfo(of._opmath).eps for of in INEXACT}


@function(namespace="nn.functional")
def layer_norm(
    input: Tensor,
    normalized_shape: Ints,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: Real = 1e-05,
) -> Tensor:
    """Standardise over the last dimensions, then scale by `weight` and shift by `bias`."""
    return run(LayerNorm(normalized_shape, eps), input, weight, bias)


@decomposes(LayerNorm)
def _layer_norm(
    norm: LayerNorm, input: Tensor, weight: Tensor | None, bias: Tensor | None
) -> Tensor:
    input = in_rows(input)
    dims = tuple(range(-len(norm.shape), 0))
    mean = accurate_mean("layer_norm", input, dims)
    scale = run_reduce(VARIANCE, input, dims, True, dtypes.float64, mean).add_(norm.eps).rsqrt_()
    affine = 1 if weight is None else weight, 0 if bias is None else bias
    return apply_all(_STANDARDISE, input.new_empty(input.shape), input, mean, scale, *affine)


@function(namespace="nn.functional")
def rms_norm(
    input: Tensor, normalized_shape: Ints, weight: Tensor | None = None, eps: Real | None = None
) -> Tensor:
    """Divide by the root mean square over the last dimensions, then scale by `weight`.

    By default `eps` is that of the dtype in which this computes: float32, or float64.
    """
    if eps is None:
        eps = _DEFAULT_EPS.get(input._type.dtype, 0.0)
    return run(RmsNorm(normalized_shape, eps), input, weight)


@decomposes(RmsNorm)
def _rms_norm(norm: RmsNorm, input: Tensor, weight: Tensor | None) -> Tensor:
    of = input.dtype._opmath
    dims = tuple(range(-len(norm.shape), 0))
    result = cast(input, of) * cast(mean_square(input, dims).add_(norm.eps).rsqrt_(), of)
    return result if weight is None else result.mul_(cast(weight, of))


@function(namespace="nn.functional")
def normalize(
    input: Tensor, p: float = 2.0, dim: Dims = 1, eps: float = 1e-12, out: Tensor | None = None
) -> Tensor:
    """`input` over its p-norm along a dimension, or over `eps` if that is larger."""
    return input.div(cast(input.norm(p, dim, True).clamp_min_(eps), input.dtype), out=out)
