"""`pad`."""

from collections.abc import Sequence

from .._core import formats
from .._core.arguments import integers
from .._core.formats import contiguous_format
from .._core.numbers import Number, pack_checked
from .._engine.copying import clone, copy_, fill_with
from .._tensor import Tensor, allocate, checked
from .factories import number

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
    return _from_itself(input, margins, mode)


def _with_constant(input: Tensor, margins: Margins, value: Number) -> Tensor:
    shape, order = list(input.shape), formats.suggested_format(input._layout)
    for dim, before, after in margins:
        shape[dim] += before + after
    input = _cut(input, margins)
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


def _from_itself(input: Tensor, margins: Margins, mode: str) -> Tensor:
    for dim, before, after in margins:
        size = input.shape[dim]
        most = {"reflect": size - 1, "circular": size}.get(mode, max(before, after))
        if max(before, after) > most or not size or size + before + after < (mode != "circular"):
            raise RuntimeError(
                f"pad(): ({before}, {after}) is too much to {mode} in dimension {dim} of "
                f"{input.shape}"
            )
    if mode == "circular":  # it alone cuts first
        input, margins = _cut(input, margins), _growing(margins)
    shape, order = list(input.shape), formats.suggested_format(input._layout)
    order = contiguous_format if mode == "circular" else order
    for dim, before, after in _growing(margins):
        shape[dim] += before + after
    result = allocate(formats.in_format(tuple(shape), order, "pad"), input._kind)
    inward = [(dim, -before, -after) for dim, before, after in _growing(margins)]
    copy_(_cut(result, inward), input)
    for done, (dim, before, after) in enumerate(_growing(margins), 1):
        lines, size = _cut(result, inward[done:]).movedim(dim, 0), input.shape[dim]
        middle = lines[before : before + size]
        if mode == "replicate":
            ends = middle[:1], middle[-1:]
        elif mode == "reflect":
            ends = middle[1 : before + 1][::-1], middle[::-1][1 : after + 1]
        else:
            ends = middle[max(size - before, 0) :], middle[:after]
        copy_(lines[:before], ends[0])
        copy_(lines[before + size :], ends[1])
    return _cut(result, margins).contiguous(memory_format=order)


def _growing(margins: Margins) -> Margins:
    return [(dim, max(before, 0), max(after, 0)) for dim, before, after in margins]


def _cut(input: Tensor, margins: Margins) -> Tensor:
    """The view that the negative amounts leave."""
    for dim, before, after in margins:
        start = max(-before, 0)
        input = input.narrow(dim, start, input.shape[dim] - start + min(after, 0))
    return input
