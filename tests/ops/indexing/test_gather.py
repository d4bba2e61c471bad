"""Reading by an index. `backends/test_kernels.py` gives it random layouts."""

import numpy as np

from ...forms import check_op

A, INDEX = np.float32([[10, 11, 12], [20, 21, 22]]), np.int64([[2, 0], [1, 1]])


def test_along_a_dimension():
    check_op("gather", A, 1, INDEX, gives=np.float32([[12, 10], [21, 21]]))
    check_op("index_select", A, 1, INDEX[0], gives=np.float32([[12, 10], [22, 20]]))
    check_op("take_along_dim", A, INDEX[:1], 1, gives=np.float32([[12, 10], [22, 20]]))


def test_from_the_flattened_tensor():
    check_op("take", A, np.int64([[4, 0], [-1, 2]]), gives=np.float32([[21, 10], [22, 12]]))
