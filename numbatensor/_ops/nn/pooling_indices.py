"""The max pools by the names that always give indices too, whatever `return_indices` says."""

from collections.abc import Sequence

from ..._tensor.tensor import Tensor
from ..arguments import Dims, Sizes
from ..declaration import function
from .pooling import adaptive_max_pool, max_pool
from .pooling_variants import fractional_max_pool


@function
@function(namespace="nn.functional")
def max_pool1d_with_indices(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> tuple[Tensor, Tensor]:
    """The maxima of `max_pool1d`, and their indices."""
    return max_pool("max_pool1d", 1, input, kernel_size, stride, padding, dilation, ceil_mode, True)


@function(namespace="nn.functional")
def max_pool2d_with_indices(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> tuple[Tensor, Tensor]:
    """The maxima of `max_pool2d`, and their indices."""
    return max_pool("max_pool2d", 2, input, kernel_size, stride, padding, dilation, ceil_mode, True)


@function(namespace="nn.functional")
def max_pool3d_with_indices(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> tuple[Tensor, Tensor]:
    """The maxima of `max_pool3d`, and their indices."""
    return max_pool("max_pool3d", 3, input, kernel_size, stride, padding, dilation, ceil_mode, True)


@function(namespace="nn.functional")
def adaptive_max_pool1d_with_indices(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> tuple[Tensor, Tensor]:
    """The maxima of `adaptive_max_pool1d`, and their indices."""
    return adaptive_max_pool("adaptive_max_pool1d", 1, input, output_size, True)


@function(namespace="nn.functional")
def adaptive_max_pool2d_with_indices(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> tuple[Tensor, Tensor]:
    """The maxima of `adaptive_max_pool2d`, and their indices."""
    return adaptive_max_pool("adaptive_max_pool2d", 2, input, output_size, True)


@function(namespace="nn.functional")
def adaptive_max_pool3d_with_indices(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> tuple[Tensor, Tensor]:
    """The maxima of `adaptive_max_pool3d`, and their indices."""
    return adaptive_max_pool("adaptive_max_pool3d", 3, input, output_size, True)


@function(namespace="nn.functional")
def fractional_max_pool2d_with_indices(
    input: Tensor,
    kernel_size: Sizes,
    output_size: Dims = None,
    output_ratio: float | Sequence[float] | None = None,
    return_indices: bool = False,
    _random_samples: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """The maxima of `fractional_max_pool2d`, and their indices."""
    return fractional_max_pool(
        2, input, kernel_size, output_size, output_ratio, True, _random_samples
    )


@function(namespace="nn.functional")
def fractional_max_pool3d_with_indices(
    input: Tensor,
    kernel_size: Sizes,
    output_size: Dims = None,
    output_ratio: float | Sequence[float] | None = None,
    return_indices: bool = False,
    _random_samples: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """The maxima of `fractional_max_pool3d`, and their indices."""
    return fractional_max_pool(
        3, input, kernel_size, output_size, output_ratio, True, _random_samples
    )
