"""Special functions, most of which `special` has too."""

from ..._dispatch.elementwise import apply
from ..._scalar.library import complexes, intrinsics, special
from ..._scalar.library.intrinsics import Scalar
from ..._scalar.op import Op, Shortcut
from ..._scalar.rules import common, floating
from ..._scalar.table import FLOATS, INEXACT
from ..._tensor.tensor import Tensor
from ..arguments import Real
from ..declaration import function, op
from .transcendental import ERF, EXP2, EXPM1, LOG1P, SIGMOID


def _with_library(name: str, single: Scalar, double: Scalar, summary: str) -> Op:
    """A function that is vectorised, but in float64 loops or calls the C library."""
    return Op(
        name, 1, single, floating, FLOATS, summary, for_doubles=double, calls=True, is_long=True
    )


# fmt: off
ERFC = op(_with_library("erfc", special.erfc, intrinsics.library_erfc,
                        "`1 - erf(input)`, accurate where that is small."), inplace="function")
ERFINV = op(_with_library("erfinv", special.erfinv, special.double_erfinv,
                          "The inverse of `erf`."), inplace="method")
LGAMMA = op(_with_library("lgamma", special.lgamma, intrinsics.library_lgamma,
                          "The logarithm of the gamma function's size."), inplace="method")
I0 = op(_with_library("i0", special.i0, special.double_i0,
                      "The modified Bessel function of the first kind and order 0."),
        inplace="function")
SINC = op(Op("sinc", 1, special.sinc, floating, INEXACT,
             "`sin(pi * input) / (pi * input)`, or 1 at 0.", for_complex=complexes.sinc,
             shortcut=Shortcut(special.sinc_is_quick, special.quick_sinc), is_long=True),
          inplace="function")
XLOGY = op(Op("xlogy", 2, special.xlogy, floating, FLOATS,
              "`input * log(other)`, or 0 where `input` is.", needs_tensor=True, is_long=True),
           inplace="function")
LOGADDEXP = op(Op("logaddexp", 2, special.logaddexp, common, INEXACT,
                  "`log(exp(input) + exp(other))`, without overflow.",
                  for_complex=complexes.logaddexp, is_long=True), numbers="none")
LOGADDEXP2 = op(Op("logaddexp2", 2, special.logaddexp2, common, FLOATS, "`logaddexp` to base 2.",
                   is_long=True), numbers="none")
NDTR = function(_with_library("ndtr", special.ndtr, special.double_ndtr,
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


for _row in ERF, ERFC, ERFINV, EXP2, EXPM1, LOG1P, SINC, XLOGY:
    function(_row, namespace="special")
function(I0, namespace="special", aliases="modified_bessel_i0")
function(SIGMOID, namespace="special", name="expit")
function(LGAMMA, namespace="special", name="gammaln")
