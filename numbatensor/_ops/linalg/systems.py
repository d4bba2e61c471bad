"""The operands of a linear system: their shapes, and how their batches broadcast."""

import math

import numpy as np

from ..._core.arguments import Array
from ..._core.broadcasting import broadcast_shape
from ..._core.layout import row_major
from ..._dispatch.copying import in_rows
from ..._tensor.tensor import Tensor
from ..creation.factories import eye
from .lapack import check_decomposable


def identity(A: Tensor) -> Tensor:
    return eye(A.shape[-1], ttype=A._type).expand(A.shape)


def are_vectors(A: Tensor, B: Tensor) -> bool:
    """Whether PyTorch takes `B` for one vector or a batch of them, and not for matrices."""
    return B._layout.ndim == 1 or B._layout.shape == A._layout.shape[:-1]


def check_system(name: str, A: Tensor, B: Tensor) -> None:
    check_decomposable(name, A, B)
    if B.shape[-2] != A.shape[-2]:
        raise RuntimeError(f"{name}(): Incompatible shapes of A and B, {A.shape} and {B.shape}")


class System:
    """The equations `A @ X = B`, rearranged so that each matrix need be factored only once.

    All the right sides that share a matrix, because that is broadcast or expanded, become columns
    of one right side. The attributes `A` and `B` then have batches of one shape.
    """

    def __init__(self, name: str, A: Tensor, B: Tensor) -> None:
        check_system(name, A, B)
        self.A = A
        self.B = B
        self._given_batch = A._layout.shape[:-2]
        self._shared: list[int] = []
        if self._given_batch != B._layout.shape[:-2] or 0 in A._layout.strides[:-2]:
            self._gather_sides(name, A, B)

    def _gather_sides(self, name: str, A: Tensor, B: Tensor) -> None:
        batch = broadcast_shape([row_major(each._layout.shape[:-2]) for each in (A, B)], name)
        A = A[(None,) * (len(batch) + 2 - A.ndim)]
        for dim, size in enumerate(batch):
            if A.shape[dim] > 1 and A.stride(dim) == 0:
                A = A.narrow(dim, 0, 1)
            if A.shape[dim] != size:
                self._shared.append(dim)
        self._ends = list(range(-len(self._shared), 0))
        B = B.expand(*batch, *B.shape[-2:]).movedim(self._shared, self._ends)
        rows_at = len(batch) - len(self._shared)
        self._own_batch = B.shape[:rows_at]
        self._sides = B.shape[rows_at + 1 :]
        self.A = A
        self.B = B.reshape(*A.shape[:-1], math.prod(self._sides))

    def restore_solutions(self, X: Tensor) -> Tensor:
        """The solutions for the given right sides, from those for `self.B`."""
        if not self._shared:
            return X
        apart = X.reshape(*self._own_batch, X.shape[-2], *self._sides)
        return in_rows(apart.movedim(self._ends, self._shared))

    def restore_batch(self, results: Array) -> Array:
        """The results for each given matrix, from those for each of `self.A`."""
        batch_dims = self.A.ndim - 2
        added_dims = batch_dims - len(self._given_batch)
        shape = self._given_batch + results.shape[batch_dims:]
        return np.broadcast_to(results[(0,) * added_dims], shape)
