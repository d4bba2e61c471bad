"""Loads and stores of vectors whose lanes are not neighbours in memory.

None of them touches a byte before the lowest element that it moves, or after the highest.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir

from ...._jit.codegen.machine import I32
from ..runtime.abi import LANE, LINE
from .moves import load, store, stream
from .value import Value, builder, shuffle


def _concatenated(vectors: Sequence[Value]) -> Value:
    """One vector that starts with the lanes of all these, which are of one length."""
    while len(vectors) > 1:
        both = list(range(2 * vectors[0].lanes))
        vectors = [shuffle(a, b, both) for a, b in zip(vectors[::2], [*vectors[1::2], vectors[0]])]
    return vectors[0]


def load_channels(
    address: Value, step: int, channels: int, element: Any, lanes: int
) -> list[Value]:
    """A vector for each of some neighbouring elements, whose lanes are `step` elements apart."""
    width = Value(element(None)).nbytes
    pitch = abs(step)
    if step < 0:
        address += (lanes - 1) * step * width
    # The last load is moved back, so that it ends on the last element that is wanted.
    last, overshoot = (pitch - 1) * lanes, pitch - channels
    starts = [max(min(k * lanes, last - overshoot), 0) for k in range(pitch)]
    loads = [load(address + start * width, ir.VectorType(element, lanes)) for start in starts]
    if step == 1:
        return loads
    whole = _concatenated(loads)
    places = {
        start + lane: k * lanes + lane
        for k, start in reversed([*enumerate(starts)])
        for lane in range(lanes)
    }
    order = range(lanes) if step > 0 else range(lanes - 1, -1, -1)
    return [
        shuffle(whole, whole, [places[lane * pitch + channel] for lane in order])
        for channel in range(channels)
    ]


def store_channels(address: Value, vectors: list[Value], streams: Value | None = None) -> None:
    """Interleave some vectors. If `streams` holds and the address allows, bypass the cache."""
    count = len(vectors)
    lanes, nbytes = vectors[0].lanes, vectors[0].nbytes
    if count > 1:
        whole = _concatenated(vectors)
        picks = [k % count * lanes + k // count for k in range(count * lanes)]
        vectors = [shuffle(whole, whole, picks[k * lanes :][:lanes]) for k in range(count)]
    if streams is None or nbytes < LANE:
        for k, vector in enumerate(vectors):
            store(address + k * nbytes, vector)
        return
    alignment = min(nbytes, LINE)
    with builder().if_else((streams & (address & alignment - 1 == 0)).raw) as (streaming, cached):
        with streaming:
            _keep_branch()  # or the stores of both branches become one, without the hint
            for k, vector in enumerate(vectors):
                stream(address + k * nbytes, vector)
            _keep_branch()
        with cached:
            for k, vector in enumerate(vectors):
                store(address + k * nbytes, vector)


def _keep_branch() -> None:
    """Have LLVM neither run a branch regardless nor merge it with the other one.

    Unlike `keep_apart`, this lets loads and stores move past it.
    """
    builder().asm(ir.FunctionType(ir.VoidType(), []), "", "", [], True)


def load_scattered(address: Value, stride: Value, element: Any, lanes: int) -> Value:
    """A vector whose lanes are `stride` bytes apart."""
    vector = ir.VectorType(element, lanes)(None)
    for lane in range(lanes):
        vector = builder().insert_element(vector, load(address, element).raw, I32(lane))
        address += stride
    return Value(vector)


def store_scattered(address: Value, stride: Value, vector: Value) -> None:
    """Store a vector's lanes `stride` bytes apart."""
    for lane in range(vector.lanes):
        store(address, Value(builder().extract_element(vector.raw, I32(lane))))
        address += stride
