"""Products of vectors and matrices."""

from ..._core.numbers import Number
from ..._dispatch.copying import cast
from ..._dispatch.linalg import product
from ..._tensor.tensor import Tensor
from ..._tensor.types import same_dtype
from ..declaration import op
from ..elementwise.arithmetic import scaled
from ..manipulation.joining import stack


def multiply(name: str, a: Tensor, b: Tensor) -> Tensor:
    return cast(product(name, a, b), a._type.dtype)


def _check_ranks(name: str, a: Tensor, b: Tensor, *ranks: int) -> None:
    if (a._layout.ndim, b._layout.ndim) != ranks:
        raise RuntimeError(
            f"{name}(): expected tensors of {ranks[0]} and {ranks[1]} dimensions, "
            f"got shapes {list(a.shape)} and {list(b.shape)}"
        )


@op(out="copy", operator="matmul", host_only=True)
def matmul(input: Tensor, other: Tensor) -> Tensor:
    """`input @ other`: of vectors, matrices, or batches of matrices that broadcast."""
    return cast(product("matmul", input, other), input._type.dtype)


@op(out="copy", host_only=True)
def mm(input: Tensor, mat2: Tensor) -> Tensor:
    """The product of two matrices."""
    _check_ranks("mm", input, mat2, 2, 2)
    return multiply("mm", input, mat2)


@op(out="copy", host_only=True)
def bmm(input: Tensor, mat2: Tensor) -> Tensor:
    """The products of two batches of matrices, of one length."""
    _check_ranks("bmm", input, mat2, 3, 3)
    if len(input) != len(mat2):
        raise RuntimeError(f"bmm(): the batches have {len(input)} and {len(mat2)} matrices")
    return multiply("bmm", input, mat2)


@op(out="copy", host_only=True)
def mv(input: Tensor, vec: Tensor) -> Tensor:
    """The product of a matrix and a vector."""
    _check_ranks("mv", input, vec, 2, 1)
    return multiply("mv", input, vec)


@op(out="copy", host_only=True)
def dot(input: Tensor, tensor: Tensor) -> Tensor:
    """The inner product of two vectors, with no conjugation."""
    _check_ranks("dot", input, tensor, 1, 1)
    return multiply("dot", input, tensor)


@op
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
