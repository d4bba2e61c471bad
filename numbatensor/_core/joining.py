"""The geometry of `cat` and `stack`."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from . import formats, reshaping, views
from .arguments import wrap_dim
from .layout import Layout, row_major

_LEGACY_EMPTY = (0,)
"""A tensor of this shape joins with any other, and adds nothing."""


class Join(NamedTuple):
    layout: Layout
    """Of the result."""
    joined: Layout
    """The same memory, in the shape where every input is a window along `dim`."""
    dim: int
    parts: dict[Layout, Layout]
    """The layout that each distinct input has as such a window; none for the legacy empty."""
    fastest_first: Sequence[int]


def cat(layouts: Sequence[Layout], dim: int, op: str = "cat") -> Join:
    distinct = dict.fromkeys(layouts)
    parts = {each: each for each in distinct if each.shape != _LEGACY_EMPTY}
    for each in parts:
        if not each.ndim:
            raise RuntimeError(
                f"{op}(): zero-dimensional tensor (at position {layouts.index(each)}) cannot be "
                "concatenated; use stack"
            )
    if not parts:
        return Join(row_major(_LEGACY_EMPTY), row_major(_LEGACY_EMPTY), 0, {}, (0,))
    first = next(iter(parts))
    dim = wrap_dim(dim, first.ndim, op)
    before, after = first.shape[:dim], first.shape[dim + 1 :]
    sizes = dict.fromkeys(distinct, 0)
    for each in parts:
        if each.ndim != first.ndim or each.shape[:dim] != before or each.shape[dim + 1 :] != after:
            raise RuntimeError(
                f"{op}(): Sizes of tensors must match except in dimension {dim}. Expected "
                f"{list(first.shape)} but got {list(each.shape)} for tensor number "
                f"{layouts.index(each)} in the list."
            )
        sizes[each] = each.shape[dim]
    format = _shared_format(distinct) if first.ndim > 3 else formats.contiguous_format
    shape = (*before, sum(map(sizes.__getitem__, layouts)), *after)
    layout = formats.in_format(shape, format, op)
    return Join(layout, layout, dim, parts, format._order or range(first.ndim - 1, -1, -1))


def _shared_format(layouts: Collection[Layout]) -> formats.memory_format:
    suggested = set(map(formats.suggested_format, layouts))
    return suggested.pop() if len(suggested) == 1 else formats.contiguous_format


def stack(layouts: Sequence[Layout], dim: int) -> Join:
    shape = layouts[0].shape
    dim = wrap_dim(dim, len(shape) + 1, "stack")
    distinct = dict.fromkeys(layouts)
    for each in distinct:
        if each.shape != shape:
            raise RuntimeError(
                f"stack expects each tensor to be equal size, but got {list(shape)} at entry 0 "
                f"and {list(each.shape)} at entry {layouts.index(each)}"
            )
    if dim < len(shape):
        join = cat(layouts, dim, "stack")
        layout = reshaping.view(join.layout, *shape[:dim], len(layouts), *shape[dim:])
        return Join(layout, *join[1:])
    parts = {each: views.unsqueeze(each, dim) for each in distinct}
    return cat(list(map(parts.__getitem__, layouts)), dim, "stack")._replace(parts=parts)


def rows(join: Join, part: Layout) -> tuple[int, int] | None:
    """An input as evenly spaced rows, each one run: their length and spacing, if it is so."""
    if part.is_contiguous and join.joined.is_contiguous:
        length = math.prod(part.shape[join.dim :])
        return length, length
    if not part.numel:
        return 0, 0
    length, spacing, count = 1, 0, 1
    inner = True
    for dim in join.fastest_first:
        size, stride = part.shape[dim], part.strides[dim]
        if size == 1:
            pass
        elif inner:
            if stride != length:
                return None
            length *= size
        else:
            spacing = stride if count == 1 else spacing
            if stride != spacing * count:
                return None
            count *= size
        inner = inner and dim != join.dim
    return length, spacing
