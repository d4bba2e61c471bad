"""The plans of the normalisations."""

import math
from typing import NamedTuple

from ...._core.dtypes import dtype
from ...._core.integers import round_up
from ...._primitives.norm import BatchNorm, GroupNorm, LayerNorm, RmsNorm
from ...._primitives.spec import Operand, Spec
from ...registry import Staged
from .. import implements, kernel
from ..runtime.abi import LINE, MAX_SCRATCH
from ..runtime.launcher import launch_of

ROWS_AT_ONCE = 64
"""The most rows whose statistics are found together."""
_SCRATCH = 3 * 8 * ROWS_AT_ONCE
"""Each of them has three, in float64."""
BATCH_NORM_MIN_RUN = 8
"""With a smaller plane, or fewer channels in a pixel, most of each vector would be idle."""


class NormParams(NamedTuple):
    length: int
    """The elements in a row."""
    eps: float
    is_centred: int
    """Whether the mean is subtracted."""
    channel_length: int = 1
    """The neighbouring elements that share a weight."""
    groups: int = 1
    """The weights repeat after so many rows."""


class NormOperands(NamedTuple):
    out: Operand
    input: Operand
    weight: Operand
    bias: Operand = None


@implements(RmsNorm)
def plan_rms_norm(norm: RmsNorm, out: Spec, input: Spec, weight: Spec | None) -> Staged | None:
    if out.dtype.is_complex:
        return None
    params = NormParams(length=math.prod(norm.shape), eps=norm.eps, is_centred=False)
    return _normalise(NormOperands(out, input, weight), params)


def _normalise(given: NormOperands, params: NormParams) -> Staged:
    of = _common_dtype(*given)
    operands = NormOperands._make([each and each.cast(of).contiguous() for each in given])
    task = kernel("norm.normalise", "normalise", of._name)
    launch = launch_of(task, operands, params, traffic=3 * of._opmath.itemsize, scratch=_SCRATCH)
    return Staged(launch, operands)


def _common_dtype(out: Spec, *operands: Spec | None) -> dtype:
    """A kernel takes one dtype, so a mixture goes in that which is computed."""
    is_mixed = any(each and each.dtype is not out.dtype for each in operands)
    return out.dtype._opmath if is_mixed else out.dtype


@implements(LayerNorm)
def plan_layer_norm(
    norm: LayerNorm, out: Spec, input: Spec, weight: Spec | None, bias: Spec | None
) -> Staged:
    params = NormParams(length=math.prod(norm.shape), eps=norm.eps, is_centred=True)
    return _normalise(NormOperands(out, input, weight, bias), params)


@implements(GroupNorm)
def plan_group_norm(
    norm: GroupNorm, out: Spec, input: Spec, weight: Spec | None, bias: Spec | None
) -> Staged:
    params = NormParams(
        length=math.prod(input.shape[1:]) // norm.groups,
        eps=norm.eps,
        is_centred=True,
        channel_length=math.prod(input.shape[2:]),
        groups=norm.groups,
    )
    return _normalise(NormOperands(out, input, weight, bias), params)


class BatchNormParams(NamedTuple):
    channels: int
    plane: int
    """The neighbouring elements of one channel: 1 if the channels come last."""
    eps: float
    table_bytes: int
    """The room for a number of each channel, which a vector may pass."""


class BatchNormOperands(NamedTuple):
    out: Operand
    input: Operand
    mean: Operand
    variance: Operand
    weight: Operand
    bias: Operand


@implements(BatchNorm)
def plan_batch_norm(
    norm: BatchNorm, out: Spec, input: Spec, *vectors: Spec | None
) -> Staged | None:
    of, channels = out.dtype, out.shape[1]
    plane = math.prod(out.shape[2:]) if out.layout.is_contiguous else 1
    table_bytes = round_up(channels * of._opmath.itemsize, LINE) + LINE
    is_dense = input.layout.is_contiguous & out.layout.is_contiguous or input.strides == out.strides
    # The decomposition is one pass too, over any layout and any mixture of dtypes.
    if not is_dense or _common_dtype(out, *vectors) is not of:
        return None
    if (plane if plane > 1 else channels) < BATCH_NORM_MIN_RUN or 2 * table_bytes > MAX_SCRATCH:
        return None
    operands = BatchNormOperands(out, input, *[each and each.contiguous() for each in vectors])
    launch = launch_of(
        kernel("norm.batch_norm", "batch_norm", of._name),
        operands,
        BatchNormParams(channels, plane, norm.eps, table_bytes),
        traffic=2 * of.itemsize,
        scratch=2 * table_bytes,
    )
    return Staged(launch, operands)
