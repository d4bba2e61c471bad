"""Random layouts through every kernel, against NumPy.

Operands touch guard pages, and the gaps of a strided output are compared too: so these also prove
that no kernel reads or writes outside its buffers.
"""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt

from .support import WIDTHS, guarded, random_numel, random_shape, strided, twin

pytestmark = pytest.mark.usefixtures("stores")
every_width = pytest.mark.parametrize("dtype", WIDTHS)
tensor = nt.from_numpy


def same(actual, expected, *context):
    if actual.shape != expected.shape or not np.array_equal(actual, expected):
        where = [(each.shape, each.strides, each.ctypes.data % 64) for each in context]
        assert_array_equal(actual, expected, strict=True, err_msg=str(where))


def output(rng, shape, dtype):
    """A random destination, and a check that it and its surroundings end up as they should."""
    view, base = strided(rng, shape, dtype)
    expected_view, expected_base = twin(view, base)

    def check(expected, *context):
        expected_view[...] = expected
        same(base, expected_base, view, *context)

    return tensor(view), check


@every_width
def test_copy(rng, dtype):
    for _ in range(120):
        shape = random_shape(rng, random_numel(rng))
        source, _ = strided(rng, shape, dtype, broadcast=True)
        out, check = output(rng, shape, dtype)
        out.copy_(tensor(source))
        check(source, source)


@every_width
def test_permutation(rng, dtype):
    for _ in range(120):
        shape = random_shape(rng, rng.randint(140_000, 400_000), rng.randint(2, 6))
        source = guarded(rng, shape, dtype).transpose(rng.sample(range(len(shape)), len(shape)))
        out = guarded(rng, source.shape, dtype)
        tensor(out).copy_(tensor(source))
        same(out, source, out, source)
        same(tensor(source).contiguous().numpy(), source, source)


@every_width
@pytest.mark.parametrize("channels", [2, 3, 4, 5])
def test_interleaving(rng, dtype, channels):
    for pixels in (1, 171, 4096, 70_001):
        for shape in ((2, pixels, channels), (2, channels, pixels)):
            source = guarded(rng, shape, dtype).transpose(0, 2, 1)
            out = guarded(rng, source.shape, dtype)
            tensor(out).copy_(tensor(source))
            same(out, source, source)


def test_contiguous_copy_of_every_small_size(rng):
    for size in range(200):
        source, out = guarded(rng, (size,), np.uint8), guarded(rng, (size,), np.uint8)
        tensor(out).copy_(tensor(source))
        same(out, source)


@every_width
def test_fill(rng, dtype):
    for _ in range(40):
        out, check = output(rng, random_shape(rng, random_numel(rng)), dtype)
        out.fill_(77)
        check(77)


@every_width
def test_where(rng, dtype):
    for _ in range(50):
        shape = random_shape(rng, random_numel(rng))
        mask, a, b = (strided(rng, shape, of, True)[0] for of in (np.bool_, dtype, dtype))
        expected = np.where(mask, a, b)
        same(nt.where(tensor(mask), tensor(a), tensor(b)).numpy(), expected, mask, a, b)
        same(nt.where(tensor(mask), 5, tensor(b)).numpy(), np.where(mask, dtype(5), b), mask, b)
        out, check = output(rng, expected.shape, dtype)
        nt.where(tensor(mask), tensor(a), tensor(b), out=out)
        check(expected, mask, a, b)


def test_arithmetic_with_casts_on_both_sides(rng):
    for _ in range(150):
        shape = random_shape(rng, random_numel(rng))
        a, b = (strided(rng, shape, rng.choice([np.uint8, np.float32]), True)[0] for _ in "ab")
        same((tensor(a) - tensor(b)).numpy(), a - b, a, b)
        out, check = output(rng, (a - b).shape, rng.choice([np.float32, np.float64]))
        nt.sub(tensor(a), tensor(b), out=out)
        check(a - b, a, b)


def test_arithmetic_in_place(rng):
    for _ in range(80):
        shape = random_shape(rng, random_numel(rng))
        other, _ = strided(rng, shape, np.int32, broadcast=True)
        out, check = output(rng, shape, np.int32)
        expected = out.numpy() * other + 3
        out.mul_(tensor(other)).add_(3)
        check(expected, other)


