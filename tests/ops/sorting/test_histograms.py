"""Counting values in bins."""

import numpy as np

from ...forms import check_op

A = np.float32([0, 0.5, 1, 1, 2.5, 4, 9])


def test_histc():
    check_op("histc", A, 4, 0, 4, gives=np.float32([2, 2, 1, 1]))
    check_op("histc", A, 3, gives=np.float32([5, 1, 1]))


def test_histogram():
    expected = np.histogram(A, 4, (0, 4), True, A)
    parts = tuple(each.astype(np.float32) for each in expected)
    check_op("histogram", A, 4, range=(0, 4), weight=A, density=True, gives=parts)
    check_op("histogram", A, np.float32([0, 1, 9]), gives=([2, 5], [0, 1, 9]))
