"""Random lines through the kernels that sort, search and count, against NumPy. Their operands
touch guard pages."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt
from numbatensor._backends.cpu.sort import plan
from numbatensor._core import caches

from ..support import guarded

every_key = pytest.mark.parametrize("dtype", [np.int32, np.int64, np.float32, np.float64])
LENGTHS = 1, 2, 3, 17, 24, 41, 64, 65, 97, 160, 161, 300, 1025, 5000, 30_000


def values(rng, shape, dtype):
    """With many ties or few, over a narrow range or all of it, and with the special floats."""
    array, numbers = guarded(rng, shape, dtype, True), np.random.default_rng(rng.getrandbits(32))
    bits = array.view(f"i{array.itemsize}")
    limits = np.iinfo(bits.dtype)
    spread = rng.choice([1, 3, 200, 10**6, limits.max])
    bits[...] = numbers.integers(-spread, spread, shape)
    if array.dtype.kind == "f":
        # Either whole numbers, or neighbours of 1 that differ only in their last bits.
        array[...] = bits if rng.random() < 0.5 else 1 + bits % 1000 * np.finfo(dtype).eps
        special = [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan]
    else:
        special = [limits.min, limits.max]
    spoilt = numbers.random(shape) < rng.choice([0, 0, 0.002, 0.3])
    array[spoilt] = numbers.choice(np.array(special, dtype), spoilt.sum())
    return array


def lines(rng, dtype):
    length = rng.choice(LENGTHS)
    inner = rng.choice([1, 1, 3, 20] if length < 9000 else [1, 2])
    outer = rng.choice([1, 2, 17, 100_000 // (length * inner) + 1]) if length < 9000 else 3
    return values(rng, (outer, length, inner), dtype)


def stable_order(array, descending=False):
    if descending:
        return array.shape[1] - 1 - array[:, ::-1].argsort(1, kind="stable")[:, ::-1]
    return array.argsort(1, kind="stable")


def check(found, array, indices):
    assert_array_equal(found.indices, indices, strict=True)
    assert found.values.numpy().tobytes() == np.take_along_axis(array, indices, 1).tobytes()


def check_order(rng, array):
    x, length, descending = nt.from_numpy(array), array.shape[1], rng.random() < 0.5
    order = stable_order(array, descending)
    check(x.sort(1, descending), array, order)
    for k in 1, min(5, length), rng.randint(1, length):
        check(x.topk(k, 1, descending), array, order[:, :k])
    order, numbers = stable_order(array), (array == array).sum(1, keepdims=True)
    for k in 1, length, rng.randint(1, length):
        check(x.kthvalue(k, 1, True), array, order[:, k - 1 : k])
    middle = np.where(numbers < length, numbers, (length - 1) // 2)
    check(x.median(1, True), array, np.take_along_axis(order, middle, 1))
    check(x.nanmedian(1, True), array, np.take_along_axis(order, (numbers - 1).clip(0) // 2, 1))


@every_key
def test_order(rng, dtype):
    for _ in range(120):
        check_order(rng, lines(rng, dtype))


def test_lines_too_long_for_the_kernels(rng, monkeypatch):
    monkeypatch.setattr(plan, "MAX_LENGTH", 1)
    caches.forget_plans()
    for _ in range(10):
        check_order(rng, values(rng, (3, 50, 2), np.float32))
    caches.forget_plans()


@pytest.mark.parametrize("length", [5, 300])
def test_unsigned_words_are_ordered_past_the_sign_bit(rng, length):
    array = values(rng, (20, length, 1), np.int64).view(np.uint64)
    check_order(rng, array)
    tests = array[::3].reshape(-1)
    assert_array_equal(nt.isin(*map(nt.from_numpy, (array, tests))), np.isin(array, tests))


@pytest.mark.parametrize("dtype", [nt.float16, nt.bfloat16])
def test_a_nan_of_16_bits_keeps_its_bits(dtype):
    x = nt.tensor([-1, 5, 0x7F81], dtype=nt.int16).view(dtype)
    assert x.sort().values.view(nt.int16).tolist() == [5, -1, 0x7F81]
    assert x.median().view(nt.int16).item() == -1


@every_key
def test_modes(rng, dtype):
    for _ in range(20):
        array = values(
            rng, (rng.choice([1, 70]), rng.choice(LENGTHS[:12]), rng.choice([1, 3])), dtype
        )

        def last_of_commonest(line):
            counts = np.maximum((line[:, None] == line).sum(1), 1)
            return np.lexsort((line, -counts))[counts.max() - 1 :][:1]

        check(
            nt.from_numpy(array).mode(1, True),
            array,
            np.apply_along_axis(last_of_commonest, 1, array),
        )


@every_key
def test_distinct_values(rng, dtype):
    for _ in range(40):
        array = values(rng, (rng.choice(LENGTHS),), dtype)
        x = nt.from_numpy(array)
        distinct, counts = np.unique(array, return_counts=True, equal_nan=False)
        found, inverse, counted = x.unique(True, True, True)
        for got, expected in (
            (x.unique(), distinct),
            (found, distinct),
            (counted, counts),
            (found[inverse], array),
        ):
            assert_array_equal(got, expected, strict=True)
        found, inverse, counted = x.unique_consecutive(True, True)
        assert_array_equal(inverse, np.r_[0, (array[1:] != array[:-1]).cumsum()])
        assert_array_equal(found.repeat_interleave(counted), array, strict=True)


@every_key
def test_search(rng, dtype):
    for _ in range(60):
        count, side = rng.choice([1, 5, 70]), rng.choice(["left", "right"])
        rows, sought = (values(rng, (count, rng.choice(LENGTHS[:13])), dtype) for _ in "rs")
        rows.sort()
        expected = [row.searchsorted(each, side) for row, each in zip(rows, sought)]
        assert_array_equal(
            nt.searchsorted(*map(nt.from_numpy, (rows, sought)), side=side), expected
        )
        assert_array_equal(nt.isin(*map(nt.from_numpy, (sought, rows))), np.isin(sought, rows))


@pytest.mark.parametrize("dtype", [np.uint8, np.int64])
@pytest.mark.parametrize("count", [1, 100, 20_000, 300_001])
def test_counts(rng, dtype, count):
    array, weights = guarded(rng, (count,), dtype, True), guarded(rng, (count,), np.float64, True)
    x = nt.from_numpy(array)
    assert_array_equal(x.bincount(), np.bincount(array))
    assert_array_equal(x.bincount(nt.from_numpy(weights)), np.bincount(array, weights))
    weights[::7] = np.nan
    expected = np.histogram(weights[weights == weights], 64, (100, 1124))[0]
    assert_array_equal(nt.from_numpy(weights).histc(64, 100, 1124), expected)
    assert_array_equal(nt.from_numpy(weights).histogram(64, range=(100, 1124)).hist, expected)


def test_counts_inside_a_compiled_function():
    """There, a large tensor of zeros waits to be computed."""
    counts = nt.compile(lambda x: (x + 1).bincount() * 2)(nt.arange(400_000))
    assert_array_equal(counts, [0] + [2] * 400_000)
