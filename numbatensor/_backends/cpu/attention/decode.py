"""Attention for a few queries, which reads the keys and values once, as they lie.

A unit is all the rows of a group, and its keys or one part of them. Vectors run along a key for the
scores, along the scores for the softmax, and along a value for the totals. Where the keys are cut
into parts, the thread that finishes last merges the parts' states, always in the same order.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, atomic_add, words
from ...._jit.registry import registered
from ..gemm.microkernel import microkernel, tile_rows
from ..runtime.abi import LINE
from ..runtime.jobs import operands_of, params_of
from ..simd.flow import Variable, loop, when
from ..simd.formats import Simd
from ..simd.lanes import maximum, minimum, multiply_add, select, sum_each, sum_lanes
from ..simd.moves import prefetch, store
from ..simd.stored import Stored
from ..simd.tracing import unrolled
from ..simd.value import Value, shuffle
from .plan import DECODE_KEY_BLOCK, AttentionOperands, DecodeParams, Softmax
from .rows import (
    MASK_AT,
    OUT_AT,
    QUERY_AT,
    Group,
    Rows,
    each_float,
    group_at,
    narrower,
    place_rows,
    widener,
)
from .softmax import (
    add_weights,
    largest_lane,
    note_bias,
    raise_maximum,
    softmax_at,
    start_softmax,
    weight,
)

_TILE_HEIGHTS = 1, 2, 4
_MAX_TILE_WIDTH = 4
_TOTALS_AT = len(Softmax._fields) * LINE
"""Where a row's state has its totals."""
_PREFETCH_KEYS = 32
"""How far ahead to prefetch, since the CPU does not foresee a jump to another page."""


class _Block(NamedTuple):
    """Some keys and values as they lie, and the scratch memory of the rows that meet them."""

    keys: Any
    values: Any
    count: Any
    queries: Any
    scores: Any
    biases: Any
    """0 if there is no mask."""
    states: Any


