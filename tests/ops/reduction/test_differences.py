"""Differences and integrals."""

import numpy as np

from ...forms import check_op

A = np.float32([[1, 4, 9, 16], [0, -1, 5, 2]])


def test_diff():
    check_op("diff", A, 2, 1, gives=np.diff(A, 2))
    check_op("diff", A, dim=0, append=A[:1], gives=np.diff(A, axis=0, append=A[:1]))
    check_op("diff", A > 1, gives=np.diff(A > 1))


def test_trapezoid():
    check_op("trapezoid", A, dx=2, dim=0, gives=np.trapezoid(A, dx=2, axis=0))
    check_op("trapezoid", A, A[0], gives=np.trapezoid(A, A[0]))
