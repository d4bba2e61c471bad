"""The gamma function's relatives."""

import math

from ..._core import dtypes
from ..._core.dtypes import Category
from ..._dispatch.copying import cast
from ..._dispatch.elementwise import apply
from ..._primitives.errors import UnsupportedDtype
from ..._scalar import rules
from ..._scalar.library import gamma
from ..._scalar.op import Op
from ..._scalar.rules import common, floating
from ..._scalar.table import FLOATS
from ..._tensor.tensor import Tensor
from ..creation.ranges import counting
from ..declaration import function, method, op

_MAX_ORDER = 1000
"""Beyond this order of `polygamma`, its factorial cannot be scaled into float64's range."""

# fmt: off
_DIGAMMA = Op("digamma", 1, gamma.digamma, floating, FLOATS, calls=True, is_long=True)
_TRIGAMMA = Op("trigamma", 1, gamma.trigamma, floating, FLOATS, calls=True, is_long=True,
               called="polygamma")
_POLYGAMMA = Op("polygamma", 2, gamma.polygamma, rules.finely_tuned, FLOATS, calls=True,
                is_long=True)
_LOWER = Op("igamma", 2, gamma.lower_incomplete, common, FLOATS, calls=True, is_long=True)
_UPPER = Op("igammac", 2, gamma.upper_incomplete, common, FLOATS, calls=True, is_long=True)
ZETA = function(Op("zeta", 2, gamma.zeta, floating, FLOATS,
                   "Hurwitz's zeta: the sum of `(other + k) ** -input` over every k from 0.",
                   needs_tensor=True, calls=True, is_long=True), namespace="special")
# fmt: on


def _as_float(input: Tensor) -> Tensor:
    is_whole = input.dtype._category < Category.FLOAT
    return cast(input, dtypes.get_default_dtype()) if is_whole else input


@function(namespace="special", aliases="psi")
@op(inplace="method")
def digamma(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The derivative of `lgamma`."""
    return apply(_DIGAMMA, out, input)


@function(namespace="special")
@function
def polygamma(n: int, input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The `n`-th derivative of `digamma`."""
    if not 0 <= n <= _MAX_ORDER:
        raise RuntimeError(f"polygamma(): n must be from 0 to {_MAX_ORDER}, got {n}")
    if n < 2:
        return apply(_TRIGAMMA if n else _DIGAMMA, out, input)
    return apply(_POLYGAMMA, out, _as_float(input), n)


@method(name="polygamma")
def polygamma_method(self: Tensor, n: int) -> Tensor:
    """The `n`-th derivative of `digamma`."""
    return polygamma(n, self)


@method
def polygamma_(self: Tensor, n: int) -> Tensor:
    """`polygamma`, in place."""
    return polygamma(n, self, out=self)


@function(namespace="special", name="multigammaln", out="cast")
@op(inplace="method", out="cast")
def mvlgamma(input: Tensor, p: int) -> Tensor:
    """The logarithm of the multivariate gamma function, of dimension `p`."""
    if p < 1:
        raise RuntimeError(f"mvlgamma(): p must be at least 1, got {p}")
    if input.dtype not in (*FLOATS, *dtypes.INTEGERS):
        raise UnsupportedDtype(f"mvlgamma() is not implemented for {input.dtype}; call .float()")
    given = _as_float(input)
    wide = cast(given, given.dtype._opmath)
    terms = (wide.unsqueeze(-1) + counting(p, wide._type, 0, -0.5)).lgamma_()
    return cast(terms.sum(-1).add_(p * (p - 1) / 4 * math.log(math.pi)), given.dtype)


@function(namespace="special", name="gammainc")
@op(inplace="method")
def igamma(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The share of the gamma distribution of shape `input` that lies below `other`."""
    return apply(_LOWER, out, input, other)


@function(namespace="special", name="gammaincc")
@op(inplace="method")
def igammac(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 - igamma(input, other)`, accurate where that is small."""
    return apply(_UPPER, out, input, other)
