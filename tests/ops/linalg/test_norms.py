"""The norms of `linalg`."""

import math

import numpy as np
import pytest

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
