"""Products of vectors and matrices."""

import math
import operator
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from ..._core import caches, views
from ..._core.arguments import Ints, distinct_dims, integers
from ..._core.dtypes import FLOATS, float32, float64
from ..._core.layout import Layout, row_major
from ..._core.numbers import Number
from ..._core.promotion import promote_types
from ..._core.tensor_types import same_dtype
from ..._dispatch.copying import cast
from ..._dispatch.elementwise import apply_all
from ..._dispatch.linalg import biased_product, cross_products, inner_products, product
from ..._dispatch.reducing import reduced
from ..._primitives.errors import refuse_float8
from ..._primitives.reduction import Reducer
from ..._scalar import rules
from ..._scalar.library import parts
from ..._scalar.op import Op
from ..._scalar.reductions import SUM
from ..._scalar.table import INEXACT
from ..._tensor.tensor import Tensor, check_tensor, view_of
from ..._tensor.types import HOST
from ..declaration import function, op
from ..elementwise.arithmetic import addcmul, scaled
from ..manipulation.joining import stack
from ..reduction.reductions import inexact, sum

Cuts = dict[tuple[int, int], tuple[int, int]]

_PRODUCT = Op("product", 2, operator.mul, rules.fine, INEXACT, is_step=True)
_INNER = Reducer("inner", SUM, prologue=_PRODUCT)
_LONG, _PIECE = 4096, 512
_WIDE = float32, float64
_MINOR = Op("minor", 4, parts.minor, rules.common, _WIDE, called="cross")


def summed_products(name: str, a: Tensor, b: Tensor, dim: int | Ints, keepdim: bool) -> Tensor:
    """`(a * b).sum(dim)` of one inexact dtype, in one pass. The 16-bit floats are rounded once."""
    if a._type is not b._type:
        same_dtype(name, a._type, b._type)
    elif (
        found := inner_products(a, b, (dim,) if isinstance(dim, int) else dim, keepdim)
    ) is not None:
        return found
    return reduced(_INNER, a, dim, keepdim, a._type.dtype, b)


def matrix_product(name: str, a: Tensor, b: Tensor) -> Tensor:
    if a._layout.numel > _LONG and (result := _long_product(name, a, b)) is not None:
        return result
    result = product(name, a, b)
    return result if result._type is a._type else cast(result, a._type.dtype)


def _long_product(name: str, a: Tensor, b: Tensor) -> Tensor | None:
    """Threads share the sums themselves where those are long and few."""
    ours, theirs, of = a._layout.shape, b._layout.shape, a._type.dtype
    if ours[-1] <= _LONG or theirs[:1] != ours[-1:] or a._type is not b._type or not a.is_cpu:
        return None
    if not (len(ours) == len(theirs) == 2 and of in FLOATS and 1 < ours[0] <= 64 >= theirs[1]):
        return None
    if min(ours[0], theirs[1]) <= 4 and a._layout.strides[1] == b._layout.strides[0] == 1:
        return None  # these are inner products of contiguous vectors
    whole = ours[1] - ours[1] % _PIECE
    left, right = a[:, :whole].unflatten(1, (-1, _PIECE)), b[:whole].unflatten(0, (-1, _PIECE))
    total = product(name, left.transpose(0, 1), right).sum(0)
    return cast(total.add_(product(name, a[:, whole:], b[whole:])), of)


def _check_ranks(name: str, a: Tensor, b: Tensor, first: int, second: int) -> None:
    if a._layout.ndim != first or b._layout.ndim != second:
        raise RuntimeError(
            f"{name}(): expected tensors of {first} and {second} dimensions, "
            f"got shapes {list(a.shape)} and {list(b.shape)}"
        )


def _check_batches(name: str, a: Tensor, b: Tensor) -> None:
    _check_ranks(name, a, b, 3, 3)
    if a._layout.shape[0] != b._layout.shape[0]:
        raise RuntimeError(f"{name}(): the batches have {len(a)} and {len(b)} matrices")


@function(namespace="linalg", out="copy", host_only=True)
@op(out="copy", operator="matmul", host_only=True)
def matmul(input: Tensor, other: Tensor) -> Tensor:
    """`input @ other`: of vectors, matrices, or batches of matrices that broadcast."""
    return matrix_product("matmul", input, other)


@op(out="copy", host_only=True)
def mm(input: Tensor, mat2: Tensor) -> Tensor:
    """The product of two matrices."""
    _check_ranks("mm", input, mat2, 2, 2)
    return matrix_product("mm", input, mat2)


