"""Cut a tensor into views along one dimension: the inverses of `cat` and `stack`."""

from collections.abc import Iterator, Sequence

from .._core import dtypes, views
from .._core.arguments import dim_or_axis, integer, integers, wrap_dim
from .._dispatch.host import tolist
from .._tensor.tensor import Tensor, check_tensor, view_of

__all__ = ["chunk", "split", "split_with_sizes", "tensor_split", "unbind"]

Tensors = tuple[Tensor, ...]


def _along(input: Tensor, dim: int, op: str) -> tuple[int, int]:
    """The dimension, wrapped, and its size."""
    layout = (input if type(input) is Tensor else check_tensor(input, op))._layout
    if type(dim) is int and 0 <= dim < layout.ndim:
        return dim, layout.shape[dim]
    if not layout.ndim:
        raise RuntimeError(f"{op}() expects at least a 1-dimensional tensor")
    dim = wrap_dim(integer(dim, op), layout.ndim, op)
    return dim, layout.shape[dim]


def _pieces(input: Tensor, dim: int, lengths: Sequence[int]) -> Tensors:
    layout = input._layout
    stride = layout.strides[dim]
    pieces, start = [], 0
    for length in lengths:
        if length != layout.shape[dim]:
            layout = views.resized(input._layout, dim, length)
        pieces.append(view_of(input, layout, start * stride))
        start += length
    return tuple(pieces)


def _even_lengths(total: int, length: int) -> list[int]:
    if not total:
        return [0]
    whole, rest = divmod(total, length)
    return [length] * whole + [rest] * (rest > 0)


def split(tensor: Tensor, split_size_or_sections: int | Sequence[int], dim: int = 0) -> Tensors:
    """Views of one length (the last may be shorter), or of each length in a list."""
    if isinstance(split_size_or_sections, tuple | list):
        return split_with_sizes(tensor, split_size_or_sections, dim)
    length = integer(split_size_or_sections, "split")
    if length < 0:
        raise RuntimeError(f"split(): the length must not be negative, got {length}")
    dim, total = _along(tensor, dim, "split")
    if total and not length:
        raise RuntimeError(f"split(): cannot cut {total} elements into pieces of {length}")
    return _pieces(tensor, dim, _even_lengths(total, length))


def split_method(self: Tensor, split_size: int | Sequence[int], dim: int = 0) -> Tensors:
    """Views of one length (the last may be shorter), or of each length in a list."""
    return split(self, split_size, dim)


def split_with_sizes(input: Tensor, split_sizes: Sequence[int], dim: int = 0) -> Tensors:
    """Views of the given lengths, which must add up to the dimension's size."""
    lengths = integers(split_sizes, "split_with_sizes")
    dim, total = _along(input, dim, "split_with_sizes")
    if sum(lengths) != total or min(lengths, default=0) < 0:
        raise RuntimeError(
            f"split_with_sizes(): split_sizes must be non-negative and sum exactly to {total} "
            f"(the size at dimension {dim}), got {list(lengths)}"
        )
    return _pieces(input, dim, lengths)


def chunk(input: Tensor, chunks: int, dim: int = 0, *, axis: int | None = None) -> Tensors:
    """At most `chunks` views of one length; the last may be shorter."""
    count = chunks if type(chunks) is int and chunks > 0 else _positive(chunks, "chunk")
    dim, total = _along(input, dim if axis is None else dim_or_axis(dim, axis, 0, "chunk"), "chunk")
    return _pieces(input, dim, _even_lengths(total, -(-total // count)) if total else [0] * count)


def _positive(value: object, op: str) -> int:
    count = integer(value, op)
    if count <= 0:
        raise RuntimeError(f"{op}(): the number of pieces must be greater than 0, got {count}")
    return count


def tensor_split(
    input: Tensor,
    indices_or_sections: int | Sequence[int] | Tensor | None = None,
    dim: int = 0,
    *,
    sections: int | None = None,
    indices: Sequence[int] | None = None,
) -> Tensors:
    """Exactly so many views, of nearly one length; or the views between the given indices."""
    given = [each for each in (indices_or_sections, sections, indices) if each is not None]
    if len(given) != 1:
        raise TypeError("tensor_split(): expected either a number of sections or the indices")
    cuts = given[0]
    dim, total = _along(input, dim, "tensor_split")
    if isinstance(cuts, Tensor):
        if cuts.dtype is not dtypes.int64 or cuts.ndim > 1:
            raise RuntimeError(
                f"tensor_split(): a tensor of indices must be 0-d or 1-d int64, got {cuts.dtype} "
                f"of shape {list(cuts.shape)}"
            )
        cuts = tolist(cuts)
    if not isinstance(cuts, tuple | list):
        count = _positive(cuts, "tensor_split")
        length, longer = divmod(total, count)
        return _pieces(input, dim, [length + 1] * longer + [length] * (count - longer))
    bounds = (0, *integers(cuts, "tensor_split"), total)
    pieces = []
    for low, high in zip(bounds, bounds[1:]):  # noqa: RUF007
        start, stop, _ = slice(low, high).indices(total)
        layout = views.resized(input._layout, dim, max(stop - start, 0))
        pieces.append(view_of(input, layout, start * layout.strides[dim]))
    return tuple(pieces)


def unbind(input: Tensor, dim: int = 0, *, axis: int | None = None) -> Tensors:
    """The view at every index of a dimension."""
    dim = dim if axis is None else dim_or_axis(dim, axis, 0, "unbind")
    layout, size, stride = views.select(
        check_tensor(input, "unbind")._layout, integer(dim, "unbind")
    )
    return tuple([view_of(input, layout, index * stride) for index in range(size)])


def iterate(self: Tensor) -> Iterator[Tensor]:
    if not self._layout.ndim:
        raise TypeError("iteration over a 0-d tensor")
    layout, size, stride = views.select(self._layout, 0)
    base = view_of(self, layout)  # `self` may be resized while the loop runs
    return (view_of(base, layout, index * stride) for index in range(size))
