"""Cholesky's factors."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op
from .routes import assert_near, definite, each_route, normal

A = np.array([[1.0, 2.0, 0.0], [2.0, 8.0, 2.0], [0.0, 2.0, 10.0]])
L, B = np.linalg.cholesky(A), np.arange(6.0).reshape(3, 2)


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


@each_route
@pytest.mark.parametrize("upper", [False, True])
@pytest.mark.parametrize("pivot", [-1, np.nan])
def test_a_failure_leaves_the_factor_of_the_minor_before_it(rng, order, dtype, upper, pivot):
    a = definite(rng, dtype, 3, order=order)
    expected = np.linalg.cholesky(a)
    a[1, -1, -1] = a[2, 2, 2] = pivot
    factors, info = nt.linalg.cholesky_ex(nt.from_numpy(a), upper=upper)
    lower = (factors.mH if upper else factors).numpy()
    assert info.tolist() == [0, order, 3]
    assert_near(lower[0], expected[0])
    assert_near(lower[1, :, :-1], expected[1, :, :-1])
    assert_near(lower[2, :, :2], expected[2, :, :2])
    assert not lower[2, 2, 2].real > 0
    assert_near(lower[2, 3:, 2:], np.tril(a[2])[3:, 2:])
    with pytest.raises(nt.linalg.LinAlgError, match=f"element 1 is not positive .* order {order}"):
        nt.linalg.cholesky(nt.from_numpy(a), upper=upper)


def test_an_infinite_pivot_is_positive():
    A = nt.tensor([[nt.inf, 1], [1, 4]])
    assert nt.linalg.cholesky(A).tolist() == [[nt.inf, 0], [0, 2]]


@each_route
def test_a_zero_in_a_factor_is_an_error_only_for_the_inverse(rng, order, dtype):
    factors = nt.from_numpy(np.linalg.cholesky(definite(rng, dtype, 2, order=order)))
    factors[1, 2, 2] = 0
    solutions = nt.from_numpy(normal(rng, dtype, order, 1)).cholesky_solve(factors)
    assert solutions.isfinite().flatten(1).all(1).tolist() == [True, False]
    with pytest.raises(nt.linalg.LinAlgError, match="element 1 has a zero .* row 3"):
        factors.cholesky_inverse()