@op(out="copy", host_only=True)
def bmm(input: Tensor, mat2: Tensor) -> Tensor:
    """The products of two batches of matrices, of one length."""
    _check_batches("bmm", input, mat2)
    return matrix_product("bmm", input, mat2)


@op(out="copy", host_only=True)
def mv(input: Tensor, vec: Tensor) -> Tensor:
    """The product of a matrix and a vector."""
    _check_ranks("mv", input, vec, 2, 1)
    return matrix_product("mv", input, vec)


@op(out="copy", host_only=True)
def dot(input: Tensor, tensor: Tensor) -> Tensor:
    """The inner product of two vectors, with no conjugation."""
    _check_ranks("dot", input, tensor, 1, 1)
    return matrix_product("dot", input, tensor)


@op(out="copy", host_only=True)
def vdot(input: Tensor, other: Tensor) -> Tensor:
    """The inner product of two vectors, the first one conjugated."""
    _check_ranks("vdot", input, other, 1, 1)
    return matrix_product("vdot", input.conj() if input._type.dtype.is_complex else input, other)


@function(namespace="linalg", axis=True, out="copy")
def vecdot(x: Tensor, y: Tensor, *, dim: int = -1) -> Tensor:
    """The inner products of vectors along a dimension, the first ones conjugated."""
    refuse_float8("linalg.vecdot", inexact("linalg.vecdot", x._type.dtype))
    return summed_products("linalg.vecdot", x.conj(), y, dim, False)


@op(out="copy", host_only=True)
def inner(input: Tensor, other: Tensor) -> Tensor:
    """The sums of products over both last dimensions."""
    return _contracted(input, other, (-1,), (-1,)) if input.ndim and other.ndim else input * other


@function(out="copy", host_only=True)
def tensordot(a: Tensor, b: Tensor, dims: Any = 2) -> Tensor:
    """Sums of products over two lists of dimensions, or so many last of `a` and first of `b`."""
    dims = dims.squeeze().tolist() if isinstance(dims, Tensor) else dims
    if isinstance(dims, int):
        if not 0 <= dims <= min(a.ndim, b.ndim):
            raise RuntimeError(f"tensordot(): {a.shape} and {b.shape} cannot share {dims} dims")
        dims = range(-dims, 0), range(dims)
    ours, theirs = dims
    return _contracted(a, b, *[(x,) if isinstance(x, int) else tuple(x) for x in (ours, theirs)])


def _contracted(a: Tensor, b: Tensor, ours: Ints, theirs: Ints) -> Tensor:
    repeated, *steps, shape = _as_matrices(
        a._layout.shape, b._layout.shape, len(ours), *integers((*ours, *theirs), "tensordot")
    )
    for mine, other in repeated:
        a, b = a.sum(mine, True, dtype=a.dtype), b.sum(other, True, dtype=b.dtype)
    left, right = a.permute(steps[0]).reshape(steps[1]), b.permute(steps[2]).reshape(steps[3])
    return view_of(matrix_product("tensordot", left, right), shape)


@caches.small
def _as_matrices(a: Ints, b: Ints, count: int, *dims: int) -> tuple[Any, ...]:
    """The pairs of dimensions that broadcast, each operand's order and shape, and the result's."""
    ours, theirs = (
        distinct_dims(each, len(x), "tensordot")
        for each, x in ((dims[:count], a), (dims[count:], b))
    )
    if len(ours) != len(theirs):
        raise RuntimeError("tensordot(): both dimension lists should have same length")
    repeated, length = [], 1
    for mine, other in zip(ours, theirs):
        if a[mine] == b[other]:
            length *= a[mine]
        elif 1 in (a[mine], b[other]):
            repeated.append((mine, other))
        else:
            raise RuntimeError(
                f"tensordot(): dimension {mine} of {list(a)} does not match {other} of {list(b)}"
            )
    rows, columns = ([k for k in range(len(x)) if k not in y] for x, y in ((a, ours), (b, theirs)))
    high, wide = [a[k] for k in rows], [b[k] for k in columns]
    left, right = (math.prod(high), length), (length, math.prod(wide))
    return repeated, (*rows, *ours), left, (*theirs, *columns), right, row_major((*high, *wide))


@op(out="cast")
def kron(input: Tensor, other: Tensor) -> Tensor:
    """The Kronecker product: a block for each element of `input`, which scales `other`."""
    a, b, whole = _interleaved(input._layout, other._layout)
    blocks = view_of(input, a) * view_of(other, b)
    return view_of(blocks, whole) if blocks._layout.is_contiguous else blocks.reshape(whole.shape)


