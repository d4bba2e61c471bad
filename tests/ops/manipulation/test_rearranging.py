"""Copies that are flipped, rolled, repeated or cut to a triangle."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import assert_gives, check_op

A = np.arange(1, 13, dtype=np.float32).reshape(3, 4)


def test_flips():
    check_op("flip", A, (0, 1), gives=A[::-1, ::-1])
    check_op("flipud", A, gives=A[::-1])
    check_op("fliplr", A, gives=A[:, ::-1])
    assert_gives(reversed(nt.tensor(A)), A[::-1])


@pytest.mark.parametrize("k", range(-1, 4))
def test_turns_and_rolls(k):
    check_op("rot90", A, k, gives=np.rot90(A, k))
    check_op("roll", A, k, gives=np.roll(A, k))
    check_op("roll", A, (k, 1), (1, 0), gives=np.roll(A, (k, 1), (1, 0)))


def test_repeats():
    check_op("Tensor.repeat", A, 2, 1, 3, gives=np.tile(A, (2, 1, 3)))
    check_op("tile", A, (2,), gives=np.tile(A, 2))
    check_op("repeat_interleave", A, 2, 1, gives=A.repeat(2, 1))
    check_op("repeat_interleave", A, np.int64([2, 0, 1]), 0, gives=A[[0, 0, 2]])


@pytest.mark.parametrize("name", ["tril", "triu", "diag"])
@pytest.mark.parametrize("diagonal", [-1, 0, 2])
def test_diagonals(name, diagonal):
    check_op(name, A, diagonal, gives=getattr(np, name)(A, diagonal))


def test_a_vector_goes_on_a_diagonal():
    check_op("diag", A[0], 1, gives=np.diag(A[0], 1))
