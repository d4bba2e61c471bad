"""Time and memory at ten times the usual size."""

import statistics
import time
import tracemalloc
from functools import partial

import pytest

import numbatensor as nt
from numbatensor._bench.case import OURS
from tests import programs

KERNELS = [
    *("x.T.contiguous()", "nt.cat([x, x], 1)", "x + x[0]", "x.half()", "x.sum(0)", "x.softmax(1)"),
    *("x[x > 0.5]", "x.sort(1)", "nt.compile(lambda x: (x.T * 2).tanh().contiguous())(x)"),
]
PROGRAMS = {"preprocess": ("count", 8), "windows": ("count", 32), "spectrogram": ("seconds", 30)}


def cost(function):
    """Seconds and peak bytes. Neither size has the pool, which only the smaller would fit in."""
    function()
    seconds = []
    for _ in range(3):
        nt.empty_cache()
        start = time.perf_counter()
        function()
        seconds.append(time.perf_counter() - start)
    nt.empty_cache()
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return statistics.median(seconds), peak


def compare(note, name, call_at):
    (seconds, peak), (more_seconds, higher_peak) = (cost(call_at(factor)) for factor in (1, 10))
    times, memory = more_seconds / seconds, higher_peak / peak
    note("scaling", f"{name}: {times:.1f} times the time, {memory:.1f} times the memory")
    assert higher_peak < 11 * peak + (1 << 20)


@pytest.mark.parametrize("code", KERNELS)
def test_kernel_at_ten_times(note, code):
    def call_at(factor):
        return partial(eval, code, {"nt": nt, "x": nt.rand(4000, 4000).repeat(factor, 1)})

    compare(note, f"`{code}` from 4000x4000", call_at)


@pytest.mark.parametrize("name", [*PROGRAMS, "convert"])
def test_program_at_ten_times(note, name, tmp_path):
    module = programs.load(name, OURS)
    keyword, usual = PROGRAMS.get(name, ("layers", 4))
    folder = [tmp_path] * (name == "convert")

    def call_at(factor):
        given = module.inputs(*folder, **{keyword: usual * factor})

        def run():
            for path in tmp_path.glob("*.safetensors"):
                path.unlink()
            module.run(*given)

        return run

    compare(note, f"{name} from {keyword}={usual}", call_at)
    for path in tmp_path.iterdir():
        path.unlink()
