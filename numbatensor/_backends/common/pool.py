"""What the devices share of pooling. The *direct* kernel of each reduces a window at a time."""

import math
from collections.abc import Callable
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from ..._core import dtypes
from ..._core.arguments import Ints
from ..._core.dtypes import dtype
from ..._core.layout import ordered, row_major
from ..._primitives.pool import Pool, PoolAxis, Reduction
from ..._primitives.spec import Spec
from ..interface import Launch
from ..registry import Staged
from .passes import Pass, as_input, chain

if TYPE_CHECKING:
    from ..._jit.registry import Wanted

Axes = tuple[PoolAxis, ...]
DirectPlan = Callable[[Reduction, Axes, Spec, Spec | None, Spec], Launch]
"""`plan(reduction, axes, out, indices, input)` gives the launch of a device's direct kernel."""

PASS_COST_IN_TAPS = 12
"""Writing a partial result and reading it back costs as much as this many taps."""
_ONE_PIXEL = PoolAxis(input_size=1, output_size=1)


class Volume(NamedTuple):
    """A number for each dimension of a batch of volumes."""

    batch: int
    channel: int
    depth: int
    height: int
    width: int


def as_volume(numbers: Ints, dims: int, absent: int) -> Volume:
    """Sizes or strides of a tensor with `dims` spatial dimensions, with those that it lacks."""
    leading = (absent, *numbers[:-dims])[-2:]
    return Volume(*leading, *(absent,) * (3 - dims), *numbers[-dims:])


def byte_strides(spec: Spec, dims: int) -> Volume:
    """A tensor's strides in bytes. That of a dimension of size 1, which may be any, is 0."""
    width = spec.width
    strides = [stride * width * (size > 1) for size, stride in zip(spec.shape, spec.strides)]
    return as_volume(tuple(strides), dims, absent=0)


def three_axes(axes: Axes) -> Axes:
    """The depth, the height and the width: kernels take signals and images as flat volumes."""
    return (_ONE_PIXEL,) * (3 - len(axes)) + axes


def has_channels_last(spec: Spec, dims: int) -> bool:
    """Whether there are several channels, and those of a pixel are adjacent."""
    return spec.strides[-dims - 1] == 1 and spec.shape[-dims - 1] > 1


def kernel_dtype(of: dtype, axes: Axes) -> dtype | None:
    """The dtype in which to pool. Floats have vector loops, so they stand in for small integers.

    None if a dilated window could miss such integers altogether. Its maximum is then their lowest
    value, which the floats' negative infinity would not become.
    """
    if of.is_floating_point or of is dtypes.int64:
        return of._opmath
    if any(axis.padding and axis.dilation > axis.input_size for axis in axes):
        return None
    return dtypes.float64 if of is dtypes.int32 else dtypes.float32


def pool_variants(wanted: "Wanted") -> list[tuple[str, str]]:
    """The dtypes and reductions of the kernels. `interpolate` needs only the means of floats."""
    means = list(product(wanted.computed(), ["mean"]))
    if "pool" not in wanted.ops:
        return means
    has_integers = any(of in dtypes.INTEGERS for of in wanted.dtypes)
    names = wanted.computed() + ["float32", "float64", "int64"] * has_integers
    return means + [("int64", "mean")] * has_integers + list(product(names, ["max", "argmax"]))


def truncated_quotient(total: int, divisor: int) -> int:
    """The mean of integers, which rounds toward zero. Kernels compile this function."""
    quotient = total // divisor
    return quotient + 1 if quotient < 0 and quotient * divisor != total else quotient


def plan_direct(
    pool: Pool, out: Spec, indices: Spec | None, input: Spec, plan: DirectPlan
) -> Launch | Staged | None:
    """Pool by one launch of the direct kernel."""
    axes = pool.axes(input.shape)
    if not (of := kernel_dtype(input.dtype, axes)):
        return None
    input = input.cast(of)
    written = _direct_result(input, axes)
    if written.ttype is out.ttype and written.strides == out.strides:
        return plan(pool.reduction, axes, out, indices, input)
    staged = written, indices and indices.with_layout(written.layout), input
    return Staged(plan(pool.reduction, axes, *staged), staged)


def plan_passes(pool: Pool, input: Spec, plan: DirectPlan) -> Staged | None:
    """Pool by a launch for each dimension, or group of them, if that takes fewer taps.

    A large window that overlaps its neighbours then costs the sum of its sides, not their product.
    """
    would_round = pool.reduction == "mean" and not input.dtype.is_floating_point
    if pool.reduction == "argmax" or would_round:
        return None
    axes = pool.axes(input.shape)
    groups = _split_into_passes(axes)
    if len(groups) == 1 or not (of := kernel_dtype(input.dtype, axes)):
        return None
    source = input = input.cast(of)
    passes = []
    for group in groups:
        out = _direct_result(source, group)
        passes.append(Pass(plan(pool.reduction, group, out, None, source), out))
        source = as_input(out)
    return Staged(chain(passes), (out, input))


def _split_into_passes(axes: Axes) -> list[Axes]:
    """The axes of each pass. Those that a pass leaves alone have windows of one element."""
    dim = next((dim for dim, axis in enumerate(axes) if axis.max_taps > 1), 0)
    outer, inner = axes[: dim + 1], axes[dim + 1 :]
    taps = axes[dim].max_taps
    inner_taps = math.prod([axis.output_size * axis.max_taps for axis in inner])
    inner_size = math.prod([axis.input_size for axis in inner])
    if taps * inner_taps <= (taps + PASS_COST_IN_TAPS) * inner_size + inner_taps:
        return [axes]
    first = (*outer, *[PoolAxis(axis.input_size, axis.input_size) for axis in inner])
    rest = (*[PoolAxis(axis.output_size, axis.output_size) for axis in outer], *inner)
    return [first, *_split_into_passes(rest)]


def _direct_result(input: Spec, axes: Axes) -> Spec:
    """What a direct kernel writes: it is dense, and its channels come last if the input's do."""
    dims = len(axes)
    shape = input.shape[:-dims] + tuple([axis.output_size for axis in axes])
    if not has_channels_last(input, dims):
        return Spec(input.ttype, row_major(shape))
    channel = input.ndim - dims - 1
    others = [dim for dim in reversed(range(input.ndim)) if dim != channel]
    return Spec(input.ttype, ordered(shape, [channel, *others]))
