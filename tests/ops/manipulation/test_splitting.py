"""Cutting a tensor into views."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import numbatensor as nt

from ...forms import assert_gives, check_op

A = np.arange(40).reshape(2, 5, 4)


def test_by_lengths():
    check_op("split", A, 2, 1, gives=np.split(A, [2, 4], 1))
    check_op("Tensor.split", A, [1, 4], 1, gives=np.split(A, [1], 1))
    check_op("split_with_sizes", A, [3, 0, 2], 1, gives=np.split(A, [3, 3], 1))


def test_by_a_count_or_by_indices():
    check_op("chunk", A, 4, 1, gives=np.split(A, [2, 4], 1))
    check_op("tensor_split", A, 4, 1, gives=np.array_split(A, 4, 1))
    check_op("vsplit", A, 2, gives=np.vsplit(A, 2))
    check_op("hsplit", A, [1, 3], gives=np.hsplit(A, [1, 3]))
    check_op("dsplit", A, 2, gives=np.dsplit(A, 2))


def test_into_slices():
    check_op("unbind", A, 2, gives=A.transpose(2, 0, 1))
    assert_gives(tuple(nt.tensor(A)), A)


@given(st.integers(1, 9), st.integers(0, 1))
def test_splitting_inverts_joining(size, dim):
    x = nt.arange(35).view(5, 7)
    for pieces in (x.split(size, dim), x.chunk(size, dim), x.tensor_split(size, dim)):
        assert nt.equal(nt.cat(pieces, dim), x)
    assert nt.equal(nt.stack(x.unbind(dim), dim), x)


def test_unsafe_split_is_split():
    check_op("unsafe_split", np.arange(3), 2, gives=([0, 1], [2]))
