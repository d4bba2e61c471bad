"""The program for `kernels/warp.py`."""

from ...._core.arguments import Ints
from ...._core.dtypes import dtype
from ...._core.layout import Layout
from ...interface import Launch
from .. import kernel
from ..legacy import abi
from ..runtime.launcher import bind, launcher, program


def warp(
    of: dtype, images: Layout, grid: Ints, by_grid: int, taps: int, padding: int, aligned: bool
) -> Launch:
    """`grid` counts the grids, and the points in each. They lie `by_grid` elements apart."""
    dims, (count, points) = images.ndim - 2, grid
    steps = [
        stride * of.itemsize * (size > 1) for size, stride in zip(images.shape, images.strides)
    ]
    depth, height, width = (1, *images.shape[2:])[-3:]
    deep, down, across = (0, *steps[2:])[-3:]
    body = abi.Warp(
        *(points, images.shape[1], depth, height, width),
        *(by_grid * of.itemsize * (count > 1), steps[0], steps[1], deep, down, across),
        *(padding, padding if taps == 4 else abi.ZEROS, int(aligned)),
    )
    task, scratch = (
        kernel("resize.grid_sample", "warp", of._name, dims, taps),
        8 * 8 * abi.WARP_POINTS,
    )
    traffic = 16 + 4 * taps**dims
    return bind(
        launcher(), program(task, body, traffic=traffic, scratch=scratch, units=count * points)
    )
