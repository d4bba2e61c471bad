"""Distances and covariances."""

from ..._core import dtypes
from ..._core.callers import warn
from ..._core.dtypes import Category
from ..._core.promotion import check_mixing, promote_types
from ..._core.tensor_types import same_dtype
from ..._dispatch.copying import cast
from ..._dispatch.reducing import run_reduce
from ..._dispatch.runner import run
from ..._primitives.errors import refuse_float8
from ..._primitives.gemm import EuclideanDistances
from ..._primitives.reduction import Reducer
from ..._primitives.spec import decomposes
from ..._scalar import rules
from ..._scalar.library import parts
from ..._scalar.op import Op
from ..._scalar.reductions import SUM
from ..._scalar.table import FLOATS
from ..._tensor.tensor import Tensor
from ..arguments import Real
from ..declaration import function, op
from ..elementwise.complex_numbers import view_as_real
from ..manipulation.joining import cat
from .statistics import accurate_mean, are_alike, squares_were_in_range

_WIDE_SQUARED_DISTANCE = Op("wide_squared_distance", 2, parts.wide_squared_distance,
                            rules.double_magnitude, FLOATS, is_step=True)  # fmt: skip
_EUCLIDEAN = Reducer("cdist", SUM, prologue=_WIDE_SQUARED_DISTANCE, root=True)
_DISTANCES = EuclideanDistances()
_SQUARES_FIT_FLOAT32 = 1e-10, 1e15
"""Where the norm of all the rows is between these, the squares that matter fit float32."""
_DIFFERENCES = 1 << 20
"""About so many are stored at a time, for other norms than the Euclidean."""
_MODES = "use_mm_for_euclid_dist_if_necessary", "use_mm_for_euclid_dist"


@op
def dist(input: Tensor, other: Tensor, p: Real = 2) -> Tensor:
    """The p-norm of `input - other`."""
    if p == 2 and are_alike(input, other):
        distance = run_reduce(_EUCLIDEAN, input, None, False, None, other)
        if squares_were_in_range(distance):
            return distance
    return (input - other).norm(p)


@function
def cdist(
    x1: Tensor, x2: Tensor, p: Real = 2.0, compute_mode: str = "use_mm_for_euclid_dist_if_necessary"
) -> Tensor:
    """The distance from each row of one matrix to each of another, always from differences."""
    if compute_mode not in (*_MODES, "donot_use_mm_for_euclid_dist"):
        raise ValueError(f"cdist(): {compute_mode} is not a valid value for compute_mode")
    same_dtype("cdist", x1._type, x2._type)
    if min(x1.ndim, x2.ndim) < 2 or x1.shape[-1] != x2.shape[-1]:
        raise RuntimeError(
            f"cdist(): expected matrices with rows of one length, got shapes {list(x1.shape)} "
            f"and {list(x2.shape)}"
        )
    if p < 0 or not x1.dtype.is_floating_point:
        raise RuntimeError(f"cdist(): expected floats and p >= 0, got {x1.dtype} and {p}")
    if not x1.shape[-1] or (p == 2 and _is_moderate(x1) and _is_moderate(x2)):
        return run(_DISTANCES, x1, x2)
    a, b = x1[..., :, None, :], x2[..., None, :, :]
    rows = max(_DIFFERENCES // max(b.numel(), 1), 1)
    return cat([(part - b).norm(p, -1) for part in a.split(rows, -3)], -2)


@decomposes(EuclideanDistances)
def _euclidean_distances(_: EuclideanDistances, a: Tensor, b: Tensor) -> Tensor:
    return run_reduce(_EUCLIDEAN, a[..., :, None, :], -1, False, other=b[..., None, :, :])


def _is_moderate(rows: Tensor) -> bool:
    """Whether the squares of differences from these rows can be summed with no rescaling."""
    least, most = _SQUARES_FIT_FLOAT32
    size = rows.norm().item()
    return not size or least < size < most


def _weights(name: str, weights: Tensor, count: int, category: Category) -> Tensor:
    if weights.ndim > 1 or weights.numel() != count or weights.dtype._category is not category:
        wanted = "integers" if category is Category.INTEGER else "floats"
        raise RuntimeError(f"cov(): {name} must be {count} {wanted}, one for each observation")
    if count and weights.amin() < 0:
        raise RuntimeError(f"cov(): {name} cannot be negative")
    return weights


@op
def cov(
    input: Tensor,
    *,
    correction: int = 1,
    fweights: Tensor | None = None,
    aweights: Tensor | None = None,
) -> Tensor:
    """The covariances of the rows. `fweights` count the columns, and `aweights` weigh them."""
    if input.ndim > 2 or input.dtype is dtypes.bool_:
        raise RuntimeError(f"cov(): expected numbers in at most 2 dimensions, got {input.shape}")
    of = input.dtype if input.dtype._category >= Category.FLOAT else dtypes.get_default_dtype()
    if aweights is not None and aweights.dtype is not of.to_real():
        check_mixing("cov", of, aweights.dtype)
        of = promote_types(of, aweights.dtype)
    refuse_float8("cov", of)
    rows = cast(input if input.ndim == 2 else input.reshape(1, input.numel()), of._opmath)
    count, real = rows.shape[1], of._opmath.to_real()
    if fweights is None and aweights is None and count > max(correction, 0):
        centred = rows - cast(accurate_mean("cov", rows, 1), rows.dtype)
        return cast((centred @ centred.mH).div_(count - correction).squeeze(), of)
    weights = rows.new_ones(count, dtype=real)
    if fweights is not None:
        weights *= cast(_weights("fweights", fweights, count, Category.INTEGER), real)
    if aweights is not None:
        aweights = cast(_weights("aweights", aweights, count, Category.FLOAT), real)
        weights *= aweights
    total = weights.sum()
    if count and not total:
        raise RuntimeError("cov(): the weights sum to zero")
    lost = correction if aweights is None else correction * (weights * aweights).sum() / total
    if (freedom := total - lost) <= 0:
        warn("cov(): degrees of freedom is <= 0")
    weights, total, freedom = (cast(x, rows.dtype) for x in (weights, total, freedom.clamp(min=0)))
    centred = rows - (rows * weights).sum(1, True) / total
    return cast((centred @ (centred * weights).mH / freedom).squeeze(), of)


@op
def corrcoef(input: Tensor) -> Tensor:
    """The correlations of the rows."""
    covariances = cov(input)
    if not covariances.ndim:
        return covariances / covariances
    deviations = cast(covariances.diagonal().real.sqrt(), covariances.dtype)
    result = covariances / deviations[:, None] / deviations
    (view_as_real(result) if result.dtype.is_complex else result).clamp_(-1, 1)
    return result
