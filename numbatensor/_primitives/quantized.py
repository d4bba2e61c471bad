"""Products with int8 weights, and the one layout in which those lie on every device.

A weight is `(byte - ZERO_POINT) * scale`, with a scale for each output. The bytes have the shape
`(panels, quads, PANEL, QUAD)`: a *panel* is 16 outputs and a *quad* is 4 inputs, so that one cache
line holds what an instruction such as `vpdpbusd` multiplies at once. Both are padded with zeros.
Saved layers hold these bytes.
"""

from typing import NamedTuple

from .._core import dtypes
from .._core.arguments import Ints
from .._core.integers import ceil_div
from .._core.layout import row_major
from .._core.tensor_types import same_device
from .errors import UnsupportedDtype, refuse_float8
from .spec import Spec

PANEL = 16
QUAD = 4
ZERO_POINT = 128
"""x86 multiplies unsigned bytes by signed ones. With the offset on the weights' side, a sum of the
activations undoes it, and nothing more need be stored."""
LIMIT = 127
"""The integer that the largest magnitude becomes."""
MIN_MAGNITUDE = 2.0**-100
"""A smaller largest magnitude counts as this, so that a scale and its reciprocal are normal."""
BLOCK = 128
"""The activations that share a scale. With one for a whole row, a language model's few huge
channels leave the others no bits. A block's sum of products is exact in int32 and in float32."""


def packed_shape(out_features: int, in_features: int) -> Ints:
    return ceil_div(out_features, PANEL), ceil_div(in_features, QUAD), PANEL, QUAD


class QuantizedLinear(NamedTuple):
    """`input @ weight.T + bias`, with each block of a row of the input first rounded to int8.

    A block that holds NaN or infinity makes its whole row of the result NaN.
    """

    in_features: int

    def results(self, input: Spec, packed: Spec, scales: Spec, bias: Spec | None) -> tuple[Spec]:
        k, n = self.in_features, scales.numel
        op = "quantized_linear"
        same_device(op, [each.ttype for each in (input, packed, scales, bias) if each])
        refuse_float8(op, input.dtype)
        if not input.dtype.is_floating_point:
            raise UnsupportedDtype(f"{op}() is not implemented for {input.dtype}; call .float()")
        if input.shape[-1:] != (k,):
            raise RuntimeError(
                f"{op}(): the input's last dimension must be in_features, {k}, "
                f"got the shape {list(input.shape)}"
            )
        if packed.dtype is not dtypes.uint8 or packed.shape != packed_shape(n, k):
            raise RuntimeError(
                f"{op}(): the packed weights must be uint8 of the shape {list(packed_shape(n, k))}"
                f", got {packed.dtype} of {list(packed.shape)}; use set_weight_bias()"
            )
        for name, each in ("scales", scales), ("bias", bias):
            if each and not (each.dtype.is_floating_point and each.shape == (n,)):
                raise RuntimeError(
                    f"{op}(): the {name} must be {n} floats, got {each.dtype} of {list(each.shape)}"
                )
        return (Spec(input.ttype, row_major((*input.shape[:-1], n))),)
