"""Matrix products, on the tensors' own memory: by NumPy's BLAS, unless they are thin or tiny."""

import contextvars
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .._backends.cpu.launches.matmul import thin
from .._backends.interface import Launch
from .._core import dtypes
from .._core.arguments import Ints
from .._core.broadcasting import broadcast_shape, broadcast_strides
from .._core.layout import CACHE_SIZE, Layout, row_major
from .._core.numbers import Number
from .._core.reshaping import reshape
from .._core.views import unsqueeze
from .._dispatch.copying import clone, contiguous
from .._dispatch.derive import in_place
from .._dispatch.outputs import produce
from .._dispatch.recipes import UnsupportedDtype
from .._dispatch.results import copy_to_out, host_only, require_host, same_dtype
from .._scalar.rules import at_least_single
from .._tensor.tensor import Tensor, allocate, check_tensor, transient_array, view_of
from .._tensor.types import HOST, TensorType
from .arithmetic import mul, scaled
from .conversion import cast

__all__ = ["addmm", "bmm", "dot", "matmul", "mm", "mv", "outer"]

with np.errstate(all="ignore"):
    quietly = contextvars.copy_context().copy
    """`quietly().run(f, ...)` keeps NumPy from warning of overflow, faster than `errstate`."""


class _Product(NamedTuple):
    layout: Layout
    ttype: TensorType
    launch: Launch | None
    """If there is none, NumPy computes it, and the rest says how."""
    rows: Layout | None = None
    """The left operand as one matrix, if its batch shares one right operand."""
    copy_left: bool = False
    copy_right: bool = False


def _suits_blas(layout: Layout) -> bool:
    """Whether each matrix is rows or columns of consecutive elements."""
    sizes, strides = (1, *layout.shape)[-2:], (1, *layout.strides)[-2:]
    if 1 in sizes:
        return all(stride > 0 or size == 1 for size, stride in zip(sizes, strides))
    return (strides[1] == 1 and strides[0] >= sizes[1]) or (
        strides[0] == 1 and strides[1] >= sizes[0]
    )


@lru_cache(CACHE_SIZE)
def _product(op: str, a: Layout, b: Layout, ttype: TensorType) -> _Product:
    if not (a.ndim and b.ndim):
        raise RuntimeError(
            f"{op}(): both arguments need to be at least 1D, got {a.ndim}D and {b.ndim}D"
        )
    if a.shape[-1] != b.shape[-min(b.ndim, 2)]:
        raise RuntimeError(
            f"{op}(): mat1 and mat2 shapes cannot be multiplied "
            f"({'x'.join(map(str, a.shape))} and {'x'.join(map(str, b.shape))})"
        )
    if ttype.dtype is dtypes.bool_ or ttype.dtype in dtypes.WIDE_UNSIGNED:
        raise UnsupportedDtype(f"{op}() is not implemented for {ttype.dtype}")
    batch = broadcast_shape([row_major(a.shape[:-2]), row_major(b.shape[:-2])], op)
    layout = row_major(batch + a.shape[-2:-1] + (b.shape[-1:] if b.ndim > 1 else ()))
    rows, is_view, fine = None, True, ttype.siblings[at_least_single(ttype.dtype)]
    if a.ndim > 2 and b.ndim <= 2 and a.numel:
        rows, is_view = reshape(a, -1, a.shape[-1])
    may_be_thin = ttype.dtype.is_floating_point and layout.numel and a.numel and is_view
    if may_be_thin and (launch := _thin(ttype, () if rows else batch, rows or a, b)):
        return _Product(layout, fine, launch)
    direct = is_view and _suits_blas(rows or a)
    if rows and not direct:
        rows = row_major(rows.shape)
    return _Product(layout, fine, None, rows, not direct, not _suits_blas(b))


def _thin(ttype: TensorType, batch: Ints, a: Layout, b: Layout) -> Launch | None:
    a, b = a if a.ndim > 1 else unsqueeze(a, 0), b if b.ndim > 1 else unsqueeze(b, 1)
    (rows, length), columns = a.shape[-2:], b.shape[-1]
    *left, down, along = broadcast_strides(a, (*batch, rows, length))
    *right, step, across = broadcast_strides(b, (*batch, length, columns))
    out = *row_major((*batch, rows, columns)).strides, 0
    shape = *batch, rows, columns, length
    return thin(ttype.dtype, shape, out, (*left, down, 0, along), (*right, 0, across, step))


def multiply(op: str, a: Tensor, b: Tensor, out: Tensor | None = None) -> Tensor:
    result = _unrounded(op, a, b)
    result = result if result._type is a._type else cast(result, a._type.dtype)
    return result if out is None else copy_to_out(op, result, out)


