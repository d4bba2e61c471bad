"""The machine's limits, and a way to time a layer against them."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from numba import njit

import numbatensor as nt
from numbatensor._backends.cpu.simd.flow import Variable, loop
from numbatensor._backends.cpu.simd.formats import Simd
from numbatensor._backends.cpu.simd.lanes import multiply_add, sum_lanes
from numbatensor._backends.cpu.simd.tracing import unrolled
from numbatensor._bench.quick import rounds_for

from ..conftest import THREADS

_CHAINS = 12
"""So many independent multiply-adds hide their latency on every CPU."""


def least_time(function, rounds):
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


@pytest.fixture(scope="session")
def peak_flops():
    """The rate of multiply-adds that touch no memory, on all the threads, counted as two each."""
    simd = Simd(nt.float32)

    @unrolled
    def chains(steps, factor):
        totals = [Variable(simd.splat(k + 2)) for k in range(_CHAINS)]
        for _ in loop(steps):
            for total in totals:
                total.value = multiply_add(total.value, simd.splat(factor), 1)
        return sum_lanes(sum([total.value for total in totals[1:]], totals[0].value))

    spin = njit(nogil=True)(lambda steps, factor: chains(steps, factor))
    steps = 20_000_000
    with ThreadPoolExecutor(THREADS) as pool:
        seconds = least_time(lambda: list(pool.map(spin, [steps] * THREADS, [0.5] * THREADS)), 10)
    return THREADS * steps * _CHAINS * simd.lanes * 2 / seconds


@pytest.fixture(scope="session")
def bandwidth():
    """The bytes a second that the quicker of a sum and a product reads, far beyond the cache."""
    matrix, vector = nt.ones(1 << 16, 1 << 12), nt.ones(1 << 12)
    return matrix.nbytes / min(least_time(matrix.sum, 8), least_time(lambda: matrix @ vector, 8))


@pytest.fixture
def measure_layer(measure, benchmark, peak_flops):
    """`measure_layer(family, name, contender, function, flops=0, calls=1)` gives its result.

    `function` makes so many calls of a layer, and `flops` is twice the multiplications of one.
    """

    def run(family, name, contender, function, flops=0, calls=1):
        benchmark.extra_info.update(seconds_at_peak=flops / peak_flops, peak_flops=peak_flops)
        rounds = max(rounds_for(function), 7)
        return measure(family, name, contender, function, calls, rounds=rounds, warmup_rounds=1)

    return run
