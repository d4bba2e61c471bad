"""Runs of equal neighbours, for `unique` and `mode`. Every NaN is a run of its own."""

from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, words
from ...._jit.registry import registered
from ..loops.elements import reader, writer
from ..runtime.jobs import operands_of, params_of
from ..simd.lanes import select_unpredictably
from .keys import sorted_dtypes
from .plan import ModeOperands, ModeParams, RunOperands, SummaryOperands


@registered(sorted_dtypes, ops=["sort"])
def count_runs(element: str) -> Any:
    read = reader(dtypes.BY_NAME[element])

    @njit(**KERNEL)
    def count_runs(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(SummaryOperands, job)
        runs = 1
        for j in range(ops.length - 1):
            runs += read(ops.input, j) != read(ops.input, j + 1)
        words(ops.found)[0] = runs
        return 0

    return count_runs


@registered(sorted_dtypes, ops=["sort"])
def encode_runs(element: str) -> Any:
    of = dtypes.BY_NAME[element]
    read, write = reader(of), writer(of)

    @njit(**KERNEL)
    def encode_runs(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(RunOperands, job)
        counts = words(ops.counts)
        write(ops.values, 0, read(ops.input, 0))
        # Each element is written as if it began the next run, so that no branch depends on data.
        run = j = 1
        while run < ops.runs and j < ops.length:
            write(ops.values, run, read(ops.input, j))
            if ops.counts:
                counts[run - 1] = j
            run += read(ops.input, j) != read(ops.input, j - 1)
            j += 1
        if ops.counts:  # which so far say where each run ends
            counts[ops.runs - 1] = ops.length
            for run in range(ops.runs - 1, 0, -1):
                counts[run] -= counts[run - 1]
        if ops.inverse:
            run = 0
            for j in range(ops.length):
                run += (j > 0) & (read(ops.input, j) != read(ops.input, max(j - 1, 0)))
                words(ops.inverse)[words(ops.order)[j] if ops.order else j] = run
        return 0

    return encode_runs


@registered(sorted_dtypes, ops=["sort"])
def longest_run(element: str) -> Any:
    """The end of the first of the longest runs in each sorted line. A unit is a line."""
    of = dtypes.BY_NAME[element]
    read, write = reader(of), writer(of)

    @njit(**KERNEL)
    def longest_run(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(ModeOperands, job)
        length, stride = params_of(ModeParams, job)
        for line in range(start, stop):
            outer, inner = divmod(line, stride) if stride > 1 else (line, 0)
            at = best = outer * length * stride + inner
            repeats = most_repeats = 0
            for _ in range(length - 1):
                continues = read(ops.sorted_values, at) == read(ops.sorted_values, at + stride)
                repeats = select_unpredictably(continues, repeats + 1, 0)
                at += stride
                best = select_unpredictably(repeats > most_repeats, at, best)
                most_repeats = max(repeats, most_repeats)
            words(ops.indices)[line] = words(ops.sorted_indices)[best]
            write(ops.values, line, read(ops.sorted_values, best))
        return 0

    return longest_run
