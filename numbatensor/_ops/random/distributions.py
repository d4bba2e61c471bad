"""How PyTorch turns random words into uniform, normal and whole numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array
from ..._core.dtypes import Category
from ..._core.dtypes import dtype as DType
from ..._core.formats import like
from ..._core.layout import MAX_INT64, Layout, row_major
from ..._core.limits import finfo, iinfo
from ..._core.numbers import PACKERS, UNPACKERS
from ..._core.stream import BLOCK
from ..._dispatch.copying import convert
from ..._dispatch.host import store
from ..._primitives.plans import refuse_float8
from ..._tensor.tensor import Tensor, allocate, assemble, transient_array
from ..._tensor.types import HOST_TYPES, TensorType
from ..creation.ranges import CHUNK
from .generator import Generator, default_generator

Draw = Callable[[Generator, Array, DType], None]
"""Fills a flat array, that of a tensor of a real dtype."""


def source_of(generator: Generator | None) -> Generator:
    if generator is not None and not isinstance(generator, Generator):
        raise TypeError(f"generator must be a Generator, got {type(generator).__name__}")
    return generator or default_generator


def drawn(
    layout: Layout, ttype: TensorType, generator: Generator | None, draw: Draw, out: Any = None
) -> Tensor:
    """A new tensor, filled in its or `out`'s memory order. A complex number is two real ones."""
    if out is not None and out._layout.shape == layout.shape:
        layout = like(out._layout, None, "")
    result, real = allocate(layout, HOST_TYPES[ttype.dtype]), ttype.dtype.to_real()
    flat = row_major((layout.numel * ttype.width // real.itemsize,))
    reals = assemble(result._storage, result._address, flat, HOST_TYPES[real])
    source_of(generator)._draw(flat.numel, draw, transient_array(reals), real)
    return convert(result, ttype)


def in_chunks(target: Array, of: DType, make: Callable[[int], Array]) -> None:
    for first in range(0, len(target), CHUNK):
        piece = target[first : first + CHUNK]
        store(piece, of, make(len(piece)))


def require_float(name: str, ttype: TensorType) -> None:
    refuse_float8(name, ttype.dtype)
    if ttype.dtype._category < Category.FLOAT:
        raise NotImplementedError(f"{name}() is not implemented for {ttype.dtype}; use randint")


def draw_uniform(
    source: Generator, target: Array, of: DType, low: float = 0, high: float = 1
) -> None:
    if (low, high) == (0, 1) and of not in dtypes.HALVES:  # nothing is rounded
        return in_chunks(target, of, lambda count: source._uniform(count, of is dtypes.float64))
    real = np.float64 if of is dtypes.float64 else np.float32
    start, span = real(low), real(high) - real(low)
    ends = np.empty(2, target.dtype)
    store(ends, of, np.array([low, high]))

    def make(count: int) -> Array:
        numbers = source._uniform(count, of is dtypes.float64)
        return numbers if (low, high) == (0, 1) else numbers.astype(float) * span + start

    in_chunks(target, of, make)
    for first in range(0, len(target), CHUNK):  # what was rounded up to the end wraps to the start
        piece = target[first : first + CHUNK]
        piece[piece == ends[1]] = ends[0]


def draw_normal(
    source: Generator,
    target: Array,
    of: DType,
    deviation: float,
    mean: float = 0,
    blocks: bool = True,
) -> None:
    if len(target) < BLOCK or not blocks:
        in_chunks(target, of, lambda count: np.array(source._normals(count)) * deviation + mean)
        return
    double, rest = of is dtypes.float64, len(target) % BLOCK

    def make(count: int) -> Array:
        return source._normal_blocks(count, double) * deviation + mean

    in_chunks(target[: len(target) - rest], of, make)
    if rest:
        # PyTorch draws the last block afresh. For its wide floats, it has drawn the rest already.
        source._uniform(0 if of in dtypes.HALVES else rest, double)
        store(target[-BLOCK:], of, make(BLOCK))


def draw_waits(source: Generator, target: Array, of: DType, rate: float = 1) -> None:
    in_chunks(target, of, lambda count: np.log1p(-source._uniform(count, True)) * (-1 / rate))


def draw_low_bits(source: Generator, target: Array, of: DType) -> None:
    """The whole range of int32 takes one word, where a stated range so wide takes two."""
    in_chunks(target, of, lambda count: source._words(count) & 0x7FFFFFFF)


def draw_integers(first: int, end: int, of: DType) -> Draw:
    first, end = _representable(first, end, of)

    def draw(source: Generator, target: Array, of: DType) -> None:
        in_chunks(
            target, of, lambda count: source._below(count, end - first).view(np.int64) + first
        )

    return draw


def _representable(first: int, end: int, of: DType) -> tuple[int, int]:
    """The range, checked, and narrowed as in PyTorch where a float would round out of it."""
    refuse_float8("randint", of)
    if of.is_complex:
        raise NotImplementedError(f"randint() is not implemented for {of}")
    limits = finfo(of) if of.is_floating_point else iinfo(of) if of is not dtypes.bool_ else None
    lowest, highest = (limits.min, limits.max) if limits else (0, 1)
    if first < max(lowest, -MAX_INT64 - 1) or end > min(highest, MAX_INT64) + 1:
        raise RuntimeError(f"randint(): the range {first} to {end - 1} is out of bounds for {of}")
    if isinstance(limits, finfo):

        def nearest(value: int, nudge: int) -> int:
            spacing = int(limits.eps * 2 ** (abs(value).bit_length() - 1))
            return int(UNPACKERS[of](PACKERS[of](value)).real) + nudge * spacing

        first = nearest(first + 1, 1) if nearest(first + 1, 0) < first else first
        end = nearest(end - 1, -1) if nearest(end - 1, 0) >= end else end
    if first >= end:
        raise RuntimeError(f"randint(): low must be less than high, got {first} and {end}")
    return first, end
