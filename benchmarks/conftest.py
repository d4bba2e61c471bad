"""Two threads and a warm allocator for everyone, and a table of ratios at the end."""

import importlib
import importlib.metadata
import importlib.util
from itertools import chain

import pytest

import numbatensor
from numbatensor._bench import allocator, quick, report
from numbatensor._bench.case import TORCH

THREADS = 2
CONTENDERS = quick.contenders()

_timings = {}
_notes = {}
_PACKAGES = "numbatensor", "numba", "numpy", "torch", "jax"


@pytest.fixture(scope="session", autouse=True)
def _same_terms():
    allocator.keep_warm()
    numbatensor.set_num_threads(THREADS)
    if TORCH in CONTENDERS:
        importlib.import_module(TORCH).set_num_threads(THREADS)


@pytest.fixture
def measure(benchmark):
    """Time a function with pytest-benchmark, and put its median in the closing table."""

    def run(family, name, contender, function, calls=1, **how):
        benchmark.group = f"{family}: {name}"
        benchmark.extra_info.update(family=family, case=name, contender=contender, calls=calls)
        result = benchmark.pedantic(function, **how)
        if benchmark.stats:
            _timings.setdefault((family, name), {})[contender] = benchmark.stats["median"] / calls
        return result

    return run


@pytest.fixture
def note():
    """`note(topic, line)` adds a figure that is not a ratio of times."""
    return lambda topic, line: _notes.setdefault(topic, []).append(line)


@pytest.hookimpl(optionalhook=True)  # `benchmarks/cuda` runs without pytest-benchmark
def pytest_benchmark_update_json(output_json):
    """What `tools/performance.py` needs besides the timings."""
    for benchmark in output_json["benchmarks"]:
        benchmark["stats"].pop("data", None)  # every round's time would take 300 MB
    output_json["notes"] = _notes
    output_json["versions"] = {
        name: importlib.metadata.version(name)
        for name in _PACKAGES
        if importlib.util.find_spec(name)
    }


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_benchmark_group_stats():
    return []  # the ratios replace pytest-benchmark's hundreds of tables; its JSON has the rest


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter):
    if _timings or _notes:
        terminalreporter.section(f"numbatensor on {THREADS} threads")
        for line in (*report.table(_timings), "", *chain(*_notes.values())):
            terminalreporter.line(line)
