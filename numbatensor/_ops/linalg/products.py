"""Products of vectors and matrices."""

import math
import operator
from typing import Any, NamedTuple

from ..._core import caches, views
from ..._core.arguments import Ints, distinct_dims, integers
from ..._core.dtypes import float32, float64
from ..._core.layout import Layout, row_major
from ..._core.numbers import Number
from ..._core.promotion import promote_types
from ..._core.tensor_types import same_dtype
from ..._dispatch.copying import cast
from ..._dispatch.elementwise import apply_all
from ..._dispatch.reducing import run_reduce
from ..._dispatch.runner import results_of, run
from ..._primitives.errors import refuse_float8
from ..._primitives.gemm import BiasedMatmul, InnerProducts, Matmul
from ..._primitives.reduction import Reducer
from ..._primitives.spec import decomposes
from ..._scalar import rules
from ..._scalar.library import parts
from ..._scalar.op import Op
from ..._scalar.reductions import SUM
from ..._scalar.table import INEXACT
from ..._tensor.tensor import Tensor, alias_of, relaid, view_of
from ..declaration import function, op
from ..elementwise.arithmetic import addcmul, scaled
from ..manipulation.joining import stack
from ..reduction.reductions import inexact, sum

_PRODUCT = Op("product", 2, operator.mul, rules.fine, INEXACT, is_step=True)
_INNER = Reducer("inner", SUM, prologue=_PRODUCT)
_MATMUL = Matmul("matmul")
_MM = Matmul("mm")
_BMM = Matmul("bmm")
_MV = Matmul("mv")
_DOT = Matmul("dot")
_VDOT = Matmul("vdot")
_TENSORDOT = Matmul("tensordot")
_ADDMM = BiasedMatmul("addmm")
_ADDMV = BiasedMatmul("addmv")
_BADDBMM = BiasedMatmul("baddbmm")
_ADDBMM = BiasedMatmul("addbmm")
_INNER_PRODUCTS = {keepdim: InnerProducts(keepdim) for keepdim in (False, True)}
_MOST_STORED_TERMS = 1 << 21
"""A product without a kernel stores its terms before it sums them, about so many at a time."""
_WIDE = float32, float64
_MINOR = Op("minor", 4, parts.minor, rules.common, _WIDE, called="cross")


