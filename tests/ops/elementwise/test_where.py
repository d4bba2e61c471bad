"""`where`. `backends/test_kernels.py` gives it random layouts."""

import numpy as np

from ...forms import check_op

MASK, A = np.bool_([[1, 0], [0, 1]]), np.float32([[1, 2], [3, 4]])


def test_selection():
    check_op("where", MASK, A, -A[0], gives=np.float32([[1, -2], [-1, 4]]))
    check_op("Tensor.where", A, MASK, 9, gives=np.float32([[1, 9], [9, 4]]))
