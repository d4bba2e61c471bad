"""`cat` and `stack`. The result is seen as rows, and each input gives every row one piece."""

from collections.abc import Sequence

from .._backends.interface import Launch
from .._core import formats, reshaping, views
from .._core.arguments import Ints, wrap_dim
from .._core.formats import contiguous_format, memory_format
from .._core.layout import Layout, row_major
from .._tensor.types import TensorType
from .plans import skip

_LEGACY_EMPTY: Ints = (0,)
"""A tensor of this shape joins with any other, and adds nothing."""

Join = tuple[Layout, int, memory_format, dict[Layout, int]]
"""The result's layout, the dimension, the format, and each distinct input's length along it."""


def outline(op: str, dim: int, *layouts: Layout) -> Join:
    """The part of a plan that needs no kernel."""
    if op == "stack":
        return _stack(dim, layouts)
    lengths, shape = dict.fromkeys(layouts, 0), _LEGACY_EMPTY
    for each in lengths:
        if not each.ndim:
            raise RuntimeError(
                f"{op}(): zero-dimensional tensor (at position {layouts.index(each)}) cannot be "
                "concatenated; use stack"
            )
        shape = each.shape if shape == _LEGACY_EMPTY else shape
    if shape == _LEGACY_EMPTY:
        return row_major(shape), 0, contiguous_format, lengths
    ndim = len(shape)
    dim = dim if 0 <= dim < ndim else wrap_dim(dim, ndim, op)
    before, after = shape[:dim], shape[dim + 1 :]
    for each in lengths:
        sizes = each.shape
        if sizes is shape or (
            each.ndim == ndim and sizes[:dim] == before and sizes[dim + 1 :] == after
        ):
            lengths[each] = sizes[dim]
        elif sizes != _LEGACY_EMPTY:
            raise RuntimeError(
                f"{op}(): Sizes of tensors must match except in dimension {dim}. Expected "
                f"{list(shape)} but got {list(sizes)} for tensor number {layouts.index(each)} in "
                "the list."
            )
    shape = before + (sum(map(lengths.__getitem__, layouts)),) + after
    if ndim < 4 or len(suggested := set(map(formats.suggested_format, lengths))) > 1:
        return row_major(shape), dim, contiguous_format, lengths
    return formats.in_format(shape, format := suggested.pop(), op), dim, format, lengths


def _stack(dim: int, layouts: Sequence[Layout]) -> Join:
    shape, lengths = layouts[0].shape, dict.fromkeys(layouts, 1)
    dim = wrap_dim(dim, len(shape) + 1, "stack")
    for each in lengths:
        if each.shape != shape:
            raise RuntimeError(
                f"stack expects each tensor to be equal size, but got {list(shape)} at entry 0 "
                f"and {list(each.shape)} at entry {layouts.index(each)}"
            )
    stacked = shape[:dim] + (len(layouts),) + shape[dim:]
    if len(shape) < 3 or (len(lengths) == 1 and layouts[0].is_standard):  # no other format
        return row_major(stacked), dim, contiguous_format, lengths
    if dim < len(shape):
        layout, _, format, _ = outline("cat", dim, *layouts)
        return reshaping.view(layout, stacked), dim, format, lengths
    return *outline("cat", dim, *[views.unsqueeze(each, dim) for each in layouts])[:3], lengths


def join(
    op: str, dim: int, ttype: TensorType, *layouts: Layout
) -> tuple[Launch | None, Layout, int]:
    """There is no launch if an input is not rows of runs; each is then copied to its own window."""
    layout, dim, format, lengths = outline(op, dim, *layouts)
    if not layout.numel:
        return skip, layout, dim
    width, steps = ttype.width, {}
    for each in lengths:
        if each.is_contiguous and format is contiguous_format:
            lengths[each] = steps[each] = lengths[each] * layout.strides[dim] * width
        elif rows := _rows(views.unsqueeze(each, dim) if dim == each.ndim else each, dim, format):
            lengths[each], steps[each] = rows[0] * width, rows[1] * width
        else:
            return None, layout, dim
    pieces = [*map(lengths.__getitem__, layouts)]
    count, spacings = layout.numel * width // sum(pieces), [*map(steps.__getitem__, layouts)]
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
