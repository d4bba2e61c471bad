"""Normalisations over the last dimensions."""

from typing import NamedTuple

from .._core import formats
from .._core.arguments import Ints
from .._core.layout import row_major
from .._core.tensor_types import same_device
from .._scalar.table import INEXACT
from .errors import UnsupportedDtype, refuse_float8
from .spec import Spec


class LayerNorm(NamedTuple):
    """`(x - mean) / sqrt(variance + eps) * weight + bias`, over last dimensions of this shape."""

    shape: Ints
    eps: float

    def results(self, input: Spec, weight: Spec | None, bias: Spec | None) -> tuple[Spec]:
        _check_operands("layer_norm", self.shape, input, weight, bias)
        of = input.dtype
        allowed = of, of._opmath
        is_alike = (weight or input).dtype in allowed and (bias or input).dtype in allowed
        if not (of.is_floating_point and is_alike):
            raise RuntimeError(
                f"layer_norm(): expected floating-point tensors of one dtype, got {of}"
            )
        return (Spec(input.ttype, row_major(input.shape)),)


class RmsNorm(NamedTuple):
    """`x / sqrt(mean(x * x) + eps) * weight`, over last dimensions of this shape."""

    shape: Ints
    eps: float

    def results(self, input: Spec, weight: Spec | None) -> tuple[Spec]:
        if input.ndim < len(self.shape):
            raise ValueError(
                f"rms_norm(): the input must have {len(self.shape)} dimensions or more"
            )
        _check_operands("rms_norm", self.shape, input, weight)
        if input.dtype not in INEXACT:
            raise UnsupportedDtype(
                f"rms_norm() is not implemented for {input.dtype}; call .float()"
            )
        format = formats.suggested_format(input.layout)
        return (Spec(input.ttype, formats.in_format(input.shape, format, "rms_norm")),)


def _check_operands(op: str, shape: Ints, input: Spec, *affine: Spec | None) -> None:
    fits = bool(shape) and input.layout.shape[-len(shape) :] == shape
    for each in filter(None, affine):
        fits = fits and each.layout.shape == shape
        if each.ttype is not input.ttype:
            same_device(op, (input.ttype, each.ttype))
    if not fits:
        raise RuntimeError(
            f"{op}(): normalized_shape {list(shape)} must end the input's shape "
            f"{list(input.shape)}, and be that of weight and bias"
        )
    refuse_float8(op, input.ttype.dtype)
