"""Looking values up, and counting them."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt

from ...forms import check_op
from ...support import calls


def test_searchsorted():
    row, values = np.float32([1, 3, 3, 7]), np.float32([[0, 3], [4, 9]])
    check_op("searchsorted", row, values, gives=np.int64([[0, 1], [3, 4]]))
    check_op("searchsorted", row, values, right=True, gives=np.int64([[0, 3], [3, 4]]))


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float16, np.float64])
@pytest.mark.parametrize("side", ["left", "right"])
def test_searchsorted_in_rows(dtype, side):
    numbers = np.random.default_rng(0)
    for count, length, sought in (3, 0, 2), (3, 2, 0), (5, 1, 4), (2, 77, 9001), (3001, 6, 7):
        rows, values = (numbers.integers(0, 9, (count, n)).astype(dtype) for n in (length, sought))
        if rows.dtype.kind == "f":
            rows[rows == 3], values[values == 4] = np.nan, np.nan
        rows = np.sort(rows.astype(float)).astype(dtype)
        expected = [row.searchsorted(each, side) for row, each in zip(rows, values)]
        assert_array_equal(nt.searchsorted(nt.tensor(rows), nt.tensor(values), side=side), expected)


def test_no_call_is_made_for_each_row():
    x = nt.rand(10_000, 4) + 1
    assert calls(lambda: nt.searchsorted(x, x)) < 2000


@pytest.mark.parametrize("count", [3, 40], ids=["compared", "sorted"])
def test_isin(count):
    elements, tests = np.int64([[0, 1], [4, 7]]), np.arange(count) * 2
    check_op("isin", elements, tests, gives=np.bool_([[1, 0], [1, 0]]))
    check_op("isin", elements, tests, invert=True, gives=np.bool_([[0, 1], [0, 1]]))


def test_bincount():
    values = np.int64([3, 0, 3])
    check_op("bincount", values, minlength=5, gives=np.int64([1, 0, 0, 2, 0]))
    check_op("bincount", values, np.float32([0.5, 2, 1]), gives=np.float32([2, 0, 0, 1.5]))


def test_bucketize():
    check_op("bucketize", np.float32([0, 1, 5]), np.float32([1, 3]), right=True, gives=[0, 1, 2])


@pytest.mark.parametrize("wrap", [int, nt.tensor])
def test_a_number_beyond_the_range_of_the_dtype(wrap):
    levels = nt.tensor([1, 100, 200], dtype=nt.uint8)
    assert [nt.bucketize(wrap(each), levels).item() for each in (300, -1, 100)] == [3, 0, 1]
    assert not (nt.isin(wrap(356), levels) or nt.isin(levels, wrap(356)).any())
    halves = nt.tensor([1, nt.inf], dtype=nt.half)
    assert nt.searchsorted(halves, wrap(70_000), right=True).item() == 1
