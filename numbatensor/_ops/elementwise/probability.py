"""The functions that only `special` has: normal tails, entropies, and scaled Bessel functions."""

from ..._scalar.library import bessel, probability
from ..._scalar.library.intrinsics import Scalar
from ..._scalar.op import Op
from ..._scalar.rules import floating
from ..._scalar.table import FLOATS
from ..declaration import function


def _unary(name: str, scalar: Scalar, summary: str, double: Scalar | None = None) -> Op:
    """A function that loops, or that in float64 calls the C library."""
    return Op(
        name, 1, scalar, floating, FLOATS, summary, for_doubles=double, calls=True, is_long=True
    )


# fmt: off
ERFCX = _unary("erfcx", probability.erfcx,
               "`exp(input ** 2) * erfc(input)`, without the overflow of its first factor.",
               probability.double_erfcx)
LOG_NDTR = _unary("log_ndtr", probability.log_ndtr,
                  "The logarithm of `ndtr`, accurate in both tails.", probability.double_log_ndtr)
NDTRI = _unary("ndtri", probability.ndtri, "The inverse of `ndtr`.", probability.double_ndtri)
ENTR = Op("entr", 1, probability.entr, floating, FLOATS,
          "`-input * log(input)`, which is 0 at 0, and minus infinity below.", is_long=True)
XLOG1PY = Op("xlog1py", 2, probability.xlog1py, floating, FLOATS,
             "`input * log1p(other)`, or 0 where `input` is.", needs_tensor=True, is_long=True)
I0E = _unary("i0e", bessel.i0e, "`exp(-abs(input)) * i0(input)`, without overflow.")
I1E = _unary("i1e", bessel.i1e, "`exp(-abs(input)) * i1(input)`, without overflow.")
I1 = _unary("i1", bessel.i1, "The modified Bessel function of the first kind and order 1.")
# fmt: on

for _row in ERFCX, LOG_NDTR, NDTRI, ENTR, XLOG1PY, I0E, I1E:
    function(_row, namespace="special")
function(I1, namespace="special", aliases="modified_bessel_i1")
