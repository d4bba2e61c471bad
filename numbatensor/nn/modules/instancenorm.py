"""Instance normalisation."""

from ..._core.callers import warn
from ..._core.devices import DeviceLike
from ..._core.dtypes import dtype as DType
from ..._tensor.tensor import Tensor
from .. import functional as F
from .batchnorm import _LazyNormBase, _NormBase

__all__ = [
    *("InstanceNorm1d", "InstanceNorm2d", "InstanceNorm3d"),
    *("LazyInstanceNorm1d", "LazyInstanceNorm2d", "LazyInstanceNorm3d"),
]


class _InstanceNorm(_NormBase):
    """It takes one sample or a batch. Running statistics, if it has them, serve in eval mode."""

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-05,
        momentum: float | None = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(
            num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias
        )

    def _get_no_batch_dim(self) -> int:
        return self._input_dims[0]

    def _apply_instance_norm(self, input: Tensor) -> Tensor:
        tensors = self.running_mean, self.running_var, self.weight, self.bias
        by_instance = self.training or not self.track_running_stats
        return F.instance_norm(input, *tensors, by_instance, self.momentum or 0.0, self.eps)

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        sample_dims = self._get_no_batch_dim()
        if (channels := input.shape[-sample_dims]) != self.num_features:
            message = (
                f"{type(self).__name__}(): the input has {channels} channels, "
                f"but num_features is {self.num_features}"
            )
            if self.affine:
                raise ValueError(message)
            warn(message)
        if input.ndim == sample_dims:
            return self._apply_instance_norm(input[None])[0]
        return self._apply_instance_norm(input)


class InstanceNorm1d(_InstanceNorm):
    """Standardise each channel of each signal by itself."""

    _input_dims = 2, 3


class InstanceNorm2d(_InstanceNorm):
    """Standardise each channel of each image by itself."""

    _input_dims = 3, 4


class InstanceNorm3d(_InstanceNorm):
    """Standardise each channel of each volume by itself."""

    _input_dims = 4, 5


class _LazyInstanceNorm(_LazyNormBase, _InstanceNorm):
    def _channels_of(self, input: Tensor) -> int:
        return input.shape[-self._get_no_batch_dim()]


class LazyInstanceNorm1d(_LazyInstanceNorm):
    """An `InstanceNorm1d` that takes `num_features` from its first input."""

    cls_to_become, _input_dims = InstanceNorm1d, InstanceNorm1d._input_dims


class LazyInstanceNorm2d(_LazyInstanceNorm):
    """An `InstanceNorm2d` that takes `num_features` from its first input."""

    cls_to_become, _input_dims = InstanceNorm2d, InstanceNorm2d._input_dims


class LazyInstanceNorm3d(_LazyInstanceNorm):
    """An `InstanceNorm3d` that takes `num_features` from its first input."""

    cls_to_become, _input_dims = InstanceNorm3d, InstanceNorm3d._input_dims
