"""Batch normalisation."""

from typing import Any, ClassVar

from ..._core import dtypes
from ..._core.devices import DeviceLike
from ..._core.dtypes import dtype as DType
from ..._generated.functions import ones, zeros
from ..._tensor.tensor import Tensor
from .. import functional as F
from ..parameter import UninitializedBuffer, UninitializedParameter, is_lazy
from ._common import register_affine, reset_to_identity, settings
from .lazy import LazyModuleMixin
from .module import Module

__all__ = [
    *("BatchNorm1d", "BatchNorm2d", "BatchNorm3d", "SyncBatchNorm"),
    *("LazyBatchNorm1d", "LazyBatchNorm2d", "LazyBatchNorm3d"),
]

_STATISTICS = "running_mean", "running_var", "num_batches_tracked"


class _NormBase(Module):
    """A scale, a shift and running statistics for each channel, as far as they are asked for."""

    __constants__ = ["track_running_stats", "momentum", "eps", "num_features", "affine"]
    _version = 2
    _input_dims: ClassVar[tuple[int, ...]]
    """The numbers of dimensions that an input may have."""
    weight: Tensor | None
    bias: Tensor | None
    running_mean: Tensor | None
    running_var: Tensor | None
    num_batches_tracked: Tensor | None

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-05,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__()
        self.num_features = num_features
        self.eps = eps
        self.momentum = momentum
        self.affine = affine
        self.track_running_stats = track_running_stats
        register_affine(self, (num_features,), affine, bias, device, dtype)
        if track_running_stats:
            self.register_buffer("running_mean", zeros(num_features, device=device, dtype=dtype))
            self.register_buffer("running_var", ones(num_features, device=device, dtype=dtype))
            count = zeros((), device=device, dtype=dtypes.int64)
            self.register_buffer("num_batches_tracked", count)
        else:
            for name in _STATISTICS:
                self.register_buffer(name, None)
        self.reset_parameters()

    def reset_running_stats(self) -> None:
        if self.track_running_stats:
            for name, start in zip(_STATISTICS, (0, 1, 0)):
                getattr(self, name).fill_(start)

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        reset_to_identity(self.weight, self.bias)

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim not in self._input_dims:
            expected = " or ".join(f"{dims}D" for dims in self._input_dims)
            raise ValueError(
                f"{type(self).__name__}(): expected {expected} input (got {input.ndim}D input)"
            )

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, local_metadata: dict[str, Any], *args: Any
    ) -> None:
        """State of version 1, and a plain dict, which has no version, may lack the count."""
        if (local_metadata.get("version") or 1) < 2 and self.track_running_stats:
            count = self.num_batches_tracked
            if count is None or count.is_meta:
                count = zeros((), dtype=dtypes.int64)
            state_dict.setdefault(f"{prefix}num_batches_tracked", count)
        super()._load_from_state_dict(state_dict, prefix, local_metadata, *args)

    def extra_repr(self) -> str:
        return f"{self.num_features}, " + settings(
            self,
            *("eps", "momentum", "affine"),
            bias=self.bias is not None,
            track_running_stats=self.track_running_stats,
        )


class _BatchNorm(_NormBase):
    """In training mode it uses the batch's statistics, and moves the running ones towards them."""

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        mean, var, momentum = self.running_mean, self.running_var, self.momentum
        if self.training:
            if not self.track_running_stats:
                mean = var = None
            elif (count := self.num_batches_tracked) is not None:
                count.add_(1)
                if momentum is None:  # every batch so far has an equal share
                    momentum = 1 / int(count)
        by_batch = self.training or (mean is None and var is None)
        return F.batch_norm(
            input, mean, var, self.weight, self.bias, by_batch, momentum or 0.0, self.eps
        )


class BatchNorm1d(_BatchNorm):
    """Standardise each channel of N x C or N x C x L, then scale and shift it."""

    _input_dims = 2, 3


class BatchNorm2d(_BatchNorm):
    """Standardise each channel of N x C x H x W, then scale and shift it."""

    _input_dims = (4,)


class BatchNorm3d(_BatchNorm):
    """Standardise each channel of N x C x D x H x W, then scale and shift it."""

    _input_dims = (5,)


class SyncBatchNorm(_BatchNorm):
    """Batch normalisation of any rank. There is one process, so there is nothing to synchronise."""

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-05,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        process_group: Any = None,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        options = eps, momentum, affine, track_running_stats, device, dtype
        super().__init__(num_features, *options, bias=bias)
        self.process_group = process_group

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim < 2 or not input.shape[1]:
            raise ValueError(
                f"SyncBatchNorm(): expected a batch with a channel or more, got {input.shape}"
            )

    @classmethod
    def convert_sync_batchnorm(cls, module: Module, process_group: Any = None) -> Module:
        """Replace each batch norm in a tree by one of these, which shares its tensors."""
        children = list(module.named_children())
        if isinstance(old := module, _BatchNorm):
            options = old.eps, old.momentum, old.affine, old.track_running_stats
            module = SyncBatchNorm(old.num_features, *options, process_group).train(old.training)
            for name in ("weight", "bias", *_STATISTICS):
                setattr(module, name, getattr(old, name))
        for name, child in children:
            module.add_module(name, cls.convert_sync_batchnorm(child, process_group))
        return module


class _LazyNormBase(LazyModuleMixin, _NormBase):
    def __init__(
        self,
        eps: float = 1e-05,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(0, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)
        for name in dict(self.named_parameters()):
            setattr(self, name, UninitializedParameter(device=device, dtype=dtype))
        if track_running_stats:
            self.running_mean = UninitializedBuffer(device=device, dtype=dtype)
            self.running_var = UninitializedBuffer(device=device, dtype=dtype)

    def reset_parameters(self) -> None:
        if not self.has_uninitialized_params():
            super().reset_parameters()

    def _channels_of(self, input: Tensor) -> int:
        return input.shape[1]

    def initialize_parameters(self, input: Tensor) -> None:
        self._check_input_dim(input)
        self.num_features = self._channels_of(input)
        lazy: list[Any] = list(filter(is_lazy, [*self.parameters(), *self.buffers()]))
        for each in lazy:
            each.materialize((self.num_features,))
        if lazy:
            self.reset_parameters()


class LazyBatchNorm1d(_LazyNormBase, _BatchNorm):
    """A `BatchNorm1d` that takes `num_features` from its first input."""

    cls_to_become, _input_dims = BatchNorm1d, BatchNorm1d._input_dims


class LazyBatchNorm2d(_LazyNormBase, _BatchNorm):
    """A `BatchNorm2d` that takes `num_features` from its first input."""

    cls_to_become, _input_dims = BatchNorm2d, BatchNorm2d._input_dims


class LazyBatchNorm3d(_LazyNormBase, _BatchNorm):
    """A `BatchNorm3d` that takes `num_features` from its first input."""

    cls_to_become, _input_dims = BatchNorm3d, BatchNorm3d._input_dims
