"""The task that resizes and pools planes of floats in one pass, a few rows of the result at a time.

For each, it joins some rows of the source into a buffer, and then neighbours along that buffer.
Tables say which, so padding, strides and uneven windows cost nothing. Narrow windows lie side by
side in a vector's lanes, where a shuffle brings each lane its tap. A wide one fills vectors itself.
"""

from functools import partial
from itertools import product
from typing import Any, NamedTuple

from llvmlite import ir
from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import I32, KERNEL, call_llvm, fields, words
from ...._jit.registry import Wanted, registered
from ...._jit.target import vector_features
from ..legacy import vectors
from ..legacy.abi import BODY_AT, ROWS_ABREAST, VECTOR, Separable
from ..legacy.emitting import Total, Value, Vectors, emitted, span, when
from ..movement.contiguous_copy import stream_bytes
from ..pool.joins import Join
from ..runtime.abi import LINE, OPERANDS_AT, Job

_AHEAD = 4096
"""Bytes by which rows are prefetched."""
_PICKS_AT, _DIVISORS_AT, _WEIGHTS_AT = VECTOR, 2 * VECTOR, 3 * VECTOR


class _Operands(NamedTuple):
    out: int
    source: int
    row_table: int
    column_table: int


def _shuffled(features: list[str], address: Value, picks: Any, like: Value) -> Value:
    """A vector of the 32-bit words that `picks` names, among two vectors' worth at an address."""
    builder, of = address.builder, picks.type
    if "avx512" in features:
        both = vectors.load(builder, address.raw, ir.VectorType(I32, 2 * of.count))
        twice = vectors.shuffle(builder, picks, picks, [*range(of.count), *range(of.count)])
        found = call_llvm(builder, "llvm.x86.avx512.permvar.si.512", both.type, both, twice)
        found = vectors.shuffle(builder, found, found, [*range(of.count)])
    elif "avx2" in features:
        halves = [vectors.load(builder, (address + at).raw, of) for at in (0, VECTOR)]
        halves = [call_llvm(builder, "llvm.x86.avx2.permd", of, each, picks) for each in halves]
        found = builder.select(builder.icmp_signed("<", picks, of(of.count)), *halves)
    else:
        found = of(None)
        for lane in map(I32, range(of.count)):
            pick = Value(
                builder, builder.zext(builder.extract_element(picks, lane), address.raw.type)
            )
            found = builder.insert_element(
                found, vectors.load(builder, (address + pick * 4).raw, I32), lane
            )
    return Value(builder, builder.bitcast(found, like.raw.type))


def _down(join: str, lanes: Vectors, *args: Value) -> None:
    """Join the rows that an entry lists. None of them has a weight of 0."""
    buffer, plane, entry, length, down = args
    nbytes = length * lanes.width

    def strip(at: Value, abreast: int, load: Any) -> None:
        totals = [Join(join, lanes.zero(at)) for _ in range(abreast)]
        for tap in span(entry + 16 + entry.word() * 16, 16, entry + 16):
            row, weight = plane + tap.word() * down + at, lanes.repeat(tap + 8)
            for k, total in enumerate(totals):
                total.take_weighted(load(row + k * LINE), weight)
                (row + k * LINE + _AHEAD).prefetch()
        for k, total in enumerate(totals):
            (buffer + at + k * LINE).store(total.value)

    with when(nbytes < LINE):
        strip(nbytes.like(0), 1, partial(lanes.load_first, count=length))
    with when(nbytes > LINE - 1):
        for at in span(nbytes & -4 * LINE, 4 * LINE):
            strip(at, 4, lanes.load)
        for at in span(nbytes, LINE, nbytes & -4 * LINE):
            strip(at.at_most(nbytes - LINE), 1, lanes.load)


