"""Copies and fills. `backends/test_kernels.py` gives them random layouts."""

import numpy as np

import numbatensor as nt

from ...forms import assert_gives, check_op

A = np.float32([[1, 2, 3], [4, 5, 6]])


def test_a_clone_keeps_the_order_of_dimensions_and_contiguous_does_not():
    x = nt.tensor(A).T
    copies = nt.clone(x), x.clone(), x.contiguous()
    assert_gives(copies, [A.T] * 3)
    assert [each.stride() for each in copies] == [(1, 3), (1, 3), (2, 1)]
    assert x.data_ptr() not in [each.data_ptr() for each in copies]


def test_overwriting():
    check_op("fill_", A, 7, gives=A * 0 + 7)
    check_op("zero_", A, gives=A * 0)
    check_op("Tensor.copy_", A, np.int64([7, 8, 9]), gives=np.float32([[7, 8, 9]] * 2))


def test_narrow_copy():
    check_op("narrow_copy", A, 1, 1, 2, gives=A[:, 1:])


def test_fill_leaves_its_input():
    check_op("fill", np.zeros(2, np.float32), 2, gives=np.float32([2, 2]))
    x = nt.zeros(2, 3).T
    assert (nt.fill(x, nt.tensor(1)).stride(), x.sum().item()) == ((1, 3), 0)
