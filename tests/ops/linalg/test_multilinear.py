"""Systems whose unknowns have several dimensions."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

A = (np.arange(36).reshape(6, 6) % 5 + 8 * np.eye(6)).reshape(2, 3, 3, 2)


def test_forms():
    check_op("linalg.tensorinv", A, gives=np.linalg.tensorinv(A))
    B = A[..., 0, 0]
    check_op("linalg.tensorsolve", A, B, gives=np.linalg.tensorsolve(A, B))
    moved = np.moveaxis(A, -1, 0)
    check_op("linalg.tensorsolve", moved, B, (0,), gives=np.linalg.tensorsolve(A, B))


def test_a_system_must_be_square():
    with pytest.raises(RuntimeError, match=r"\[2\] and \[3, 3, 2\] must have the same product"):
        nt.linalg.tensorinv(nt.tensor(A), 1)
    with pytest.raises(RuntimeError, match="ind must be from 1 to 4"):
        nt.linalg.tensorinv(nt.tensor(A), 0)
