"""Systems, inverses and determinants."""

import math

import numpy as np
import pytest

import numbatensor as nt

from ...forms import assert_gives, check_op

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
