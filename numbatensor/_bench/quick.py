"""Time a sample of the cases, without pytest."""

import importlib
import importlib.util
import statistics
import time
from collections.abc import Callable
from typing import Any

from .._backends.cpu.runtime.launcher import get_num_threads
from . import CASES, allocator
from .case import COPY, NUMPY, OURS, TORCH, plain_copy
from .report import Timings

_SETTLING_SECONDS, _SECONDS = 0.04, 0.1


def contenders() -> list[str]:
    """PyTorch takes part where it is installed. Only benchmarks ever import it."""
    return [OURS, NUMPY, *([TORCH] if importlib.util.find_spec(TORCH) else [])]


def rounds_for(function: Callable[[], Any]) -> int:
    """Warm up until the previous contender's threads are asleep; say how many calls to time."""
    function()
    start, calls = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < _SETTLING_SECONDS or not calls:
        function()
        calls += 1
    return max(int(_SECONDS * calls / elapsed), 3)


def median_seconds(function: Callable[[], Any]) -> float:
    times = []
    for _ in range(rounds_for(function)):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def run(progress: Callable[[int, int], None]) -> Timings:
    allocator.keep_warm()
    if TORCH in contenders():
        importlib.import_module(TORCH).set_num_threads(get_num_threads())
    cases = [case for case in CASES if case.quick]
    timings = {}
    for done, case in enumerate(cases, 1):
        arrays = [make() for make in case.inputs]
        calls = {contender: case.call(contender, arrays) for contender in contenders()}
        expected = calls[NUMPY]()
        case.check(calls[OURS](), expected)
        if case.moves:
            calls[COPY] = plain_copy(expected.nbytes)
        timings[case.family, case.name] = {who: median_seconds(call) for who, call in calls.items()}
        progress(done, len(cases))
    return timings
