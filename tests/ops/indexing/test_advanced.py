"""Masks, index tensors, scatters and resampling on random layouts, against NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt

from ...support import WIDTHS, random_shape, strided, twin


def numbers(rng):
    return np.random.default_rng(rng.getrandbits(32))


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


def test_a_ramp_stays_a_ramp_when_resampled(rng, on):
    for _ in on.rounds(30):
        side = int(on.numel(rng) ** 0.5 / 2) + 2
        shape = (
            rng.randint(1, 2),
            rng.choice([1, 3, 4]),
            rng.randint(2, side),
            rng.randint(2, side),
        )
        array, _ = strided(rng, shape, np.float32, unaligned=on.unaligned)
        array[...] = np.linspace(0, 1, shape[2])[:, None] + np.linspace(0, 8, shape[3])
        size = rng.randint(2, 2 * side), rng.randint(2, 2 * side)
        result = nt.nn.functional.interpolate(on.tensor(array), size, None, "bilinear", True)
        expected = np.linspace(0, 1, size[0])[:, None] + np.linspace(0, 8, size[1])
        assert_allclose(result.cpu(), np.broadcast_to(expected, result.shape), atol=1e-4)
