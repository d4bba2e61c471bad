"""Normalisations over the last dimensions."""

from typing import NamedTuple

from .._core.arguments import Ints
from .._core.layout import row_major
from .._core.tensor_types import same_device
from .errors import refuse_float8
from .spec import Spec


class LayerNorm(NamedTuple):
    """`(x - mean) / sqrt(variance + eps) * weight + bias`, over last dimensions of this shape."""

    shape: Ints
    eps: float

    def results(self, input: Spec, weight: Spec | None, bias: Spec | None) -> tuple[Spec]:
        return (_check_norm("layer_norm", self.shape, input, weight, bias),)


class RmsNorm(NamedTuple):
    """`x / sqrt(mean(x * x) + eps) * weight`, over last dimensions of this shape."""

    shape: Ints
    eps: float

    def results(self, input: Spec, weight: Spec | None) -> tuple[Spec]:
        return (_check_norm("rms_norm", self.shape, input, weight),)


def _check_norm(op: str, shape: Ints, input: Spec, *affine: Spec | None) -> Spec:
    """The spec of the result, which is contiguous."""
    given = [each for each in affine if each]
    if not shape or input.shape[-len(shape) :] != shape or any(x.shape != shape for x in given):
        raise RuntimeError(
            f"{op}(): normalized_shape {list(shape)} must end the input's shape "
            f"{list(input.shape)}, and be that of weight and bias"
        )
    of = input.dtype
    if not of.is_floating_point or any(each.dtype not in (of, of._opmath) for each in given):
        raise RuntimeError(f"{op}(): expected floating-point tensors of one dtype, got {of}")
    refuse_float8(op, of)
    same_device(op, [each.ttype for each in (input, *given)])
    return Spec(input.ttype, row_major(input.shape))
