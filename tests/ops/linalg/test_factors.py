import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

A = np.array([[1.0, 2.0, 0.0], [2.0, 8.0, 2.0], [0.0, 2.0, 10.0]])
L, B = np.linalg.cholesky(A), np.arange(6.0).reshape(3, 2)
LU, PIVOTS = np.array([[2.0, 8.0, 2.0], [0.5, -2.0, -1.0], [0.0, -1.0, 9.0]]), np.int32([2, 2, 3])


def test_cholesky():
    check_op("cholesky", A, True, gives=L.T)
    check_op("linalg.cholesky_ex", A, gives=(L, np.int32(0)))
    check_op("cholesky_solve", B, L, gives=np.linalg.solve(A, B))
    check_op("cholesky_inverse", L.T, True, gives=np.linalg.inv(A))
    with pytest.raises(nt.linalg.LinAlgError, match="zero on its diagonal"):
        nt.zeros(2, 2).cholesky_inverse()


def test_the_first_minor_that_is_not_definite():
    batch = nt.tensor([[1, 1, 1], [0, 1, 1], [1, nt.nan, -1], [1, 1, -1]]).diag_embed()
    factors, info = nt.linalg.cholesky_ex(batch)
    assert (factors[0].tolist(), info.tolist()) == (batch[0].tolist(), [0, 1, 2, 3])
    with pytest.raises(nt.linalg.LinAlgError, match="not positive definite"):
        nt.linalg.cholesky_ex(batch, check_errors=True)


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
