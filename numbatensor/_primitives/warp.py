"""The values of images at the points of a grid, on the CPU."""

import math

from .._backends.cpu.resize import plan as launches
from .._backends.interface import Launch, skip
from .._core.dtypes import dtype
from .._core.layout import Layout, row_major

TAPS = {"bilinear": 2, "nearest": 1, "bicubic": 4}
PADDINGS = "zeros", "border", "reflection"
_LONGEST = 1 << 29
"""The kernel counts pixels in 32 bits."""


def warp(
    of: dtype, images: Layout, grid: Layout, mode: str, padding: str, aligned: bool
) -> tuple[Launch, Layout]:
    """Each image's grid is contiguous."""
    shape = images.shape
    if len(shape) not in (4, 5) or (grid.ndim, *grid.shape[:1], *grid.shape[-1:]) != (
        len(shape),
        shape[0],
        len(shape) - 2,
    ):
        raise RuntimeError(
            "grid_sample(): expected input N x C x H x W and a grid N x h x w x 2, or in 5-D "
            f"N x d x h x w x 3; got {list(shape)} and {list(grid.shape)}"
        )
    if not 0 < min(shape[2:]) <= max(shape[2:]) <= _LONGEST:
        raise RuntimeError(f"grid_sample(): each side must be 1 to 2^29 pixels, got {list(shape)}")
    if mode == "bicubic" and len(shape) == 5:
        raise RuntimeError("grid_sample(): bicubic interpolation only supports 4D input")
    layout = row_major(shape[:2] + grid.shape[1:-1])
    if not layout.numel:
        return skip, layout
    sizes, how = (shape[0], math.prod(layout.shape[2:])), (TAPS[mode], PADDINGS.index(padding))
    return launches.warp(of, images, sizes, grid.strides[0], *how, aligned), layout
