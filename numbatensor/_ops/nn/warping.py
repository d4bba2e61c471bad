"""`grid_sample` and `affine_grid`."""

import math
from itertools import product
from typing import NamedTuple

from ..._core.arguments import Ints
from ..._core.dtypes import float64, int64
from ..._dispatch.copying import cast
from ..._dispatch.runner import run
from ..._primitives.errors import refuse_float8
from ..._primitives.resize.grid_sample import (
    CUBIC_COEFFICIENT,
    PADDING_MODES,
    TAPS_OF_MODE,
    GridSample,
)
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor
from ..creation.ranges import linspace
from ..declaration import function


@function(namespace="nn.functional")
def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool | None = None,
) -> Tensor:
    """The values of images or volumes at a grid's points (x, y, z), which run from -1 to 1."""
    if mode not in TAPS_OF_MODE or padding_mode not in PADDING_MODES:
        raise ValueError(
            f"grid_sample(): expected a mode of {', '.join(TAPS_OF_MODE)} and a padding_mode of "
            f"{', '.join(PADDING_MODES)}; got {mode!r} and {padding_mode!r}"
        )
    return run(GridSample(mode, padding_mode, bool(align_corners)), input, grid)


class _Tap(NamedTuple):
    """For each point of a grid, one of the pixels that it takes along one dimension."""

    pixel: Tensor
    weight: Tensor


@decomposes(GridSample)
def _grid_sample(sample: GridSample, input: Tensor, grid: Tensor) -> Tensor:
    sides = input.shape[2:]
    images = cast(input, input.dtype._opmath).flatten(2)
    points = cast(grid, images.dtype).flatten(1, -2)[:, None].unbind(-1)[::-1]
    taps = [_taps_of(sample, x, side, len(sides)) for x, side in zip(points, sides)]
    result = images.new_zeros((*input.shape[:2], points[0].shape[-1]))
    for corner in product(*taps):
        weight = math.prod([tap.weight for tap in corner[1:]], start=corner[0].weight)
        is_used = weight != 0
        index = weight.new_zeros((), dtype=int64)
        for tap, side in zip(corner, sides):
            is_used &= (tap.pixel >= 0) & (tap.pixel < side)
            index = index * side + cast(tap.pixel.where(is_used, 0), int64)
        pixels = images.gather(2, index.expand(result.shape))
        result += (pixels * weight).where(is_used, 0)
        if len(sides) == 2:  # only in an image does a weight of NaN show, as in PyTorch
            result += 0 * weight
    return result.unflatten(2, grid.shape[1:-1])


def _taps_of(sample: GridSample, points: Tensor, side: int, dims: int) -> list[_Tap]:
    """The taps of some coordinates from -1 to 1, along a dimension of `side` pixels."""
    low = 0 if sample.align_corners else -0.5
    extent = side - sample.align_corners

    def pad(x: Tensor) -> Tensor:
        if sample.padding_mode == "zeros":
            return x
        if sample.padding_mode == "reflection":
            x = (x - low).abs().fmod(2 * extent)
            x = x.minimum(2 * extent - x) + low
        return x.nan_to_num(0 if dims == 2 else side - 1).clamp(0, side - 1)

    # For an image PyTorch rounds this only once, which decides the nearest pixel at a tie.
    x = cast(points + 1, float64 if dims == 2 else points.dtype)
    x = cast(x * (extent / 2) + low, points.dtype)
    if sample.mode == "nearest":
        return [_Tap(pad(x).round(), x.new_ones(x.shape))]
    if sample.mode == "bilinear":
        x = pad(x)
        left = x.floor()
        return [_Tap(left, 1 - (x - left)), _Tap(left + 1, x - left)]
    left = x.floor()
    t = x - left
    u = 1 - t
    a = CUBIC_COEFFICIENT
    inner = [((a + 2) * distance - (a + 3)) * distance * distance + 1 for distance in (t, u)]
    weights = a * t * u * u, *inner, a * u * t * t
    return [_Tap(pad(left + k), weight) for k, weight in enumerate(weights, -1)]


@function(namespace="nn.functional")
def affine_grid(theta: Tensor, size: Ints, align_corners: bool | None = None) -> Tensor:
    """The grid for `grid_sample` that applies affine matrices, N x 2 x 3 or N x 3 x 4."""
    dims = len(size) - 2
    if not theta.is_floating_point():
        raise ValueError(
            f"affine_grid(): Expected theta to have floating point type, got {theta.dtype}"
        )
    refuse_float8("affine_grid", theta.dtype)
    if dims not in (2, 3):
        raise NotImplementedError(f"affine_grid() supports 4D and 5D sizes, got {list(size)}")
    if theta.shape[1:] != (dims, dims + 1) or min(size) < 1:
        raise ValueError(
            f"affine_grid(): expected a positive size, and matrices of shape Nx{dims}x{dims + 1}; "
            f"got {list(size)} and {list(theta.shape)}"
        )
    if len(theta) != size[0]:
        raise RuntimeError(f"affine_grid(): {len(theta)} matrices for a batch of {size[0]}")
    # Each dimension adds its own term, so only the last sum is as large as the grid.
    columns = (
        cast(theta, theta.dtype._opmath).mT.contiguous().view(len(theta), *[1] * dims, -1, dims)
    )
    grid = columns[..., dims, :]
    for dim, length in enumerate(size[:1:-1]):
        places = linspace(-1 if length > 1 else 0, 1, length, ttype=theta._type, dtype=theta.dtype)
        places = places if align_corners else places * (length - 1) / length
        term = cast(places, grid.dtype).view(-1, *[1] * (dim + 1)) * columns[..., dim, :]
        grid = grid + term
    return cast(grid, theta.dtype)