@caches.small
def _interleaved(a: Layout, b: Layout) -> tuple[Layout, Layout, Layout]:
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
    _check_ranks("outer", input, vec2, 1, 1)
    return vec2.mul(input.unsqueeze(1), out=out)  # a repeated operand is cheaper on the right


def _minor(a: Tensor, b: Tensor, c: Tensor, d: Tensor) -> Tensor:
    """As in PyTorch, each product of 16-bit floats is rounded."""
    return apply_all(_MINOR, None, a, b, c, d) if a._type.dtype in _WIDE else a * b - c * d


@op(axis=True, out="copy")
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
    if (found := cross_products(input, other, dim)) is not None:  # the CPU has a kernel for most
        return found
    (a, b, c), (x, y, z) = input.unbind(dim), other.unbind(dim)
    return stack([_minor(b, z, c, y), _minor(c, x, a, z), _minor(a, y, b, x)], dim)


@function(namespace="linalg", name="cross", axis=True, out="copy")
def cross_along(input: Tensor, other: Tensor, *, dim: int = -1) -> Tensor:
    """The cross products of vectors along a dimension of size 3."""
    return cross(input, other, dim)


def affine(
    name: str, a: Tensor, b: Tensor, bias: Tensor, alpha: Number = 1, beta: Number = 1
) -> Tensor:
    """`alpha * (a @ b) + beta * bias`, which for the 16-bit floats is rounded only once."""
    if not a._type is b._type is bias._type:
        same_dtype(name, a._type, b._type, bias._type)
    if type(alpha) is type(beta) is int and alpha == beta == 1 and a._type.backend is HOST:
        if (result := biased_product(name, a, b, bias)) is not None:
            return result
        if not a._type.dtype._is_narrow:
            return product(name, a, b).add_(bias)
    # What has a factor of 0 is not read, so its NaNs do not spread.
    result = product(name, a, b)
    result = result.zero_() if alpha == 0 else scaled(name, result, alpha)
    if beta == 0:
        bias.expand(result.shape)
    else:
        result.add_(scaled(name, cast(bias, result._type.dtype), beta))
    return cast(result, a._type.dtype)


@op(inplace="method", out="copy", host_only=True)
def addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * (mat1 @ mat2)`."""
    _check_ranks("addmm", mat1, mat2, 2, 2)
    return affine("addmm", mat1, mat2, input, alpha, beta)


@op(inplace="function", out="copy", host_only=True)
def addmv(
    input: Tensor, mat: Tensor, vec: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * (mat @ vec)`."""
    _check_ranks("addmv", mat, vec, 2, 1)
    return affine("addmv", mat, vec, input, alpha, beta)


@op(inplace="method", out="copy", host_only=True)
def baddbmm(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2)`."""
    _check_batches("baddbmm", batch1, batch2)
    return affine("baddbmm", batch1, batch2, input, alpha, beta)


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


@function(namespace="linalg", out="copy", host_only=True)
def multi_dot(tensors: Sequence[Tensor]) -> Tensor:
    """The product of a chain of matrices, in the cheapest order. The ends may be vectors."""
    if len(tensors) < 2:
        raise RuntimeError(f"multi_dot(): expected at least 2 tensors, got {len(tensors)}")
    first, *middle, last = (check_tensor(each, "multi_dot", "tensors") for each in tensors)
    chain = [first[None] if first.ndim == 1 else first, *middle]
    chain.append(last[:, None] if last.ndim == 1 else last)
    for a, b in pairwise(chain):
        _check_ranks("multi_dot", a, b, 2, 2)
    cuts = _cheapest_cuts(*[each._layout.shape[0] for each in chain], chain[-1]._layout.shape[1])
    result = _chained(chain, cuts, 0, len(chain))
    return result.view(first._layout.shape[:-1] + last._layout.shape[1:])


@caches.tables
def _cheapest_cuts(*sizes: int) -> Cuts:
    """For each part of a chain, the fewest multiplications and where to cut it for those."""
    best = {(start, start + 1): (0, 0) for start in range(len(sizes) - 1)}
    for length in range(2, len(sizes)):
        for start, stop in enumerate(range(length, len(sizes))):
            ends = sizes[start] * sizes[stop]
            best[start, stop] = min(
                (best[start, cut][0] + best[cut, stop][0] + ends * sizes[cut], cut)
                for cut in range(start + 1, stop)
            )
    return best


def _chained(chain: list[Tensor], cuts: Cuts, start: int, stop: int) -> Tensor:
    if not (cut := cuts[start, stop][1]):
        return chain[start]
    left, right = _chained(chain, cuts, start, cut), _chained(chain, cuts, cut, stop)
    return matrix_product("multi_dot", left, right)
