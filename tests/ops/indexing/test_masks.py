"""Select, fill and find by a mask."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt

from ...forms import assert_gives, check_op
from ...support import WIDTHS, random_shape, strided
from .test_advanced import numbers

A, MASK = np.float32([[1, 2, 3], [4, 5, 6]]), np.bool_([[1, 0, 0], [0, 1, 1]])


def test_reading():
    check_op("masked_select", A, MASK[1], gives=np.float32([2, 3, 5, 6]))
    check_op("nonzero", MASK, gives=np.int64([[0, 0], [1, 1], [1, 2]]))
    check_op("argwhere", A - 1, gives=np.argwhere(A - 1))
    assert_gives(nt.tensor(MASK).nonzero(as_tuple=True), MASK.nonzero())


def test_writing():
    filled, scattered = np.float32([[[9, 2, 3], [4, 9, 9]], [[-1, 2, 3], [4, -2, -3]]])
    check_op("masked_fill", A, MASK, 9, gives=filled)
    check_op("masked_scatter", A, MASK, -A, gives=scattered)
    x, mask = nt.tensor(A), nt.tensor(MASK)
    assert x.masked_fill_(mask, 9) is x
    assert_gives(x, filled)
    assert x.masked_scatter_(mask, nt.tensor(-A)) is x
    assert_gives(x, scattered)


@pytest.mark.parametrize("dtype", WIDTHS)
def test_masks(rng, on, dtype):
    for _ in on.rounds(15):
        shape = random_shape(rng, on.numel(rng))
        (array, _), (mask, _) = strided(rng, shape, dtype), strided(rng, shape, np.bool_)
        mask[...] = numbers(rng).random(shape) < rng.choice([0, 0.02, 0.5, 0.99, 1])
        tensor, picks = on.tensor(array), on.tensor(mask)
        assert_array_equal(tensor[picks].cpu(), array[mask])
        assert_array_equal(picks.nonzero().cpu(), np.argwhere(mask))
        assert_array_equal(tensor.masked_fill(picks, 7).cpu(), np.where(mask, 7, array))
        source, _ = strided(rng, (int(mask.sum()) + rng.randrange(2),), dtype)
        expected = array.copy()
        expected[mask] = source[: mask.sum()]
        assert_array_equal(tensor.masked_scatter(picks, on.tensor(source)).cpu(), expected)


@pytest.mark.parametrize("shape", [(1, 1), (3, 1, 43), (64, 64), (17, 241), (2,) * 9])
@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_nonzero_of_few_elements_and_of_more(shape, share):
    mask = np.random.default_rng(0).random(shape) < share
    assert_array_equal(nt.tensor(mask).nonzero(), np.argwhere(mask))


def test_nonzero_static_cuts_or_pads():
    matrix = np.float32([[0, 2], [3, 0]])
    check_op("nonzero_static", matrix, size=1, gives=np.int64([[0, 1]]))
    check_op("nonzero_static", matrix, size=3, fill_value=7, gives=[[0, 1], [1, 0], [7, 7]])
    assert nt.tensor(1).nonzero_static(size=2).shape == (2, 0)
    assert nt.zeros(0).nonzero_static(size=1).tolist() == [[-1]]
    with pytest.raises(RuntimeError, match="size must not be negative"):
        nt.ones(1).nonzero_static(size=-1)
