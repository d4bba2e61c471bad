"""Along one dimension, keeping the shape: running sums, products and extremes, and softmax."""

import math

from ..._core import dtypes
from ..._core.arguments import wrap_dim
from ..._core.dtypes import dtype as DType
from ..._dispatch.copying import cast, clone_of, in_rows
from ..._dispatch.elementwise import apply
from ..._dispatch.reducing import run_scan
from ..._dispatch.runner import run
from ..._primitives.errors import UnsupportedDtype, refuse_float8
from ..._primitives.reduction import RunningExtreme, Scan, Softmax
from ..._primitives.spec import decomposes
from ..._scalar.reductions import CUMMAX, CUMMIN, CUMPROD, CUMSUM, LOG_SOFTMAX, SOFTMAX, Reduction
from ..._tensor.tensor import Tensor
from ..creation.ranges import counting
from ..declaration import function, op
from ..results import Selected, named
from .reductions import accumulator, inexact
from .statistics import EXP_OF_DIFFERENCE


@op(out="dtype", inplace="method")
def cumsum(input: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
    """The running sum along a dimension. Integers and bools give int64."""
    return run_scan(Scan, CUMSUM, input, dim, dtype or accumulator(input._type.dtype))


@op(out="dtype", inplace="method")
def cumprod(input: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
    """The running product along a dimension. Integers and bools give int64."""
    return run_scan(Scan, CUMPROD, input, dim, dtype or accumulator(input._type.dtype))


def along(input: Tensor, dim: int) -> Tensor:
    """Each element's index along a dimension, in a shape that broadcasts."""
    shape = [size if k == dim else 1 for k, size in enumerate(input.shape)]
    return counting(math.prod(shape), input._type.siblings[dtypes.int64]).view(shape)


def _running_extreme(reduction: Reduction, input: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    if input.dtype.is_complex:
        raise UnsupportedDtype(f"{reduction}(): complex numbers have no order")
    return run(RunningExtreme(reduction, wrap_dim(dim, input.ndim, reduction.name)), input)


@decomposes(RunningExtreme)
def _extremes_and_places(primitive: RunningExtreme, input: Tensor) -> tuple[Tensor, Tensor]:
    reduction, dim = primitive
    extremes = run_scan(Scan, reduction, input, dim, input.dtype)
    places = along(input, dim).where((input == extremes) | (input != input), 0)
    return extremes, run_scan(Scan, CUMMAX, places, dim, dtypes.int64)


_Cummax, _Cummin = named(Selected, "cummax"), named(Selected, "cummin")


@op(out="copy")
def cummax(input: Tensor, dim: int) -> Selected:
    """The largest value so far along a dimension, and the last index that had it."""
    return _Cummax(*_running_extreme(CUMMAX, input, dim))


@op(out="copy")
def cummin(input: Tensor, dim: int) -> Selected:
    """The smallest value so far along a dimension, and the last index that had it."""
    return _Cummin(*_running_extreme(CUMMIN, input, dim))


@op(out="copy")
def logcumsumexp(input: Tensor, dim: int) -> Tensor:
    """`log(cumsum(exp(input)))`, without overflow."""
    refuse_float8("logcumsumexp", input.dtype)
    dim = wrap_dim(dim, input.ndim, "logcumsumexp")
    totals = clone_of(cast(input, inexact("logcumsumexp", input.dtype)._opmath))
    lines, reach = totals.movedim(dim, 0) if input.ndim else totals[None], 1
    while reach < len(lines):  # each round doubles the run that every total covers
        lines[reach:] = lines[reach:].logaddexp(lines[:-reach])
        reach *= 2
    return cast(totals, input.dtype)


def _softmax(reduction: Reduction, input: Tensor, dim: int, to: DType) -> Tensor:
    if not to.is_floating_point:
        raise UnsupportedDtype(
            f"{reduction}() is not implemented for {to}; convert it with .float()"
        )
    return run_scan(Softmax, reduction, input, dim, to)


@decomposes(Softmax)
def _softmax_in_passes(primitive: Softmax, input: Tensor) -> Tensor:
    input = in_rows(cast(input, primitive.dtype))
    highest = input.amax(primitive.dim, True)
    shares = apply(EXP_OF_DIFFERENCE, None, input, highest)
    totals = shares.sum(primitive.dim, True)
    if primitive.reduction is SOFTMAX:
        return shares.div_(totals)
    return shares.copy_(input).sub_(cast(highest, shares.dtype)).sub_(totals.log())


@function(namespace="special")
@op(out="copy")
def softmax(input: Tensor, dim: int, dtype: DType | None = None) -> Tensor:
    """`exp(input)`, scaled to sum to 1 along a dimension."""
    return _softmax(SOFTMAX, input, dim, dtype or input._type.dtype)


@function(namespace="special")
@op(out="copy")
def log_softmax(input: Tensor, dim: int, dtype: DType | None = None) -> Tensor:
    """The logarithm of `softmax`, without its underflow."""
    return _softmax(LOG_SOFTMAX, input, dim, dtype or input._type.dtype)
