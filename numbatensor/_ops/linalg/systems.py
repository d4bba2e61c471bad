"""The operands of a linear system: their shapes, and how their batches broadcast."""

import math

import numpy as np

from ..._core.broadcasting import broadcast_shape
from ..._core.layout import row_major
from ..._dispatch.copying import in_rows
from ..._dispatch.host import from_values, values
from ..._tensor.tensor import Tensor
from ..creation.factories import eye


def identity(A: Tensor) -> Tensor:
    """An identity for each of some square matrices."""
    return eye(A.shape[-1], ttype=A._type).expand(A.shape)


def are_vectors(A: Tensor, B: Tensor) -> bool:
    """Whether PyTorch takes `B` for one vector or a batch of them, and not for matrices."""
    return B._layout.ndim == 1 or B._layout.shape == A._layout.shape[:-1]


class System:
    """The equations `A @ X = B`, rearranged so that each matrix need be factored only once.

    All the right sides that share a matrix, because that is broadcast or expanded, become columns
    of one right side. The attributes `A` and `B` then have batches of one shape.
    """

    def __init__(self, name: str, A: Tensor, B: Tensor) -> None:
        self.A = A
        self.B = B
        self._given_batch = A._layout.shape[:-2]
        self._shared_dims: list[int] = []
        if self._given_batch != B._layout.shape[:-2] or 0 in A._layout.strides[:-2]:
            self._gather_sides(name, A, B)

    @property
    def has_shared_matrices(self) -> bool:
        """Whether any right sides were gathered. If so, the new system has none left to gather."""
        return bool(self._shared_dims)

    def _gather_sides(self, name: str, A: Tensor, B: Tensor) -> None:
        batch = broadcast_shape([row_major(each._layout.shape[:-2]) for each in (A, B)], name)
        A = A[(None,) * (len(batch) + 2 - A.ndim)]
        for dim, size in enumerate(batch):
            if A.shape[dim] > 1 and A.stride(dim) == 0:
                A = A.narrow(dim, 0, 1)
            if A.shape[dim] != size:
                self._shared_dims.append(dim)
        self._last_dims = list(range(-len(self._shared_dims), 0))
        B = B.expand(*batch, *B.shape[-2:]).movedim(self._shared_dims, self._last_dims)
        rows_at = len(batch) - len(self._shared_dims)
        self._own_batch = B.shape[:rows_at]
        self._sides_shape = B.shape[rows_at + 1 :]
        self.A = A
        self.B = B.reshape(*A.shape[:-1], math.prod(self._sides_shape))

    def restore_solutions(self, X: Tensor) -> Tensor:
        """The solutions for the given right sides, from those for `self.B`."""
        if not self._shared_dims:
            return X
        apart = X.reshape(*self._own_batch, X.shape[-2], *self._sides_shape)
        return in_rows(apart.movedim(self._last_dims, self._shared_dims))

    def restore_batch(self, results: Tensor) -> Tensor:
        """The results for each given matrix, from those for each of `self.A`."""
        batch_dims = self.A.ndim - 2
        shape = self._given_batch + results._layout.shape[batch_dims:]
        if results._layout is row_major(shape):
            return results
        added_dims = batch_dims - len(self._given_batch)
        restored = np.broadcast_to(values(results)[(0,) * added_dims], shape)
        return from_values(restored, row_major(shape), results.dtype)
