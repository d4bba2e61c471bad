"""Sorting and selection, against NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt

from ...forms import assert_gives, check_op

A = np.float32([[3, 1, 3, 2], [0, 9, -1, 4]])


def test_sort():
    order = np.int64([[0, 2, 3, 1], [1, 3, 0, 2]])
    check_op("argsort", A, 1, True, gives=order)
    check_op("sort", A, 1, True, gives=(np.take_along_axis(A, order, 1), order))


def test_selection():
    check_op("topk", A, 2, 1, largest=False, gives=([[1, 2], [-1, 0]], [[1, 3], [2, 0]]))
    check_op("median", A, 1, True, gives=([[2], [0]], [[3], [0]]))
    assert_gives(nt.median(nt.tensor(A)), np.float32(2))


def test_results_have_classes_of_their_own():
    x, classes = nt.tensor(A), nt.return_types
    assert list(map(type, (x.sort(), x.topk(1), x.median(0)))) == [
        classes.sort,
        classes.topk,
        classes.median,
    ]


@pytest.mark.portable
def test_rows_are_sorted_on_several_threads():
    array = np.random.default_rng(0).integers(0, 50, (301, 2000)).astype(np.float32)
    nt.set_num_threads(3)
    assert_array_equal(nt.from_numpy(array).argsort(), array.argsort(kind="stable"))


@pytest.mark.parametrize("scale", [1, 1 << 40])
@pytest.mark.parametrize("dtype", [np.int64, np.float64])
def test_wide_values_are_sorted_stably(dtype, scale):
    array = (np.random.default_rng(0).integers(-40, 40, (3, 900)) * scale).astype(dtype)
    if dtype is np.float64:
        array[0, ::7], array[1, ::5] = np.nan, -0.0
    x = nt.from_numpy(array)
    assert_array_equal(x.argsort(), array.argsort(kind="stable"))
    backward = np.where(np.isnan(array), -np.inf, -array).argsort(kind="stable")
    assert_array_equal(x.T.argsort(0, descending=True).T, backward)
    assert_array_equal(x.topk(200).indices, backward[:, :200])
    expected = np.unique(array[1:], return_inverse=True, return_counts=True)
    for found, wanted in zip(x[1:].unique(True, True, True), expected, strict=True):
        assert_array_equal(found, wanted, strict=True)


@pytest.mark.parametrize("largest", [True, False])
@pytest.mark.parametrize("dtype", ["bool", "uint8", "uint32", "int64", "bfloat16", "float32"])
def test_topk_of_long_lines_is_the_start_of_a_stable_sort(dtype, largest):
    numbers = np.random.default_rng(0)
    for shape, dim in (((1_100_001,), 0), ((3, 12_800), -1), ((2, 1031, 20), 1)):
        for spread, nan in ((3, False), (10**6, False), (10**6, True)):
            x = nt.from_numpy(numbers.integers(-spread, spread, shape)).to(getattr(nt, dtype))
            if nan and x.is_floating_point():
                x.view(-1)[::41] = np.nan
            order = x.argsort(dim, descending=largest)
            for k in (1, 7, 100):
                assert nt.equal(x.topk(k, dim, largest).indices, order.narrow(dim, 0, k))


def test_float16_is_put_in_order():
    for seed in range(5):
        x = nt.from_numpy(np.random.RandomState(seed).randint(-4, 5, 20_000).astype(np.float16))
        assert (x.unique().tolist(), x.median().item()) == ([*range(-4, 5)], 0)


def test_msort():
    check_op("msort", A, gives=np.sort(A, 0))
