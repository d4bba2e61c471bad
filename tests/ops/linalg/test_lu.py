"""LU factors."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op
from .routes import assert_near, each_route, normal

A = np.array([[1.0, 2.0, 0.0], [2.0, 8.0, 2.0], [0.0, 2.0, 10.0]])
B = np.arange(6.0).reshape(3, 2)
LU, PIVOTS = np.array([[2.0, 8.0, 2.0], [0.5, -2.0, -1.0], [0.0, -1.0, 9.0]]), np.int32([2, 2, 3])


def test_lu():
    check_op("linalg.lu_factor", A, gives=(LU, PIVOTS))
    check_op("linalg.lu_factor_ex", A, gives=(LU, PIVOTS, np.int32(0)))
    check_op("lu_solve", B, LU, PIVOTS, gives=np.linalg.solve(A, B))
    check_op("linalg.lu_solve", LU, PIVOTS, B.T, left=False, gives=B.T @ np.linalg.inv(A))
    assert nt.linalg.lu_factor_ex(nt.ones(3, 3)).info == 2
    with pytest.raises(nt.linalg.LinAlgError, match="zero on its diagonal"):
        nt.linalg.lu_factor(nt.ones(3, 3))
    for pivots in ([0, 1, 2], [1, 2, 4], [1, 2]):
        with pytest.raises(RuntimeError, match="pivots must be"):
            nt.lu_solve(nt.ones(3, 1), nt.eye(3), nt.IntTensor(pivots))


@each_route
@pytest.mark.parametrize("more_rows", [-2, 0, 30])
def test_elimination_goes_on_past_a_zero_pivot(rng, order, dtype, more_rows):
    a = normal(rng, dtype, 2, order + more_rows, order)
    a[1, :, 1] = 0
    factors, pivots, info = nt.linalg.lu_factor_ex(nt.from_numpy(a))
    assert info.tolist() == [0, 2]
    for matrix, both, swaps in zip(a, factors.numpy(), pivots.tolist()):
        for k, other in enumerate(swaps):
            matrix[[k, other - 1]] = matrix[[other - 1, k]]
        lower = np.tril(both, -1) + np.eye(*both.shape, dtype=dtype)
        assert_near(lower[:, : len(swaps)] @ np.triu(both)[: len(swaps)], matrix)


def test_the_factors_apart():
    A = np.float32([[1, 2], [2, 1], [4, 4]])
    packed, pivots = np.float32([[4, 4], [0.5, -1], [0.25, -1]]), np.int32([3, 2])
    P, L, U = np.eye(3, dtype=np.float32)[::-1], np.tril(packed, -1), np.triu(packed[:2])
    np.fill_diagonal(L, 1)
    check_op("lu", A, gives=(packed, pivots))
    check_op("lu", A, get_infos=True, gives=(packed, pivots, np.int32(0)))
    check_op("linalg.lu", A, gives=(P, L, U))
    check_op("lu_unpack", packed, pivots, gives=(P, L, U))
    check_op("lu_unpack", packed, pivots, False, False, gives=([], [], []))
    with pytest.raises(RuntimeError, match="lu_unpack.*pivots must be from 1 to 3"):
        nt.lu_unpack(nt.tensor(packed), nt.tensor(pivots + 1))


@pytest.mark.parametrize("shape", [(4, 5, 5), (2, 3, 6), (70, 6, 3), (2, 0, 3)])
def test_the_factors_multiply_to_the_matrix(shape):
    nt.manual_seed(0)
    A = nt.randn(shape)
    P, L, U = nt.linalg.lu(A)
    nt.testing.assert_close(P @ L @ U, A)
