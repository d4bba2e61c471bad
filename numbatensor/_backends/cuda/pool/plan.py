"""The implementations of `Pool`, in the order in which they are tried."""

from typing import Any

from ...._primitives.pool import Pool, Reduction
from ...._primitives.spec import Spec
from ...common import pool as common
from ...interface import Launch
from ...registry import Staged
from .. import implements, kernel


@implements(Pool)
def plan_in_passes(pool: Pool, out: Spec, indices: Spec | None, input: Spec) -> Staged | None:
    return common.plan_passes(pool, input, _direct_launch)


@implements(Pool)
def plan_directly(
    pool: Pool, out: Spec, indices: Spec | None, input: Spec
) -> Launch | Staged | None:
    return common.plan_direct(pool, out, indices, input, _direct_launch)


def _direct_launch(
    reduction: Reduction, axes: common.Axes, out: Spec, indices: Spec | None, input: Spec
) -> Launch:
    gpu: Any = out.ttype.backend
    pool = kernel("pool.direct_pool", "pool", out.dtype._name, reduction)
    dims = len(axes)
    # Kernels index six dimensions, the innermost first.
    shape = (*common.as_volume(out.shape, dims, absent=1)[::-1], 1)
    strides = [(*common.byte_strides(x, dims)[::-1], 0) for x in (out, input, indices or out)]
    axis_words = [tuple(axis) for axis in common.three_axes(axes)]

    def launch(count: int, *addresses: int | None) -> bool:
        operands = tuple([(address or 0, *own) for address, own in zip(addresses, strides)])
        gpu.run(pool, count, count, shape, operands, *axis_words)
        return True

    return launch