def _across(join: str, lanes: Vectors, features: list[str], *args: Value) -> None:
    """`listed` has each row's target, entry and source. The rows are written in order."""
    listed, table, entry_bytes, new, group, taps, gap = args
    rows = range(ROWS_ABREAST)
    targets, entries, sources = ([listed.word(3 * row + k) for row in rows] for k in range(3))

    def outputs(entry: Value, is_wide: bool) -> list[Value]:
        totals = [Join(join, lanes.zero(entry)) for _ in targets]
        picks = vectors.load(
            entry.builder, (entry + _PICKS_AT).raw, ir.VectorType(I32, VECTOR // 4)
        )
        first = entry.word()
        for tap in span(taps):
            weights = lanes.load(entry + _WEIGHTS_AT + tap * VECTOR)
            for source, total in zip(sources, totals):
                at = source + (first + tap * gap)
                x = lanes.load(at) if is_wide else _shuffled(features, at, picks, weights)
                total.take_masked(x, weights)
        found = [total.of_lanes() if is_wide else total.value for total in totals]
        if join != "mean":
            return found
        divisors = lanes.load(entry + _DIVISORS_AT)
        return [x / (divisors * lanes.repeat(own + 8)) for x, own in zip(found, entries)]

    with when(group.equals(0)):
        for column in span(new):
            for target, x in zip(targets, outputs(table + column * entry_bytes, True)):
                first = Value(x.builder, x.builder.extract_element(x.raw, I32(0)))
                (target + column * lanes.width).store(first)
    with when(group > 0):
        entry = Total(table)
        for column in span(new, group):
            found, at = outputs(entry.value, False), column * lanes.width
            # The lanes past a group are overwritten by the next, but must not leave the row.
            is_last = new - column < lanes.count
            with when(is_last.otherwise()):
                for target, x in zip(targets, found):
                    (target + at).store(x)
            with when(is_last):
                for target, x in zip(targets, found):
                    lanes.store_first(target + at, x, new - column)
            entry.add(entry_bytes)


def _variants(wanted: Wanted) -> list[tuple[str, str]]:
    resizing = product(wanted.computed(), ["weighted"] * ("interpolate" in wanted.ops))
    pooling = [
        (name, join) for name, join in wanted.pooled() if name != "int64" and join != "argmax"
    ]
    return [*resizing, *pooling]


@registered(_variants, ops=["interpolate", "pool"])
def separable(element: str, join: str) -> Any:
    """Units are the result's rows."""
    of = dtypes.BY_NAME[element]
    down, width = emitted(partial(_down, join, Vectors(of, LINE))), of.itemsize
    across = emitted(partial(_across, join, Vectors(of), vector_features()))

    @njit(**KERNEL)
    def separable(job: int, start: int, stop: int, scratch: int) -> int:
        program, _, stream = fields(Job, job)
        out, source, row_table, column_table = fields(_Operands, job + OPERANDS_AT)
        p, listed = fields(Separable, program + BODY_AT), words(scratch)
        plane, row = divmod(start, p.rows)
        nbytes = p.new * width
        buffers, staged = scratch + 2 * LINE, scratch + p.staged_at
        for first in range(start, stop, ROWS_ABREAST):
            count, target = min(stop - first, ROWS_ABREAST), out + first * nbytes
            for k in range(ROWS_ABREAST):
                entry, buffer = row_table + row * p.row_bytes, buffers + k * p.pitch
                # A row past the last is made of what its buffer holds, and goes nowhere.
                listed[3 * k] = (staged if stream or k >= count else target) + k * nbytes
                listed[3 * k + 1], listed[3 * k + 2] = entry, buffer
                if k < count:
                    offset = plane * p.by_plane + words(entry)[2] * p.down
                    if offset < p.direct_below:
                        listed[3 * k + 2] = source + offset
                    else:
                        down(buffer, source + plane * p.by_plane, entry, p.old, p.down)
                    row, plane = (row + 1, plane) if row + 1 < p.rows else (0, plane + 1)
            across(scratch, column_table, p.group_bytes, p.new, p.group, p.taps, p.gap)
            if stream:
                stream_bytes(target, staged, count * nbytes, 0)
        return 0

    return separable
