"""Weights of int8: packing them, and the product of a dynamically quantised linear layer."""

from ..._core import caches, dtypes
from ..._core.integers import ceil_div
from ..._dispatch.copying import cast
from ..._dispatch.runner import run
from ..._primitives.quantized import (
    BLOCK,
    LIMIT,
    MIN_MAGNITUDE,
    PANEL,
    QUAD,
    ZERO_POINT,
    QuantizedLinear,
    packed_shape,
)
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor
from .padding import pad

_PACKED_AT_ONCE = 1 << 18
"""Weights are rounded so many at a time, so that no float copy of them all is made."""
_primitive = caches.small(QuantizedLinear)
"""Finding one is quicker than making one."""


def _round_to_int8(x: Tensor) -> tuple[Tensor, Tensor]:
    """Integers in float32, and the scale that each run along the last dimension shares."""
    largest = x.abs().amax(-1, keepdim=True).clamp(min=MIN_MAGNITUDE)
    limit = largest.new_full((1,), LIMIT)  # with a Python number, `/` may take a reciprocal
    return (x * (limit / largest)).round_(), largest / limit


def pack_weight(weight: Tensor) -> tuple[Tensor, Tensor]:
    """The packed bytes of a matrix with a row for each output, and a float32 scale for each."""
    n, k = weight.shape
    panels, quads, _, _ = shape = packed_shape(n, k)
    packed = weight.new_empty(shape, dtype=dtypes.uint8)
    scales = weight.new_zeros((n,), dtype=dtypes.float32)
    step = ceil_div(_PACKED_AT_ONCE, PANEL * max(k, 1))
    for first in range(0, panels if k else 0, step):
        rows = slice(first * PANEL, (first + step) * PANEL)
        integers, row_scales = _round_to_int8(cast(weight[rows], dtypes.float32))
        scales[rows] = row_scales[:, 0]
        padded = pad(integers, (0, -k % QUAD, 0, -len(integers) % PANEL)).add_(ZERO_POINT)
        packed[first : first + step] = padded.reshape(-1, PANEL, quads, QUAD).transpose(1, 2)
    return packed, scales


def unpack_weight(packed: Tensor, scales: Tensor, in_features: int) -> Tensor:
    """The float32 matrix that packed bytes and their scales stand for."""
    rows = packed.transpose(1, 2).flatten(2).flatten(0, 1)[: len(scales), :in_features]
    return cast(rows, dtypes.float32).sub_(ZERO_POINT).mul_(cast(scales, dtypes.float32)[:, None])


def quantized_linear(
    input: Tensor, packed: Tensor, scales: Tensor, bias: Tensor | None, in_features: int
) -> Tensor:
    """The product of a layer whose weights `pack_weight` gave."""
    if not isinstance(input, Tensor):
        raise TypeError(f"quantized_linear(): expected a Tensor, got {type(input).__name__}")
    return run(_primitive(in_features), input, packed, scales, bias)


@decomposes(QuantizedLinear)
def _quantized_linear(
    linear: QuantizedLinear, input: Tensor, packed: Tensor, scales: Tensor, bias: Tensor | None
) -> Tensor:
    k = linear.in_features
    padded = pad(cast(input, dtypes.float32), (0, -k % BLOCK))
    integers, block_scales = _round_to_int8(padded.unflatten(-1, (ceil_div(k, BLOCK), BLOCK)))
    rounded = (integers * block_scales).flatten(-2)[..., :k]
    result = rounded @ unpack_weight(packed, scales, k).T
    return result if bias is None else result.add_(cast(bias, dtypes.float32))
