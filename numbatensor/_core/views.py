"""Views that reorder, stretch or select dimensions, as pure functions of a layout.

Their arguments are plain ints. The cached ones see each distinct call once, so their
checks cost nothing afterwards. Where a view starts at another element, the shift comes back too,
counted in elements.
"""

from collections.abc import Callable

from . import caches
from .arguments import Ints, distinct_dims, existing_dim, picker, wrap_dim
from .layout import Layout, fresh, rearranged, row_major, strided

_distinct_dims = caches.small(distinct_dims)


def _take(layout: Layout, dims: list[int]) -> Layout:
    pick = picker(dims)
    return rearranged(pick(layout.shape), pick(layout.strides))


@caches.small
def _swap(ndim: int, dim0: int, dim1: int) -> Callable[[Ints], Ints]:
    a, b = wrap_dim(dim0, ndim, "transpose"), wrap_dim(dim1, ndim, "transpose")
    return picker([b if dim == a else a if dim == b else dim for dim in range(ndim)])


@caches.small
def transpose(layout: Layout, dim0: int, dim1: int) -> Layout:
    pick = _swap(layout.ndim, dim0, dim1)
    return rearranged(pick(layout.shape), pick(layout.strides))


@caches.small
def t(layout: Layout) -> Layout:
    if layout.ndim > 2:
        raise RuntimeError(
            f"t() expects a tensor with <= 2 dimensions, but self is {layout.ndim}D; use transpose"
        )
    return rearranged(layout.shape[::-1], layout.strides[::-1])


@caches.small
def reverse_dims(layout: Layout) -> Layout:
    return rearranged(layout.shape[::-1], layout.strides[::-1])


@caches.small
def _permutation(ndim: int, dims: Ints) -> Callable[[Ints], Ints]:
    if len(dims) != ndim:
        raise RuntimeError(
            f"permute(): the order {list(dims)} must name each of the {ndim} dimensions"
        )
    return picker(distinct_dims(dims, ndim, "permute"))


@caches.small
def permute(layout: Layout, dims: Ints) -> Layout:
    pick = _permutation(layout.ndim, dims)
    return rearranged(pick(layout.shape), pick(layout.strides))


@caches.small
def movedim(layout: Layout, source: Ints, destination: Ints) -> Layout:
    if len(source) != len(destination):
        raise RuntimeError(
            f"movedim(): source {list(source)} and destination {list(destination)} "
            "must have the same number of dims"
        )
    for dim in source + destination:  # a dim out of range is reported before a repeated one
        wrap_dim(dim, layout.ndim, "movedim")
    moved = distinct_dims(source, layout.ndim, "movedim")
    places = distinct_dims(destination, layout.ndim, "movedim")
    order = [dim for dim in range(layout.ndim) if dim not in moved]
    for place, dim in sorted(zip(places, moved)):
        order.insert(place, dim)
    return _take(layout, order) if layout.ndim else layout


@caches.small
def unsqueeze(layout: Layout, dim: int) -> Layout:
    shape, strides = layout.shape, layout.strides
    at = dim if 0 <= dim <= layout.ndim else wrap_dim(dim, layout.ndim + 1, "unsqueeze")
    if layout.is_standard:
        return row_major(shape[:at] + (1,) + shape[at:])
    stride = shape[at] * strides[at] if at < layout.ndim else 1
    return fresh(shape[:at] + (1,) + shape[at:], strides[:at] + (stride,) + strides[at:])


@caches.small
def _squeezable(ndim: int, dims: Ints | None) -> list[int]:
    """The last first."""
    named = range(ndim) if dims is None else distinct_dims(dims, ndim, "squeeze")
    return [dim for dim in reversed(range(ndim)) if dim in named]


@caches.small
def squeeze(layout: Layout, dims: Ints | None) -> Layout:
    shape, strides = [*layout.shape], [*layout.strides]
    for dim in _squeezable(layout.ndim, dims):
        if shape[dim] == 1:
            del shape[dim], strides[dim]
    if layout.is_standard:
        return row_major(tuple(shape))
    return rearranged(tuple(shape), tuple(strides))


@caches.small
def expand(layout: Layout, sizes: Ints) -> Layout:
    added = len(sizes) - layout.ndim
    if added < 0:
        raise RuntimeError(
            f"expand(): {list(sizes)} has fewer dimensions than the tensor's shape "
            f"{list(layout.shape)}"
        )
    shape, strides = [1] * added, [0] * added
    shape += layout.shape
    strides += layout.strides
    dim, make = len(sizes), rearranged
    for size in sizes[::-1]:
        dim -= 1
        if size == shape[dim] or (size == -1 and dim >= added):
            if dim < added and layout.ndim:
                strides[dim], make = shape[dim + 1] * strides[dim + 1], fresh
        elif shape[dim] == 1 and size >= 0:
            shape[dim], strides[dim] = size, 0
        else:
            raise RuntimeError(
                f"expand(): The expanded size of the tensor ({size}) must match the existing size "
                f"({shape[dim]}) at non-singleton dimension {dim}, or be a size "
                f"for a singleton one. Target sizes: {list(sizes)}. "
                f"Tensor sizes: {list(layout.shape)}"
            )
    return make(tuple(shape), tuple(strides))


