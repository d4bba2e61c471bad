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


def _some(name: str, tensors: Any) -> Sequence[Tensor]:
    if (
        isinstance(tensors, tuple | list)
        and tensors
        and all(isinstance(x, Tensor) for x in tensors)
    ):
        return tensors
    raise bad_list(name, tensors)


@function(aliases="row_stack")
def vstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 0, with vectors as rows."""
    return cat(atleast_2d(_some("vstack", tensors)), 0, out=out)


@function
def hstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 1, or vectors end to end."""
    parts = atleast_1d(_some("hstack", tensors))
    return cat(parts, int(parts[0].ndim > 1), out=out)


@function
def dstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 2, with matrices as planes."""
    return cat(atleast_3d(_some("dstack", tensors)), 2, out=out)


@function
def column_stack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 1, with vectors as columns."""
    parts = _some("column_stack", tensors)
    return cat([x if x.ndim > 1 else x.reshape(x.numel(), 1) for x in parts], 1, out=out)
