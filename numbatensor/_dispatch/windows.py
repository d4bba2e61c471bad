"""Run a window over a batch of images: convolution, on the CPU."""

from .._core.layout import Layout
from .._primitives.convolution import Convolution, convolution
from .._tensor.tensor import Tensor
from .copying import in_rows
from .legacy import large_plan, produce

_CACHED_WEIGHTS = 8192
"""With more, each filter's must lie together, or they evict each other."""


def convolved(
    how: Convolution, layout: Layout, source: Tensor, weights: Tensor, bias: Tensor | None
) -> Tensor | None:
    """With a contiguous layout. None if the filters are too large for the kernel, or not finite."""
    ttype = source._type
    if source._layout.strides[-1] != 1:
        source = in_rows(source)
    if how.is_transposed and weights._layout.numel > _CACHED_WEIGHTS:
        weights = in_rows(weights.transpose(0, 1)).transpose(0, 1)
    launch = large_plan(
        convolution, how, ttype.dtype, layout.shape, source._layout, weights._layout
    )
    if not launch:
        return None
    biases = None if bias is None else in_rows(bias)
    operands = source._address, weights._address, 0 if biases is None else biases._address
    result = produce(launch, layout, ttype, *operands)
    return result if result._address else None
