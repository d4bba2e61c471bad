"""What compositions share: checks of their operands, `out=`, and results that have two parts."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from .._core.promotion import can_cast
from .._tensor.tensor import Tensor, check_tensor
from .._tensor.types import HOST, same_device
from .copying import copy_
from .outputs import check_writable, write_out

Function = TypeVar("Function", bound=Callable[..., Any])

HOST_ONLY: set[Callable[..., Any]] = set()
"""The functions that have no CUDA kernel."""


def host_only(function: Function) -> Function:
    """List a function that calls `require_host`, for the reference."""
    HOST_ONLY.add(function)
    return function


def require_host(op: str, *tensors: Any) -> None:
    for tensor in tensors:
        if check_tensor(tensor, op)._type.backend is not HOST:
            raise NotImplementedError(f"{op}() has no CUDA kernel; move the tensor with .cpu()")


def same_dtype(op: str, first: Any, *others: Any) -> None:
    of = check_tensor(first, op)._type.dtype
    for other in others:
        if check_tensor(other, op, "other")._type.dtype is not of:
            raise RuntimeError(
                f"{op}(): expected tensors of one dtype, got {of} and {other.dtype}; "
                "convert one with .to(dtype)"
            )


def _check_out(op: str, result: Tensor, out: Tensor, casting: bool) -> None:
    same_device(op, (result._type, check_tensor(out, op, "out")._type))
    if not (can_cast(result.dtype, out.dtype) if casting else result.dtype is out.dtype):
        raise RuntimeError(f"{op}(): expected out to be {result.dtype}, got {out.dtype}")
    check_writable(out, op, may_overlap=out.shape != result.shape)


def copy_to_out(op: str, result: Tensor, out: Tensor | None, casting: bool = False) -> Tensor:
    """A finished result, copied to the `out=` argument if there is one."""
    if out is None:
        return result
    _check_out(op, result, out, casting)
    return write_out(out, result._layout, op, partial(copy_, other=result))


class Selected(NamedTuple):
    """Values, and the indices at which they were found."""

    values: Tensor
    indices: Tensor

    def __repr__(self) -> str:
        name = f"torch.return_types.{type(self).__name__}"
        return f"{name}(\nvalues={self.values!r},\nindices={self.indices!r})"


def selected_type(name: str) -> type[Selected]:
    """As in PyTorch, each function's results have a class of their own."""
    doc = f"The values that `{name}` gives, and their indices."
    members = {"__slots__": (), "__module__": "numbatensor.return_types", "__doc__": doc}
    return type(name, (Selected,), members)


def deliver_both(result: Selected, out: Sequence[Tensor] | None) -> Selected:
    if out is None:
        return result
    op = type(result).__name__
    if not isinstance(out, tuple | list) or len(out) != 2:
        raise TypeError(f"{op}(): out must be a tuple of two tensors")
    for part, target in zip(result, out):
        _check_out(op, part, target, casting=False)
    return type(result)(*map(partial(copy_to_out, op), result, out))


Max, Min, Sort, Topk, Median = map(selected_type, ("max", "min", "sort", "topk", "median"))
