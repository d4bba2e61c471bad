"""The norms of `linalg`."""

import math

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

A = np.float32([[[3, 0, -4], [1, 2, 2]]])


@pytest.mark.parametrize("order", [0, 1, 2, 3, -math.inf])
def test_vectors(order):
    for name in "linalg.vector_norm", "linalg.norm":
        check_op(name, A, order, 2, True, gives=np.linalg.norm(A, order, 2, True))


@pytest.mark.parametrize("order", ["fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf])
def test_matrices(order):
    for name in "linalg.matrix_norm", "linalg.norm":
        check_op(name, A, order, (2, 1), True, gives=np.linalg.norm(A, order, (2, 1), True))


def test_renorm():
    rows = np.array([[3.0, 4.0], [0.0, 0.5], [0.0, 0.0]])
    check_op("renorm", rows, 2, 0, 1, gives=np.array([[0.6, 0.8], [0.0, 0.5], [0.0, 0.0]]))
    with pytest.raises(RuntimeError, match="expected p > 0"):
        nt.ones(2, 2).renorm(0, 0, 1)


def test_norm_except_dim():
    rows = np.float32([[3, 0, -4], [1, 2, 2]])
    check_op("norm_except_dim", rows, gives=np.float32([[5], [3]]))
    check_op("norm_except_dim", rows, 1, 1, gives=np.float32([[4, 2, 6]]))
    check_op("norm_except_dim", rows, 1, -1, gives=np.array(12, np.float32))
    check_op("norm_except_dim", rows[0], gives=np.float32([3, 0, 4]))


@pytest.mark.parametrize("p", [None, 2, -2, 1, -1, np.inf, -np.inf, "fro", "nuc"])
def test_condition_numbers(p):
    regular = np.float32([[1, 2], [3, 5]])
    check_op("linalg.cond", regular, p, gives=np.linalg.cond(regular, p))
    singular = nt.tensor([[[1.0, 0], [0, 0]], [[1, 0], [0, 1]]])
    assert nt.linalg.cond(singular, p)[0] == (0 if p == -2 else np.inf)
    assert nt.linalg.cond(singular, p)[1].isfinite()
