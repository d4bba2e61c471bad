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
    dim: int
    parts: dict[Layout, Layout]
    """Each distinct input's layout, as `rows` is to see it; none for the legacy empty."""
    format: formats.memory_format


def cat(layouts: Sequence[Layout], dim: int, op: str = "cat") -> Join:
    parts, sizes = {}, dict.fromkeys(layouts, 0)
    for each in sizes:
        if not each.ndim:
            raise RuntimeError(
                f"{op}(): zero-dimensional tensor (at position {layouts.index(each)}) cannot be "
                "concatenated; use stack"
            )
        if each.shape != _LEGACY_EMPTY:
            parts[each] = each
    if not parts:
        return Join(row_major(_LEGACY_EMPTY), 0, {}, formats.contiguous_format)
    first = next(iter(parts))
    dim = wrap_dim(dim, first.ndim, op)
    before, after = first.shape[:dim], first.shape[dim + 1 :]
    for each in parts:
        if each.ndim != first.ndim or each.shape[:dim] != before or each.shape[dim + 1 :] != after:
            raise RuntimeError(
                f"{op}(): Sizes of tensors must match except in dimension {dim}. Expected "
                f"{list(first.shape)} but got {list(each.shape)} for tensor number "
                f"{layouts.index(each)} in the list."
            )
        sizes[each] = each.shape[dim]
    format = _shared_format(sizes) if first.ndim > 3 else formats.contiguous_format
    shape = before + (sum(map(sizes.__getitem__, layouts)),) + after
    return Join(formats.in_format(shape, format, op), dim, parts, format)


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
    stacked = shape[:dim] + (len(layouts),) + shape[dim:]
    if len(distinct) == 1 and layouts[0].is_standard:
        return Join(row_major(stacked), dim, {layouts[0]: layouts[0]}, formats.contiguous_format)
    if dim < len(shape):
        join = cat(layouts, dim, "stack")
        return Join(reshaping.view(join.layout, *stacked), *join[1:])
    parts = {each: views.unsqueeze(each, dim) for each in distinct}
    return cat(list(map(parts.__getitem__, layouts)), dim, "stack")._replace(parts=parts)


def rows(join: Join, part: Layout) -> tuple[int, int] | None:
    """An input as evenly spaced rows, each one run: their length and spacing, if it is so."""
    if part.is_contiguous and join.format is formats.contiguous_format:
        length = math.prod(part.shape[join.dim :])
        return length, length
    if not part.numel:
        return 0, 0
    length, spacing, count = 1, 0, 1
    inner = True
    for dim in join.format._order or reversed(range(part.ndim)):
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
