"""The kernels that end a row on a partial vector, for rows of every short length, against NumPy.

Operands touch guard pages.
"""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt
from numbatensor.nn import functional as F

from ..support import WIDTHS, guarded, strided

every_float = pytest.mark.parametrize("dtype", [np.float32, np.float64])
LENGTHS = [*range(1, 36), 63, 64, 65, 127, 129, 513, 1100]


def cubes(rng, dtype):
    for length in LENGTHS:
        for shape in (1, 2, length), (3, rng.randint(5, 70), length):
            array = guarded(rng, shape, dtype)
            array[...] = np.random.default_rng(rng.getrandbits(32)).normal(1, 2, shape)
            yield array, array.astype(np.longdouble)


def close(found, exact):
    tolerance = 100 * nt.finfo(found.dtype).eps
    assert_allclose(found.numpy(), exact, rtol=tolerance, atol=tolerance)


@every_float
@pytest.mark.parametrize("dim", [0, 1, 2])
def test_reductions_and_scans(rng, dtype, dim):
    for array, exact in cubes(rng, dtype):
        x = nt.from_numpy(array)
        close(x.sum(dim), exact.sum(dim))
        close(x.norm(dim=dim), np.sqrt((exact * exact).sum(dim)))
        close(x.cumsum(dim), exact.cumsum(dim))
        array.flat[rng.randrange(array.size)] = np.nan
        assert_array_equal(x.amax(dim), array.max(dim))
        assert_array_equal(x.argmax(dim), array.argmax(dim))


@every_float
@pytest.mark.parametrize("dim", [0, 1, 2])
def test_softmax(rng, dtype, dim):
    for array, exact in cubes(rng, dtype):
        for special in np.nan, np.inf, -np.inf:
            place = rng.randrange(array.size)
            array.flat[place] = exact.flat[place] = special
        with np.errstate(invalid="ignore"):
            shifted = exact - exact.max(dim, keepdims=True)
        expected = shifted - np.log(np.exp(shifted).sum(dim, keepdims=True))
        close(nt.from_numpy(array).log_softmax(dim), expected)
        close(nt.from_numpy(array).softmax(dim), np.exp(expected))


@every_float
def test_layer_norm(rng, dtype):
    for array, exact in cubes(rng, dtype):
        x, shape = nt.from_numpy(array), array.shape[-1:]
        standard = (exact - exact.mean(2, keepdims=True)) / np.sqrt(exact.var(2)[..., None] + 0.5)
        weight, bias = (guarded(rng, shape, dtype) for _ in "wb")
        weight[...], bias[...] = array[0, :2]
        close(F.layer_norm(x, shape, eps=0.5), standard)
        close(F.layer_norm(x, shape, None, nt.from_numpy(bias), 0.5), standard + bias)
        found = F.layer_norm(x, shape, nt.from_numpy(weight), nt.from_numpy(bias), 0.5)
        close(found, standard * weight + bias)


@every_float
def test_rms_norm(rng, dtype):
    for array, exact in cubes(rng, dtype):
        x, shape = nt.from_numpy(array), array.shape[-1:]
        scaled = exact / np.sqrt((exact * exact).mean(2, keepdims=True) + 0.5)
        weight = guarded(rng, shape, dtype)
        weight[...] = array[0, 0]
        close(F.rms_norm(x, shape, eps=0.5), scaled)
        close(F.rms_norm(x, shape, nt.from_numpy(weight), 0.5), scaled * weight)


@pytest.mark.parametrize("dtype", WIDTHS)
def test_pads_and_rolls(rng, dtype):
    modes = {"constant": "constant", "reflect": "reflect", "replicate": "edge", "circular": "wrap"}
    for length in LENGTHS:
        shape = rng.randint(1, 3), rng.randint(1, 4), rng.randint(1, 40), length
        array = guarded(rng, shape, dtype) if rng.random() < 0.5 else strided(rng, shape, dtype)[0]
        x, dims = nt.from_numpy(array), rng.randint(2, 3)
        pairs = [(rng.randrange(size), rng.randrange(size)) for size in shape[-dims:]]
        amounts = [amount for pair in pairs[::-1] for amount in pair]
        for mode, name in modes.items():
            expected = np.pad(array, [(0, 0)] * (4 - dims) + pairs, name)
            assert_array_equal(F.pad(x, amounts, mode), expected)
        shifts, dims = [rng.randint(-50, 50) for _ in "ab"], rng.sample(range(4), 2)
        assert_array_equal(x.roll(shifts, dims), np.roll(array, shifts, dims))