@decomposes(Matmul)
def _matmul(matmul: Matmul, a: Tensor, b: Tensor) -> Tensor:
    (out,) = results_of(matmul, a, b)
    of = a.dtype._opmath
    left = cast(a if a.ndim > 1 else a[None], of)
    right = cast(b if b.ndim > 1 else b[:, None], of)
    return _sum_terms(left, right, max(_MOST_STORED_TERMS // out.numel, 1)).reshape(out.shape)


def _sum_terms(a: Tensor, b: Tensor, most_k: int) -> Tensor:
    """`a @ b` by its definition, in halves of k until those are short enough."""
    if a.shape[-1] <= most_k:
        return (a.unsqueeze(-1) * b.unsqueeze(-3)).sum(-2, dtype=a.dtype)
    half = a.shape[-1] // 2
    first = _sum_terms(a[..., :half], b[..., :half, :], most_k)
    return first.add_(_sum_terms(a[..., half:], b[..., half:, :], most_k))


@decomposes(BiasedMatmul)
def _biased_matmul(matmul: BiasedMatmul, a: Tensor, b: Tensor, bias: Tensor) -> Tensor:
    product = run(Matmul(matmul.op, True), a, b)
    return product.add_(cast(bias, product._type.dtype))


@decomposes(InnerProducts)
def _inner_products(inner: InnerProducts, a: Tensor, b: Tensor) -> Tensor:
    return run_reduce(_INNER, a, -1, inner.keepdim, a._type.dtype, b)


def sum_products(name: str, a: Tensor, b: Tensor, dim: int | Ints, keepdim: bool) -> Tensor:
    """`(a * b).sum(dim)` of one inexact dtype, in one pass. The 16-bit floats are rounded once."""
    if a._type is not b._type:
        same_dtype(name, a._type, b._type)
    last = a._layout.ndim - 1
    if last == b._layout.ndim - 1 >= 0 and dim in (-1, last, (last,)):
        return run(_INNER_PRODUCTS[keepdim], a, b)
    return run_reduce(_INNER, a, dim, keepdim, a._type.dtype, b)


def check_ranks(name: str, a: Tensor, b: Tensor, first: int, second: int) -> None:
    if a._layout.ndim != first or b._layout.ndim != second:
        raise RuntimeError(
            f"{name}(): expected tensors of {first} and {second} dimensions, "
            f"got shapes {list(a.shape)} and {list(b.shape)}"
        )


def _check_batches(name: str, a: Tensor, b: Tensor) -> None:
    check_ranks(name, a, b, 3, 3)
    if a._layout.shape[0] != b._layout.shape[0]:
        raise RuntimeError(f"{name}(): the batches have {len(a)} and {len(b)} matrices")


@function(namespace="linalg", out="copy")
@op(out="copy", operator="matmul")
def matmul(input: Tensor, other: Tensor) -> Tensor:
    """`input @ other`: of vectors, matrices, or batches of matrices that broadcast."""
    return run(_MATMUL, input, other)


@op(out="copy")
def mm(input: Tensor, mat2: Tensor) -> Tensor:
    """The product of two matrices."""
    check_ranks("mm", input, mat2, 2, 2)
    return run(_MM, input, mat2)


@op(out="copy")
def bmm(input: Tensor, mat2: Tensor) -> Tensor:
    """The products of two batches of matrices, of one length."""
    _check_batches("bmm", input, mat2)
    return run(_BMM, input, mat2)


@op(out="copy")
def mv(input: Tensor, vec: Tensor) -> Tensor:
    """The product of a matrix and a vector."""
    check_ranks("mv", input, vec, 2, 1)
    return run(_MV, input, vec)


@op(out="copy")
def dot(input: Tensor, tensor: Tensor) -> Tensor:
    """The inner product of two vectors, with no conjugation."""
    check_ranks("dot", input, tensor, 1, 1)
    return run(_DOT, input, tensor)


@op(out="copy")
def vdot(input: Tensor, other: Tensor) -> Tensor:
    """The inner product of two vectors, the first one conjugated."""
    check_ranks("vdot", input, other, 1, 1)
    return run(_VDOT, input.conj() if input._type.dtype.is_complex else input, other)


@function(namespace="linalg", out="copy")
def vecdot(x: Tensor, y: Tensor, *, dim: int = -1) -> Tensor:
    """The inner products of vectors along a dimension, the first ones conjugated."""
    refuse_float8("linalg.vecdot", inexact("linalg.vecdot", x._type.dtype))
    return sum_products("linalg.vecdot", x.conj(), y, dim, False)


@op(out="copy")
def inner(input: Tensor, other: Tensor) -> Tensor:
    """The sums of products over both last dimensions."""
    return _contract(input, other, (-1,), (-1,)) if input.ndim and other.ndim else input * other


@function(out="copy")
def tensordot(a: Tensor, b: Tensor, dims: Any = 2) -> Tensor:
    """Sums of products over two lists of dimensions, or so many last of `a` and first of `b`."""
    dims = dims.squeeze().tolist() if isinstance(dims, Tensor) else dims
    if isinstance(dims, int):
        if not 0 <= dims <= min(a.ndim, b.ndim):
            raise RuntimeError(f"tensordot(): {a.shape} and {b.shape} cannot share {dims} dims")
        dims = range(-dims, 0), range(dims)
    a_dims, b_dims = [(each,) if isinstance(each, int) else tuple(each) for each in dims]
    return _contract(a, b, a_dims, b_dims)


class _AsMatrices(NamedTuple):
    """How a contraction becomes a matrix product."""

    broadcast_dims: list[tuple[int, int]]
    """The pairs of contracted dimensions of which one has the size 1. They are summed first."""
    a_order: Ints
    a_shape: Ints
    b_order: Ints
    b_shape: Ints
    result: Layout


def _contract(a: Tensor, b: Tensor, a_dims: Ints, b_dims: Ints) -> Tensor:
    dims = integers((*a_dims, *b_dims), "tensordot")
    plan = _as_matrices(a._layout.shape, b._layout.shape, len(a_dims), *dims)
    for a_dim, b_dim in plan.broadcast_dims:
        a = a.sum(a_dim, True, dtype=a.dtype)
        b = b.sum(b_dim, True, dtype=b.dtype)
    left = a.permute(plan.a_order).reshape(plan.a_shape)
    right = b.permute(plan.b_order).reshape(plan.b_shape)
    return view_of(run(_TENSORDOT, left, right), plan.result)


@caches.small
def _as_matrices(a: Ints, b: Ints, count: int, *dims: int) -> _AsMatrices:
    """Plan a contraction of two shapes. The first `count` of the dimensions are those of `a`."""
    a_dims = distinct_dims(dims[:count], len(a), "tensordot")
    b_dims = distinct_dims(dims[count:], len(b), "tensordot")
    if len(a_dims) != len(b_dims):
        raise RuntimeError("tensordot(): both dimension lists should have same length")
    broadcast_dims = []
    k = 1
    for a_dim, b_dim in zip(a_dims, b_dims):
        if a[a_dim] == b[b_dim]:
            k *= a[a_dim]
        elif 1 in (a[a_dim], b[b_dim]):
            broadcast_dims.append((a_dim, b_dim))
        else:
            raise RuntimeError(
                f"tensordot(): dimension {a_dim} of {list(a)} does not match {b_dim} of {list(b)}"
            )
    rows = {dim: size for dim, size in enumerate(a) if dim not in a_dims}
    columns = {dim: size for dim, size in enumerate(b) if dim not in b_dims}
    return _AsMatrices(
        broadcast_dims,
        a_order=(*rows, *a_dims),
        a_shape=(math.prod(rows.values()), k),
        b_order=(*b_dims, *columns),
        b_shape=(k, math.prod(columns.values())),
        result=row_major((*rows.values(), *columns.values())),
    )


@op(out="cast")
def kron(input: Tensor, other: Tensor) -> Tensor:
    """The Kronecker product: a block for each element of `input`, which scales `other`."""
    a, b, whole = _kron_layouts(input._layout, other._layout)
    blocks = view_of(input, a) * view_of(other, b)
    if blocks._layout.is_contiguous:
        return relaid(blocks, whole)
    return alias_of(blocks.reshape(whole.shape))


@caches.small
def _kron_layouts(a: Layout, b: Layout) -> tuple[Layout, Layout, Layout]:
    """Views whose dimensions take turns, and the layout in which each pair is one."""
    ndim = max(a.ndim, b.ndim)
    for _ in range(a.ndim, ndim):
        a = views.unsqueeze(a, 0)
    for _ in range(b.ndim, ndim):
        b = views.unsqueeze(b, 0)
    shape = tuple(map(operator.mul, a.shape, b.shape))
    for dim in range(0, 2 * ndim, 2):
        a, b = views.unsqueeze(a, dim + 1), views.unsqueeze(b, dim)
    return a, b, row_major(shape)


@op
def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's diagonal."""
    if input._layout.ndim != 2:
        raise RuntimeError(f"trace(): expected a matrix, got the shape {list(input.shape)}")
    return sum(view_of(input, *views.diagonal(input._layout, 0, 0, 1)))


@op(aliases="ger")
def outer(input: Tensor, vec2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The matrix of every product of an element of one vector and one of the other."""
    check_ranks("outer", input, vec2, 1, 1)
    return vec2.mul(input.unsqueeze(1), out=out)  # a repeated operand is cheaper on the right


def _minor(a: Tensor, b: Tensor, c: Tensor, d: Tensor) -> Tensor:
    """As in PyTorch, each product of 16-bit floats is rounded."""
    return apply_all(_MINOR, None, a, b, c, d) if a._type.dtype in _WIDE else a * b - c * d


@op(out="copy")
def cross(input: Tensor, other: Tensor, dim: int | None = None) -> Tensor:
    """The cross products of vectors along a dimension of size 3, by default the first such."""
    same_dtype("cross", input._type, other._type)
    if dim is None and 3 in input.shape:
        dim = input.shape.index(3)
    if dim is None or input.ndim != other.ndim or not input.size(dim) == other.size(dim) == 3:
        raise RuntimeError(
            "cross(): expected tensors of one rank, with a size of 3 along `dim`; "
            f"got shapes {list(input.shape)} and {list(other.shape)}"
        )
    (a, b, c), (x, y, z) = input.unbind(dim), other.unbind(dim)
    return stack([_minor(b, z, c, y), _minor(c, x, a, z), _minor(a, y, b, x)], dim)


@function(namespace="linalg", name="cross", out="copy")
def cross_along(input: Tensor, other: Tensor, *, dim: int = -1) -> Tensor:
    """The cross products of vectors along a dimension of size 3."""
    return cross(input, other, dim)


def _add_product(
    biased: BiasedMatmul, a: Tensor, b: Tensor, bias: Tensor, alpha: Number, beta: Number
) -> Tensor:
    """`alpha * (a @ b) + beta * bias`, which for the 16-bit floats is rounded only once."""
    if type(alpha) is type(beta) is int and alpha == beta == 1:
        return run(biased, a, b, bias)
    name = biased.op
    same_dtype(name, a._type, b._type, bias._type)
    result = run(Matmul(name, widens=True), a, b)
    # What has a factor of 0 is not read, so its NaNs do not spread.
    result = result.zero_() if alpha == 0 else scaled(name, result, alpha)
    if beta == 0:
        bias.expand(result.shape)
    else:
        result.add_(scaled(name, cast(bias, result._type.dtype), beta))
    return cast(result, a._type.dtype)


@op(inplace="method", out="copy")
def addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * (mat1 @ mat2)`."""
    check_ranks("addmm", mat1, mat2, 2, 2)
    return _add_product(_ADDMM, mat1, mat2, input, alpha, beta)


@op(inplace="function", out="copy")
def addmv(
    input: Tensor, mat: Tensor, vec: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * (mat @ vec)`."""
    check_ranks("addmv", mat, vec, 2, 1)
    return _add_product(_ADDMV, mat, vec, input, alpha, beta)


@op(inplace="method", out="copy")
def baddbmm(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2)`."""
    _check_batches("baddbmm", batch1, batch2)
    return _add_product(_BADDBMM, batch1, batch2, input, alpha, beta)


@op(inplace="method", out="copy")
def addbmm(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2).sum(0)`, as one product."""
    _check_batches("addbmm", batch1, batch2)
    side_by_side = batch1.transpose(0, 1).flatten(1)
    return _add_product(_ADDBMM, side_by_side, batch2.flatten(0, 1), input, alpha, beta)


@op(inplace="method", out="cast")
def addr(
    input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * outer(vec1, vec2)`."""
    ttype, shape = input._type, vec1._layout.shape + vec2._layout.shape
    is_plain = ttype is vec1._type is vec2._type and ttype.dtype in _WIDE and alpha == beta == 1
    if (
        is_plain
        and vec1._layout.ndim == vec2._layout.ndim == 1
        and input._layout is row_major(shape)
    ):
        return addcmul(input, vec2, view_of(vec1, views.unsqueeze(vec1._layout, 1)))
    of = promote_types(input.dtype, promote_types(vec1.dtype, vec2.dtype))
    refuse_float8("addr", of)
    result = scaled("addr", outer(cast(vec1, of._opmath), cast(vec2, of._opmath)), alpha)
    bias = cast(input, of._opmath).expand(result.shape)
    return cast(result.add_(scaled("addr", bias, beta)) if beta else result, of)
