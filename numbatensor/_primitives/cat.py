"""`cat` and `stack`. The result is seen as rows, and each input gives every row one piece."""

import math
from collections.abc import Sequence

from .._backends.interface import Launch, skip
from .._core import formats, reshaping, views
from .._core.arguments import Ints, wrap_dim
from .._core.formats import contiguous_format, memory_format
from .._core.layout import SCALAR, Layout, row_major
from .._core.tensor_types import TensorType

_LEGACY_EMPTY: Ints = (0,)
"""A tensor of this shape joins with any other, and adds nothing."""


def outline(op: str, dim: int, layouts: Sequence[Layout]) -> tuple[Layout, int, memory_format]:
    """The part of a plan that needs no kernel: the result's layout, the dimension, the format."""
    if op == "stack":
        return _stack(dim, layouts)
    first = layouts[0]
    if first.shape == _LEGACY_EMPTY:
        first = next((each for each in layouts if each.shape != _LEGACY_EMPTY), first)
        dim = 0 if first.shape == _LEGACY_EMPTY else dim
    shape, ndim = first.shape, first.ndim
    if not 0 <= dim < ndim:
        _check_ranks(op, layouts)
        dim = wrap_dim(dim, ndim, op)
    before, after, total = shape[:dim], shape[dim + 1 :], 0
    for each in layouts:
        sizes = each.shape
        if each is first or (
            each.ndim == ndim and sizes[:dim] == before and sizes[dim + 1 :] == after
        ):
            total += sizes[dim]
        elif sizes != _LEGACY_EMPTY:
            _check_ranks(op, layouts)
            raise RuntimeError(
                f"{op}(): Sizes of tensors must match except in dimension {dim}. Expected "
                f"{list(shape)} but got {list(sizes)} for tensor number {layouts.index(each)} in "
                "the list."
            )
    shape = before + (total,) + after
    if ndim < 4 or len(suggested := set(map(formats.suggested_format, set(layouts)))) > 1:
        return row_major(shape), dim, contiguous_format
    return formats.in_format(shape, format := suggested.pop(), op), dim, format


def _check_ranks(op: str, layouts: Sequence[Layout]) -> None:
    if SCALAR in layouts:
        raise RuntimeError(
            f"{op}(): zero-dimensional tensor (at position {layouts.index(SCALAR)}) cannot be "
            "concatenated; use stack"
        )


def _stack(dim: int, layouts: Sequence[Layout]) -> tuple[Layout, int, memory_format]:
    first = layouts[0]
    shape, is_plain = first.shape, first.is_standard
    dim = dim if 0 <= dim <= first.ndim else wrap_dim(dim, first.ndim + 1, "stack")
    for each in layouts:
        if each is not first:
            is_plain = False
            if each.shape != shape:
                raise RuntimeError(
                    f"stack expects each tensor to be equal size, but got {list(shape)} at entry "
                    f"0 and {list(each.shape)} at entry {layouts.index(each)}"
                )
    stacked = shape[:dim] + (len(layouts),) + shape[dim:]
    if is_plain or first.ndim < 3:  # there is no other format
        return row_major(stacked), dim, contiguous_format
    if dim < first.ndim:
        layout, _, format = outline("cat", dim, layouts)
        return reshaping.view(layout, stacked), dim, format
    return outline("cat", dim, [views.unsqueeze(each, dim) for each in layouts])


def join(
    op: str, dim: int, ttype: TensorType, *layouts: Layout
) -> tuple[Launch | None, Layout, int]:
    """There is no launch if an input is not rows of runs; each is then copied to its own window."""
    layout, dim, format = outline(op, dim, layouts)
    if not layout.numel:
        return skip, layout, dim
    width, pieces = ttype.width, []
    if format is contiguous_format:
        count = math.prod(layout.shape[:dim]) if dim else 1
        for each in layouts:
            if not each.is_contiguous:
                break
            pieces.append(each.numel // count * width)
        else:
            return ttype.backend.prepare_cat(width, count, pieces, pieces), layout, dim
    pieces, spacings = [], []
    for each in layouts:
        rows = _rows(views.unsqueeze(each, dim) if dim == each.ndim else each, dim, format)
        if rows is None:
            return None, layout, dim
        pieces.append(rows[0] * width)
        spacings.append(rows[1] * width)
    count = layout.numel * width // sum(pieces)
    return ttype.backend.prepare_cat(width, count, pieces, spacings), layout, dim


def _rows(part: Layout, joined: int, format: memory_format) -> tuple[int, int] | None:
    """An input as evenly spaced rows, each one run: their length and spacing, if it is so."""
    if not part.numel:
        return 0, 0
    length, spacing, count = 1, 0, 1
    inner = True
    for dim in format._order or reversed(range(part.ndim)):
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
        inner = inner and dim != joined
    return length, spacing
