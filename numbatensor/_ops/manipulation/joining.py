"""`cat`, `stack` and their relatives."""

from collections.abc import Sequence
from typing import Any

from ..._dispatch.joining import bad_list, join
from ..._tensor.tensor import Tensor
from ..declaration import function
from .broadcasting import atleast_1d, atleast_2d, atleast_3d


@function(aliases="concat concatenate", axis=True)
def cat(tensors: Sequence[Tensor], dim: int = 0, *, out: Tensor | None = None) -> Tensor:
    """Join tensors along a dimension, in their common dtype."""
    return join("cat", tensors, dim, out)


@function(axis=True)
def stack(tensors: Sequence[Tensor], dim: int = 0, *, out: Tensor | None = None) -> Tensor:
    """Join tensors of one shape along a new dimension."""
    return join("stack", tensors, dim, out)


def _some(name: str, tensors: Any, ndim: int, raised: Any) -> Sequence[Tensor]:
    """The tensors, `raised` if they have fewer dimensions than `ndim`."""
    fewest = -1
    for each in tensors if isinstance(tensors, (tuple, list)) else ():
        if not isinstance(each, Tensor):
            raise bad_list(name, tensors)
        if not 0 <= fewest <= each._layout.ndim:
            fewest = each._layout.ndim
    if fewest < 0:
        raise bad_list(name, tensors)
    return tensors if fewest >= ndim else raised(tensors)


def _as_columns(tensors: Sequence[Tensor]) -> list[Tensor]:
    return [x if x.ndim > 1 else x.reshape(x.numel(), 1) for x in tensors]


@function(aliases="row_stack")
def vstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 0, with vectors as rows."""
    return join("cat", _some("vstack", tensors, 2, atleast_2d), 0, out)


@function
def hstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 1, or vectors end to end."""
    parts = _some("hstack", tensors, 1, atleast_1d)
    return join("cat", parts, int(parts[0]._layout.ndim > 1), out)


@function
def dstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 2, with matrices as planes."""
    return join("cat", _some("dstack", tensors, 3, atleast_3d), 2, out)


@function
def column_stack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 1, with vectors as columns."""
    return join("cat", _some("column_stack", tensors, 2, _as_columns), 1, out)
