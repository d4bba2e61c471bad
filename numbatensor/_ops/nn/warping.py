"""`grid_sample` and `affine_grid`."""

from ..._core.arguments import Ints
from ..._core.dtypes import FLOATS
from ..._core.tensor_types import same_dtype
from ..._dispatch.copying import cast, in_rows
from ..._dispatch.resampling import warped
from ..._primitives.errors import UnsupportedDtype, refuse_float8
from ..._primitives.warp import PADDINGS, TAPS
from ..._tensor.tensor import Tensor
from ..creation.ranges import linspace
from ..declaration import function


@function(namespace="nn.functional", host_only=True)
def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool | None = None,
) -> Tensor:
    """The values of images or volumes at a grid's points (x, y, z), which run from -1 to 1."""
    if mode not in TAPS or padding_mode not in PADDINGS:
        raise ValueError(
            f"grid_sample(): expected a mode of {', '.join(TAPS)} and a padding_mode of "
            f"{', '.join(PADDINGS)}; got {mode!r} and {padding_mode!r}"
        )
    if (of := input.dtype) not in FLOATS:
        raise UnsupportedDtype(f"grid_sample() is not implemented for {of}; call .float()")
    same_dtype("grid_sample", input._type, grid._type)
    images, grid = cast(input, of._opmath), cast(grid, of._opmath)
    if not (grid._layout.is_contiguous or grid[0].is_contiguous()):
        grid = in_rows(grid)
    return cast(warped(images, grid, mode, padding_mode, bool(align_corners)), of)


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
