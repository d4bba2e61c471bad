"""Convolutions and transposed convolutions, in one to three dimensions."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from ..._core.devices import DeviceLike
from ..._core.dtypes import dtype as DType
from ..._tensor.tensor import Tensor
from .. import functional as F
from ..common_types import _size_any_t
from ..parameter import UninitializedParameter
from ._common import changed_settings, new_parameter, reset_by_fan_in, settings
from .lazy import LazyModuleMixin
from .module import Module
from .utils import _ntuple, _reverse_repeat_tuple

__all__ = [
    *("Conv1d", "Conv2d", "Conv3d", "ConvTranspose1d", "ConvTranspose2d", "ConvTranspose3d"),
    *("LazyConv1d", "LazyConv2d", "LazyConv3d"),
    *("LazyConvTranspose1d", "LazyConvTranspose2d", "LazyConvTranspose3d"),
]

_PADDING_MODES = "zeros", "reflect", "replicate", "circular"


def _check_groups(layer: Module, channels: int, groups: int) -> None:
    if groups <= 0 or channels % groups:
        raise ValueError(
            f"{type(layer).__name__}(): groups must be positive and divide the channels, "
            f"got {groups} for {channels}"
        )


class _ConvNd(Module):
    """The filters and settings of any convolution. Each size has a number for each dimension."""

    __constants__ = [
        *("stride", "padding", "dilation", "groups", "padding_mode", "output_padding"),
        *("in_channels", "out_channels", "kernel_size"),
    ]
    _spatial_dims: ClassVar[int]
    _convolve: Callable[..., Tensor]
    weight: Tensor
    bias: Tensor | None
    padding_mode = "zeros"  # for the layers in old pickles, which have none

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: Any,
        dilation: tuple[int, ...],
        transposed: bool,
        output_padding: tuple[int, ...],
        groups: int,
        bias: bool,
        padding_mode: str,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        _check_groups(self, in_channels, groups)
        _check_groups(self, out_channels, groups)
        if padding_mode not in _PADDING_MODES:
            raise ValueError(
                f"{type(self).__name__}(): padding_mode must be one of {_PADDING_MODES}, "
                f"got {padding_mode!r}"
            )
        self.in_channels = in_channels
        self.out_channels = out_channels
        self.kernel_size = kernel_size
        self.stride = stride
        self.padding = padding
        self.dilation = dilation
        self.transposed = transposed
        self.output_padding = output_padding
        self.groups = groups
        self.padding_mode = padding_mode
        self._reversed_padding_repeated_twice = self._padding_for_pad()
        self.weight = new_parameter(*self._weight_shape(), device=device, dtype=dtype)
        self.register_parameter(
            "bias", new_parameter(out_channels, device=device, dtype=dtype) if bias else None
        )
        self.reset_parameters()

    def _weight_shape(self) -> tuple[int, ...]:
        if self.transposed:
            return self.in_channels, self.out_channels // self.groups, *self.kernel_size
        return self.out_channels, self.in_channels // self.groups, *self.kernel_size

    def _padding_for_pad(self) -> Sequence[int]:
        """What goes before and after each dimension, the last first."""
        if not isinstance(self.padding, str):
            return _reverse_repeat_tuple(self.padding, 2)
        if self.padding == "valid":
            return [0, 0] * len(self.kernel_size)
        if self.padding != "same" or set(self.stride) != {1}:
            raise ValueError(
                f"{type(self).__name__}(): padding must be numbers, 'valid', or with a stride of 1 "
                f"'same'; got {self.padding!r} with a stride of {self.stride}"
            )
        spans = [gap * (size - 1) for size, gap in zip(self.kernel_size, self.dilation)]
        return [amount for span in spans[::-1] for amount in (span // 2, span - span // 2)]

    def reset_parameters(self) -> None:
        weight = self.weight
        rows = weight.contiguous()  # so that one seed gives the same filters in any format
        reset_by_fan_in(rows, self.bias)
        if rows is not weight:
            weight.copy_(rows)

    def extra_repr(self) -> str:
        sizes = f"{self.in_channels}, {self.out_channels}, "
        changed = changed_settings(
            self,
            padding=(0,) * len(self.padding),
            dilation=(1,) * len(self.dilation),
            output_padding=(0,) * len(self.output_padding),
            groups=1,
        )
        bias = ", bias=False" if self.bias is None else ""
        mode = changed_settings(self, padding_mode="zeros")
        return sizes + settings(self, "kernel_size", "stride") + changed + bias + mode


class _Conv(_ConvNd):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: _size_any_t,
        stride: _size_any_t = 1,
        padding: str | _size_any_t = 0,
        dilation: _size_any_t = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        each = _ntuple(self._spatial_dims)
        super().__init__(
            in_channels,
            out_channels,
            each(kernel_size),
            each(stride),
            padding if isinstance(padding, str) else each(padding),
            each(dilation),
            transposed=False,
            output_padding=each(0),
            groups=groups,
            bias=bias,
            padding_mode=padding_mode,
            device=device,
            dtype=dtype,
        )

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        padding = self.padding
        if self.padding_mode != "zeros":
            input = F.pad(input, self._reversed_padding_repeated_twice, self.padding_mode)
            padding = 0
        return self._convolve(input, weight, bias, self.stride, padding, self.dilation, self.groups)

    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)


class Conv1d(_Conv):
    """Cross-correlate signals, N x C x L, with filters."""

    _spatial_dims, _convolve = 1, staticmethod(F.conv1d)


class Conv2d(_Conv):
    """Cross-correlate images, N x C x H x W, with filters."""

    _spatial_dims, _convolve = 2, staticmethod(F.conv2d)


class Conv3d(_Conv):
    """Cross-correlate volumes, N x C x D x H x W, with filters."""

    _spatial_dims, _convolve = 3, staticmethod(F.conv3d)


class _ConvTransposeNd(_ConvNd):
    def _output_padding(
        self,
        input: Tensor,
        output_size: Sequence[int] | None,
        stride: Sequence[int],
        padding: Sequence[int],
        kernel_size: Sequence[int],
        num_spatial_dims: int,
        dilation: Sequence[int] | None = None,
    ) -> Sequence[int]:
        """What makes the output of this size, which may include the batch and the channels."""
        if output_size is None:
            return self.output_padding
        name, dims = type(self).__name__, num_spatial_dims
        if len(output_size) not in (dims, input.ndim):
            raise ValueError(
                f"{name}(): output_size must have {dims} or {input.ndim} sizes, got {output_size}"
            )
        windows = zip(input.shape[-dims:], stride, padding, kernel_size, dilation or (1,) * dims)
        least = [(n - 1) * step - 2 * cut + gap * (k - 1) + 1 for n, step, cut, k, gap in windows]
        extra = [wanted - size for wanted, size in zip(output_size[-dims:], least)]
        if not all(0 <= amount < step for amount, step in zip(extra, stride)):
            most = [size + step - 1 for size, step in zip(least, stride)]
            raise ValueError(
                f"{name}(): output_size must be from {least} to {most}, got {list(output_size)}"
            )
        return extra


class _ConvTranspose(_ConvTransposeNd):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: _size_any_t,
        stride: _size_any_t = 1,
        padding: _size_any_t = 0,
        output_padding: _size_any_t = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: _size_any_t = 1,
        padding_mode: str = "zeros",
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        if padding_mode != "zeros":
            raise ValueError(
                f"{type(self).__name__}(): padding_mode must be 'zeros', got {padding_mode!r}"
            )
        each = _ntuple(self._spatial_dims)
        super().__init__(
            in_channels,
            out_channels,
            each(kernel_size),
            each(stride),
            each(padding),
            each(dilation),
            transposed=True,
            output_padding=each(output_padding),
            groups=groups,
            bias=bias,
            padding_mode=padding_mode,
            device=device,
            dtype=dtype,
        )

    def forward(self, input: Tensor, output_size: Sequence[int] | None = None) -> Tensor:
        stride, padding, dilation = self.stride, self.padding, self.dilation
        extra = self._output_padding(
            input, output_size, stride, padding, self.kernel_size, self._spatial_dims, dilation
        )
        return self._convolve(
            input, self.weight, self.bias, stride, padding, extra, self.groups, dilation
        )


class ConvTranspose1d(_ConvTranspose):
    """The adjoint of `Conv1d`, which lengthens signals by its stride."""

    _spatial_dims, _convolve = 1, staticmethod(F.conv_transpose1d)


class ConvTranspose2d(_ConvTranspose):
    """The adjoint of `Conv2d`, which enlarges images by its stride."""

    _spatial_dims, _convolve = 2, staticmethod(F.conv_transpose2d)


class ConvTranspose3d(_ConvTranspose):
    """The adjoint of `Conv3d`, which enlarges volumes by its stride."""

    _spatial_dims, _convolve = 3, staticmethod(F.conv_transpose3d)


class _LazyConvXdMixin(LazyModuleMixin, _ConvNd):
    """It is made from the arguments of its convolution, less the first: `in_channels`."""

    weight: UninitializedParameter
    bias: UninitializedParameter | None

    def __init__(
        self, out_channels: int, kernel_size: _size_any_t, *args: Any, **kwargs: Any
    ) -> None:
        super().__init__(0, out_channels, kernel_size, *args, **kwargs)
        for name, made in list(self.named_parameters()):
            setattr(self, name, UninitializedParameter(device=made.device, dtype=made.dtype))

    def reset_parameters(self) -> None:
        if self.in_channels and not self.has_uninitialized_params():
            super().reset_parameters()

    def initialize_parameters(self, input: Tensor, *args: Any, **kwargs: Any) -> None:
        dims = self._spatial_dims
        if input.ndim - dims not in (1, 2):
            raise RuntimeError(
                f"{type(self).__name__}(): expected {dims + 1} or {dims + 2} dimensions, "
                f"got the shape {list(input.shape)}"
            )
        _check_groups(self, input.shape[-dims - 1], self.groups)
        self.in_channels = input.shape[-dims - 1]
        if self.has_uninitialized_params():
            self.weight.materialize(self._weight_shape())
            if self.bias is not None:
                self.bias.materialize((self.out_channels,))
            self.reset_parameters()


class LazyConv1d(_LazyConvXdMixin, Conv1d):
    """A `Conv1d` that takes `in_channels` from its first input."""

    cls_to_become = Conv1d


class LazyConv2d(_LazyConvXdMixin, Conv2d):
    """A `Conv2d` that takes `in_channels` from its first input."""

    cls_to_become = Conv2d


class LazyConv3d(_LazyConvXdMixin, Conv3d):
    """A `Conv3d` that takes `in_channels` from its first input."""

    cls_to_become = Conv3d


class LazyConvTranspose1d(_LazyConvXdMixin, ConvTranspose1d):
    """A `ConvTranspose1d` that takes `in_channels` from its first input."""

    cls_to_become = ConvTranspose1d


class LazyConvTranspose2d(_LazyConvXdMixin, ConvTranspose2d):
    """A `ConvTranspose2d` that takes `in_channels` from its first input."""

    cls_to_become = ConvTranspose2d


class LazyConvTranspose3d(_LazyConvXdMixin, ConvTranspose3d):
    """A `ConvTranspose3d` that takes `in_channels` from its first input."""

    cls_to_become = ConvTranspose3d
