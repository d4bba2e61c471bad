"""Padding layers. Their amounts go before and after each dimension, the last first."""

from typing import ClassVar

from ..._tensor.tensor import Tensor
from .. import functional as F
from ..common_types import _size_any_t
from ._common import settings
from .module import Module
from .utils import _ntuple

__all__ = [
    *("CircularPad1d", "CircularPad2d", "CircularPad3d"),
    *("ConstantPad1d", "ConstantPad2d", "ConstantPad3d"),
    *("ReflectionPad1d", "ReflectionPad2d", "ReflectionPad3d"),
    *("ReplicationPad1d", "ReplicationPad2d", "ReplicationPad3d"),
    *("ZeroPad1d", "ZeroPad2d", "ZeroPad3d"),
]


class _PadNd(Module):
    __constants__ = ["padding"]
    _spatial_dims: ClassVar[int]

    def __init__(self, padding: _size_any_t) -> None:
        super().__init__()
        self.padding = _ntuple(2 * self._spatial_dims)(padding)

    def extra_repr(self) -> str:
        return str(self.padding)


class _ConstantPadNd(_PadNd):
    __constants__ = ["padding", "value"]

    def __init__(self, padding: _size_any_t, value: float) -> None:
        super().__init__(padding)
        self.value = value

    def forward(self, input: Tensor) -> Tensor:
        return F.pad(input, self.padding, "constant", self.value)

    def extra_repr(self) -> str:
        return settings(self, "padding", "value")


class ConstantPad1d(_ConstantPadNd):
    """Pad signals with a value."""

    _spatial_dims = 1


class ConstantPad2d(_ConstantPadNd):
    """Pad images with a value."""

    _spatial_dims = 2


class ConstantPad3d(_ConstantPadNd):
    """Pad volumes with a value."""

    _spatial_dims = 3


class _ZeroPadNd(_ConstantPadNd):
    def __init__(self, padding: _size_any_t) -> None:
        super().__init__(padding, 0.0)

    def extra_repr(self) -> str:
        return str(self.padding)


class ZeroPad1d(_ZeroPadNd, ConstantPad1d):
    """Pad signals with zeros."""


class ZeroPad2d(_ZeroPadNd, ConstantPad2d):
    """Pad images with zeros."""


class ZeroPad3d(_ZeroPadNd, ConstantPad3d):
    """Pad volumes with zeros."""


class _ReflectionPadNd(_PadNd):
    def forward(self, input: Tensor) -> Tensor:
        return F.pad(input, self.padding, "reflect")


class ReflectionPad1d(_ReflectionPadNd):
    """Pad signals with their mirror images."""

    _spatial_dims = 1


class ReflectionPad2d(_ReflectionPadNd):
    """Pad images with their mirror images."""

    _spatial_dims = 2


class ReflectionPad3d(_ReflectionPadNd):
    """Pad volumes with their mirror images."""

    _spatial_dims = 3


class _ReplicationPadNd(_PadNd):
    def forward(self, input: Tensor) -> Tensor:
        return F.pad(input, self.padding, "replicate")


class ReplicationPad1d(_ReplicationPadNd):
    """Pad signals by repeating their ends."""

    _spatial_dims = 1


class ReplicationPad2d(_ReplicationPadNd):
    """Pad images by repeating their edges."""

    _spatial_dims = 2


class ReplicationPad3d(_ReplicationPadNd):
    """Pad volumes by repeating their faces."""

    _spatial_dims = 3


class _CircularPadNd(_PadNd):
    def _check_input_dim(self, input: Tensor) -> None:
        dims = self._spatial_dims
        if input.ndim - dims not in (1, 2):
            raise ValueError(
                f"{type(self).__name__}(): expected {dims + 1}D or {dims + 2}D input "
                f"(got {input.ndim}D input)"
            )

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        return F.pad(input, self.padding, "circular")


class CircularPad1d(_CircularPadNd):
    """Pad signals by wrapping them around."""

    _spatial_dims = 1


class CircularPad2d(_CircularPadNd):
    """Pad images by wrapping them around."""

    _spatial_dims = 2


class CircularPad3d(_CircularPadNd):
    """Pad volumes by wrapping them around."""

    _spatial_dims = 3