@pytest.mark.parametrize("dtype", WIDTHS)
@pytest.mark.usefixtures("on")
def test_pads_and_rolls_that_are_large_enough_to_stream(rng, dtype):
    for inner in (8, 8, 9), (5, 30, 3), (2, 3, 700), (1, 2, 9000):
        shape = 1 + (1 << 18) // (np.dtype(dtype).itemsize * int(np.prod(inner))), *inner
        array = guarded(rng, shape, dtype)
        x = nt.from_numpy(array)
        for pairs in [(1, 2), (3, 0)], [(2, 1), (0, 0)], [(0, 0), (9, 1)]:
            amounts, everywhere = [*pairs[1], *pairs[0]], [(0, 0), (0, 0), *pairs]
            assert_array_equal(F.pad(x, amounts), np.pad(array, everywhere))
            assert_array_equal(F.pad(x, amounts, "replicate"), np.pad(array, everywhere, "edge"))
        assert_array_equal(x.roll((1, -2), (1, 2)), np.roll(array, (1, -2), (1, 2)))


@pytest.mark.parametrize("dtype", WIDTHS)
def test_rows_in_reverse(rng, dtype):
    for length in (*range(1, 20), 31, 32, 33, 70):
        array = guarded(rng, (rng.choice([2, 700]), length), dtype)
        assert_array_equal(nt.from_numpy(array).flip(-1), array[:, ::-1])
    pixels = guarded(rng, (3, 2001, 3), dtype)
    assert_array_equal(nt.from_numpy(pixels).flip(-1), pixels[..., ::-1])


@pytest.mark.parametrize("dtype", WIDTHS)
def test_triangles(rng, dtype):
    for length in LENGTHS:
        rows = rng.randint(1, 90)
        array = guarded(rng, (rng.randint(1, 5), rows, length), dtype)
        for diagonal in 0, rng.randint(-rows - 1, length + 1):
            assert_array_equal(nt.from_numpy(array).tril(diagonal), np.tril(array, diagonal))
            assert_array_equal(nt.from_numpy(array).triu(diagonal), np.triu(array, diagonal))


def test_scatter_within_rows(rng):
    for length in LENGTHS:
        shape = rng.randint(1, 90), length
        source, target, index = (guarded(rng, shape, np.int64) for _ in "sti")
        index %= length
        expected = target.copy()
        np.add.at(expected, (np.arange(shape[0])[:, None], index), source)
        x, places, values = map(nt.from_numpy, (target, index, source))
        assert_array_equal(x.scatter_add(1, places, values), expected)
        assert_array_equal(x.scatter(1, places, values), x.clone().scatter_(1, places, values))
        x.scatter_add_(1, places, values)
        assert_array_equal(target, expected)
        index.flat[rng.randrange(index.size)] = bad = rng.choice([-1, length, 2**62])
        with pytest.raises(RuntimeError, match=f"index {bad} is out of bounds"):
            x.scatter(1, places, values)


@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
@pytest.mark.parametrize("dim", [0, 1, 2])
def test_running_extremes(rng, dtype, dim):
    for length in LENGTHS:
        array = guarded(rng, (3, rng.randint(1, 70), length), dtype)
        array[...] = np.random.default_rng(length).integers(0, 50, array.shape)
        array.flat[rng.randrange(array.size)] = np.nan if dtype is np.float32 else 0
        for name, ufunc in ("cummax", np.maximum), ("cummin", np.minimum):
            values, indices = getattr(nt.from_numpy(array), name)(dim)
            expected = ufunc.accumulate(array, dim)
            places = np.indices(array.shape)[dim] * ((array == expected) | (array != array))
            assert_array_equal(values, expected)
            assert_array_equal(indices, np.maximum.accumulate(places, dim))
