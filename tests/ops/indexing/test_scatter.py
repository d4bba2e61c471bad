"""Writing to the places that an index gives."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt
from numbatensor._ops.indexing import scatter

from ...forms import check_op
from ...support import random_shape, strided
from .test_advanced import numbers

A, SOURCE = np.ones((2, 3), np.float32), np.float32([[2, 3], [4, 5]])


def test_by_element():
    index = np.int64([[2, 0], [1, 2]])
    check_op("scatter", A, 1, index, SOURCE, gives=[[3, 1, 2], [1, 4, 5]])
    check_op("scatter", A, 1, index, value=7, gives=[[7, 1, 7], [1, 7, 7]])
    check_op("scatter_add", A, 1, np.int64([[2, 0], [1, 1]]), SOURCE, gives=[[4, 1, 3], [1, 10, 1]])


def test_by_slice():
    index = np.int64([2, 0])
    check_op("index_copy", A, 1, index, SOURCE, gives=[[3, 1, 2], [5, 1, 4]])
    check_op("index_add", A, 1, index, SOURCE, alpha=2, gives=[[7, 1, 5], [11, 1, 9]])
    check_op("index_fill", A, 1, index - 3, 7, gives=[[7, 1, 7], [7, 1, 7]])


@pytest.mark.parametrize("dtype", [np.int64, np.float32])
def test_repeated_indices_all_count(rng, on, dtype):
    for _ in on.rounds(25):
        shape = list(random_shape(rng, on.numel(rng)))
        dim = rng.randrange(len(shape))
        source, _ = strided(rng, shape, dtype)
        source %= 8
        count, shape[dim] = shape[dim], rng.choice([1, 3, shape[dim], 2 * shape[dim]])
        index, expected = numbers(rng).integers(0, shape[dim], count), np.zeros(shape, dtype)
        np.add.at(expected, (slice(None),) * dim + (index,), source)
        zeros, picks, values = (
            on.tensor(np.zeros(shape, dtype)),
            on.tensor(index),
            on.tensor(source),
        )
        assert_array_equal(zeros.index_add(dim, picks, values).cpu(), expected)
        spread = picks.view([-1 if k == dim else 1 for k in range(len(shape))]).expand(source.shape)
        assert_array_equal(zeros.scatter_add(dim, spread.contiguous(), values).cpu(), expected)


def test_a_few_16_bit_rows_are_added_without_widening_the_rest(monkeypatch):
    sizes, cast = [], scatter.cast
    monkeypatch.setattr(scatter, "cast", lambda x, to: sizes.append(x.numel()) or cast(x, to))
    x = nt.zeros(1000, 8).half().index_add_(0, nt.tensor([5, 9, 5]), nt.ones(3, 8).half())
    assert (max(sizes), x.sum().item(), x[5, 0].item()) == (24, 24, 2)


@pytest.mark.parametrize("count", [1, 70, 300_000])
@pytest.mark.parametrize("bad", [-1, 5, 1 << 62])
def test_one_bad_index_anywhere_stops_all_writes(count, bad):
    for place in {0, count // 2, count - 1}:
        target, index = nt.zeros(5), nt.full((count,), 4)
        index[place] = bad
        with pytest.raises(IndexError, match=f"index {bad} is out of bounds"):
            target.scatter_(0, index, 1.0)
        assert not target.any()


@pytest.mark.parametrize(
    ("how", "with_self", "without"),
    [("prod", -6, -6), ("mean", 0, -0.5), ("amax", 2, 2), ("amin", -3, -3)],
)
def test_reducing(on, how, with_self, without):
    index, source = np.int64([2, 2]), np.float32([2, -3])
    for name in "scatter_reduce", "index_reduce":
        check_op(name, A[0], 0, index, source, how, gives=[1, 1, with_self])
    target, *operands = map(on.tensor, (5 * A[0], index, source))
    assert target.scatter_reduce(0, *operands, how, include_self=False).tolist() == [5, 5, without]


def test_put():
    x, index, source = np.ones((2, 2)), np.array([[1, -1, 1]]), np.array([5.0, 6.0, 7.0])
    check_op("put", x, index, source, True, gives=np.array([[1.0, 13.0], [1.0, 7.0]]))
    turned = nt.zeros(2, 2).T
    assert turned.put_(nt.tensor(1), nt.tensor(5.0)).tolist() == [[0, 5], [0, 0]]
    with pytest.raises(IndexError):
        turned.put_(nt.tensor([0, 4]), nt.ones(2))
    assert turned.sum() == 5


def test_a_dimension_of_size_1_may_have_any_stride(on):
    row = on.tensor(np.ones(3, np.float32)).as_strided((1, 3), (2**62, 1))
    assert row.index_add_(0, on.tensor(np.int64([0])), row * 2).tolist() == [[3, 3, 3]]
