"""Normalisations."""

from typing import NamedTuple

from .._core import formats
from .._core.arguments import Ints
from .._core.layout import row_major
from .._core.tensor_types import same_device
from .._scalar.table import FLOATS, INEXACT
from .errors import UnsupportedDtype, refuse_float8
from .spec import Spec, traced


@traced("shape")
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


@traced("shape")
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


class GroupNorm(NamedTuple):
    """`LayerNorm` of each group of a sample's channels, with a weight and a bias per channel."""

    groups: int
    eps: float

    def results(self, input: Spec, weight: Spec | None, bias: Spec | None) -> tuple[Spec]:
        check_channels("group_norm", input, weight, bias)
        if self.groups <= 0 or input.shape[1] % self.groups:
            raise RuntimeError(
                f"group_norm(): {input.shape[1]} channels cannot form {self.groups} equal groups"
            )
        format = formats.suggested_format(input.layout)
        return (Spec(input.ttype, formats.in_format(input.shape, format, "group_norm")),)


class BatchNorm(NamedTuple):
    """`(x - mean) / sqrt(variance + eps) * weight + bias`, each a number for every channel."""

    eps: float

    def results(
        self, input: Spec, mean: Spec, variance: Spec, weight: Spec | None, bias: Spec | None
    ) -> tuple[Spec]:
        check_channels("batch_norm", input, mean, variance, weight, bias)
        if input.layout.is_contiguous:
            return (Spec(input.ttype, row_major(input.shape)),)
        format = formats.suggested_format(input.layout)
        return (Spec(input.ttype, formats.in_format(input.shape, format, "batch_norm")),)


def check_channels(op: str, input: Spec, *vectors: Spec | None) -> None:
    """The input is a batch of floats, and each vector has a number for each of its channels."""
    if input.ndim < 2:
        raise RuntimeError(f"{op}(): expected a batch of channels, got {list(input.shape)}")
    of = input.dtype
    if of not in FLOATS:
        raise UnsupportedDtype(f"{op}() is not implemented for {of}; call .float()")
    for each in filter(None, vectors):
        same_device(op, (input.ttype, each.ttype))
        if each.numel != input.shape[1] or each.dtype not in (of, of._opmath):
            raise RuntimeError(
                f"{op}(): weights and statistics must be {input.shape[1]} numbers of {of}, "
                f"got {list(each.shape)} of {each.dtype}"
            )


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
