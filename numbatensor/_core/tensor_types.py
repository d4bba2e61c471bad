"""A tensor type is a dtype on a device, such as `torch.LongTensor`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from .dtypes import dtype

if TYPE_CHECKING:
    from .._backends.interface import Backend


class TensorType:
    """There is one object for each pair, so that one `is` compares both dtype and device."""

    __slots__ = ("backend", "dtype", "inline_bytes", "siblings", "width")

    def __init__(self, of: dtype, backend: "Backend", siblings: dict[dtype, "TensorType"]) -> None:
        self.dtype = of
        self.width = of.itemsize
        self.backend = backend
        self.inline_bytes = backend.inline_bytes
        self.siblings = siblings

    @property
    def name(self) -> str:
        place = self.backend.device.type
        return f"torch.{'' if place == 'cpu' else place + '.'}{self.dtype._classic_name}Tensor"

    def __repr__(self) -> str:
        return self.name


def same_device(op: str, ttypes: Iterable[TensorType]) -> None:
    first = None
    for ttype in ttypes:
        first = first or ttype.backend
        if ttype.backend is not first and ttype.backend.device != first.device:
            raise RuntimeError(
                f"{op}(): Expected all tensors to be on the same device, but found at least two "
                f"devices, {first.device} and {ttype.backend.device}! Move one with .to(device)"
            )


def same_dtype(op: str, first: TensorType, *others: TensorType) -> None:
    for other in others:
        if other.dtype is not first.dtype:
            raise RuntimeError(
                f"{op}(): expected tensors of one dtype, got {first.dtype} and {other.dtype}; "
                "convert one with .to(dtype)"
            )
