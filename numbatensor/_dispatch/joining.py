"""Run `cat` and `stack`."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from .._backends.interface import Launch
from .._core import views
from .._core.arguments import SEQUENCES, type_name
from .._core.layout import Layout, strided
from .._core.overlap import extent
from .._core.promotion import can_cast, check_mixing, promote_types
from .._core.tensor_types import TensorType, same_device
from .._fusion import recording
from .._primitives import cat
from .._tensor.tensor import (
    Tensor,
    allocate,
    byte_range,
    check_tensor,
    may_overlap,
    recorders,
    view_of,
)
from .copying import copy_into
from .legacy import plan, produce
from .outputs import write_out

_FEW_PIECES = 8


def join(op: str, tensors: Any, dim: int, out: Tensor | None = None) -> Tensor:
    """`op` is "cat" or "stack"."""
    if recorders and out is None and (pending := _deferred(op, tensors, dim)) is not None:
        return pending
    try:
        ttype = (tensors if isinstance(tensors, SEQUENCES) else ())[0]._type
        layouts, addresses = [], []
        for tensor in tensors:
            layouts.append(tensor._layout)
            if tensor._type is ttype:
                addresses.append(tensor._address)
    except (AttributeError, IndexError):
        raise bad_list(op, tensors) from None
    launch, layout, dim = plan(cat.join, op, dim, ttype, *layouts)
    if len(addresses) < len(layouts):
        ttype, launch = _common_type(op, tensors), None
    if out is not None:
        return _join_into(op, launch, layout, dim, tensors, ttype, out)
    if launch:
        return produce(launch, layout, ttype, *addresses)
    return _copy_windows(op, dim, tensors, allocate(layout, ttype))


def bad_list(op: str, tensors: Any) -> Exception:
    if not isinstance(tensors, SEQUENCES):
        return TypeError(f"{op}(): expected a list of Tensors, not {type(tensors).__name__}")
    for position, tensor in enumerate(tensors):
        if not isinstance(tensor, Tensor):
            found = type_name(tensor)
            return TypeError(f"{op}(): expected Tensor as element {position}, but got {found}")
    error = ValueError if op == "cat" else RuntimeError
    return error(f"{op}(): expected a non-empty list of Tensors")


def _deferred(op: str, tensors: Any, dim: int) -> Tensor | None:
    """Inside a compiled function, a few pieces wait to be computed straight into their places."""
    few = isinstance(tensors, SEQUENCES) and 0 < len(tensors) <= _FEW_PIECES
    if not (few and all(isinstance(each, Tensor) for each in tensors)):
        return None
    if not recording.wants(sum([each._layout.numel for each in tensors]), tensors[0]._type):
        return None
    layout, dim, _ = plan(cat.outline, op, dim, tuple([each._layout for each in tensors]))
    pieces = [
        (each, each._layout if op == "cat" else views.unsqueeze(each._layout, dim))
        for each in tensors
        if each._layout.numel
    ]
    return recording.defer_join(op, pieces, layout, _common_type(op, tensors), dim)


def _common_type(op: str, tensors: Sequence[Tensor]) -> TensorType:
    first, *others = types = dict.fromkeys([tensor._type for tensor in tensors])
    if others:
        same_device(op, types)
        check_mixing(op, first.dtype, others[0].dtype)
    return first.siblings[reduce(promote_types, [each.dtype for each in types])]


def _join_into(
    op: str,
    launch: Launch | None,
    layout: Layout,
    dim: int,
    tensors: Sequence[Tensor],
    ttype: TensorType,
    out: Tensor,
) -> Tensor:
    if not can_cast(ttype.dtype, check_tensor(out, op, "out").dtype):
        raise TypeError(f"{op}(): input types can't be cast to the desired output type {out.dtype}")
    same_device(op, (ttype, out._type))

    def write(target: Tensor) -> None:
        if _any_overlaps(target, tensors):
            copy_into(target, join(op, tensors, dim))
        elif launch and target._type is ttype and target._layout is layout:
            launch(layout.numel, target._address, *[tensor._address for tensor in tensors])
        else:
            _copy_windows(op, dim, tensors, target)

    return write_out(out, layout, op, write)


def _any_overlaps(out: Tensor, tensors: Sequence[Tensor]) -> bool:
    # Most inputs start too far away to matter, which is quick to see.
    reach = 16 * max([high - low for low, high in map(extent, {each._layout for each in tensors})])
    low, high = byte_range(out)
    low, high = low - reach, high + reach
    return any(may_overlap(out, tensor) for tensor in tensors if low < tensor._address < high)


def _copy_windows(op: str, dim: int, tensors: Sequence[Tensor], out: Tensor) -> Tensor:
    layout, start = out._layout, 0
    for tensor in tensors if layout.numel else ():
        if op == "stack":
            window, length = views.select(layout, dim)[0], 1
        elif tensor._layout.numel:
            window, length = (
                strided(tensor._layout.shape, layout.strides),
                tensor._layout.shape[dim],
            )
        else:
            continue
        copy_into(view_of(out, window, start * layout.strides[dim]), tensor)
        start += length
    return out
