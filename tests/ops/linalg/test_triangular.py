"""Triangular systems."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op
from .routes import assert_near, definite, each_route, normal


def test_forms():
    a, b = np.float32([[4, 1], [2, 3]]), np.float32([[1, 2], [3, 5]])
    check_op("linalg.solve_triangular", a, b, upper=True, gives=np.linalg.solve(np.triu(a), b))


@each_route
@pytest.mark.parametrize("upper", [False, True])
def test_only_one_triangle_is_read(rng, order, dtype, upper):
    whole = definite(rng, dtype, 2, order=order)
    triangle = np.triu(whole) if upper else np.tril(whole)
    A = nt.from_numpy(np.where(triangle == 0, np.nan, triangle))
    b = normal(rng, dtype, 3, 1, order, 2)
    X = nt.linalg.solve_triangular(A, nt.from_numpy(b), upper=upper)
    assert_near(X, np.linalg.solve(triangle, b))


@each_route
def test_large_elements_do_not_make_it_pivot(rng, order, dtype):
    a = np.tril(5 * normal(rng, dtype, 2, order, order), -1) + np.eye(order, dtype=dtype)
    a[1, -1, -1] = 0
    A = nt.from_numpy(a)
    X = nt.linalg.solve_triangular(A, A.new_ones(order, 1), upper=False)
    assert X[:, 0, 0].tolist() == [1, 1]
    assert_near(X[:, 1, 0], 1 - a[:, 1, 0])
    assert X[1, :-1].isfinite().all()
    assert not X[1, -1].isfinite()


def test_a_zero_on_the_diagonal_spoils_only_what_follows():
    A, B = nt.tensor([[2.0, 0], [1, 0]]), nt.tensor([[1.0], [2]])
    assert nt.linalg.solve_triangular(A, B, upper=False).tolist() == [[0.5], [nt.inf]]


def test_classic_triangular_solve():
    A, B = np.float32([[2, 1], [7, 4]]), np.float32([[[4], [8]]])
    check_op("triangular_solve", B, A, gives=(np.float32([[[1], [2]]]), A[None]))
    check_op("triangular_solve", B, A, transpose=True, gives=(np.float32([[[2], [1.5]]]), A[None]))