@every_width
def test_cat_and_stack(rng, dtype):
    for _ in range(70):
        count = rng.choice([1, 2, 2, 3, 7, 40])
        shape = random_shape(rng, random_numel(rng) // count + 1)
        stacking = rng.random() < 0.3
        dim = rng.randrange(len(shape) + stacking)
        plain = rng.random() < 0.7
        arrays = []
        for _ in range(count):
            sizes = list(shape)
            if not stacking:
                sizes[dim] = rng.choice([sizes[dim], rng.randint(0, 2 * sizes[dim])])
            arrays.append(guarded(rng, sizes, dtype) if plain else strided(rng, sizes, dtype)[0])
        join, expected = (nt.stack, np.stack) if stacking else (nt.cat, np.concatenate)
        expected = expected(arrays, dim)
        tensors = list(map(tensor, arrays))
        same(join(tensors, dim).numpy(), expected, *arrays)
        out = guarded(rng, expected.shape, dtype)
        join(tensors, dim, out=tensor(out))
        same(out, expected, *arrays)
        if expected.size:
            out, check = output(rng, expected.shape, dtype)
            join(tensors, dim, out=out)
            check(expected, *arrays)


@every_width
def test_gather_and_index_select(rng, dtype):
    for _ in range(50):
        shape = random_shape(rng, random_numel(rng))
        source, _ = strided(rng, shape, dtype)
        dim = rng.randrange(len(shape))
        length = rng.randint(1, 2 * shape[dim])
        index_dtype = rng.choice([np.int64, np.int32])

        index, _ = strided(rng, (*shape[:dim], length, *shape[dim + 1 :]), index_dtype)
        index %= shape[dim]
        expected = np.take_along_axis(source, index, dim)
        same(tensor(source).gather(dim, tensor(index)).numpy(), expected, source, index)

        index, _ = strided(rng, (length,), index_dtype)
        index %= shape[dim]
        expected = np.take(source, index, dim)
        same(tensor(source).index_select(dim, tensor(index)).numpy(), expected, source, index)
        out, check = output(rng, expected.shape, dtype)
        nt.index_select(tensor(source), dim, tensor(index), out=out)
        check(expected, source, index)


@pytest.mark.parametrize("bad", [-1, 1000, 2**62, -(2**63)])
def test_one_bad_index_among_many_is_never_followed(rng, bad):
    source, index = guarded(rng, (1000, 4), np.int32), np.zeros(200_000, np.int64)
    index[rng.randrange(len(index))] = bad
    with pytest.raises(IndexError, match=f"index {bad} is out of bounds"):
        tensor(source).index_select(0, tensor(index))
    with pytest.raises(RuntimeError, match=f"index {bad} is out of bounds"):
        tensor(source).gather(0, tensor(index).view(-1, 4))


@pytest.mark.parametrize("threads", [1, 3, 8])
def test_any_number_of_threads(rng, threads):
    nt.set_num_threads(threads)
    assert nt.get_num_threads() == threads
    a = guarded(rng, (701, 1003), np.int32)
    same(tensor(a).t().contiguous().numpy(), a.T)
    same((tensor(a) + 1).numpy(), a + 1)
    same(nt.cat([tensor(a)] * 3, 1).numpy(), np.hstack([a] * 3))


def test_overlapping_writes_read_the_source_first(rng):
    for _ in range(150):
        side = rng.choice([4, 9, 300])
        array = guarded(rng, (2 * side, 2 * side), np.int32)
        expected = array.copy()
        keys = [tuple(slice(at, at + side) for at in rng.choices(range(3), k=2)) for _ in "ab"]
        source, expected_source = tensor(array)[keys[1]], expected[keys[1]]
        if rng.random() < 0.5:
            source, expected_source = source.t(), expected_source.T
        if rng.random() < 0.5:
            tensor(array)[keys[0]] = source
            expected[keys[0]] = expected_source.copy()
        else:
            tensor(array)[keys[0]].add_(source)
            expected[keys[0]] += expected_source.copy()
        same(array, expected)
