"""Sampling of images or volumes at the points of a grid."""

from typing import NamedTuple

from ..._core.dtypes import FLOATS
from ..._core.layout import row_major
from ..._core.tensor_types import same_device, same_dtype
from ..errors import UnsupportedDtype
from ..spec import Spec

TAPS_OF_MODE = {"bilinear": 2, "nearest": 1, "bicubic": 4}
"""The pixels that a point takes along each dimension."""
PADDING_MODES = "zeros", "border", "reflection"
CUBIC_COEFFICIENT = -0.75
"""The free parameter of the cubic convolution filter, as PyTorch has it."""
_MAX_SIDE = 1 << 29
"""The kernel counts pixels in 32 bits."""


class GridSample(NamedTuple):
    """Interpolate at each point (x, y) or (x, y, z), whose coordinates run from -1 to 1."""

    mode: str
    padding_mode: str
    align_corners: bool

    def results(self, input: Spec, grid: Spec) -> tuple[Spec]:
        if input.dtype not in FLOATS:
            raise UnsupportedDtype(
                f"grid_sample() is not implemented for {input.dtype}; call .float()"
            )
        same_device("grid_sample", (input.ttype, grid.ttype))
        same_dtype("grid_sample", input.ttype, grid.ttype)
        shape = input.shape
        sides = shape[2:]
        if not (
            input.ndim in (4, 5)
            and grid.ndim == input.ndim
            and grid.shape[0] == shape[0]
            and grid.shape[-1] == len(sides)
        ):
            raise RuntimeError(
                "grid_sample(): expected input N x C x H x W and a grid N x h x w x 2, or in 5-D "
                f"N x d x h x w x 3; got {list(shape)} and {list(grid.shape)}"
            )
        if not 0 < min(sides) <= max(sides) <= _MAX_SIDE:
            raise RuntimeError(
                f"grid_sample(): each side must be 1 to 2^29 pixels, got {list(shape)}"
            )
        if self.mode == "bicubic" and input.ndim == 5:
            raise RuntimeError("grid_sample(): bicubic interpolation only supports 4D input")
        return (Spec(input.ttype, row_major(shape[:2] + grid.shape[1:-1])),)
