"""Work along one dimension that keeps the shape: running sums and products, and softmax."""

from ..._core.dtypes import dtype as DType
from ..._dispatch.copying import cast, in_rows
from ..._dispatch.elementwise import apply
from ..._dispatch.reducing import scanned
from ..._primitives.plans import UnsupportedDtype
from ..._scalar.reductions import CUMPROD, CUMSUM, LOG_SOFTMAX, SOFTMAX, Reduction
from ..._tensor.tensor import Tensor
from ..declaration import op
from .reductions import accumulator
from .statistics import EXP_OF_DIFFERENCE


@op(axis=True, out="dtype", inplace="method")
def cumsum(input: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
    """The running sum along a dimension. Integers and bools give int64."""
    return scanned(CUMSUM, input, dim, dtype or accumulator(input._type.dtype))


@op(axis=True, out="dtype", inplace="method")
def cumprod(input: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
    """The running product along a dimension. Integers and bools give int64."""
    return scanned(CUMPROD, input, dim, dtype or accumulator(input._type.dtype))


def _softmax(how: Reduction, input: Tensor, dim: int, to: DType) -> Tensor:
    if not to.is_floating_point:
        raise UnsupportedDtype(f"{how}() is not implemented for {to}; convert it with .float()")
    if (result := scanned(how, input, dim, to)) is not None:
        return result
    # On a GPU, and for lines too long to stay in the cache, it takes several passes.
    input = in_rows(cast(input, to))
    highest = input.amax(dim, True)
    shares = apply(EXP_OF_DIFFERENCE, None, input, highest)
    totals = shares.sum(dim, True)
    if how is SOFTMAX:
        return cast(shares.div_(totals), to)
    return cast(shares.copy_(input).sub_(cast(highest, shares.dtype)).sub_(totals.log()), to)


@op(axis=True, out="copy")
def softmax(input: Tensor, dim: int, dtype: DType | None = None) -> Tensor:
    """`exp(input)`, scaled to sum to 1 along a dimension."""
    return _softmax(SOFTMAX, input, dim, dtype or input._type.dtype)


@op(axis=True, out="copy")
def log_softmax(input: Tensor, dim: int, dtype: DType | None = None) -> Tensor:
    """The logarithm of `softmax`, without its underflow."""
    return _softmax(LOG_SOFTMAX, input, dim, dtype or input._type.dtype)
