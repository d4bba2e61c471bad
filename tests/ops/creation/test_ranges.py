"""Evenly spaced values, and windows."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op


def test_arange():
    check_op("arange", 4, gives=np.int64([0, 1, 2, 3]))
    check_op("arange", 1, 0, -0.25, gives=np.float32([1, 0.75, 0.5, 0.25]))


def test_both_ends_are_included():
    check_op("linspace", -1, 2, 4, gives=np.float32([-1, 0, 1, 2]))
    check_op("logspace", -1, 3, 3, base=2, gives=np.float32([0.5, 2, 8]))


@pytest.mark.filterwarnings("ignore:range.. is deprecated")
def test_range_includes_its_end():
    check_op("range", 1, 2, 0.5, gives=np.float32([1, 1.5, 2]))
    assert nt.range(5, 0, -2, dtype=nt.int32).tolist() == [5, 3, 1]
    with pytest.warns(UserWarning, match="use arange"):
        assert nt.range(1, 1).tolist() == [1]
    for args in (1, 0), (0, 1, 0), (0, np.inf), (0, 1e300), (0, 1, 0.5):
        with pytest.raises(RuntimeError, match=r"^range\(\)"):
            nt.range(*args, dtype=nt.int64)
