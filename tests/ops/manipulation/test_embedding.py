"""One tensor in a part of another."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import assert_gives, check_op

A = np.float32([[1, 2, 3], [4, 5, 6]])


def test_slices():
    check_op("select_scatter", A, -A[:, 0], 1, 2, gives=[[1, 2, -1], [4, 5, -4]])
    check_op("slice_scatter", A, -A[:, :2], 1, step=2, gives=[[-1, 2, -2], [-4, 5, -5]])


def test_diagonals():
    check_op("diag_embed", A, 1, gives=np.stack([np.diag(row, 1) for row in A]))
    check_op("diagflat", A, -1, gives=np.diagflat(A, -1))
    check_op("block_diag", A[0], A[:, :1], gives=[[1, 2, 3, 0], [0, 0, 0, 1], [0, 0, 0, 4]])


@pytest.mark.parametrize(("shape", "wrap"), [((7, 3), True), ((7, 3), False), ((2, 2, 2), False)])
def test_fill_diagonal(shape, wrap):
    expected = np.zeros(shape, np.float32)
    np.fill_diagonal(expected, 5, wrap)
    assert_gives(nt.zeros(shape).fill_diagonal_(5, wrap), expected)


def test_diagonal_scatter():
    check_op("diagonal_scatter", np.zeros((2, 3)), np.ones(2), 1, gives=np.eye(2, 3, 1))
