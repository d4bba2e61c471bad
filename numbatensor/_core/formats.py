"""Memory formats, and the strides that PyTorch gives to a new result."""

from collections.abc import Sequence

from . import caches
from .arguments import Ints
from .broadcasting import broadcast_strides
from .layout import NUMBER, Layout, ordered, row_major


class _Constant:
    __slots__ = ("_name",)

    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        return f"torch.{self._name}"

    def __reduce__(self) -> str:
        return self._name


class layout(_Constant):
    """PyTorch's name for dense or sparse storage. Here it is `strided` or `sparse_coo`."""


class memory_format(_Constant):
    """An order of the dimensions in memory."""

    def __init__(self, name: str, fastest_first: Ints = ()) -> None:
        super().__init__(name)
        self._order = fastest_first


layout.__module__ = memory_format.__module__ = "numbatensor"

strided = layout("strided")
sparse_coo = layout("sparse_coo")
contiguous_format = memory_format("contiguous_format")
preserve_format = memory_format("preserve_format")
channels_last = memory_format("channels_last", (1, 3, 2, 0))
channels_last_3d = memory_format("channels_last_3d", (1, 4, 3, 2, 0))

_CHANNELS_LAST_BY_RANK = {4: channels_last, 5: channels_last_3d}


def check_format(value: object, op: str) -> memory_format:
    if not isinstance(value, memory_format):
        raise TypeError(f"{op}(): expected a memory format, got {value!r}")
    return value


def _is_gapless(layout: Layout, fastest_first: Sequence[int]) -> bool:
    step = 1
    for dim in fastest_first:
        if layout.shape[dim] != 1 and layout.strides[dim] != step:
            return False
        step *= layout.shape[dim]
    return True


def has_format(layout: Layout, format: memory_format) -> bool:
    """Whether the layout is contiguous in the given format."""
    if not format._order:
        return layout.is_contiguous
    return layout.ndim == len(format._order) and _is_gapless(layout, format._order)


def is_dense(layout: Layout) -> bool:
    """Whether some permutation of the layout is contiguous."""
    return layout.is_contiguous or _is_gapless(
        layout, sorted(range(layout.ndim), key=layout.strides.__getitem__)
    )


def suggested_format(layout: Layout) -> memory_format:
    """The format that the strides resemble, gaps allowed; contiguous where that is ambiguous."""
    format = _CHANNELS_LAST_BY_RANK.get(layout.ndim)
    if format is None or not layout.numel or layout.strides[1] <= 0:
        return contiguous_format
    reach = layout.strides[1]
    for dim in format._order:
        if layout.strides[dim] < reach or (dim == 0 and reach == layout.strides[1]):
            return contiguous_format
        reach = layout.strides[dim] * layout.shape[dim]
    return format


def in_format(shape: Ints, format: memory_format, op: str) -> Layout:
    """The layout of a new tensor in the given format."""
    if format is contiguous_format:
        return row_major(shape)
    if check_format(format, op) is preserve_format:
        raise RuntimeError(f"{op}(): {format} is not supported here; name the format")
    if len(shape) != len(format._order):
        raise RuntimeError(
            f"{op}(): required rank {len(format._order)} tensor to use {format._name} format, "
            f"got shape {list(shape)}"
        )
    return ordered(shape, format._order)


def like(layout: Layout, format: memory_format | None, op: str) -> Layout:
    """The layout of a copy. By default it keeps the original's order of dimensions."""
    if format is None or format is preserve_format:
        return layout if layout.is_contiguous else _preserved(layout)
    return in_format(layout.shape, format, op)


@caches.small
def _preserved(layout: Layout) -> Layout:
    if 0 not in layout.strides and descends(layout, layout.shape):
        return row_major(layout.shape)
    if is_dense(layout):
        return layout
    return ordered(layout.shape, _memory_order(layout.shape, [layout.strides]), skip_empty=True)


def elementwise_layout(shape: Ints, inputs: Sequence[Layout]) -> Layout:
    """The layout of an elementwise result: it follows the inputs, the earlier ones first."""
    first = inputs[0]
    for each in inputs:
        if not (each.is_standard or each is NUMBER or descends(each, shape)):
            break
    else:
        return first if first.is_standard and first.shape == shape else row_major(shape)
    if len(shape) == 1:
        return row_major(shape)
    if first.shape == shape and min(shape) > 1 and is_dense(first):  # it settles every pair of dims
        return first
    if all(each.shape == shape for each in inputs):
        for format in (contiguous_format, channels_last):
            if all(has_format(each, format) for each in inputs):
                return in_format(shape, format, "")
        if all(each.strides == first.strides for each in inputs) and is_dense(first):
            return first
    return following(shape, [broadcast_strides(each, shape) for each in inputs])


def descends(layout: Layout, shape: Ints) -> bool:
    """A quick test that an input, stretched to a shape, would not turn a row-major result."""
    dim, faster = 0, 0
    for stride in layout.strides[::-1]:
        dim -= 1
        if stride and layout.shape[dim] == shape[dim]:
            if stride <= faster:
                return False
            faster = stride
    return layout.numel > 0


def following(shape: Ints, operands: Sequence[Ints]) -> Layout:
    """The gapless layout whose dimensions lie in the order that these strides have."""
    order = _memory_order(shape, operands)
    return row_major(shape) if order == sorted(order, reverse=True) else ordered(shape, order)


def dim_order(layout: Layout) -> Ints:
    """The slowest first."""
    if layout.is_contiguous != has_format(layout, channels_last):
        return tuple(range(layout.ndim)) if layout.is_contiguous else (0, 2, 3, 1)
    return tuple(_memory_order(layout.shape, [layout.strides])[::-1])


def _memory_order(shape: Ints, operands: Sequence[Ints]) -> list[int]:
    """The dimensions, fastest first.

    Broadcast dimensions compare with nothing, so this is no total order and the outcome depends on
    the sorting method. Only an insertion sort that steps over undecided pairs gives PyTorch's.
    """
    order = list(range(len(shape) - 1, -1, -1))
    for start in range(1, len(order)):
        moving = start
        for other in range(start - 1, -1, -1):
            slower = _is_slower(order[other], order[moving], shape, operands)
            if slower:
                order[other], order[moving] = order[moving], order[other]
                moving = other
            elif slower is not None:
                break
    return order


def _is_slower(dim: int, other: int, shape: Ints, operands: Sequence[Ints]) -> bool | None:
    for strides in operands:
        mine, theirs = abs(strides[dim]), abs(strides[other])
        if mine and theirs:
            if mine != theirs:
                return mine > theirs
            if shape[dim] > shape[other]:
                return True
    return None
