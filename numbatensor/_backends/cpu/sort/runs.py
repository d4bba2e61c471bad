"""Runs of equal neighbours, for `unique` and `mode`. Every NaN is a run of its own."""

from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, fields, words
from ...._jit.registry import registered
from ..legacy.vectors import choose
from ..loops.elements import reader, writer
from ..runtime.abi import OPERANDS_AT
from .order import ordered_dtypes


class _Runs(NamedTuple):
    """An operand that is not wanted is 0."""

    distinct: int
    source: int
    length: int
    runs: int
    counts: int
    inverse: int
    order: int
    """Where each element of the source was before it was sorted."""


class _Modes(NamedTuple):
    indices: int
    values: int
    source: int
    order: int
    length: int
    inner: int


@registered(ordered_dtypes, ops=["sort"])
def runs(element: str) -> Any:
    """If `runs` is 0, it only counts them, into `distinct`."""
    of = dtypes.BY_NAME[element]
    read, write = reader(of), writer(of)

    @njit(**KERNEL)
    def runs(job: int, start: int, stop: int, scratch: int) -> int:
        distinct, source, length, runs, counts, inverse, order = fields(_Runs, job + OPERANDS_AT)
        if not runs:
            for k in range(length - 1):
                runs += read(source, k) != read(source, k + 1)
            words(distinct)[0] = runs + 1
            return 0
        # Each element is written as if it began the next run, so that no branch depends on data.
        run = k = 1
        write(distinct, 0, read(source, 0))
        while run < runs and k < length:
            write(distinct, run, read(source, k))
            if counts:
                words(counts)[run - 1] = k
            run, k = run + (read(source, k) != read(source, k - 1)), k + 1
        if counts:
            words(counts)[runs - 1] = length
            for k in range(runs - 1, 0, -1):
                words(counts)[k] -= words(counts)[k - 1]
        run = 0
        for k in range(length if inverse else 0):
            run += (k > 0) & (read(source, k) != read(source, max(k - 1, 0)))
            words(inverse)[words(order)[k] if order else k] = run
        return 0

    return runs


@registered(ordered_dtypes, ops=["sort"])
def modes(element: str) -> Any:
    """The end of the first of the longest runs, in each sorted line."""
    of = dtypes.BY_NAME[element]
    read, write = reader(of), writer(of)

    @njit(**KERNEL)
    def modes(job: int, start: int, stop: int, scratch: int) -> int:
        indices, values, source, order, length, inner = fields(_Modes, job + OPERANDS_AT)
        for line in range(start, stop):
            at = best = line * length if inner == 1 else line // inner * (length - 1) * inner + line
            size = longest = 0
            for _ in range(length - 1):
                size = choose(read(source, at) == read(source, at + inner), size + 1, 0)
                at += inner
                best, longest = choose(size > longest, at, best), max(size, longest)
            words(indices)[line] = words(order)[best]
            write(values, line, read(source, best))
        return 0

    return modes
