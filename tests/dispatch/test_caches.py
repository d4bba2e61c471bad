"""What is remembered between calls is bounded in bytes, and `empty_cache` releases it."""

import gc
import tracemalloc

import pytest

import numbatensor as nt
from numbatensor._core import caches
from numbatensor.nn import functional as F

MIB = 1 << 20
GROWING = {
    "linear upsampling": lambda n: F.interpolate(nt.ones(1, 1, 50 * n), 100 * n, mode="linear"),
    "resizing of bytes": lambda n: F.interpolate(
        nt.ones(1, 1, 2, 10 * n, dtype=nt.uint8), (2, 20 * n), mode="bilinear"
    ),
    "adaptive pooling": lambda n: F.adaptive_avg_pool1d(nt.ones(1, 1, 7 * n), 3 * n + 1),
    "long transform": lambda n: nt.fft.fft(nt.ones(64 * n, dtype=nt.complex64)),
    "short transform": lambda n: nt.fft.fft(nt.ones(n, dtype=nt.complex64)),
    "long cat of nothing": lambda n: nt.cat([nt.ones(0)] * 16 * n),
    "long cat": lambda n: nt.cat([nt.ones(2)] * 4 * n),
}


@pytest.fixture
def kept_bytes(monkeypatch):
    """A function that gives the bytes which outlive their calls, the pool's blocks aside."""
    monkeypatch.setattr(caches, "TABLE_BYTES", 2 * MIB)

    def measure():
        gc.collect()
        nt._backends.cpu.runtime.memory._pool.clear()
        return tracemalloc.get_traced_memory()[0]

    yield measure
    tracemalloc.stop()


@pytest.mark.parametrize("name", GROWING)
def test_new_lengths_keep_a_bounded_amount(name, kept_bytes):
    for n in range(960, 980):
        GROWING[name](n)  # loads the kernels
    nt.empty_cache()
    tracemalloc.start()
    for n in range(1000, 1040):
        GROWING[name](n)
    assert kept_bytes() < 5 * MIB
    nt.empty_cache()
    assert kept_bytes() < MIB


def test_a_table_beyond_the_bound_goes_with_its_call(kept_bytes):
    GROWING["linear upsampling"](4999).sum()
    tracemalloc.start()
    assert GROWING["linear upsampling"](5000).sum() == 500_000
    assert kept_bytes() < MIB
