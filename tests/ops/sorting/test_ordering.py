"""Matrix products, Fourier transforms and sorts of large batches, against NumPy."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt
from numbatensor._backends.cpu.runtime import threads

from ...support import run_python, strided


def small_integers(rng, shape, dtype):
    """Their products and sums are exact, so every order of summation gives the same result."""
    array, base = strided(rng, shape, dtype, broadcast=True, unaligned=True)
    base[...] = base % 7 - 3
    return np.broadcast_to(array, shape)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.int32])
def test_products_of_any_layout_and_alignment(rng, dtype):
    for _ in range(150):
        few, length = rng.choice([1, 1, 2, 4, 5]), rng.choice([1, 3, 8, 33, 64, 301])
        rows, columns = rng.sample([few, rng.choice([1, 2, 7, 32, 130, 1500, 4500])], 2)
        batches = rng.choice([[(), ()]] * 3 + [[(3,), ()], [(), (2,)], [(2, 1), (3,)]])
        shapes = [(*batches[0], rows, length), (*batches[1], length, columns)]
        if rng.random() < 0.3:
            shapes[rng.randrange(2)] = (length,)
        if max(map(math.prod, shapes)) < 600_000:
            a, b = (small_integers(rng, shape, dtype) for shape in shapes)
            expected = (a.astype(np.float64) @ b.astype(np.float64)).astype(dtype)
            assert_array_equal(nt.from_numpy(a) @ nt.from_numpy(b), expected, strict=True)


def test_a_product_and_its_bias_are_rounded_once():
    x, weight = nt.ones(64).bfloat16(), nt.full((40, 64), 4.0).bfloat16()
    weight[:, 0] = 5  # the sum, 257, is no bfloat16
    assert nt.nn.functional.linear(x, weight, nt.ones(40).bfloat16()).tolist() == [258] * 40


@pytest.mark.parametrize("norm", [None, "forward", "ortho"])
@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft"])
@pytest.mark.parametrize("private", [True, False], ids=["ufuncs", "public functions"])
def test_transforms(monkeypatch, private, name, norm):
    assert np.fft._pocketfft_umath, "without it, float32 takes three times as long"
    if not private:
        monkeypatch.delattr(np.fft, "_pocketfft_umath")
    nt.set_num_threads(3)
    array = np.random.default_rng(0).normal(size=(2, 1700, 120)).astype(np.float32)
    for points in (None, 77, 128):
        expected = getattr(np.fft, name)(array.astype(np.float64), points, norm=norm)
        found = getattr(nt.fft, name)(nt.from_numpy(array), points, norm=norm)
        assert_allclose(found, expected, atol=2e-6 * abs(expected).max())


@pytest.mark.portable
@pytest.mark.parametrize("can_start", [True, False])
def test_rows_are_sorted_on_several_threads_or_on_one(monkeypatch, can_start):
    def refuse(*args):
        raise RuntimeError("can't create new thread at interpreter shutdown")

    if not can_start:
        monkeypatch.setattr(threads, "_helpers", [])
        monkeypatch.setattr(threads, "start_new_thread", refuse)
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


def test_rows_are_shared_after_a_fork():
    code = """
        import os, numbatensor as nt
        nt.set_num_threads(2)
        x = nt.rand(300, 2000)
        order = x.argsort()
        if not os.fork():
            os._exit(7 * nt.equal(x.argsort(), order))
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert run_python(code) == "7\n"


def test_an_error_in_any_share_of_the_rows_is_raised():
    def fail_on_the_last(rows):
        if rows[-1, 0]:
            raise MemoryError

    array = np.zeros((64, 1 << 14), np.uint8)
    array[-1] = 1
    nt.set_num_threads(4)
    with pytest.raises(MemoryError):
        threads.over_rows(fail_on_the_last, array)


def test_float16_is_put_in_order():
    for seed in range(5):
        x = nt.from_numpy(np.random.RandomState(seed).randint(-4, 5, 20_000).astype(np.float16))
        assert (x.unique().tolist(), x.median().item()) == ([*range(-4, 5)], 0)
