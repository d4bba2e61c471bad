"""Systems, inverses and determinants."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import numbatensor as nt

from ...forms import assert_gives, check_op
from ...support import strided

A = np.float32([[[4, 1], [2, 3]], [[0, 2], [1, 1]]])
B, SINGULAR = np.float32([[1, 2], [3, 5]]), np.float32([[1, 2], [2, 4]])
NO_ERRORS = np.zeros(2, np.int32)


def test_systems():
    check_op("linalg.solve", A, B[0], gives=np.linalg.solve(A, B[0]))
    check_op("linalg.solve", A[0], B, left=False, gives=B @ np.linalg.inv(A[0]))
    check_op("linalg.solve_ex", A, B[None], gives=(np.linalg.solve(A, B), NO_ERRORS))
    check_op(
        "linalg.solve_triangular", A[0], B, upper=True, gives=np.linalg.solve(np.triu(A[0]), B)
    )


def test_inverses():
    inverse = np.linalg.inv(A)
    for name in "linalg.inv", "inverse", "linalg.pinv", "pinverse":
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
    check_op("linalg.matrix_rank", batch.numpy(), gives=np.int64([2, 1, 0]))


def test_determinants():
    for name in "det", "linalg.det":
        check_op(name, A, gives=np.float32([10, -2]))
    for name in "slogdet", "linalg.slogdet":
        check_op(name, A, gives=([1, -1], np.log(np.float32([10, 2]))))
    check_op("logdet", A, gives=np.float32([math.log(10), np.nan]))


def test_least_squares():
    tall, wanted = A.reshape(4, 2), B.reshape(4, 1)
    solution, errors, rank, sizes = np.linalg.lstsq(tall, wanted)
    check_op(
        "linalg.lstsq", tall, wanted, driver="gelsd", gives=(solution, errors, int(rank), sizes)
    )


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
