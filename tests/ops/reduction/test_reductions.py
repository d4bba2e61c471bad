"""Sums, products and extremes: small examples, and random layouts against NumPy in float64."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt

from ...forms import check_op
from ...support import random_shape, strided

A = np.float32([[[3, -1, 0], [2, 5, 0]], [[4, 4, -2], [1, 0.5, 0]]])


def test_nansum(on):
    a = np.float32([[1, np.nan, 2], [np.nan, np.nan, np.nan]])
    check_op("nansum", on.tensor(a), dim=1, keepdim=True, gives=np.float32([[3], [0]]))


@pytest.mark.parametrize(
    "name", ["sum", "mean", "prod", "amax", "amin", "any", "all", "argmax", "argmin"]
)
def test_along_a_dimension_and_over_all(name):
    check_op(name, A, 1, True, gives=getattr(np, name)(A, 1, keepdims=True))
    check_op(name, A, gives=getattr(np, name)(A))


def test_count_nonzero():
    check_op("count_nonzero", A, (0, 1), keepdims=True, gives=np.int64([[[4, 4, 1]]]))


@pytest.mark.parametrize("name", ["max", "min"])
def test_the_three_meanings_of_an_extreme(name):
    extreme, place, pairwise = (getattr(np, each) for each in (name, f"arg{name}", f"{name}imum"))
    check_op(name, A, gives=extreme(A))
    check_op(name, A, 2, True, gives=(extreme(A, 2, keepdims=True), place(A, 2, keepdims=True)))
    check_op(name, A, dim=nt.tensor(1), gives=(extreme(A, 1), place(A, 1)))
    check_op(name, A[0], A[1], gives=pairwise(*A))
    check_op(name, A, nt.tensor(1), gives=pairwise(A, 1))
    assert type(getattr(nt, name)(nt.tensor(A), 0)) is getattr(nt.return_types, name)
    assert getattr(nt.return_types, name).n_fields == 2


def operand(rng, on, dtype):
    array, _ = strided(rng, random_shape(rng, on.numel(rng)), dtype, unaligned=on.unaligned)
    return array, on.tensor(array)


def some_dims(rng, ndim):
    return tuple(rng.sample(range(ndim), rng.randint(1, ndim)))


@pytest.mark.parametrize("dtype", [np.bool_, np.uint8, np.float16, np.float32, np.float64])
def test_sums_and_extremes(rng, on, dtype):
    for _ in on.rounds(40):
        array, tensor = operand(rng, on, dtype)
        dims, keep = some_dims(rng, array.ndim), rng.random() < 0.5
        exact = array.astype(np.float64)
        if dtype is np.float16:
            assert_allclose(tensor.mean(dims, keep).cpu(), exact.mean(dims, keepdims=keep), 1e-3)
        else:
            assert_allclose(tensor.sum(dims, keep).cpu(), exact.sum(dims, keepdims=keep), 3e-7)
        assert_array_equal(tensor.amin(dims, keep).cpu(), array.min(dims, keepdims=keep))


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32])
def test_the_first_extreme_is_found(rng, on, dtype):
    for _ in on.rounds(50):
        array, _ = operand(rng, on, dtype)
        if dtype is np.float32:
            array -= rng.choice([0, 1999])  # the largest is then a zero, of either sign
            for _ in range(rng.choice([0, 0, 3])):
                array[tuple(map(rng.randrange, array.shape))] = rng.choice([np.nan, -0.0, np.inf])
        tensor, dim = on.tensor(array), rng.randrange(array.ndim)
        assert tensor.argmax().item() == array.argmax()
        values, indices = tensor.max(dim)
        assert_array_equal(indices.cpu(), array.argmax(dim))
        assert_array_equal(values.cpu(), array.max(dim))


@pytest.mark.portable
@pytest.mark.parametrize(("dtype", "error"), [(np.float32, 2e-7), (np.float64, 1e-14)])
def test_long_sums_do_not_drift(on, dtype, error):
    count = 10 * on.large
    tenths = on.tensor(np.full((count, 2), 0.1, dtype))
    exact = float(dtype(0.1)) * count
    for sums in (tenths.sum(0), tenths.T.contiguous().sum(1), tenths.sum() / 2):
        assert_allclose(sums.cpu(), exact, error)


def test_halves_accumulate_in_float32(on):
    count = min(on.large * 20, 3000)
    assert on.tensor(np.ones((count, 2), np.float16)).sum(0).tolist() == [count, count]


def test_a_sum_asked_for_in_float64_has_its_precision(on):
    array = np.random.default_rng(0).random((40, 30), np.float32)
    for dim in (0, 1, None):
        total = on.tensor(array).sum(dim, dtype=nt.float64)
        assert_allclose(total.cpu(), array.sum(dim, np.float64), 1e-14)


def test_sums_do_not_depend_on_the_number_of_threads(on):
    tensor = on.tensor(np.random.default_rng(0).normal(size=(4 * on.large, 3)).astype(np.float32))
    results = []
    for threads in (1, 2, 5):
        nt.set_num_threads(threads)
        results.append((tensor.sum().item(), tensor.sum(0).tolist()))
    assert results[0] == results[1] == results[2]


def test_lines_of_nothing(on):
    empty = on.tensor(np.zeros((2, 0), np.float32))
    assert (empty.sum(1).tolist(), empty.prod(1).tolist()) == ([0, 0], [1, 1])
    assert (empty.any().item(), empty.all().item()) == (False, True)
    assert math.isnan(empty.mean().item())
    with pytest.raises(IndexError, match="no extreme"):
        empty.argmax(1)


def test_both_extremes():
    check_op("aminmax", A, dim=1, keepdim=True, gives=(A.min(1)[:, None], A.max(1)[:, None]))
    assert nt.tensor(A).aminmax().max == 5


def test_nanmean():
    gaps = np.where(A > 3, np.nan, A)
    check_op("nanmean", gaps, 2, True, gives=np.nanmean(gaps, 2, keepdims=True))


def test_sum_to_size():
    check_op("Tensor.sum_to_size", np.ones((2, 3, 4)), (3, 1), gives=np.full((3, 1), 8.0))
    for size in ((2,), (1, 1, 3)):
        with pytest.raises(RuntimeError, match="not expandable"):
            nt.ones(2, 3).sum_to_size(size)
