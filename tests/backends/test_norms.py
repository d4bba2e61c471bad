"""The kernels of the normalisations, on operands that touch guard pages."""

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._dispatch.planning import prefer_decompositions
from numbatensor._dispatch.runner import has_kernel
from numbatensor._dispatch.traces import kinds
from numbatensor._primitives.norm import BatchNorm

from ..support import guarded
from .test_filters import assert_kernel_matches_decomposition

F = nt.nn.functional
every_float = pytest.mark.parametrize("dtype", [nt.float16, nt.bfloat16, nt.float32], ids=str)
PLANES = [(), (1,), (3,), (8,), (3, 5), (16,), (7, 7), (129,), (50, 47)]


@pytest.fixture(autouse=True)
def _restore_threads():
    threads = nt.get_num_threads()
    yield
    nt.set_num_threads(threads)


def normal(rng, shape, dtype, mean=0):
    words = guarded(rng, shape, np.dtype(f"i{dtype.itemsize}"), unaligned=True)
    values = np.random.default_rng(rng.getrandbits(32)).normal(mean, 2, shape)
    return nt.from_numpy(words).view(dtype).copy_(nt.tensor(values))


def affine(rng, channels, dtype):
    """A weight and a bias. Either may be missing."""
    return [rng.choice([None, *[normal(rng, (channels,), dtype)] * 2]) for _ in "wb"]


def assert_rounded_once(found, exact):
    limits = {"rtol": 0.51 * nt.finfo(found.dtype).eps, "atol": 4e-6}
    np.testing.assert_allclose(found.double(), exact, **limits)


def standardised(rows, eps):
    return (rows - rows.mean(-1, keepdims=True)) / np.sqrt(rows.var(-1, keepdims=True) + eps)


def scaled(values, weight, bias, dims=0):
    weight, bias = (
        missing if each is None else each.double().numpy().reshape(-1, *[1] * dims)
        for each, missing in ((weight, 1), (bias, 0))
    )
    return values * weight + bias


@every_float
def test_layer_and_rms_norm(rng, dtype):
    for length in 1, 3, 8, 15, 16, 17, 64, 79, 1024, 1043, 5000:
        nt.set_num_threads(rng.randint(1, 3))
        x = normal(rng, (rng.choice([1, 70]), length), dtype, mean=rng.choice([0, 3, 100]))
        weight, bias = affine(rng, length, dtype)
        rows = x.double().numpy()
        found = F.layer_norm(x, (length,), weight, bias, 0.5)
        assert_rounded_once(found, scaled(standardised(rows, 0.5), weight, bias))
        exact = rows / np.sqrt((rows * rows).mean(1, keepdims=True) + 0.5)
        assert_rounded_once(F.rms_norm(x, (length,), weight, 0.5), scaled(exact, weight, None))


@every_float
def test_group_norm(rng, dtype):
    for plane in PLANES * 2:
        nt.set_num_threads(rng.randint(1, 3))
        groups = rng.choice([1, 2, 5])
        channels = groups * rng.choice([1, 3, 19])
        x = normal(rng, (2, channels, *plane), dtype, mean=rng.choice([0, 100]))
        weight, bias = affine(rng, channels, dtype)
        exact = standardised(x.double().numpy().reshape(2, groups, -1), 0.5).reshape(x.shape)
        found = F.group_norm(x, groups, weight, bias, 0.5)
        assert_rounded_once(found, scaled(exact, weight, bias, len(plane)))


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_what_is_not_finite_stays_in_its_row(rng, value):
    x = normal(rng, (3, 4, 37), nt.float32)
    x[1, 2, 36] = value
    for norm, argument in (F.layer_norm, (37,)), (F.rms_norm, (37,)), (F.group_norm, 2):
        assert_kernel_matches_decomposition(norm, x, argument, tolerance=1e-5)


@every_float
def test_batch_norm_has_the_bits_of_its_decomposition(rng, dtype):
    launched = 0
    for plane in PLANES * 3:
        nt.set_num_threads(rng.randint(1, 3))
        channels = rng.choice([1, 3, 9, 16, 43])
        x = normal(rng, (3, channels, *plane), dtype)
        if rng.random() < 0.4:
            x = normal(rng, (3, *plane, channels), dtype).movedim(-1, 1)
        x[(0,) * x.ndim] = rng.choice([np.nan, np.inf, 0])
        mean, var = normal(rng, (channels,), dtype), normal(rng, (channels,), dtype).abs_()
        operands = x, mean, var, *affine(rng, channels, dtype)
        assert_kernel_matches_decomposition(F.batch_norm, *operands)
        launched += has_kernel(BatchNorm(1e-5), *operands)
    assert launched


def test_channels_last_keep_the_kernel_whatever_was_traced_before(monkeypatch):
    monkeypatch.setattr(kinds, "PATIENCE", 0)
    preferred = prefer_decompositions(False)
    try:
        statistics = nt.zeros(16), nt.ones(16), None, None
        for size in range(2, 9):
            pixels = nt.ones(2, size, size, 32).permute(0, 3, 1, 2)
            assert not has_kernel(BatchNorm(1e-5), pixels[:, :16], *statistics)
            assert has_kernel(BatchNorm(1e-5), pixels[:, :16].clone(), *statistics)
    finally:
        prefer_decompositions(preferred)


def test_compiled_batch_norm_has_the_bits_of_the_kernel(rng):
    x, mean = normal(rng, (2, 8, 140, 140), nt.float32), normal(rng, (8,), nt.float32)

    def layer(x):
        return F.batch_norm(x, mean, mean * mean, mean, mean).relu()

    assert nt.equal(nt.compile(layer)(x), layer(x))
