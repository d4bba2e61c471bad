"""`out=`: a result goes into a tensor that the caller gave, which is resized if need be."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from .._core.callers import warn
from .._core.layout import Layout
from .._core.promotion import can_cast
from .._core.tensor_types import same_device
from .._tensor.tensor import Tensor, allocate, assemble, check_tensor, view_of
from .access import check_writable
from .copying import copy_into
from .relocation import is_resizable, is_sole_holder, length_of, resize_storage

Result = TypeVar("Result", bound=Tensor | Sequence[Tensor])


def _has_room(tensor: Tensor, layout: Layout, op: str) -> bool:
    """For a dense layout. If there is none, the tensor must be free to grow or to move."""
    storage = tensor._storage
    spare = length_of(storage) - layout.numel * tensor._type.width
    fits = 0 <= tensor._address - storage.address <= spare
    if not fits and tensor._layout.numel and not is_resizable(storage):
        raise RuntimeError(
            f"{op}(): the tensor is too small for the shape {list(layout.shape)}, and its memory "
            "is not resizable; clone() it first"
        )
    return fits


def _grow_to_hold(out: Tensor, result: Tensor, op: str) -> None:
    """Give `out` a result that its storage is too small for. Its views follow, as in `resize_`."""
    if result._layout.numel and is_resizable(out._storage) and not is_sole_holder(out):
        start = max(out._address - out._storage.address, 0)  # an empty view may lie before it
        resize_storage(out, max(start + result.nbytes, length_of(out._storage)), op)
        place = assemble(out._storage, out._storage.address + start, result._layout, out._type)
        result = copy_into(place, result)
    else:  # nothing has to follow, so it takes the result's memory
        out._base = None
    out._storage, out._address, out._layout = result._storage, result._address, result._layout


def write_out(out: Tensor, layout: Layout, op: str, write: Callable[[Tensor], object]) -> Tensor:
    """Have `write` fill `out`. An error leaves it as it was."""
    old = check_tensor(out, op, "out")._layout
    if old.shape == layout.shape:
        check_writable(out, op)
        write(out)
        return out
    if old.numel:
        warn(
            f"{op}(): an output with one or more elements was resized from {list(old.shape)} to "
            f"{list(layout.shape)}; pass one of the right shape, or an empty one"
        )
    if _has_room(out, layout, op):
        check_writable(target := view_of(out, layout), op)
        write(target)
        out._layout = layout
    else:
        write(result := allocate(layout, out._type))
        _grow_to_hold(out, result, op)
    return out


def copy_to_out(op: str, result: Result, out: Any, casting: bool = False) -> Result:
    """A finished result, or each part of one, copied to `out` if there is one."""
    if out is None:
        return result
    parts: Any
    parts, targets = ((result,), (out,)) if isinstance(result, Tensor) else (result, out)
    if not isinstance(targets, tuple | list) or len(targets) != len(parts):
        raise TypeError(f"{op}(): out must be a tuple of {len(parts)} tensors")
    for part, target in zip(parts, targets):
        same_device(op, (part._type, check_tensor(target, op, "out")._type))
        if not (can_cast(part.dtype, target.dtype) if casting else part.dtype is target.dtype):
            raise RuntimeError(f"{op}(): expected out to be {part.dtype}, got {target.dtype}")
        check_writable(target, op, may_overlap=target.shape != part.shape)
    for part, target in zip(parts, targets):
        write_out(target, part._layout, op, partial(copy_into, source=part))
    as_result: Any = getattr(result, "_make", tuple)  # the parts of most results have names
    return out if isinstance(result, Tensor) else as_result(out)
