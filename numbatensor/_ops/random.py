"""Tensors of random numbers."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Unpack

import numpy as np

from .._backends.interface import Array
from .._core import dtypes, formats
from .._core.arguments import integer
from .._core.devices import DeviceLike
from .._core.dtypes import Category
from .._core.dtypes import dtype as DType
from .._core.generator import BLOCK, Generator, default_generator
from .._core.layout import MAX_INT64, Layout, row_major
from .._core.limits import finfo, iinfo
from .._core.numbers import PACKERS, UNPACKERS
from .._dispatch.host import store
from .._dispatch.results import copy_to_out
from .._tensor.tensor import Tensor, allocate, assemble, transient_array
from .._tensor.types import HOST_TYPES, TensorType
from .conversion import convert
from .factories import CHUNK, Options, Sizes, new_layout, new_type, sized

__all__ = ["rand", "randint", "randn"]

Draw = Callable[[Generator, Array, DType], None]
"""Fills a flat array, that of a tensor of a real dtype."""


def source_of(generator: Generator | None) -> Generator:
    if generator is not None and not isinstance(generator, Generator):
        raise TypeError(f"generator must be a Generator, got {type(generator).__name__}")
    return generator or default_generator


def drawn(
    op: str,
    layout: Layout,
    ttype: TensorType,
    generator: Generator | None,
    out: Tensor | None,
    draw: Draw,
) -> Tensor:
    """A new tensor or `out`, filled in memory order. A complex number is two real ones."""
    if out is not None and out._layout.shape == layout.shape:
        layout = formats.like(out._layout, None, op)
    source = source_of(generator)
    result = allocate(layout, HOST_TYPES[ttype.dtype])
    real = ttype.dtype.to_real()
    flat = row_major((layout.numel * ttype.width // real.itemsize,))
    reals = assemble(result._storage, result._address, flat, HOST_TYPES[real])
    with source._lock:
        draw(source, transient_array(reals), real)
    return copy_to_out(op, convert(result, ttype), out)


def in_chunks(target: Array, of: DType, make: Callable[[int], Array]) -> None:
    for first in range(0, len(target), CHUNK):
        piece = target[first : first + CHUNK]
        store(piece, of, make(len(piece)))


def require_float(op: str, ttype: TensorType) -> None:
    if ttype.dtype._category < Category.FLOAT:
        raise NotImplementedError(f"{op}() is not implemented for {ttype.dtype}; use randint")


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


def rand(
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    generator: Generator | None = None,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Numbers drawn evenly from 0 up to 1."""
    layout = sized("rand", sizes, size)
    ttype = new_type("rand", dtype, device, options, out)
    require_float("rand", ttype)
    return drawn("rand", layout, ttype, generator, out, draw_uniform)


def randn(
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    generator: Generator | None = None,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Numbers drawn from the normal distribution of mean 0 and variance 1."""
    layout = sized("randn", sizes, size)
    ttype = new_type("randn", dtype, device, options, out)
    require_float("randn", ttype)
    deviation = math.sqrt(0.5) if ttype.dtype.is_complex else 1.0
    return drawn("randn", layout, ttype, generator, out, partial(draw_normal, deviation=deviation))


def randint(
    *args: Any,
    low: int | None = None,
    high: int | None = None,
    size: Sequence[int] | None = None,
    generator: Generator | None = None,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`randint(low=0, high, size)`: integers drawn evenly from `low` up to `high`."""
    named = {"low": low, "high": high, "size": size}
    unnamed = [name for name, value in named.items() if value is None]
    if low is None and len(args) == len(unnamed) - 1:
        args = (0, *args)
    if len(args) != len(unnamed):
        raise TypeError("randint(): expected (high, size) or (low, high, size)")
    named.update(zip(unnamed, args))
    first, end = integer(named["low"], "randint"), integer(named["high"], "randint")
    layout = new_layout("randint", named["size"])
    ttype = new_type("randint", dtype, device, options, out, dtypes.int64)
    return drawn("randint", layout, ttype, generator, out, draw_integers(first, end, ttype.dtype))


def draw_integers(first: int, end: int, of: DType) -> Draw:
    first, end = _representable(first, end, of)

    def draw(source: Generator, target: Array, of: DType) -> None:
        in_chunks(
            target, of, lambda count: source._below(count, end - first).view(np.int64) + first
        )

    return draw


def _representable(first: int, end: int, of: DType) -> tuple[int, int]:
    """The range, checked, and narrowed as in PyTorch where a float would round out of it."""
    if of.is_complex:
        raise NotImplementedError(f"randint() is not implemented for {of}")
    limits = finfo(of) if of.is_floating_point else iinfo(of) if of is not dtypes.bool_ else None
    lowest, highest = (limits.min, limits.max) if limits else (0, 1)
    if first < max(lowest, -MAX_INT64 - 1) or end > min(highest + 1, MAX_INT64):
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
