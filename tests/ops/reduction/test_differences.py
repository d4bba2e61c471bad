"""Differences and integrals."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

A = np.float32([[1, 4, 9, 16], [0, -1, 5, 2]])


def test_diff():
    check_op("diff", A, 2, 1, gives=np.diff(A, 2))
    check_op("diff", A, dim=0, append=A[:1], gives=np.diff(A, axis=0, append=A[:1]))
    check_op("diff", A > 1, gives=np.diff(A > 1))


def test_trapezoid():
    check_op("trapezoid", A, dx=2, dim=0, gives=np.trapezoid(A, dx=2, axis=0))
    check_op("trapezoid", A, A[0], gives=np.trapezoid(A, A[0]))


def test_cumulative_trapezoid():
    y, x = np.float32([[1, 3, 7], [0, 2, 2]]), np.float32([0, 1, 3])
    check_op("cumulative_trapezoid", y, dx=2, gives=np.float32([[4, 14], [2, 6]]))
    check_op("cumulative_trapezoid", y, x, gives=np.float32([[2, 12], [1, 5]]))
    check_op("cumulative_trapezoid", y, dim=0, gives=np.float32([[0.5, 2.5, 4.5]]))


@pytest.mark.parametrize("edge_order", [1, 2])
def test_gradient(edge_order):
    f = np.float32([[1, 2, 4, 8], [0, 5, 1, 1], [3, 3, 9, 2]])
    rows, columns = np.float32([0, 1, 4]), np.float32([-2, 0, 0.5, 3])
    for spacing, listed in (None, ()), (2, (2,)), ([0.5, 3], (0.5, 3)), ([rows, columns],) * 2:
        expected = np.gradient(f, *listed, edge_order=edge_order)
        check_op("gradient", f, spacing=spacing, edge_order=edge_order, gives=expected)
    expected = np.gradient(f, axis=1, edge_order=edge_order)
    check_op("gradient", f.astype(int), dim=-1, edge_order=edge_order, gives=(expected,))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"edge_order": 2}, "less than the size of each dimension"),
        ({"spacing": [1]}, "1 spacings for 2 dimensions"),
        ({"spacing": [nt.ones(4)], "dim": 1}, "a vector of 3 coordinates"),
        ({"dim": (0, -2)}, "duplicate"),
    ],
)
def test_gradient_refuses(options, message):
    with pytest.raises(RuntimeError, match=message):
        nt.gradient(nt.ones(2, 3), **options)
