"""Special functions, most of which `special` has too."""

from functools import partial

from ..._dispatch.elementwise import apply
from ..._scalar.library import complexes, intrinsics, special
from ..._scalar.op import Op
from ..._scalar.rules import common, floating
from ..._scalar.table import FLOATS, INEXACT
from ..._tensor.tensor import Tensor
from ..arguments import Real
from ..declaration import function, op
from .transcendental import ERF, SIGMOID

_calling = partial(Op, calls=True)

# fmt: off
ERFC = op(_calling("erfc", 1, intrinsics.library_erfc, floating, FLOATS,
                   "`1 - erf(input)`, accurate where that is small."), inplace="function")
ERFINV = op(_calling("erfinv", 1, special.erfinv, floating, FLOATS, "The inverse of `erf`."),
            inplace="method")
LGAMMA = op(_calling("lgamma", 1, intrinsics.library_lgamma, floating, FLOATS,
                     "The logarithm of the gamma function's size."), inplace="method")
I0 = op(_calling("i0", 1, special.i0, floating, FLOATS,
                 "The modified Bessel function of the first kind and order 0."), inplace="function")
SINC = op(_calling("sinc", 1, special.sinc, floating, INEXACT,
                   "`sin(pi * input) / (pi * input)`, or 1 at 0.", for_complex=complexes.sinc),
          inplace="function")
XLOGY = op(Op("xlogy", 2, special.xlogy, floating, FLOATS,
              "`input * log(other)`, or 0 where `input` is.", needs_tensor=True, is_long=True),
           inplace="function")
LOGADDEXP = op(Op("logaddexp", 2, special.logaddexp, common, INEXACT,
                  "`log(exp(input) + exp(other))`, without overflow.",
                  for_complex=complexes.logaddexp, is_long=True), numbers="none")
LOGADDEXP2 = op(Op("logaddexp2", 2, special.logaddexp2, common, FLOATS, "`logaddexp` to base 2.",
                   is_long=True), numbers="none")
NDTR = function(_calling("ndtr", 1, special.ndtr, floating, FLOATS,
                         "The standard normal distribution function."), namespace="special")
_LOGIT = Op("logit", 1, special.logit, floating, FLOATS, is_long=True)
# fmt: on


@function(namespace="special")
@op(inplace="function")
def logit(input: Tensor, eps: Real | None = None, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `sigmoid`. With `eps`, the input is first kept that far from 0 and 1."""
    if eps is not None and eps >= 0:
        input = input.clamp(max=1 - eps).masked_fill_(input < eps, eps)
    return apply(_LOGIT, out, input)


for _row in ERF, ERFC, ERFINV, I0, SINC, XLOGY:
    function(_row, namespace="special")
function(SIGMOID, namespace="special", name="expit")
function(LGAMMA, namespace="special", name="gammaln")
