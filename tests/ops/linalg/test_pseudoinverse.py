"""Ranks and pseudoinverses."""

import numpy as np

import numbatensor as nt

from ...forms import check_op
from .routes import assert_near

A = np.float32([[[4, 1], [2, 3]], [[1, 2], [2, 4]], [[0, 0], [0, 0]]])


def test_forms():
    check_op("linalg.matrix_rank", A, gives=np.int64([2, 1, 0]))
    check_op("linalg.pinv", A, gives=np.linalg.pinv(A, 1e-6))
    check_op("pinverse", A[0], gives=np.linalg.inv(A[0]))


def test_singular_values_beyond_the_dtype():
    huge = nt.full((2, 2), 2.0**127)
    assert nt.linalg.matrix_rank(huge) == 1
    assert_near(nt.linalg.pinv(huge) * 2.0**127, np.full((2, 2), 0.25))