@caches.small
def select(layout: Layout, dim: int) -> tuple[Layout, int, int]:
    """The layout of any one slice across `dim`, with its size and stride."""
    shape, strides = layout.shape, layout.strides
    at = dim if 0 <= dim < layout.ndim else existing_dim(dim, layout.ndim, "select")
    if layout.is_standard and not at:
        return row_major(shape[1:]), shape[0], strides[0]
    rest = rearranged(shape[:at] + shape[at + 1 :], strides[:at] + strides[at + 1 :])
    return rest, shape[at], strides[at]


def out_of_range(index: int, dim: int, size: int) -> IndexError:
    return IndexError(f"index {index} is out of bounds for dimension {dim} with size {size}")


@caches.small
def resized(layout: Layout, dim: int, size: int, step: int = 1) -> Layout:
    """The layout with `size` elements along `dim`, `step` apart. The caller has checked these."""
    shape, strides = [*layout.shape], layout.strides
    shape[dim] = size
    if step != 1:
        return fresh(tuple(shape), strides[:dim] + (strides[dim] * step,) + strides[dim + 1 :])
    if layout.is_standard and not dim:
        return row_major(tuple(shape))
    return rearranged(tuple(shape), strides)


def narrow(layout: Layout, dim: int, start: int, length: int) -> tuple[Layout, int]:
    if not layout.ndim:
        raise RuntimeError("narrow() cannot be applied to a 0-dim tensor")
    if length < 0:
        raise RuntimeError(f"narrow(): length must be non-negative, got {length}")
    dim = dim if 0 <= dim < layout.ndim else wrap_dim(dim, layout.ndim, "narrow")
    size = layout.shape[dim]
    if not -size <= start <= size:
        raise IndexError(
            f"narrow(): start out of range (expected to be in range of [{-size}, {size}], "
            f"but got {start})"
        )
    if start < 0:
        start += size
    if start + length > size:
        raise RuntimeError(
            f"narrow(): start ({start}) + length ({length}) exceeds dimension size ({size})"
        )
    return resized(layout, dim, length), start * layout.strides[dim]


@caches.small
def diagonal(layout: Layout, offset: int, dim1: int, dim2: int) -> tuple[Layout, int]:
    row, column = distinct_dims((dim1, dim2), layout.ndim, "diagonal")
    shape, strides = layout.shape, layout.strides
    down, right = max(-offset, 0), max(offset, 0)
    length = max(min(shape[row] - down, shape[column] - right), 0)
    rest = _take(layout, [dim for dim in range(layout.ndim) if dim not in (row, column)])
    result = fresh(rest.shape + (length,), rest.strides + (strides[row] + strides[column],))
    return result, down * strides[row] + right * strides[column] if length else 0


@caches.small
def unfold(layout: Layout, dimension: int, size: int, step: int) -> Layout:
    dim = wrap_dim(dimension, layout.ndim, "unfold")
    length = layout.shape[dim] if layout.ndim else 1
    if not 0 <= size <= length or step <= 0:
        raise RuntimeError(
            f"unfold(): size must be from 0 to {length} and step positive, got {size} and {step}"
        )
    if not layout.ndim:
        return fresh((size,), (1,))
    starts = resized(layout, dim, (length - size) // step + 1, step)
    return fresh(starts.shape + (size,), starts.strides + (layout.strides[dim],))


@caches.small
def flip(layout: Layout, dims: Ints) -> tuple[Layout, int]:
    strides, shift = [*layout.strides], 0
    for dim in _distinct_dims(dims, layout.ndim, "flip"):
        if layout.ndim and layout.numel:
            shift += (layout.shape[dim] - 1) * strides[dim]
            strides[dim] *= -1
    return rearranged(layout.shape, tuple(strides)), shift


@caches.small
def as_pairs(layout: Layout) -> Layout:
    """Each element as its two halves, in a new last dimension."""
    return fresh((*layout.shape, 2), (*[2 * stride for stride in layout.strides], 1))


@caches.small
def of_pairs(layout: Layout) -> Layout | None:
    """The reverse, if there is one."""
    dims = list(zip(layout.shape, layout.strides))
    if dims[-1:] != [(2, 1)] or any(stride % 2 and size != 1 for size, stride in dims[:-1]):
        return None
    return fresh(layout.shape[:-1], tuple([stride // 2 for stride in layout.strides[:-1]]))


@caches.small
def as_strided(shape: Ints, strides: Ints) -> Layout:
    if len(shape) != len(strides):
        raise RuntimeError(
            f"as_strided(): mismatch in length of strides {list(strides)} and shape {list(shape)}"
        )
    if min(shape + strides, default=0) < 0:
        raise RuntimeError(
            f"as_strided(): sizes {list(shape)} and strides {list(strides)} must not be negative"
        )
    return strided(shape, strides)


@caches.small
def reinterpret(layout: Layout, old_width: int, new_width: int) -> Layout:
    """The same bytes as elements of another width: the last dimension takes up the change."""
    if old_width == new_width:
        return layout
    if not layout.ndim or layout.strides[-1] != 1:
        raise RuntimeError(
            f"view(): changing the element size needs a last dimension of stride 1, got {layout}"
        )
    counts = layout.strides[:-1] + layout.shape[-1:]
    if any(count * old_width % new_width for count in counts):
        raise RuntimeError(
            f"view(): the last size and the other strides of {layout} "
            f"must be divisible by {new_width // old_width}"
        )
    counts = tuple([count * old_width // new_width for count in counts])
    return fresh(layout.shape[:-1] + counts[-1:], counts[:-1] + (1,))
