"""Evenly spaced values, and windows."""

import numpy as np

from ...forms import check_op


def test_arange():
    check_op("arange", 4, gives=np.int64([0, 1, 2, 3]))
    check_op("arange", 1, 0, -0.25, gives=np.float32([1, 0.75, 0.5, 0.25]))


def test_both_ends_are_included():
    check_op("linspace", -1, 2, 4, gives=np.float32([-1, 0, 1, 2]))
    check_op("logspace", -1, 3, 3, base=2, gives=np.float32([0.5, 2, 8]))
