"""LDL factors. `tests/oracle` compares their pivots with LAPACK's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import numbatensor as nt

from ...forms import check_op


def test_forms():
    A, LD, pivots = np.float32([[4, 9], [2, -2]]), np.float32([[4, 0], [0.5, -3]]), np.int32([1, 2])
    check_op("linalg.ldl_factor", A, gives=(LD, pivots))
    check_op("linalg.ldl_factor_ex", A, gives=(LD, pivots, np.int32(0)))
    check_op("linalg.ldl_solve", LD, pivots, np.float32([[8], [-2]]), gives=np.float32([[1], [2]]))


@pytest.mark.parametrize(
    ("dtype", "hermitian"), [(nt.float64, False), (nt.complex128, False), (nt.complex128, True)]
)
def test_indefinite_systems(dtype, hermitian):
    nt.manual_seed(0)
    half, B = nt.randn(6, 9, 9, dtype=dtype), nt.randn(2, 1, 9, 3, dtype=dtype)
    half[0].fill_diagonal_(0)
    A = half + (half.mH if hermitian else half.mT)
    LD, pivots = nt.linalg.ldl_factor(A.tril(), hermitian=hermitian)
    assert pivots.min() < 0 < pivots.max()
    X = nt.linalg.ldl_solve(LD, pivots, B, hermitian=hermitian)
    assert_allclose(A @ X, B.expand(X.shape), atol=1e-11)


def test_a_singular_matrix_spoils_no_other():
    A = nt.stack([nt.ones(2, 2), nt.eye(2), nt.full((2, 2), nt.nan)])
    assert nt.linalg.ldl_factor_ex(A).info.tolist() == [2, 0, 1]
    with pytest.raises(nt.linalg.LinAlgError, match="batch element 0 gives a D whose element 2"):
        nt.linalg.ldl_factor(A)


@pytest.mark.parametrize("pivots", [[0, 1], [1, 3], [1, -2], [-2, -1], [1]])
def test_bad_pivots(pivots):
    with pytest.raises(RuntimeError, match="pivot"):
        nt.linalg.ldl_solve(nt.eye(2), nt.tensor(pivots), nt.eye(2))
