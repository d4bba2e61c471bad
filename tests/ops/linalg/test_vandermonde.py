"""Matrices of powers."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

X = np.float32([0, -2, 3])


def test_forms():
    check_op("vander", X, gives=np.vander(X).astype(np.float32))
    check_op("vander", X.astype(np.int8), 7, True, gives=np.vander(X, 7, True).astype(np.int64))
    check_op("vander", X, 0, gives=np.empty((3, 0), np.float32))
    check_op("linalg.vander", X[None], N=2, gives=np.float32([[[1, 0], [1, -2], [1, 3]]]))


def test_bad_sizes():
    with pytest.raises(RuntimeError, match="expected a vector and N >= 0"):
        nt.vander(nt.ones(2), -1)
    with pytest.raises(RuntimeError, match="N must be greater than 1"):
        nt.linalg.vander(nt.ones(1))
