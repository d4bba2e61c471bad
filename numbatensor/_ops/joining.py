"""`cat` and `stack`."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import Any

from .._backends.interface import Launch
from .._core import joining, views
from .._core.arguments import dim_or_axis, integer, type_name
from .._core.joining import Join
from .._core.layout import CACHE_SIZE, Layout, strided
from .._core.overlap import extent
from .._core.promotion import can_cast, check_mixing, promote_types
from .._dispatch.copying import copy_
from .._dispatch.outputs import produce, write_out
from .._dispatch.recipes import skip
from .._fusion import recording
from .._tensor.tensor import (
    Tensor,
    allocate,
    byte_range,
    check_tensor,
    may_overlap,
    recorders,
    view_of,
)
from .._tensor.types import TensorType, same_device

__all__ = ["cat", "concat", "concatenate", "stack"]

_FEW, _FEW_PIECES = 32, 8
_LISTS = list, tuple


def _recipe(op: str, dim: int, ttype: TensorType, *layouts: Layout) -> tuple[Join, Launch | None]:
    """There is no launch if an input is not rows of runs; each is then copied to its own window."""
    join = joining.cat(layouts, dim) if op == "cat" else joining.stack(layouts, dim)
    if not join.layout.numel:
        return join, skip
    found = dict.fromkeys(layouts, (0, 0))
    for layout, part in join.parts.items():
        rows = joining.rows(join, part)
        if rows is None:
            return join, None
        found[layout] = rows[0] * ttype.width, rows[1] * ttype.width
    pieces, steps = zip(*map(found.__getitem__, layouts))
    count = join.layout.numel * ttype.width // sum(pieces)
    return join, ttype.backend.prepare_cat(ttype.width, count, pieces, steps)


# An entry grows with the number of inputs, so long lists get a cache of only a few.
_recipe_of_few, _recipe_of_many = lru_cache(CACHE_SIZE)(_recipe), lru_cache(4)(_recipe)


def _join(op: str, tensors: Any, dim: Any, out: Tensor | None) -> Tensor:
    if recorders and out is None and (pending := _deferred(op, tensors, dim)) is not None:
        return pending
    try:
        ttype = (tensors if isinstance(tensors, _LISTS) else ())[0]._type
        if len(tensors) <= _FEW:
            layouts, addresses, cached = [], [], _recipe_of_few
            for tensor in tensors:
                layouts.append(tensor._layout)
                if tensor._type is ttype:
                    addresses.append(tensor._address)
        else:
            layouts, cached = [tensor._layout for tensor in tensors], _recipe_of_many
            addresses = _addresses_of_kind(tensors, ttype)
    except (AttributeError, IndexError):
        raise _bad_list(op, tensors) from None
    join, launch = cached(op, dim if type(dim) is int else integer(dim, op), ttype, *layouts)
    if len(addresses) < len(layouts):
        ttype, launch = _common_kind(op, tensors), None

    if out is not None:
        return _join_into(op, join, launch, tensors, ttype, out)
    if launch:
        return produce(launch, join.layout, ttype, *addresses)
    return _copy_windows(op, join, tensors, allocate(join.layout, ttype))


def _deferred(op: str, tensors: Any, dim: Any) -> Tensor | None:
    """Inside a compiled function, a few pieces wait to be computed straight into their places."""
    few = isinstance(tensors, _LISTS) and 0 < len(tensors) <= _FEW_PIECES
    if not (few and all(isinstance(each, Tensor) for each in tensors)):
        return None
    if not recording.wants(sum([each._layout.numel for each in tensors]), tensors[0]._type):
        return None
    layouts, dim = [tensor._layout for tensor in tensors], integer(dim, op)
    join = joining.cat(layouts, dim) if op == "cat" else joining.stack(layouts, dim)
    ttype = tensors[0]._type
    ttype = ttype if all(each._type is ttype for each in tensors) else _common_kind(op, tensors)
    pieces = [
        (tensor, layout if op == "cat" else views.unsqueeze(layout, join.dim))
        for tensor, layout in zip(tensors, layouts)
        if layout.numel
    ]
    return recording.defer_join(op, pieces, join.layout, ttype, join.dim)


def _addresses_of_kind(tensors: Sequence[Tensor], ttype: TensorType) -> list[int]:
    """Inside `_join`, this comprehension would make `kind` a closure cell on every small call."""
    return [tensor._address for tensor in tensors if tensor._type is ttype]


def _join_into(
    op: str,
    join: Join,
    launch: Launch | None,
    tensors: Sequence[Tensor],
    ttype: TensorType,
    out: Tensor,
) -> Tensor:
    if not can_cast(ttype.dtype, check_tensor(out, op, "out").dtype):
        raise TypeError(f"{op}(): input types can't be cast to the desired output type {out.dtype}")
    same_device(op, (ttype, out._type))

    def write(target: Tensor) -> None:
        if _any_overlaps(target, tensors, join):
            copy_(target, _join(op, tensors, join.dim, None))
        elif launch and target._type is ttype and target._layout is join.layout:
            launch(join.layout.numel, target._address, *[tensor._address for tensor in tensors])
        else:
            _copy_windows(op, join, tensors, target)

    return write_out(out, join.layout, op, write)


def _bad_list(op: str, tensors: Any) -> Exception:
    if not isinstance(tensors, list | tuple):
        return TypeError(f"{op}(): expected a list of Tensors, not {type(tensors).__name__}")
    for position, tensor in enumerate(tensors):
        if not isinstance(tensor, Tensor):
            found = type_name(tensor)
            return TypeError(f"{op}(): expected Tensor as element {position}, but got {found}")
    error = ValueError if op == "cat" else RuntimeError
    return error(f"{op}(): expected a non-empty list of Tensors")


def _common_kind(op: str, tensors: Sequence[Tensor]) -> TensorType:
    same_device(op, [tensor._type for tensor in tensors])
    present = list(dict.fromkeys([tensor._type.dtype for tensor in tensors]))
    check_mixing(op, *present[:2])
    return tensors[0]._type.siblings[reduce(promote_types, present)]


def _any_overlaps(out: Tensor, tensors: Sequence[Tensor], join: Join) -> bool:
    # Most inputs start too far away to matter, which is quick to see.
    reach = 16 * max([high - low for low, high in map(extent, join.parts)], default=0)
    low, high = byte_range(out)
    low, high = low - reach, high + reach
    return any(may_overlap(out, tensor) for tensor in tensors if low < tensor._address < high)


def _copy_windows(op: str, join: Join, tensors: Sequence[Tensor], out: Tensor) -> Tensor:
    layout, dim = out._layout, join.dim
    if not layout.numel:
        return out
    if op == "stack":
        window, _, stride = views.select(layout, dim)
        for index, tensor in enumerate(tensors):
            copy_(view_of(out, window, index * stride), tensor)
        return out
    start = 0
    for tensor in tensors:
        if (part := tensor._layout) in join.parts:
            window = strided(part.shape, layout.strides)
            copy_(view_of(out, window, start * layout.strides[dim]), tensor)
            start += part.shape[dim]
    return out


def cat(
    tensors: Sequence[Tensor], dim: int = 0, *, axis: int | None = None, out: Tensor | None = None
) -> Tensor:
    """Join tensors along a dimension, in their common dtype. `axis` is another name for `dim`."""
    return _join("cat", tensors, dim if axis is None else dim_or_axis(dim, axis, 0, "cat"), out)


def stack(
    tensors: Sequence[Tensor], dim: int = 0, *, axis: int | None = None, out: Tensor | None = None
) -> Tensor:
    """Join tensors of one shape along a new dimension. `axis` is another name for `dim`."""
    return _join("stack", tensors, dim if axis is None else dim_or_axis(dim, axis, 0, "stack"), out)


concat = concatenate = cat
