"""Systems, inverses and determinants."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import numbatensor as nt

from ...forms import assert_gives, check_op
from ...support import strided
from .routes import assert_near, definite, each_route, normal

A = np.float32([[[4, 1], [2, 3]], [[0, 2], [1, 1]]])
B, SINGULAR = np.float32([[1, 2], [3, 5]]), np.float32([[1, 2], [2, 4]])
NO_ERRORS = np.zeros(2, np.int32)


def test_systems():
    check_op("linalg.solve", A, B[0], gives=np.linalg.solve(A, B[0]))
    check_op("linalg.solve", A[0], B, left=False, gives=B @ np.linalg.inv(A[0]))
    check_op("linalg.solve_ex", A, B[None], gives=(np.linalg.solve(A, B), NO_ERRORS))


def test_inverses():
    inverse = np.linalg.inv(A)
    for name in "linalg.inv", "inverse":
        check_op(name, A, gives=inverse)
    check_op("linalg.inv_ex", A, gives=(inverse, NO_ERRORS))
    check_op("matrix_power", A, 5, gives=np.linalg.matrix_power(A, 5))
    check_op("matrix_power", A, -1, gives=inverse)


def test_a_singular_matrix_spoils_only_itself():
    batch = nt.tensor(np.stack([A[0], SINGULAR, 0 * SINGULAR]))
    inverse, info = nt.linalg.inv_ex(batch)
    assert info.tolist() == [0, 2, 1]
    assert_gives(inverse[0], np.linalg.inv(A[0]))
    with pytest.raises(nt.linalg.LinAlgError, match="batch element 1 is singular"):
        nt.linalg.inv(batch)


def test_determinants():
    for name in "det", "linalg.det":
        check_op(name, A, gives=np.float32([10, -2]))
    for name in "slogdet", "linalg.slogdet":
        check_op(name, A, gives=([1, -1], np.log(np.float32([10, 2]))))
    check_op("logdet", A, gives=np.float32([math.log(10), np.nan]))


@each_route
def test_nan_makes_a_determinant_nan_despite_a_zero_pivot(order, dtype):
    for place in (1, 0), (0, 1), (-1, -1):
        a = np.eye(order, dtype=dtype)
        a[0, 0] = 0
        a[place] = np.nan
        A = nt.from_numpy(a)
        assert all(each.isnan() for each in (A.det(), A.logdet(), A.slogdet().logabsdet))


def test_a_determinant_survives_its_partial_products():
    for sizes in [1e200, -1e200, 1e-200, 1e-200], [1e-160, 1e-160, -1e160, 1e160]:
        assert_allclose(nt.from_numpy(np.diag(sizes)).det(), -1, 1e-12)
    assert nt.from_numpy(np.diag([1e200, 1e200, 0])).det() == 0


def test_a_singular_system_divides_by_zero():
    X, info = nt.linalg.solve_ex(nt.tensor(SINGULAR), nt.ones(2))
    assert (X.tolist(), info) == ([-math.inf, math.inf], 2)


@each_route
def test_the_status_is_the_first_zero_pivot(rng, order, dtype):
    a = definite(rng, dtype, 2, order=order)
    a[1, :, 3] = 0
    A = nt.from_numpy(a)
    assert nt.linalg.inv_ex(A).info.tolist() == [0, 4]
    assert nt.linalg.solve_ex(A, A.new_ones(3, 2, order, 1)).info.tolist() == [0, 4]
    assert nt.linalg.solve_ex(A[1].expand(3, -1, -1), A[0]).info.tolist() == [4, 4, 4]
    with pytest.raises(nt.linalg.LinAlgError, match="input matrix is singular: its pivot 4"):
        nt.linalg.inv(A[1])


def test_whatever_lapack_finds_singular_has_a_status(rng):
    a = normal(rng, np.complex128, 300, 3, 3).round()
    a[:, 2] = a[:, 0] + a[:, 1]
    is_singular = np.linalg.slogdet(a).sign == 0
    assert is_singular.any()
    assert (nt.linalg.inv_ex(nt.from_numpy(a)).info.numpy()[is_singular] > 0).all()


@each_route
def test_a_pivot_of_nan_reaches_the_whole_inverse(rng, order, dtype):
    a = definite(rng, dtype, order=order)
    a[2, 2] = np.nan
    assert nt.linalg.inv(nt.from_numpy(a)).isnan().all()


@each_route
@pytest.mark.parametrize("batches", [((), (3,)), ((2,), (3, 1)), ((2, 1), (3,)), ((1,), (0,))])
def test_broadcast_systems(rng, order, dtype, batches):
    a = definite(rng, dtype, *batches[0], order=order)
    b = normal(rng, dtype, *batches[1], order, 2)
    assert_near(nt.linalg.solve(nt.from_numpy(a), nt.from_numpy(b)), np.linalg.solve(a, b))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_systems_of_any_layout(rng, dtype):
    nt.set_num_threads(3)
    for _ in range(100):
        order, sides = rng.choice([1, 2, 3, 4, 9, 48, 49]), rng.choice([1, 3, 20])
        batch = rng.choice([(), (1,), (2, 3), (20_000 // order**2,)])
        a, _ = strided(rng, (*batch, order, order), dtype, unaligned=True)
        b, _ = strided(rng, (*rng.choice([batch, ()]), order, sides), dtype, unaligned=True)
        a[...] = a / (4000 * order) + np.eye(order)[rng.sample(range(order), order)]
        A, close = nt.from_numpy(a), 200 * np.finfo(dtype).eps
        assert_allclose(nt.linalg.inv(A), np.linalg.inv(a), 0, close)
        assert_allclose(nt.linalg.det(A), np.linalg.det(a), close)
        if b.shape != a.shape[:-1]:  # or it would be a batch of vectors
            found = nt.linalg.solve(A, nt.from_numpy(b))
            assert_allclose(found, np.linalg.solve(a, b), 0, 2000 * close)


def test_one_singular_matrix_in_a_batch_that_threads_share():
    nt.set_num_threads(3)
    batch = nt.eye(2).repeat(9000, 1, 1)
    batch[8000] = nt.tensor([[4, 8], [1, 2]])
    with pytest.raises(nt.linalg.LinAlgError, match="batch element 8000 is singular"):
        nt.linalg.inv(batch)
    assert nt.linalg.inv_ex(batch).info.nonzero().tolist() == [[8000]]
    assert nt.linalg.det(batch)[7999:8002].tolist() == [1, 0, 1]
