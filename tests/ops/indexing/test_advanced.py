"""Index tensors on random layouts, against NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt

from ...forms import check_op
from ...support import WIDTHS, random_shape, strided, twin


def numbers(rng):
    return np.random.default_rng(rng.getrandbits(32))


def test_index_put():
    x, key = np.zeros((2, 3), np.float32), [np.int64([0, 1, 1]), np.int64([2, 0, -1])]
    check_op("index_put", x, key, np.float32([1, 2, 3]), gives=[[0, 0, 1], [2, 0, 3]])
    check_op(
        "index_put",
        x,
        [np.int64([1, 1])],
        np.float32([1, 2, 3]),
        True,
        gives=[[0, 0, 0], [2, 4, 6]],
    )


@pytest.mark.parametrize("dtype", WIDTHS)
def test_reading_and_writing_by_indices(rng, on, dtype):
    for _ in on.rounds(25):
        shape = random_shape(rng, on.numel(rng))
        array, base = strided(rng, shape, dtype, unaligned=on.unaligned)
        expected, expected_base = twin(array, base)
        dims = sorted(rng.sample(range(len(shape)), rng.randint(1, min(len(shape), 2))))
        sizes = [shape[dim] for dim in dims]
        distinct = numbers(rng).permutation(np.prod(sizes))[: rng.randint(1, np.prod(sizes))]
        key = [slice(None)] * len(shape)
        for dim, index in zip(dims, np.unravel_index(distinct, sizes)):
            key[dim] = index - shape[dim] * rng.choice([0, 0, 1])
        ours = tuple(on.tensor(each) if isinstance(each, np.ndarray) else each for each in key)
        tensor = on.tensor(array)
        assert_array_equal(tensor[ours].cpu(), expected[tuple(key)])
        values, _ = strided(rng, expected[tuple(key)].shape, dtype)
        tensor[ours], expected[tuple(key)] = on.tensor(values), values
        on.write_back()
        assert_array_equal(base, expected_base)


@pytest.mark.parametrize("bad", [4, -5, 2**62, -(2**63)])
@pytest.mark.parametrize("count", [3, 100])
def test_a_bad_index_raises_before_anything_is_written(on, bad, count):
    x, index = on.tensor(np.zeros((4, 4), np.float32)), on.tensor(np.array([0] * count + [bad]))
    ones = x.new_ones(count + 1, 4)
    for attempt in (
        lambda: x[index],
        lambda: x[0][index],
        lambda: x[index * 0, index],
        lambda: x.__setitem__(index, 1),
        lambda: x.__setitem__((index * 0, index), 1),
        lambda: x.index_put_((index,), ones, accumulate=True),
        lambda: x.index_add_(0, index, ones),
        lambda: x.index_copy_(0, index, ones),
        lambda: x.index_fill_(0, index, 1),
        lambda: x.scatter_(0, index[:, None], 1),
    ):
        with pytest.raises(IndexError, match=f"index {bad} is out of bounds"):
            attempt()
        assert not x.any()


def test_a_source_or_index_that_overlaps_is_read_first(on):
    x = on.tensor(np.array([1, 2, 3, 0]))
    x[x] = x
    assert x.tolist() == [0, 1, 2, 3]
    x[[1, 2, 3]] = x[:3]
    assert x.tolist() == [0, 0, 1, 2]
    mask = on.tensor(np.array([True, False, False]))
    mask[1:][mask[:2]] = True
    assert mask.tolist() == [True, True, False]


def test_integers_act_before_index_tensors(on):
    assert on.tensor(np.zeros((2, 3, 4)))[1, :, [0, 2]].shape == (3, 2)


def test_writes_need_writable_memory():
    array = np.zeros(3, np.float32)
    array.flags.writeable = False
    for target in (nt.from_numpy(array), nt.zeros(1).expand(3)):
        for key in (nt.tensor([0]), nt.tensor([True, False, False])):
            with pytest.raises(RuntimeError, match=r"read-only|single memory location"):
                target[key] = 1
