"""The norms of `linalg`."""

import math

from ..._core.arguments import Ints, distinct_dims, wrap_dim
from ..._core.dtypes import dtype as DType
from ..._core.promotion import promote_types
from ..._dispatch.copying import cast
from ..._dispatch.elementwise import apply
from ..._dispatch.fallback import through_host
from ..._scalar.library import parts
from ..._scalar.op import Op
from ..._scalar.rules import common
from ..._scalar.table import WIDE_FLOATS
from ..._tensor.tensor import Tensor
from ..arguments import Axes, Real
from ..declaration import function, op
from ..reduction.reductions import inexact
from .decompositions import svdvals
from .lapack import check_decomposable, check_matrices, in_double
from .solving import inv_ex

_MATRIX_ORDERS = "fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf
_SHRINKAGE = Op("shrinkage", 2, parts.shrinkage, common, WIDE_FLOATS, called="renorm")


def _cast_up(name: str, input: Tensor, dtype: DType | None) -> Tensor:
    """The input in the dtype that was asked for, which must lose nothing of it."""
    of = inexact(name, input.dtype)
    if dtype and (promote_types(of, dtype) is not dtype or dtype.is_complex != of.is_complex):
        raise RuntimeError(f"{name}(): the dtype {dtype} is not a wider form of {of}")
    return cast(input, dtype or of)


@function(namespace="linalg", out="copy")
def vector_norm(
    x: Tensor, ord: Real = 2, dim: Axes = None, keepdim: bool = False, *, dtype: DType | None = None
) -> Tensor:
    """The p-norm over some dimensions, or all."""
    x = _cast_up("linalg.vector_norm", x, dtype)
    if (
        not x.numel()
        and (ord < 0 or ord == math.inf)
        and x.sum(dim).shape.count(0) < x.shape.count(0)
    ):
        raise RuntimeError(f"linalg.vector_norm(): an empty line has no norm of order {ord}")
    return x.norm(ord, dim, keepdim)


@function(namespace="linalg", out="copy")
def matrix_norm(
    input: Tensor,
    ord: float | str = "fro",
    dim: Ints = (-2, -1),
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
) -> Tensor:
    """The norm `"fro"`, `"nuc"`, or of order 1, 2 or infinity, whose negative takes the least."""
    name = "linalg.matrix_norm"
    check_matrices(name, input)
    input = _cast_up(name, input, dtype)
    dims = distinct_dims(dim, input.ndim, name)
    if len(dims) != 2 or ord not in _MATRIX_ORDERS:
        raise RuntimeError(f"{name}(): there is no norm {ord!r} over the dimensions {list(dim)}")
    if ord == "fro":
        return input.norm(2, dims, keepdim)
    matrices = input.movedim(dims, (-2, -1))
    if isinstance(ord, str) or abs(ord) == 2:
        sizes = through_host("linalg.svdvals", svdvals, matrices)
    else:
        sizes = matrices.norm(1, -2 if abs(ord) == 1 else -1)
    if isinstance(ord, str) or (ord > 0 and not sizes.shape[-1]):  # the largest of none is 0
        result = sizes.sum(-1)
    else:
        result = sizes.amax(-1) if ord > 0 else sizes.amin(-1)
    kept = [1 if k in dims else size for k, size in enumerate(input.shape)]
    return result.view(kept) if keepdim else result


@function(namespace="linalg", out="copy")
def norm(
    input: Tensor,
    ord: float | str | None = None,
    dim: Axes = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
) -> Tensor:
    """`vector_norm` over one dimension, `matrix_norm` over two, or by default the 2-norm of all."""
    if ord is dim is None:
        return _cast_up("linalg.norm", input, dtype).norm(2, None, keepdim)
    dims = tuple(range(input.ndim)) if dim is None else (dim,) if isinstance(dim, int) else dim
    if len(dims) not in (1, 2):
        raise RuntimeError(f"linalg.norm(): expected one or two dimensions, got {list(dims)}")
    if ord is not None and (len(dims) == 2 or isinstance(ord, str)):
        return matrix_norm(input, ord, dims, keepdim, dtype=dtype)
    return vector_norm(input, 2 if ord is None else ord, dim, keepdim, dtype=dtype)


@function(namespace="linalg", out="cast", host_only=True)
def cond(input: Tensor, p: float | str | None = None) -> Tensor:
    """The condition number of each matrix: its `matrix_norm` times its inverse's, by default 2."""
    name = "linalg.cond"
    is_spectral = p in (None, 2, -2)
    check_decomposable(name, input, square=not is_spectral)
    if not is_spectral and p not in _MATRIX_ORDERS:
        raise RuntimeError(f"{name}(): there is no matrix norm {p!r}")
    real = input.dtype.to_real()
    if not input.numel():
        return input.new_zeros(input.shape[:-2], dtype=real)
    wide = in_double(input)
    if p is None or is_spectral:
        sizes = svdvals(wide)
        largest, least = sizes[..., 0], sizes[..., -1]
        return cast(least / largest if p == -2 else largest / least, real)
    inverse, status = inv_ex(wide)
    is_singular = status != 0
    inverse.masked_fill_(is_singular[..., None, None], 0)  # the SVD refuses NaN
    product = matrix_norm(wide, p) * matrix_norm(inverse, p)
    return cast(product.masked_fill(is_singular, math.inf), real)


@op(inplace="method", out="copy")
def renorm(input: Tensor, p: Real, dim: int, maxnorm: Real) -> Tensor:
    """Each slice along a dimension, scaled down if its p-norm is over `maxnorm`."""
    if not (p > 0 and maxnorm >= 0 and input.ndim > 1):
        raise RuntimeError(
            "renorm(): expected p > 0, maxnorm >= 0 and at least 2 dimensions, "
            f"got {p}, {maxnorm} and the shape {list(input.shape)}"
        )
    wide = cast(input, inexact("renorm", input.dtype)._opmath)
    dim = wrap_dim(dim, input.ndim, "renorm")
    norms = wide.norm(p, (*range(dim), *range(dim + 1, input.ndim)), True)
    factors = apply(_SHRINKAGE, None, norms, maxnorm)
    return cast(wide * cast(factors, wide.dtype), input.dtype)


@function
def norm_except_dim(v: Tensor, pow: int = 2, dim: int = 0) -> Tensor:
    """The p-norm of each slice along a dimension, shaped to divide `v`. With -1, that of all."""
    if dim == -1:
        return v.norm(pow)
    kept = wrap_dim(dim, v.ndim, "norm_except_dim")
    others = [each for each in range(v.ndim) if each != kept]
    return v.norm(pow, others, True) if others else v.unsqueeze(-1).norm(pow, -1)
