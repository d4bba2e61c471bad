"""Count values in bins. What falls outside them is ignored."""

from typing import Any

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, Words, atomic_add, fields, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ..loops.elements import reader, rounder, writer
from ..runtime.jobs import operands_of
from .plan import HISTC_BATCH, HISTC_BATCH_BYTES, BinOperands, Limits, SummaryOperands

_bin, _set_bin = reader(dtypes.int32, rewritten=True), writer(dtypes.int32)


def _integers(wanted: Wanted) -> list[tuple[str]]:
    return [(of._name,) for of in (dtypes.int64, *wanted.dtypes) if of in dtypes.INTEGERS]


def _integers_and_floats(wanted: Wanted) -> list[tuple[str]]:
    return _integers(wanted) + [(of._name,) for of in wanted.dtypes if of in dtypes.FLOATS]


@registered(_integers, ops=["bincount", "sort"])
def integer_range(element: str) -> Any:
    """The lowest and the highest integer."""
    read = reader(dtypes.BY_NAME[element])

    @njit(**KERNEL)
    def integer_range(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(SummaryOperands, job)
        low = high = read(ops.input, 0)
        for j in range(ops.length):
            low, high = min(low, read(ops.input, j)), max(high, read(ops.input, j))
        found = words(ops.found)
        found[0], found[1] = low, high
        return 0

    return integer_range


@registered(_integers_and_floats, ops=["bincount", "sort"])
def count_in_bins(element: str) -> Any:
    """`Bincount` for integers, and `Histc` for floats."""
    of = dtypes.BY_NAME[element]
    read = reader(of)
    rounded = rounder(of)
    real = value_type(of)

    def count_integers(counts: Words, ops: BinOperands, start: int, stop: int, _: int) -> None:
        for j in range(start, stop):
            bin = read(ops.input, j) - ops.low
            if np.uint64(bin) < np.uint64(ops.bins):
                counts[bin] += 1

    def count_floats(counts: Words, ops: BinOperands, start: int, stop: int, batch: int) -> None:
        """Each step is rounded to the dtype, as PyTorch's is."""
        limits = fields(Limits, ops.limits)
        low, high = rounded(limits.low), rounded(limits.high)
        span = real(limits.high - limits.low)
        bins = real(ops.bins)
        last = np.int32(ops.bins - 1)
        for first in range(start, stop, HISTC_BATCH):
            size = min(stop - first, HISTC_BATCH)
            for j in range(size):
                value = read(ops.input, first + j)
                position = rounded(rounded(rounded(value - low) * bins) / span)
                bin = np.int32(position) if position > 0 else np.int32(0)
                bin = min(bin, last) if position < bins else last
                _set_bin(batch, j, bin if (low <= value) & (value <= high) else -1)
            for j in range(size):
                counts[max(_bin(batch, j), 0)] += _bin(batch, j) >= 0

    count = inlined(count_floats if of.is_floating_point else count_integers)

    @njit(**KERNEL)
    def count_in_bins(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(BinOperands, job)
        totals = counts = words(ops.totals)
        if ops.is_parallel:
            counts = words(scratch + HISTC_BATCH_BYTES)
            for bin in range(ops.bins):
                counts[bin] = 0
        count(counts, ops, start, stop if ops.is_parallel else ops.length, scratch)
        if ops.is_parallel:
            for bin in range(ops.bins):
                if counts[bin]:
                    atomic_add(totals, bin, counts[bin])
        return 0

    return count_in_bins


@registered(lambda wanted: [("float32",), ("float64",)], ops=["bincount"])
def weighted_bincount(weight: str) -> Any:
    """It is one unit of work, so that the weights are added in their order."""
    of = dtypes.BY_NAME[weight]
    read, write = reader(of, rewritten=True), writer(of)
    read_index = reader(dtypes.int64)

    @njit(**KERNEL)
    def weighted_bincount(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(BinOperands, job)
        for j in range(ops.length):
            bin = read_index(ops.input, j) - ops.low
            if np.uint64(bin) < np.uint64(ops.bins):
                write(ops.totals, bin, read(ops.totals, bin) + read(ops.weights, j))
        return 0

    return weighted_bincount
