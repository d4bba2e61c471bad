"""Layers that resize."""

from ..._tensor.tensor import Tensor
from .. import functional as F
from ..common_types import _ratio_any_t, _size_any_t
from ._common import settings
from .module import Module

__all__ = ["Upsample", "UpsamplingBilinear2d", "UpsamplingNearest2d"]


class Upsample(Module):
    """`interpolate` to a size, or by a factor."""

    __constants__ = [
        *("size", "scale_factor", "mode", "align_corners", "name", "recompute_scale_factor")
    ]
    scale_factor: _ratio_any_t | None
    recompute_scale_factor: bool | None = None  # for the layers in old pickles, which have none

    def __init__(
        self,
        size: _size_any_t | None = None,
        scale_factor: _ratio_any_t | None = None,
        mode: str = "nearest",
        align_corners: bool | None = None,
        recompute_scale_factor: bool | None = None,
    ) -> None:
        super().__init__()
        self.name = type(self).__name__
        self.size = size
        if isinstance(scale_factor, tuple | list):
            self.scale_factor = tuple(map(float, scale_factor))
        else:
            self.scale_factor = float(scale_factor) if scale_factor else None
        self.mode = mode
        self.align_corners = align_corners
        self.recompute_scale_factor = recompute_scale_factor

    def forward(self, input: Tensor) -> Tensor:
        options = self.mode, self.align_corners, self.recompute_scale_factor
        return F.interpolate(input, self.size, self.scale_factor, *options)

    def extra_repr(self) -> str:
        given = "size" if self.scale_factor is None else "scale_factor"
        return settings(self, given, mode=repr(self.mode))


class UpsamplingNearest2d(Upsample):
    """`Upsample` of images, by the nearest pixel."""

    def __init__(
        self, size: _size_any_t | None = None, scale_factor: _ratio_any_t | None = None
    ) -> None:
        super().__init__(size, scale_factor, "nearest")


class UpsamplingBilinear2d(Upsample):
    """Bilinear `Upsample` of images, with their corners aligned."""

    def __init__(
        self, size: _size_any_t | None = None, scale_factor: _ratio_any_t | None = None
    ) -> None:
        super().__init__(size, scale_factor, "bilinear", align_corners=True)
