"""What the contracts share."""

from typing import Any

from .._backends.interface import Launch
from .._core import dtypes
from .._core.layout import Layout
from .._tensor.types import TensorType

Plan = tuple[Launch, Layout, TensorType, Any]
"""The last is one more operand for the launch, after the tensors."""


def skip(count: int, out: Any, *inputs: Any) -> int:
    """The launch for an empty output."""
    address: int = out if isinstance(out, int) else out.address
    return address


class UnsupportedDtype(NotImplementedError, TypeError):
    """PyTorch raises one or the other, depending on the operation."""


def refuse_float8(op: str, *used: dtypes.dtype | None) -> None:
    """For whatever would compute in one of these dtypes."""
    for of in used:
        if of in dtypes.FLOAT8:
            raise UnsupportedDtype(
                f"{op}() is not implemented for {of}, which only stores numbers; "
                "compute in a wider dtype, with .float() or .bfloat16(), and cast the result"
            )


class BadIndex(IndexError, RuntimeError):
    """PyTorch raises one or the other, depending on the operation and even on the dimension."""
