"""The launches that compute a chain.

Where its pieces need several loops and interleave in the result, those take turns on a band of it,
which stays in the cache with the inputs that they share.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .._backends.interface import Backend, Launch, launch_for
from .._backends.registry import loop_on
from .._core import caches
from .._core.layout import Layout, strided
from .._core.tensor_types import TensorType
from .._core.views import resized
from .._primitives.chains import Piece, Pieces, SharedLoop
from .._tensor.types import HOST
from .lowering import loops
from .values import Outline

_BAND_BYTES = 512 << 10
"""A thread's share of a band stays in its second-level cache from one loop to the next."""
_MOST_BANDS = 256
"""Each band takes a call from Python for each loop, so a huge result has larger bands."""
_BYTES_PER_CALL = 256
"""Roughly what the cache keeps of a `Call`."""
RESULT = -1
"""The result's address goes after a chain's operands, so that this is its number among them."""


class Call(NamedTuple):
    launch: Launch
    numel: int
    places: list[tuple[int, int]]
    """For each of the launch's addresses: an operand, and how many bytes past it."""


@caches.small
def _implementations(backend: Backend) -> tuple[Callable[..., list[SharedLoop]], ...]:
    return backend.implementations.of(Pieces)


@caches.plans
def loops_for(pieces: tuple[Piece, ...], backend: Backend) -> list[SharedLoop]:
    """The loops that the backend makes for several pieces at once, and one for each of the rest."""
    shared = [loop for plan in _implementations(backend) for loop in plan(Pieces(pieces), backend)]
    taken = {number for loop in shared for number in loop.pieces}
    for number, (typed, (out, *inputs), _, _) in enumerate(pieces):
        if number not in taken:
            launch = launch_for(loop_on(backend, typed).strided, out, inputs)
            shared.append(SharedLoop((number,), launch, out.numel))
    return shared


@caches.plans
def launches(outline: Outline, layout: Layout, ttype: TensorType, threads: int) -> list[Call]:
    """The calls, in order, that write a chain's result in a layout."""
    pieces = tuple(
        Piece(typed, (strided(shape, strides), *inputs), shift * ttype.width, tuple(reads))
        for (shape, (strides, shift)), typed, inputs, reads, _ in loops(
            outline, layout, 0, ttype.dtype
        )
    )
    found = loops_for(pieces, ttype.backend)
    dim = max(range(layout.ndim), key=lambda k: layout.strides[k] * (layout.shape[k] > 1))
    size, stride = layout.shape[dim], layout.strides[dim]
    shapes = [piece.layouts[0].shape for piece in pieces]
    interleave = all(len(shape) == layout.ndim and shape[dim] == size for shape in shapes)
    band = max(_BAND_BYTES * threads // (stride * ttype.width), size // _MOST_BANDS, 1)
    if len(found) == 1 or band >= size or not interleave or ttype.backend is not HOST:
        return [_call(loop, pieces, dim, 0) for loop in found]

    calls = []
    for start in range(0, size, band):
        length = min(band, size - start)
        if start == 0 or length < band:
            found = loops_for(_band_of(pieces, dim, length), ttype.backend)
        calls += [_call(loop, pieces, dim, start) for loop in found]
    caches.charge(len(calls) * _BYTES_PER_CALL)
    return calls


def _band_of(pieces: Sequence[Piece], dim: int, length: int) -> tuple[Piece, ...]:
    """The pieces of a first band, whose loops will serve the later bands too.

    Views of one operand that move apart from band to band must count as different operands.
    """
    operands: dict[tuple[int, int], int] = {}
    band = []
    for typed, layouts, start, reads in pieces:
        renamed = [
            (operands.setdefault((operand, layout.strides[dim]), len(operands)), offset)
            for (operand, offset), layout in zip(reads, layouts[1:])
        ]
        parts = [resized(layout, dim, length) for layout in layouts]
        band.append(Piece(typed, tuple(parts), start, tuple(renamed)))
    return tuple(band)


def _call(loop: SharedLoop, pieces: Sequence[Piece], dim: int, index: int) -> Call:
    """A loop's call, with every address moved to an index along a dimension."""
    places = []
    for number in loop.pieces:
        typed, layouts, start, reads = pieces[number]
        for (operand, offset), layout, of in zip(((RESULT, start), *reads), layouts, typed.stored):
            places.append((operand, offset + (index and index * layout.strides[dim] * of.itemsize)))
    return Call(loop.launch, loop.count, places)