def _unrounded(op: str, a: Tensor, b: Tensor) -> Tensor:
    """The product, which for the 16-bit floats is float32."""
    plain = type(a) is type(b) is Tensor and a._type is b._type
    if not plain or a._type.backend is not HOST:
        require_host(op, a, b)
        same_dtype(op, a, b)
    product = _product(op, a._layout, b._layout, a._type)
    if product.launch:
        return produce(product.launch, product.layout, product.ttype, a._address, b._address)
    if product.ttype is not a._type:
        return _unrounded(op, cast(a, dtypes.float32), cast(b, dtypes.float32))
    return _by_numpy(product, a, b)


def _by_numpy(product: _Product, a: Tensor, b: Tensor) -> Tensor:
    layout, ttype, _, rows, copy_left, copy_right = product
    a, b = contiguous(a) if copy_left else a, contiguous(b) if copy_right else b
    result = allocate(layout, ttype)
    left, right = _aligned(view_of(a, rows) if rows else a), _aligned(b)
    target = transient_array(result)
    if rows:
        target = target.reshape(rows.shape[:1] + b._layout.shape[1:])
    quietly().run(np.matmul, transient_array(left), transient_array(right), target)
    return result


def _aligned(tensor: Tensor) -> Tensor:
    """Weights in a mapped file can start at any byte. NumPy would copy them ten times slower."""
    return clone(tensor) if tensor._address % tensor._type.dtype._numpy.alignment else tensor


def _of_ranks(op: str, a: Tensor, b: Tensor, *ranks: int) -> None:
    if (check_tensor(a, op)._layout.ndim, check_tensor(b, op)._layout.ndim) != ranks:
        raise RuntimeError(
            f"{op}(): expected tensors of {ranks[0]} and {ranks[1]} dimensions, "
            f"got shapes {list(a.shape)} and {list(b.shape)}"
        )


@host_only
def matmul(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input @ other`: of vectors, matrices, or batches of matrices that broadcast."""
    return multiply("matmul", input, other, out)


def matmul_operator(self: Tensor, other: Tensor) -> Tensor:
    return multiply("matmul", self, other) if isinstance(other, Tensor) else NotImplemented


def reflected_matmul(self: Tensor, other: Tensor) -> Tensor:
    return multiply("matmul", other, self) if isinstance(other, Tensor) else NotImplemented


@host_only
def mm(input: Tensor, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The product of two matrices."""
    _of_ranks("mm", input, mat2, 2, 2)
    return multiply("mm", input, mat2, out)


@host_only
def bmm(input: Tensor, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The products of two batches of matrices, of one length."""
    _of_ranks("bmm", input, mat2, 3, 3)
    if len(input) != len(mat2):
        raise RuntimeError(f"bmm(): the batches have {len(input)} and {len(mat2)} matrices")
    return multiply("bmm", input, mat2, out)


@host_only
def mv(input: Tensor, vec: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The product of a matrix and a vector."""
    _of_ranks("mv", input, vec, 2, 1)
    return multiply("mv", input, vec, out)


@host_only
def dot(input: Tensor, tensor: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inner product of two vectors, with no conjugation."""
    _of_ranks("dot", input, tensor, 1, 1)
    return multiply("dot", input, tensor, out)


def outer(input: Tensor, vec2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The matrix of every product of an element of one vector and one of the other."""
    _of_ranks("outer", input, vec2, 1, 1)
    return mul(vec2, input[:, None], out=out)  # a repeated operand is cheaper on the right


def affine(
    op: str, a: Tensor, b: Tensor, bias: Tensor, alpha: Number = 1, beta: Number = 1
) -> Tensor:
    """`alpha * (a @ b) + beta * bias`, which for the 16-bit floats is rounded only once."""
    same_dtype(op, a, b, bias)
    # What has a factor of 0 is not read, so its NaNs do not spread.
    result = _unrounded(op, a, b)
    result = result.zero_() if alpha == 0 else scaled(op, result, alpha)
    if beta == 0:
        bias.expand(result.shape)
    else:
        result.add_(scaled(op, cast(bias, result._type.dtype), beta))
    return cast(result, a._type.dtype)


@host_only
def addmm(
    input: Tensor,
    mat1: Tensor,
    mat2: Tensor,
    *,
    beta: Number = 1,
    alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:
    """`beta * input + alpha * (mat1 @ mat2)`."""
    _of_ranks("addmm", mat1, mat2, 2, 2)
    return copy_to_out("addmm", affine("addmm", mat1, mat2, input, alpha, beta), out)


addmm_ = host_only(in_place(addmm))
