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


def test_as_strided_scatter_counts_in_the_storage():
    line, new = np.arange(8, dtype=np.float32), np.float32([-1, -2])
    check_op("as_strided_scatter", line[:4], new, (2,), (2,), 1, gives=np.float32([0, -1, 2, -2]))
    whole, src = nt.tensor(line), nt.tensor(new)
    assert whole[2:6].as_strided_scatter(src, (2,), (1,)).tolist() == [-1, -2, 4, 5]
    assert whole[2:6].as_strided_scatter(src, (2,), (1,), 3).tolist() == [2, -1, -2, 5]
    assert whole[3::-1].as_strided_scatter(src, (2,), (1,), 0).tolist() == [3, 2, -2, -1]
    expanded = whole[:2].expand(2, 2).as_strided_scatter(src, (2,), (1,), 2)
    assert expanded.tolist() == [[0, 1], [-1, -2]]
    assert whole.tolist() == line.tolist()
    with pytest.raises(RuntimeError, match="out of bounds"):
        whole.as_strided_scatter(src, (2,), (8,))
