"""`cat` and its relatives. `backends/test_kernels.py` gives them random layouts."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

A, B = np.arange(12, dtype=np.float32).reshape(2, 2, 3)


def test_along_a_given_dimension():
    check_op("cat", [A, B[:, :1]], 1, gives=np.concatenate([A, B[:, :1]], 1))
    check_op("stack", [A, B], -1, gives=np.stack([A, B], -1))


@pytest.mark.parametrize("name", ["vstack", "hstack", "dstack", "column_stack"])
def test_along_a_dimension_of_its_own(name):
    for arrays in ([A, B], [A[0], B[0]]):
        check_op(name, arrays, gives=getattr(np, name)(arrays))


@pytest.mark.parametrize("order", [1, -1])
def test_cat_promotes_with_an_empty_input(order):
    joined = nt.cat([nt.tensor([]), nt.tensor([[1, 2]])][::order], -1)
    assert (joined.tolist(), joined.dtype) == ([[1, 2]], nt.float32)
