"""Products of vectors and matrices."""

import operator
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from ..._core.arguments import Ints, distinct_dims
from ..._core.numbers import Number
from ..._core.promotion import promote_types
from ..._dispatch.copying import cast
from ..._dispatch.host import require_host
from ..._dispatch.linalg import product
from ..._dispatch.reducing import reduced
from ..._primitives.plans import refuse_float8
from ..._primitives.reduction import Reducer
from ..._scalar import rules
from ..._scalar.op import Op
from ..._scalar.reductions import SUM
from ..._scalar.table import INEXACT
from ..._tensor.tensor import Tensor, check_tensor
from ..._tensor.types import same_dtype
from ..declaration import function, op
from ..elementwise.arithmetic import scaled
from ..manipulation.joining import stack
from ..reduction.reductions import inexact

_PRODUCT = Op("product", 2, operator.mul, rules.fine, INEXACT, is_step=True)
_INNER = Reducer("inner", SUM, prologue=_PRODUCT)
_LONG = 1 << 14
"""So long an inner product is shared among threads."""


def summed_products(name: str, a: Tensor, b: Tensor, dim: int | Ints, keepdim: bool) -> Tensor:
    """`(a * b).sum(dim)` of one inexact dtype, in one pass. The 16-bit floats are rounded once."""
    same_dtype(name, a._type, b._type)
    return reduced(_INNER, a, dim, keepdim, a._type.dtype, b)


def matrix_product(name: str, a: Tensor, b: Tensor) -> Tensor:
    shape, of = a._layout.shape, a._type.dtype
    if len(shape) == 1 and shape[0] > _LONG and shape == b._layout.shape and of in INEXACT:
        require_host(name, a, b)
        return summed_products(name, a, b, 0, False)
    return cast(product(name, a, b), of)


def _check_ranks(name: str, a: Tensor, b: Tensor, *ranks: int) -> None:
    if (a._layout.ndim, b._layout.ndim) != ranks:
        raise RuntimeError(
            f"{name}(): expected tensors of {ranks[0]} and {ranks[1]} dimensions, "
            f"got shapes {list(a.shape)} and {list(b.shape)}"
        )


def _check_batches(name: str, a: Tensor, b: Tensor) -> None:
    _check_ranks(name, a, b, 3, 3)
    if len(a) != len(b):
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
    return matrix_product("vdot", input.conj(), other)


@function(namespace="linalg", axis=True, out="copy")
def vecdot(x: Tensor, y: Tensor, *, dim: int = -1) -> Tensor:
    """The inner products of vectors along a dimension, the first ones conjugated."""
    refuse_float8("linalg.vecdot", inexact("linalg.vecdot", x._type.dtype))
    return summed_products("linalg.vecdot", x.conj(), y, dim, False)


@op(out="copy", host_only=True)
def inner(input: Tensor, other: Tensor) -> Tensor:
    """The sums of products over both last dimensions."""
    return tensordot(input, other, ([-1], [-1])) if input.ndim and other.ndim else input * other


@function(out="copy", host_only=True)
def tensordot(a: Tensor, b: Tensor, dims: Any = 2) -> Tensor:
    """Sums of products over two lists of dimensions, or so many last of `a` and first of `b`."""
    dims = dims.squeeze().tolist() if isinstance(dims, Tensor) else dims
    if isinstance(dims, int):
        if not 0 <= dims <= min(a.ndim, b.ndim):
            raise RuntimeError(f"tensordot(): {a.shape} and {b.shape} cannot share {dims} dims")
        dims = range(-dims, 0), range(dims)
    ours, theirs = (
        distinct_dims([each] if isinstance(each, int) else each, x.ndim, "tensordot")
        for each, x in zip(dims, (a, b), strict=True)
    )
    if len(ours) != len(theirs):
        raise RuntimeError("tensordot(): both dimension lists should have same length")
    for mine, other in zip(ours, theirs):
        if a.shape[mine] == 1 or b.shape[other] == 1:  # it broadcasts
            a, b = a.sum(mine, True, dtype=a.dtype), b.sum(other, True, dtype=b.dtype)
        elif a.shape[mine] != b.shape[other]:
            raise RuntimeError(
                f"tensordot(): dimension {mine} of {a.shape} does not match {other} of {b.shape}"
            )
    left = a.movedim(ours, tuple(range(-len(ours), 0)))
    right = b.movedim(theirs, tuple(range(len(ours))))
    rows, columns = left.shape[: a.ndim - len(ours)], right.shape[len(ours) :]
    length = right.shape[: len(ours)].numel()
    left, right = left.reshape(rows.numel(), length), right.reshape(length, columns.numel())
    return matrix_product("tensordot", left, right).view(rows + columns)


@op(out="cast")
def kron(input: Tensor, other: Tensor) -> Tensor:
    """The Kronecker product: a block for each element of `input`, which scales `other`."""
    ndim = max(input.ndim, other.ndim)
    a, b = (x[(None,) * (ndim - x.ndim)] for x in (input, other))
    blocks = a[(slice(None), None) * ndim] * b[(None, slice(None)) * ndim]
    return blocks.reshape([m * n for m, n in zip(a.shape, b.shape)])


@op
def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's diagonal."""
    if input.ndim != 2:
        raise RuntimeError(f"trace(): expected a matrix, got the shape {list(input.shape)}")
    return input.diagonal().sum()


@op(aliases="ger")
def outer(input: Tensor, vec2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The matrix of every product of an element of one vector and one of the other."""
    _check_ranks("outer", input, vec2, 1, 1)
    return vec2.mul(input[:, None], out=out)  # a repeated operand is cheaper on the right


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
    (a, b, c), (x, y, z) = input.unbind(dim), other.unbind(dim)
    return stack([b * z - c * y, c * x - a * z, a * y - b * x], dim)


@function(namespace="linalg", name="cross", axis=True, out="copy")
def cross_along(input: Tensor, other: Tensor, *, dim: int = -1) -> Tensor:
    """The cross products of vectors along a dimension of size 3."""
    return cross(input, other, dim)


def affine(
    name: str, a: Tensor, b: Tensor, bias: Tensor, alpha: Number = 1, beta: Number = 1
) -> Tensor:
    """`alpha * (a @ b) + beta * bias`, which for the 16-bit floats is rounded only once."""
    same_dtype(name, a._type, b._type, bias._type)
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
    sizes = [len(each) for each in chain] + [chain[-1].shape[1]]

    @cache
    def best(start: int, stop: int) -> tuple[int, int]:
        """The fewest multiplications for a part of the chain, and where to cut it for that."""
        costs = [
            (
                best(start, cut)[0] + best(cut, stop)[0] + sizes[start] * sizes[cut] * sizes[stop],
                cut,
            )
            for cut in range(start + 1, stop)
        ]
        return min(costs, default=(0, 0))

    def part(start: int, stop: int) -> Tensor:
        cut = best(start, stop)[1]
        return (
            matrix_product("multi_dot", part(start, cut), part(cut, stop)) if cut else chain[start]
        )

    return part(0, len(chain)).view(first.shape[:-1] + last.shape[1:])
