"""The plans of the normalisations. Their kernels take contiguous rows of float32 or float64."""

import math
from typing import NamedTuple

from ...._core.dtypes import dtype
from ...._primitives.norm import LayerNorm, RmsNorm
from ...._primitives.spec import Operand, Spec
from ...registry import Staged
from .. import implements, kernel
from ..runtime.launcher import launch_of

ROWS_AT_ONCE = 64
"""The most rows whose statistics are found together, so that a short one waits for no sum."""


class NormParams(NamedTuple):
    length: int
    """The elements in a row."""
    eps: float


class NormOperands(NamedTuple):
    out: Operand
    input: Operand
    weight: Operand
    bias: Operand = None


def _as_rows(spec: Spec | None, of: dtype) -> Spec | None:
    """An operand as the kernels take it: contiguous, and of the dtype in which they compute."""
    return spec and spec.cast(of).contiguous()


@implements(LayerNorm)
def plan_layer_norm(
    norm: LayerNorm, out: Spec, input: Spec, weight: Spec | None, bias: Spec | None
) -> Staged:
    of = out.dtype._opmath
    operands = NormOperands(
        out=_as_rows(out, of),
        input=_as_rows(input, of),
        weight=_as_rows(weight, of),
        bias=_as_rows(bias, of),
    )
    launch = launch_of(
        kernel("norm.layer_norm", "layer_norm", of._name),
        operands,
        NormParams(length=math.prod(norm.shape), eps=norm.eps),
        traffic=3 * of.itemsize,
        scratch=3 * ROWS_AT_ONCE * of.itemsize,
    )
    return Staged(launch, operands)


@implements(RmsNorm)
def plan_rms_norm(norm: RmsNorm, out: Spec, input: Spec, weight: Spec | None) -> Staged | None:
    of = out.dtype._opmath
    if of.is_complex:
        return None
    operands = NormOperands(
        out=_as_rows(out, of), input=_as_rows(input, of), weight=_as_rows(weight, of)
    )
    launch = launch_of(
        kernel("norm.rms_norm", "rms_norm", of._name),
        operands,
        NormParams(length=math.prod(norm.shape), eps=norm.eps),
        traffic=2 * of.itemsize,
        scratch=ROWS_AT_ONCE * of.itemsize,
    )
    return Staged(launch, operands)