def _each_tile(simd: Simd, p: Any) -> Iterator[tuple[list[Value], int]]:
    """Loop over tiles of rows. Each comes with its width, for as many totals as there are lanes."""
    for first in loop(0, p.rows, _TILE_HEIGHTS[-1]):
        for rows in tile_rows(minimum(p.rows - first, _TILE_HEIGHTS[-1]), _TILE_HEIGHTS):
            yield [first + row for row in rows], min(simd.lanes // len(rows), _MAX_TILE_WIDTH)


def _scores_of(simd: Simd, scores: Value, row: Value) -> Value:
    return scores + row * (DECODE_KEY_BLOCK * simd.width)


def _score_tile(
    simd: Simd, of: dtypes.dtype, p: Any, queries: list[Value], keys: list[Value]
) -> Value:
    """The inner products of some queries with some keys, query by query, in one vector."""
    load = Stored(simd, of).load
    totals = [[Variable(simd.zeros()) for _ in keys] for _ in queries]

    def add_terms(first: Value, vectors: list[Value]) -> None:
        for query, row in zip(queries, totals):
            terms = simd.load(query + first * simd.width)
            for vector, total in zip(vectors, row):
                total.value = multiply_add(terms, vector, total.value)

    for first in loop(0, p.key_size & -simd.lanes, simd.lanes):
        add_terms(first, [load(key + first * of.itemsize) for key in keys])
    repeated = -p.key_size & (simd.lanes - 1)
    with when(repeated != 0):  # the last vector steps back, to end with the key
        first = p.key_size - simd.lanes
        vectors = [load(key + first * of.itemsize) for key in keys]
        add_terms(first, [select(simd.first_lanes(repeated), 0, each) for each in vectors])
    sums = [total.value for row in totals for total in row]
    return sum_each(sums * (simd.lanes // len(sums)))


def _score(simd: Simd, of: dtypes.dtype, p: Any, room: Any, block: _Block) -> None:
    for rows, tile_keys in _each_tile(simd, p):
        queries = [block.queries + row * room.query_pitch for row in rows]
        for first in loop(0, block.count, tile_keys):
            indices = [minimum(first + key, block.count - 1) for key in range(tile_keys)]
            keys = [block.keys + index * p.key.row_stride for index in indices]
            for line in loop(0, select(rows[0] == 0, p.key_size * of.itemsize, 0), LINE):
                for key in keys:
                    prefetch(key + _PREFETCH_KEYS * p.key.row_stride + line)
            scores = _score_tile(simd, of, p, queries, keys) * p.scale
            for index, row in enumerate(rows):
                picks = [*range(index * tile_keys, (index + 1) * tile_keys)]
                target = _scores_of(simd, block.scores, row) + first * simd.width
                store(target, shuffle(scores, scores, picks))


def _weigh(simd: Simd, p: Any, room: Any, block: _Block) -> None:
    """Turn each row's scores into weights, and scale its earlier totals to match."""
    for row in loop(p.rows):
        state = block.states + row * room.state_pitch
        softmax = softmax_at(state, LINE)
        scores = _scores_of(simd, block.scores, row)
        largest, sees = Variable(simd.load(softmax.maximum)), Variable(simd.load(softmax.sees))
        for first in loop(0, block.count, simd.lanes):
            is_key = simd.first_lanes(block.count - first)
            bias = Variable(simd.zeros())
            with when(block.biases != 0):
                bias.value = simd.load(_scores_of(simd, block.biases, row) + first * simd.width)
            sees.value = note_bias(sees.value, select(is_key, bias.value, -math.inf))
            score = select(is_key, simd.load(scores + first * simd.width) + bias.value, -math.inf)
            simd.store(scores + first * simd.width, score)
            largest.value = maximum(score, largest.value)
        simd.store(softmax.sees, sees.value)
        new, factor = raise_maximum(simd, softmax, simd.splat(largest_lane(largest.value)))
        total = Variable(simd.zeros())
        for address in loop(scores, scores + block.count * simd.width, simd.nbytes):
            weights = weight(simd, simd.load(address) - new)
            simd.store(address, weights)
            total.value += weights
        add_weights(simd, softmax, factor, total.value)
        for address in loop(state + _TOTALS_AT, state + room.state_pitch, simd.nbytes):
            simd.store(address, simd.load(address) * factor)


def _add_values(simd: Simd, of: dtypes.dtype, p: Any, room: Any, block: _Block) -> None:
    """Add the weighted values to the totals, whose last vector steps back to end with a value."""
    load = Stored(simd, of).load

    def each_key(values: list[Value]) -> Iterator[tuple[Value, Value]]:
        for key in loop(block.count):
            for address in values[:: LINE // (simd.lanes * of.itemsize)]:
                prefetch(address + (key + _PREFETCH_KEYS) * p.value.row_stride)
            yield key * simd.width, key * p.value.row_stride

    last_slot = (p.value_size - 1) & -simd.lanes
    for rows, vectors in _each_tile(simd, p):
        weights = [_scores_of(simd, block.scores, row) for row in rows]
        totals = [block.states + row * room.state_pitch + _TOTALS_AT for row in rows]
        for first in loop(0, p.value_size, vectors * simd.lanes):
            slots = [minimum(first + k * simd.lanes, last_slot) for k in range(vectors)]
            columns = [minimum(slot, p.value_size - simd.lanes) for slot in slots]
            values = [block.values + column * of.itemsize for column in columns]
            zeros = [[simd.zeros()] * vectors] * len(rows)
            tile = microkernel(simd, zeros, weights, values, each_key(values), load_b=load)
            targets = [row + slot * simd.width for row in totals for slot in slots]
            sums = [vector for row in tile for vector in row]
            sums = [simd.load(target) + each for target, each in zip(targets, sums)]
            for target, total in zip(targets, sums):  # after all the loads, since some repeat
                simd.store(target, total)


def _start(simd: Simd, p: Any, room: Any, states: Value) -> None:
    for state in loop(states, states + p.rows * room.state_pitch, room.state_pitch):
        start_softmax(simd, softmax_at(state, LINE))
        for address in loop(state + _TOTALS_AT, state + room.state_pitch, simd.nbytes):
            simd.store(address, simd.zeros())


def _add_block(simd: Simd, p: Any, room: Any, block: _Block) -> None:
    for of in each_float(simd, p.key.format):
        _score(simd, of, p, room, block)
    _weigh(simd, p, room, block)
    for of in each_float(simd, p.value.format):
        _add_values(simd, of, p, room, block)


def _merge(simd: Simd, p: Any, room: Any, results: Value, states: Value, parts: Value) -> None:
    """Fold each row's states into that of the first part, and divide by the sum of its weights."""
    part_bytes = p.rows * room.state_pitch
    for row in loop(p.rows):
        state = states + row * room.state_pitch
        softmax = softmax_at(state, LINE)
        for other in loop(state + part_bytes, state + parts * part_bytes, part_bytes):
            part = Softmax(*map(simd.load, softmax_at(other, LINE)))
            new, factor = raise_maximum(simd, softmax, part.maximum)
            share = weight(simd, part.maximum - new)
            add_weights(simd, softmax, factor, part.sum * share)
            simd.store(softmax.sees, simd.load(softmax.sees) + part.sees)
            for offset in loop(_TOTALS_AT, room.state_pitch, simd.nbytes):
                total = simd.load(state + offset) * factor + simd.load(other + offset) * share
                simd.store(state + offset, total)
        sees = sum_lanes(simd.load(softmax.sees)) != 0
        scale = 1 / sum_lanes(simd.load(softmax.sum))
        for slot in loop(0, p.value_size, simd.lanes):
            result = select(sees, simd.load(state + _TOTALS_AT + slot * simd.width) * scale, 0)
            column = minimum(slot, p.value_size - simd.lanes)
            simd.store(results + row * room.query_pitch + column * simd.width, result)


@registered(lambda wanted: zip(wanted.computed()), ops=["attention"])
def decode_attention(element: str) -> Any:
    """The task for keys and values that are contiguous, and no shorter than a vector."""
    of = dtypes.BY_NAME[element]
    simd = Simd(of)
    bias_pitch = DECODE_KEY_BLOCK * simd.width
    widen, narrow = widener(of), narrower(of)
    start_states, add_block, merge = (
        unrolled(partial(function, simd)) for function in (_start, _add_block, _merge)
    )

    @njit(**KERNEL)
    def decode_attention(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(AttentionOperands, job)
        p, parts, part_keys, room = params_of(DecodeParams, job)
        queries, scores = scratch + room.queries, scratch + room.scores
        biases = scratch + room.biases if ops.mask else 0
        unit_bytes = p.rows * room.state_pitch
        groups = p.batch * p.groups
        place_rows(p, scratch, 0, p.rows, p.rows)
        for index in range(start, stop):
            group_index, part = divmod(index, parts)
            group = Group(*group_at(p, ops, group_index))
            states = ops.parts + LINE + index * unit_bytes if parts > 1 else scratch + room.states
            start_states(p, room, states)
            rows = Rows(group.query, scratch + QUERY_AT, p.rows, p.key_size, p.query)
            widen(queries, room.query_pitch, rows)
            end = min((part + 1) * part_keys, p.keys)
            for first in range(part * part_keys, end, DECODE_KEY_BLOCK):
                count = min(DECODE_KEY_BLOCK, end - first)
                if ops.mask:
                    mask = group.mask + first * p.mask.column_stride
                    widen(biases, bias_pitch, Rows(mask, scratch + MASK_AT, p.rows, count, p.mask))
                keys = group.key + first * p.key.row_stride
                values = group.value + first * p.value.row_stride
                add_block(p, room, _Block(keys, values, count, queries, scores, biases, states))

            finished = range(index, index + 1)
            if parts > 1:
                is_last = atomic_add(words(ops.parts), 0, 1) == groups * parts - 1
                finished = range(groups if is_last else 0)
            for each in finished:
                if parts > 1:
                    states = ops.parts + LINE + each * parts * unit_bytes
                merge(p, room, queries, states, parts)
                out = Group(*group_at(p, ops, each)).out
                rows = Rows(out, scratch + OUT_AT, p.rows, p.value_size, p.out)
                narrow(rows, queries, room.query_pitch)
        return 0

    return decode_attention
