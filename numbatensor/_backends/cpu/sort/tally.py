"""Count values in bins. What falls outside them is ignored."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, atomic_add, fields, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ..legacy.abi import TALLY_BATCH
from ..loops.elements import reader, rounder, writer
from ..runtime.abi import OPERANDS_AT, Head, Job

_place, _set_place = reader(dtypes.int32, rewritten=True), writer(dtypes.int32)
_setting = reader(dtypes.float64)


class _Operands(NamedTuple):
    out: int
    source: int
    length: int
    bins: int
    low: int
    """The first bin's integer; for floats, the address of the low and the high limit."""
    weights: int


def _integers(wanted: Wanted) -> list[tuple[str]]:
    return [(of._name,) for of in (dtypes.int64, *wanted.dtypes) if of in dtypes.INTEGERS]


def _counted(wanted: Wanted) -> Iterator[tuple[str]]:
    yield from _integers(wanted)
    yield from ((of._name,) for of in wanted.dtypes if of in dtypes.FLOATS)


@registered(_integers, ops=["bincount", "sort"])
def extent(element: str) -> Any:
    """The lowest and the highest integer."""
    read = reader(dtypes.BY_NAME[element])

    @njit(**KERNEL)
    def extent(job: int, start: int, stop: int, scratch: int) -> int:
        operands = words(job + OPERANDS_AT)
        out, source, length = words(operands[0]), operands[1], operands[2]
        low = high = read(source, 0)
        for k in range(length):
            low, high = min(low, read(source, k)), max(high, read(source, k))
        out[0], out[1] = low, high
        return 0

    return extent


@registered(_counted, ops=["bincount", "sort"])
def tally(element: str) -> Any:
    """As one unit it adds to the result. Or else each range has bins of its own first."""
    of = dtypes.BY_NAME[element]
    read, rounded, real = reader(of), rounder(of), value_type(of)

    def add_integers(counts: Any, operands: Any, start: int, stop: int, scratch: int) -> None:
        for k in range(start, stop):
            place = read(operands.source, k) - operands.low
            if np.uint64(place) < np.uint64(operands.bins):
                counts[place] += 1

    def add_floats(counts: Any, operands: Any, start: int, stop: int, scratch: int) -> None:
        """Each step is rounded to the dtype, as PyTorch's is."""
        lowest, highest = _setting(operands.low, 0), _setting(operands.low, 1)
        low, high, span = rounded(lowest), rounded(highest), real(highest - lowest)
        bins, last = real(operands.bins), np.int32(operands.bins - 1)
        for first in range(start, stop, TALLY_BATCH):
            batch = min(stop - first, TALLY_BATCH)
            for k in range(batch):
                value = read(operands.source, first + k)
                where = rounded(rounded(rounded(value - low) * bins) / span)
                inside = np.int32(where) if where > 0 else np.int32(0)
                inside = min(inside, last) if where < bins else last
                _set_place(scratch, k, inside if (low <= value) & (value <= high) else -1)
            for k in range(batch):
                counts[max(_place(scratch, k), 0)] += _place(scratch, k) >= 0

    add = inlined(add_floats if of.is_floating_point else add_integers)

    @njit(**KERNEL)
    def tally(job: int, start: int, stop: int, scratch: int) -> int:
        operands, own = fields(_Operands, job + OPERANDS_AT), words(scratch + 4 * TALLY_BATCH)
        is_shared = not fields(Head, fields(Job, job).program).units
        for k in range(operands.bins * is_shared):
            own[k] = 0
        counts = own if is_shared else words(operands.out)
        add(counts, operands, start, stop if is_shared else operands.length, scratch)
        for k in range(operands.bins * is_shared):
            if own[k]:
                atomic_add(words(operands.out), k, own[k])
        return 0

    return tally


@registered(lambda wanted: [("float32",), ("float64",)], ops=["bincount"])
def weigh(weight: str) -> Any:
    """`tally` for int64 with weights. It is one unit, so that they are added in their order."""
    of = dtypes.BY_NAME[weight]
    read, write, read_index = reader(of, rewritten=True), writer(of), reader(dtypes.int64)

    @njit(**KERNEL)
    def weigh(job: int, start: int, stop: int, scratch: int) -> int:
        out, source, length, bins, low, weights = fields(_Operands, job + OPERANDS_AT)
        for k in range(length):
            place = read_index(source, k) - low
            if np.uint64(place) < np.uint64(bins):
                write(out, place, read(out, place) + read(weights, k))
        return 0

    return weigh
