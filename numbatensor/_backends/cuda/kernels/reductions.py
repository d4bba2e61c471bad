"""Reductions and scans. The first dimensions of the shape run along a line.

A long line is shared by several threads, each taking every n-th element and leaving its state in
memory. Further launches of the same kernel reduce those states. No thread waits for another, and
the result does not depend on timing.
"""

from typing import Any

from numba import types

from ...._core import dtypes
from ...._core.layout import MAX_INT64
from ...._scalar.library.arithmetic import is_finite
from ...._scalar.reductions import REDUCTIONS, Form
from ...cpu.abi import STATE_BYTES
from .access import cast, cuda, device, load, store
from .elementwise import evaluating
from .indexing import Int, indexing

Pass: Any = types.UniTuple(Int, 7)
"""The number of lines and their length; how many items each has left, and how many threads share
them; whether those threads are neighbours; the address of the states to read, and to write."""
_EXTRA = STATE_BYTES // 2


def reduce(name: str, op: str, mode: str, signature: str, in_memory: str) -> Any:
    """`in_memory` starts with the dtype of the fold's output. It locates, if that is its form."""
    reduction, element, (out, *stored) = (
        REDUCTIONS[name],
        signature.split("-")[0],
        in_memory.split("-"),
    )
    of, locating, last = dtypes.BY_NAME[element], reduction.form is Form.LOCATE, len(stored) + 1
    state, combine, conclude = reduction.state(of), reduction.combine, reduction.conclusion(of)
    extra = dtypes.int64 if locating else state
    wide, extra_kind, compensated = state._name, extra._name, reduction.paired(of) is not None
    identity = state._numpy.type(reduction.identity(of))
    no_extra = extra._numpy.type(MAX_INT64 if locating else 0)
    join = reduction.paired(of) or device(
        lambda value, extra, other, _: (combine(value, other), extra)
    )
    evaluate = evaluating(op, mode, signature, in_memory)
    _, split, unravel, address = indexing(mode)
    Shape, Operands = indexing(mode).parameters(last + 1 + locating)

    @device
    def index_at(operands: Any, position: Any) -> Any:
        return address(operands[-1], position)

    @device
    def store_place(operands: Any, position: Any, best: Any, place: Any) -> None:
        store(address(operands[0], position), out, place)
        store(address(operands[last], position), element, best)

    @device
    def store_total(operands: Any, position: Any, total: Any, lost: Any) -> None:
        total = cast(total + lost, wide) if compensated and is_finite(lost) else total
        divisor, root = load(operands[last][0], "float64"), load(operands[last][0] + 8, "float64")
        store(address(operands[0], position), out, conclude(total, divisor, root))

    extra_at = index_at if locating else device(lambda operands, position: no_extra)
    finish = store_place if locating else store_total

    @cuda.jit
    def reduce(shape: Shape, operands: Operands, this: Pass) -> None:
        lines, length, items, parts, neighbours, source, target = this
        thread = cuda.grid(1)
        while thread < lines * parts:
            line, part = split(thread, parts)
            if not neighbours:
                part, line = split(thread, lines)
            value, extra, item = identity, no_extra, part
            while item < items:
                if source:
                    at = source + (line * items + item) * STATE_BYTES
                    other, other_extra = load(at, wide), load(at + _EXTRA, extra_kind)
                else:
                    position = unravel(line * length + item, shape)
                    other = cast(evaluate(operands, position), wide)
                    other_extra = extra_at(operands, position)
                value, extra = join(value, extra, other, other_extra)
                item += parts
            if target:
                store(target + (line * parts + part) * STATE_BYTES, wide, value)
                store(target + (line * parts + part) * STATE_BYTES + _EXTRA, extra_kind, extra)
            else:
                finish(operands, unravel(line * length, shape), value, extra)
            thread += cuda.gridsize(1)

    return reduce


def scan(name: str, op: str, mode: str, signature: str, in_memory: str) -> Any:
    """A thread takes a whole line."""
    reduction, element, (out, *stored) = (
        REDUCTIONS[name],
        signature.split("-")[0],
        in_memory.split("-"),
    )
    state, combine = reduction.state(dtypes.BY_NAME[element]), reduction.combine
    wide, identity = state._name, state._numpy.type(reduction.identity(state))
    evaluate = evaluating(op, mode, signature, in_memory)
    _, _, unravel, address = indexing(mode)
    Shape, Operands = indexing(mode).parameters(len(stored) + 1)

    @cuda.jit
    def scan(shape: Shape, operands: Operands, this: Pass) -> None:
        line, (lines, length) = cuda.grid(1), this[:2]
        while line < lines:
            total = identity
            for item in range(length):
                position = unravel(line * length + item, shape)
                total = combine(total, cast(evaluate(operands, position), wide))
                store(address(operands[0], position), out, total)
            line += cuda.gridsize(1)

    return scan
