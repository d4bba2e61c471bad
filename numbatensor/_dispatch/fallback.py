"""Run work through the host, for a device that can do it no other way.

The tensors are downloaded, the CPU computes, and the results are uploaded. That waits for the
device and is slow, so the first time for each name gives a warning.
"""

from collections.abc import Callable, Iterable
from typing import Any

from .._core.callers import warn
from .._core.layout import FLAT
from .._core.tensor_types import TensorType, same_device
from .._primitives.spec import Spec
from .._tensor.tensor import Tensor, host_array
from .._tensor.types import HOST
from .copying import convert, copy_as, copy_into, on_host
from .runner import run, run_flat, run_into

_warned: set[str] = set()


def through_host(name: str, op: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
    """What an op gives for host copies of its tensors, on the device that they came from."""
    given = [*args, *keywords.values()]
    if all(each._type.backend is HOST for each in given if isinstance(each, Tensor)):
        return op(*args, **keywords)
    siblings = _leave_device(f"{name}()", given).siblings
    found = op(*map(_download, args), **{key: _download(each) for key, each in keywords.items()})
    if isinstance(found, Tensor):
        return convert(found, siblings[found.dtype])
    parts = [convert(each, siblings[each.dtype]) for each in found]
    return found._make(parts) if hasattr(found, "_make") else tuple(parts)


def run_on_host(results: tuple[Spec | None, ...], primitive: Any, *operands: Any) -> Any:
    """`run`, whose results have these specs."""
    _leave_device(type(primitive).__name__, operands)
    found = run(primitive, *map(_download, operands))
    uploaded = [
        spec and copy_as(each, spec.layout, spec.ttype)
        for spec, each in zip(results, found if len(results) > 1 else [found])
    ]
    return tuple(uploaded) if len(results) > 1 else uploaded[0]


def update_on_host(first: Spec, primitive: Any, *operands: Any) -> Any:
    """`run_into` or `run_flat`. These may write to any operand, so each that changes goes back."""
    _leave_device(type(primitive).__name__, operands)
    passed = list(map(_download, operands))
    copies = [
        (original, copy, host_array(copy).tobytes())
        for original, copy in zip(operands, passed)
        if copy is not original
    ]
    (run_flat if first.layout is FLAT else run_into)(primitive, *passed)
    for original, copy, before in copies:
        if host_array(copy).tobytes() != before:
            copy_into(original, copy)
    return operands[0]


def _download(operand: Any) -> Any:
    return on_host(operand) if isinstance(operand, Tensor) else operand


def _leave_device(name: str, operands: Iterable[Any]) -> TensorType:
    """Check that the operands can leave their device, and warn. It gives a tensor type there."""
    ttypes = [
        each._type
        for each in operands
        if isinstance(each, Tensor) and (each.ndim or each._type.backend is not HOST)
    ]
    same_device(name.removesuffix("()"), ttypes)
    kind = ttypes[0].backend.device.type
    if kind == "meta":
        raise NotImplementedError(
            f"{name} needs its tensors' values, and a meta tensor has none; use a real device"
        )
    if name not in _warned:
        warn(
            f"{name} has no {kind.upper()} kernel, so it runs through the host, "
            "which copies its tensors there and back"
        )
        _warned.add(name)  # only now, so that a filter which makes it an error does so every time
    return ttypes[0]
