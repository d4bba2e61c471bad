"""A matrix product as BLAS would describe it: m, n, k, and each operand's strides."""

from typing import NamedTuple

from ..._core.arguments import Ints
from ..._core.broadcasting import broadcast_strides
from ..._core.dtypes import dtype
from ..._core.reshaping import reshape
from ..._primitives.spec import Spec


class Matrix(NamedTuple):
    """An operand, as a batch of matrices.

    Strides count elements. A side of length 1 has the stride 1, so it counts as contiguous.
    """

    spec: Spec
    batch_strides: Ints
    row_stride: int
    column_stride: int

    def transpose(self) -> "Matrix":
        return Matrix(self.spec, self.batch_strides, self.column_stride, self.row_stride)


class Product(NamedTuple):
    """`out = a @ b + bias`. Kernels write contiguous m x n matrices, whatever `out`'s shape is."""

    dtype: dtype
    """The dtype of `b`. If that is a narrow float, `a` and the result may be float32."""
    batch: Ints
    m: int
    n: int
    k: int
    out: Spec
    a: Matrix
    b: Matrix
    bias: Spec | None = None
    """Contiguous: one row of n elements, or as large as `out`."""

    @property
    def is_contiguous_in_k(self) -> bool:
        """Whether each result is the inner product of two contiguous vectors."""
        return self.a.column_stride == self.b.row_stride == 1

    @property
    def bias_row_stride(self) -> int:
        """The elements between the bias of one row of the result and that of the next."""
        return self.n if self.bias and self.bias.numel > self.n else 0

    def transpose(self) -> "Product":
        """`b.T @ a.T`, which writes n x m matrices."""
        return self._replace(m=self.n, n=self.m, a=self.b.transpose(), b=self.a.transpose())


def as_matrices(spec: Spec, batch: Ints) -> Matrix:
    """An operand's last two dimensions, broadcast over a batch. A vector is one row."""
    layout = spec.layout
    shape, strides = layout.shape, layout.strides
    row_stride = strides[-2] if layout.ndim > 1 and shape[-2] > 1 else 1
    column_stride = strides[-1] if shape[-1] > 1 else 1
    batch_strides = batch and broadcast_strides(layout, batch + (1, *shape)[-2:])[:-2]
    return Matrix(spec, batch_strides, row_stride, column_stride)


def as_vectors(spec: Spec, batch: Ints) -> Matrix:
    """An operand's last dimension as matrices of one row, broadcast over a batch."""
    strides = broadcast_strides(spec.layout, batch + spec.shape[-1:])
    return Matrix(spec, strides[:-1], row_stride=1, column_stride=strides[-1])


def describe_matmul(out: Spec, a: Spec, b: Spec, bias: Spec | None) -> Product:
    """The product that `matmul` means by two operands."""
    a_shape, b_shape = a.layout.shape, b.layout.shape
    m, k = (1, *a_shape)[-2:]
    n = b_shape[-1] if len(b_shape) > 1 else 1
    batch: Ints = ()
    if len(b_shape) > 2:
        batch = out.shape[: -min(len(a_shape), 2)]
    if len(a_shape) > 2 and not batch:  # a batch that shares one `b` is one tall matrix
        m = out.numel // n
        left = _as_one_matrix(a, m, k)
    else:
        left = as_matrices(a, batch)
    right = as_matrices(b, batch) if len(b_shape) > 1 else as_matrices(b, batch).transpose()
    return Product(b.ttype.dtype, batch, m, n, k, out, left, right, bias)


def _as_one_matrix(a: Spec, m: int, k: int) -> Matrix:
    """All the rows of a batch. If they are not evenly spaced, this asks for a copy."""
    rows = None if a.layout.is_contiguous else reshape(a.layout, (m, k))
    if rows is None:
        return Matrix(a.contiguous(), (), row_stride=k if m > 1 else 1, column_stride=1)
    return as_matrices(a.with_layout(rows), ())._replace(spec=a)
