"""`unique`."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt

from ...forms import check_op
from ...support import calls


def test_values_places_and_counts():
    check_op(
        "unique",
        np.int64([[5, 2], [5, -1]]),
        return_inverse=True,
        return_counts=True,
        gives=([-1, 2, 5], [[2, 1], [2, 0]], [1, 1, 2]),
    )


@pytest.mark.parametrize("dim", [0, 1])
def test_no_call_is_made_for_each_row(dim):
    x = nt.rand(10_000, 4) + 1
    assert calls(lambda: x.unique(dim=dim)) < 2000


def test_unique_slices_take_memory_in_proportion():
    x = nt.rand(2, 100_000)
    x.unique(dim=0)
    tracemalloc.start()
    x.unique(dim=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 * x.nbytes


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint16, np.int64, np.float32, np.float64])
def test_unique_slices(dtype):
    numbers = np.random.default_rng(0)
    for shape, dim in (
        ((200,), 0),
        ((200, 3), 0),
        ((2, 200, 2), 1),
        ((2, 1), 1),
        ((9, 70), 0),
        ((0, 3), 0),
    ):
        array = numbers.choice([-300, -1, 0, 2, 257], shape).astype(dtype)
        if array.dtype.kind == "f":
            array *= numbers.choice([-1, 1] * 9 + [np.nan, -np.nan], shape)
        expected = np.unique(array, False, True, True, dim, equal_nan=False)
        found = nt.tensor(array).unique(True, True, True, dim)
        assert_array_equal(found[0], expected[0], strict=True)
        assert_array_equal(found[0].index_select(dim, found[1]), array)
        assert_array_equal(found[2], expected[2])


def test_unique_rows_that_differ_only_at_their_end():
    x = nt.zeros(4, 500)
    x[:, -1] = nt.tensor([2, -1, 2, 0])
    assert x.unique(dim=0)[:, -1].tolist() == [-1, 0, 2]


def test_runs():
    runs = np.int64([4, 4, 1, 4, 4, 4])
    check_op(
        "unique_consecutive", runs, True, True, gives=([4, 1, 4], [0, 0, 1, 2, 2, 2], [2, 1, 3])
    )
    check_op(
        "unique_consecutive", runs.reshape(3, 2).T[:, [0, 2, 1]], dim=1, gives=[[4, 1], [4, 4]]
    )
