"""Cut a tensor into views along one dimension: the inverses of `cat` and `stack`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from ..._core import caches, dtypes, views
from ..._core.arguments import SEQUENCES, Ints, integer, integers, wrap_dim
from ..._core.integers import ceil_div
from ..._core.layout import Layout
from ..._tensor.tensor import Tensor, view_of
from ..arguments import Sizes, Tensors
from ..declaration import function, method, op


def _along(input: Tensor, dim: int, name: str) -> tuple[int, int]:
    """The dimension, wrapped, and its size."""
    layout = input._layout
    if not 0 <= dim < layout.ndim:
        if not layout.ndim:
            raise RuntimeError(f"{name}() expects at least a 1-dimensional tensor")
        dim = wrap_dim(dim, layout.ndim, name)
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


def _check_count(count: int, name: str) -> None:
    if count <= 0:
        raise RuntimeError(f"{name}(): the number of pieces must be greater than 0, got {count}")


@function
def split(tensor: Tensor, split_size_or_sections: Sizes, dim: int = 0) -> Tensors:
    """Views of one length (the last may be shorter), or of each length in a list."""
    if isinstance(split_size_or_sections, SEQUENCES):
        return split_with_sizes(tensor, integers(split_size_or_sections, "split"), dim)
    length = integer(split_size_or_sections, "split")
    if length < 0:
        raise RuntimeError(f"split(): the length must not be negative, got {length}")
    dim, total = _along(tensor, dim, "split")
    if total and not length:
        raise RuntimeError(f"split(): cannot cut {total} elements into pieces of {length}")
    return _pieces(tensor, dim, _even_lengths(total, length))


@method(name="split")
def split_method(self: Tensor, split_size: Sizes, dim: int = 0) -> Tensors:
    """Views of one length (the last may be shorter), or of each length in a list."""
    return split(self, split_size, dim)


@op
def unsafe_split(input: Tensor, split_size: int, dim: int = 0) -> Tensors:
    """`split`, from which it differs only under autograd."""
    return split(input, split_size, dim)


@op(aliases="unsafe_split_with_sizes")
def split_with_sizes(input: Tensor, split_sizes: Ints, dim: int = 0) -> Tensors:
    """Views of the given lengths, which must add up to the dimension's size."""
    dim, total = _along(input, dim, "split_with_sizes")
    if sum(split_sizes) != total or min(split_sizes, default=0) < 0:
        raise RuntimeError(
            f"split_with_sizes(): split_sizes must be non-negative and sum exactly to {total} "
            f"(the size at dimension {dim}), got {list(split_sizes)}"
        )
    return _pieces(input, dim, split_sizes)


@op(aliases="unsafe_chunk")
def chunk(input: Tensor, chunks: int, dim: int = 0) -> Tensors:
    """At most `chunks` views of one length; the last may be shorter."""
    _check_count(chunks, "chunk")
    dim, total = _along(input, dim, "chunk")
    lengths = _even_lengths(total, ceil_div(total, chunks)) if total else [0] * chunks
    return _pieces(input, dim, lengths)


@op
def tensor_split(
    input: Tensor,
    indices_or_sections: Sizes | Tensor | None = None,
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
        cuts = cuts.tolist()
    if not isinstance(cuts, SEQUENCES):
        _check_count(count := integer(cuts, "tensor_split"), "tensor_split")
        length, longer = divmod(total, count)
        return _pieces(input, dim, [length + 1] * longer + [length] * (count - longer))
    return _between(input, dim, integers(cuts, "tensor_split"))


def _between(input: Tensor, dim: int, cuts: Ints) -> Tensors:
    return tuple([view_of(input, *piece) for piece in _slices(input._layout, dim, cuts)])


@caches.small
def _slices(layout: Layout, dim: int, cuts: Ints) -> list[tuple[Layout, int]]:
    total, stride = layout.shape[dim], layout.strides[dim]
    bounds = [slice(*ends).indices(total) for ends in pairwise((0, *cuts, total))]
    return [
        (views.resized(layout, dim, max(stop - start, 0)), start * stride)
        for start, stop, _ in bounds
    ]


def _split(name: str, input: Tensor, cuts: Any, dim: int, fewest_dims: int) -> Tensors:
    layout = input._layout
    if layout.ndim < fewest_dims:
        raise RuntimeError(f"{name}() needs at least {fewest_dims} dimensions, got {input.shape}")
    dim = dim if dim < layout.ndim else 0
    if isinstance(cuts, SEQUENCES):
        return _between(input, dim, integers(cuts, name))
    if not integer(cuts, name) or layout.shape[dim] % cuts:
        raise RuntimeError(f"{name}(): a size of {layout.shape[dim]} is not divisible by {cuts}")
    return tensor_split(input, cuts, dim)


@op
def vsplit(input: Tensor, indices_or_sections: Sizes) -> Tensors:
    """`tensor_split` along dimension 0. A number of sections must divide its size."""
    return _split("vsplit", input, indices_or_sections, 0, 2)


@op
def hsplit(input: Tensor, indices_or_sections: Sizes) -> Tensors:
    """`tensor_split` along dimension 1, or 0 of a vector. Sections must divide its size."""
    return _split("hsplit", input, indices_or_sections, 1, 1)


@op
def dsplit(input: Tensor, indices_or_sections: Sizes) -> Tensors:
    """`tensor_split` along dimension 2. A number of sections must divide its size."""
    return _split("dsplit", input, indices_or_sections, 2, 3)


@op
def unbind(input: Tensor, dim: int = 0) -> Tensors:
    """The view at every index of a dimension."""
    layout, size, stride = views.select(input._layout, dim)
    return tuple([view_of(input, layout, index * stride) for index in range(size)])


@method
def __iter__(self: Tensor) -> Iterator[Tensor]:
    if not self._layout.ndim:
        raise TypeError("iteration over a 0-d tensor")
    layout, size, stride = views.select(self._layout, 0)
    base = view_of(self, self._layout)  # `self` may be resized while the loop runs
    return (view_of(base, layout, index * stride) for index in range(size))
