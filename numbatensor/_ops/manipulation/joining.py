"""`cat`, `stack` and their relatives."""

from collections.abc import Sequence
from typing import Any

from ..._core import caches, views
from ..._core.arguments import SEQUENCES, type_name
from ..._core.layout import strided
from ..._core.promotion import can_cast, check_mixing
from ..._core.tensor_types import same_device
from ..._dispatch.copying import copy_into
from ..._dispatch.movement import may_fuse, overlaps_any, run_cat
from ..._dispatch.outputs import write_out
from ..._dispatch.producing import empty
from ..._dispatch.runner import results_of, run, run_into
from ..._primitives.movement.cat import Cat, CatInto
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor, check_tensor, view_of
from ..declaration import function
from .broadcasting import atleast_1d, atleast_2d, atleast_3d

_cat_along = caches.small(Cat)
"""Finding a primitive again is quicker than making it."""


def _join(name: str, tensors: Any, dim: int, out: Tensor | None) -> Tensor:
    cat = _cat_along(name, dim)
    if out is not None or not isinstance(tensors, SEQUENCES) or may_fuse(tensors):
        _check_list(name, tensors)
        _check_mixing(name, tensors)
        return run_cat(cat, tensors) if out is None else _join_into(cat, tensors, out)
    try:
        result: Tensor = run(cat, *tensors)
    except Exception:
        _check_list(name, tensors)  # only now, since a plan that exists proves them to be tensors
        raise
    if not result._layout.numel:  # so the decomposition has not run
        _check_mixing(name, tensors)
    return result


def _check_list(name: str, tensors: Any) -> None:
    if not isinstance(tensors, SEQUENCES):
        found = type(tensors).__name__
        raise TypeError(f"{name}(): expected a list of Tensors, not {found}") from None
    for position, tensor in enumerate(tensors):
        if not isinstance(tensor, Tensor):
            raise TypeError(
                f"{name}(): expected Tensor as element {position}, but got {type_name(tensor)}"
            ) from None
    if not tensors:
        error = ValueError if name == "cat" else RuntimeError
        raise error(f"{name}(): expected a non-empty list of Tensors") from None


def _check_mixing(name: str, tensors: Sequence[Tensor]) -> None:
    """No plan can do this, since strict dtypes come and go."""
    first = tensors[0]._type
    for each in tensors:
        if each._type is not first:
            same_device(name, (first, each._type))
            check_mixing(name, first.dtype, each.dtype)


def _join_into(cat: Cat, tensors: Sequence[Tensor], out: Tensor) -> Tensor:
    name = cat.op
    (result,) = results_of(cat, *tensors)
    if not can_cast(result.ttype.dtype, check_tensor(out, name, "out").dtype):
        raise TypeError(
            f"{name}(): input types can't be cast to the desired output type {out.dtype}"
        )
    same_device(name, (result.ttype, out._type))

    def write(target: Tensor) -> None:
        if overlaps_any(target, tensors):
            copy_into(target, run(cat, *tensors))
        else:
            run_into(CatInto(name, cat.dim), target, *tensors)

    return write_out(out, result.layout, name, write)


@decomposes(Cat)
def _cat_by_windows(cat: Cat, *tensors: Tensor) -> Tensor:
    _check_mixing(cat.op, tensors)
    (result,) = results_of(cat, *tensors)
    return _copy_to_windows(cat, empty(result.layout, result.ttype), *tensors)


@decomposes(CatInto)
def _copy_to_windows(cat: Cat | CatInto, out: Tensor, *tensors: Tensor) -> Tensor:
    layout = out._layout
    dim = cat.dim % layout.ndim
    start = 0
    for each in tensors:
        if cat.op == "stack":
            copy_into(view_of(out, views.select(layout, dim)[0], start * layout.strides[dim]), each)
            start += 1
        elif each._layout.numel:
            window = strided(each._layout.shape, layout.strides)
            copy_into(view_of(out, window, start * layout.strides[dim]), each)
            start += window.shape[dim]
    return out


@function(aliases="concat concatenate")
def cat(tensors: Sequence[Tensor], dim: int = 0, *, out: Tensor | None = None) -> Tensor:
    """Join tensors along a dimension, in their common dtype."""
    return _join("cat", tensors, dim, out)


@function
def stack(tensors: Sequence[Tensor], dim: int = 0, *, out: Tensor | None = None) -> Tensor:
    """Join tensors of one shape along a new dimension."""
    return _join("stack", tensors, dim, out)


def _with_dims(name: str, tensors: Any, ndim: int, add_dims: Any) -> Sequence[Tensor]:
    """The tensors, passed through `add_dims` if one has fewer dimensions than `ndim`."""
    _check_list(name, tensors)
    for each in tensors:
        if each._layout.ndim < ndim:
            return add_dims(tensors)
    return tensors


def _as_columns(tensors: Sequence[Tensor]) -> list[Tensor]:
    return [x if x.ndim > 1 else x.reshape(x.numel(), 1) for x in tensors]


@function(aliases="row_stack")
def vstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 0, with vectors as rows."""
    return _join("cat", _with_dims("vstack", tensors, 2, atleast_2d), 0, out)


@function
def hstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 1, or vectors end to end."""
    parts = _with_dims("hstack", tensors, 1, atleast_1d)
    return _join("cat", parts, int(parts[0]._layout.ndim > 1), out)


@function
def dstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 2, with matrices as planes."""
    return _join("cat", _with_dims("dstack", tensors, 3, atleast_3d), 2, out)


@function
def column_stack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 1, with vectors as columns."""
    return _join("cat", _with_dims("column_stack", tensors, 2, _as_columns), 1, out)
