"""`pad`."""

from collections.abc import Sequence

import numpy as np

from .._core import dtypes, formats
from .._core.arguments import integers
from .._core.formats import contiguous_format
from .._core.numbers import Number, pack_checked
from .._engine.copying import clone, copy_, fill_with
from .._tensor import Tensor, allocate, checked
from .data import as_tensor
from .factories import number
from .gathering import index_select
from .joining import cat

Margins = list[tuple[int, int, int]]
"""A dimension, and what to add before and after it. A negative amount cuts."""


def pad(
    input: Tensor, pad: Sequence[int], mode: str = "constant", value: Number | None = None
) -> Tensor:
    """Add to the ends of the last dims, last first: constant, reflect, replicate, circular."""
    amounts, ndim = integers(pad, "pad"), checked(input, "pad").ndim
    if len(amounts) % 2 or len(amounts) > 2 * ndim:
        raise RuntimeError(f"pad(): expected a pair for each of up to {ndim} dimensions, got {pad}")
    margins = list(zip(range(ndim - 1, -1, -1), amounts[::2], amounts[1::2]))
    if any(input.shape[dim] + before + after < 0 for dim, before, after in margins):
        raise RuntimeError(f"pad(): {list(amounts)} cuts more than the shape {input.shape} has")
    if mode == "constant":
        return _with_constant(input, margins, number("pad", 0 if value is None else value))
    if mode not in ("reflect", "replicate", "circular") or ndim - len(margins) not in (1, 2):
        raise NotImplementedError(
            f"pad(): mode {mode!r} must be constant, or reflect, replicate or circular on all "
            f"but the first one or two dimensions; got {list(amounts)} for the shape {input.shape}"
        )
    if value:
        raise RuntimeError(f"pad(): the mode {mode!r} takes no value")
    result = input
    for margin in reversed(margins):
        result = _from_itself(result, mode, *margin)
    order = formats.suggested_format(input._layout) if mode != "circular" else contiguous_format
    return clone(input) if result is input else result.contiguous(memory_format=order)


def _with_constant(input: Tensor, margins: Margins, value: Number) -> Tensor:
    shape, order = list(input.shape), formats.suggested_format(input._layout)
    for dim, before, after in margins:
        shape[dim] += before + after
        start = max(-before, 0)
        input = input.narrow(dim, start, input.shape[dim] - start + min(after, 0))
    if all(before <= 0 >= after for _, before, after in margins):
        return clone(input)
    element = pack_checked("pad", value, input.dtype)
    result = inside = allocate(formats.in_format(tuple(shape), order, "pad"), input._kind)
    for dim, before, after in reversed(margins):
        start, length = max(before, 0), input.shape[dim]
        for first, count in ((0, start), (start + length, after)):
            if count > 0:
                fill_with(inside.narrow(dim, first, count), element)
        inside = inside.narrow(dim, start, length)
    copy_(inside, input)
    return result


def _from_itself(input: Tensor, mode: str, dim: int, before: int, after: int) -> Tensor:
    size = input.shape[dim]
    most = {"reflect": size - 1, "circular": size}.get(mode, max(before, after))
    if max(before, after) > most or not size or size + before + after < (mode != "circular"):
        raise RuntimeError(
            f"pad(): ({before}, {after}) is too much to {mode} in dimension {dim} of {input.shape}"
        )
    if not (before or after):
        return input
    low, high = (min(max(end, 0), size) for end in (-before, size + after))
    pieces = [input.narrow(dim, low, high - low)]
    for side, places in enumerate(
        (np.arange(-before, min(0, size + after)), np.arange(max(size, -before), size + after))
    ):
        if mode == "reflect":
            places = size - 1 - abs(size - 1 - abs(places))
        elif mode == "circular":
            places = low + (places - low) % max(high - low, 1)
        index = as_tensor(places.clip(0, size - 1), dtypes.int64, input.device)
        pieces.insert(2 * side, index_select(input, dim, index))
    return cat(pieces, dim)
