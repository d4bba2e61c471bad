"""Compilation, start-up, a busy machine and long runs. Each starts new processes."""

import itertools
import os
import subprocess
import sys
import time

import pytest

import numbatensor as nt
from numbatensor._bench.case import NUMPY, OURS
from numbatensor._bench.quick import rounds_for
from tests import programs
from tests.packaging.conftest import FIRST_RUNS, copy_of_project

from .conftest import CONTENDERS, THREADS

PEAK_MIB = "int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) >> 10"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def python(*args, **environment):
    return subprocess.check_output([sys.executable, *args], env=os.environ | environment, text=True)


def cold(cache):
    return {"NUMBATENSOR_CACHE_DIR": str(cache), "NUMBATENSOR_PRECOMPILED": "0"}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The folder of a plain install, and the seconds that it took without kernels and with."""
    folder, seconds = tmp_path_factory.mktemp("install"), []
    source = copy_of_project(folder / "source")
    for compiles in "01":
        start, site = time.perf_counter(), folder / compiles
        command = "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, source
        python(*command, NUMBATENSOR_PRECOMPILED=compiles)
        seconds.append(time.perf_counter() - start)
    return site, *seconds


def test_build(note, installed):
    site, plain, compiling = installed
    size = sum(path.stat().st_size for path in site.glob("*/_precompiled/*/*"))
    assert size
    line = f"precompiling adds {compiling - plain:.0f} s to an install, and {size / 1e6:.1f} MB"
    note("start-up", line)


@pytest.fixture
def after_install(installed, tmp_path, monkeypatch):
    """A new process finds that package, and a cache in which nothing has been compiled."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(installed[0]))
    monkeypatch.setenv("NUMBATENSOR_CACHE_DIR", "cache")
    yield
    assert not list(tmp_path.glob("cache/*/*.o"))


@pytest.mark.usefixtures("after_install")
@pytest.mark.parametrize("contender", [each for each in CONTENDERS if each != NUMPY])
@pytest.mark.parametrize("script", FIRST_RUNS, ids=lambda script: script.stem)
def test_first_run(measure, script, contender):
    how = {"args": ("-c", programs.source(script, contender)), "rounds": 3}
    measure("first run", script.name, contender, python, **how)


def test_default_warmup_from_cold(measure, tmp_path):
    def warmup():
        return python("-m", "numbatensor", "warmup", **cold(tmp_path))

    assert "0 already cached, 0 failed" in measure("compiling", "default warmup", OURS, warmup)


@pytest.mark.parametrize(
    "kernel",
    [
        ("elementwise.elementwise", "table_loop", "add", "float32", "float32", "float32"),
        ("movement.where", "where", 4),
        ("movement.strided_gather", "strided_gather", 4),
        ("movement.strided_gather", "indexed_gather", 4, 8),
        ("movement.cat", "cat"),
        ("movement.transpose.squares", "square_of_lines", 4),
        ("movement.transpose.staged", "transpose_staged"),
    ],
    ids=lambda kernel: kernel[1],
)
def test_one_cold_kernel(note, tmp_path, kernel):
    code = f"""
import time, numbatensor
from numbatensor._backends.cpu import kernel
start = time.perf_counter()
numbatensor.ones(2).clone()
ready = time.perf_counter()
assert kernel{kernel}.address
print(ready - start, time.perf_counter() - ready)
"""
    first, own = map(float, python("-c", code, **cold(tmp_path)).split())
    note(
        "cold kernels",
        f"cold {kernel[1]}: {own:.2f} s, after {first:.1f} s for Numba, the launcher and a copy",
    )


@linux_only
@pytest.mark.usefixtures("after_install")
@pytest.mark.parametrize("contender", CONTENDERS)
def test_new_process_to_first_result(measure, note, contender):
    work = "x.T.copy()" if contender == NUMPY else "x.t().contiguous()"
    code = (
        f"import {contender} as lib; x = lib.ones((64, 64)); print(float({work}[1, 0]), {PEAK_MIB})"
    )
    how = {"args": ("-c", code), "rounds": 15, "warmup_rounds": 1}
    value, peak = measure("start-up", "import to first result", contender, python, **how).split()
    assert value == "1.0"
    note("start-up", f"peak memory of a new process: {contender} {peak} MiB")


@pytest.mark.parametrize("mebibytes", [1, 8, 128])
def test_copy_beside_a_busy_process(benchmark, note, mebibytes):
    source = nt.ones(mebibytes << 18)
    out, seconds = source.clone().zero_(), {1: [], THREADS: []}
    threads = itertools.cycle(seconds)

    def copies():
        """The mean of a run, since a median would hide the calls that wait for a worker."""
        nt.set_num_threads(count := next(threads))
        start = time.perf_counter()
        for _ in range(calls):
            out.copy_(source)
        seconds[count].append(time.perf_counter() - start)

    calls = rounds_for(lambda: out.copy_(source))
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            benchmark.pedantic(copies, rounds=6)
        finally:
            busy.kill()
            nt.set_num_threads(THREADS)
    assert nt.equal(out, source)
    ratio = sum(seconds[THREADS]) / sum(seconds[1])
    note(
        "long runs",
        f"one core busy, {mebibytes} MiB copy: {THREADS} threads take {ratio:.2f} of one's time",
    )


@linux_only
def test_memory_over_a_million_calls(note):
    code = f"""
import random, numbatensor as nt
base, size = nt.ones(20, 20, 20, 20), random.Random(0).randrange
for step in range(1, 200_001):
    x = base[: size(1, 21), : size(1, 21), : size(1, 9), : size(1, 9)]
    assert len(nt.cat([x.transpose(0, 1).contiguous() + 1] * 2)) == 2 * x.size(1)
    if step % 50_000 == 0:
        print({PEAK_MIB})
"""
    peaks = ", ".join(python("-c", code).split())
    note("long runs", f"peak MiB after each quarter of a million calls on changing shapes: {peaks}")
