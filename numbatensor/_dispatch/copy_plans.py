"""Copies and fills. A cast is a copy between two dtypes."""

from functools import cache

from .._backends.interface import Launch, Prepare, launch_for, skip
from .._backends.registry import loop_on
from .._core import dtypes, views
from .._core.callers import warn
from .._core.layout import SCALAR, Layout, strided
from .._core.overlap import reach
from .._core.tensor_types import TensorType
from .._planner import nest
from .._scalar.op import TypedOp
from .._scalar.table import typed_copy


@cache
def typed(to: TensorType, source: TensorType) -> TypedOp:
    if source.dtype.is_complex and not (to.dtype.is_complex or to.dtype is dtypes.bool_):
        # Being cached, this warns only once, as PyTorch does.
        warn("Casting complex values to real discards the imaginary part")
    return typed_copy(to.dtype, source.dtype)


@cache
def flat(to: TensorType, source: TensorType, stride: int) -> Launch:
    """For any count, between dense tensors of one layout; or with a stride of 0, from one value."""
    return loop_on(to.backend, typed(to, source)).flat((1, stride))


@cache
def _prepare(to: TensorType, source: TensorType) -> Prepare:
    return loop_on(to.backend, typed(to, source)).strided


def new(ttype: TensorType, layout: Layout, source_type: TensorType, source: Layout) -> Launch:
    if layout.is_contiguous and source.is_contiguous and layout.numel == source.numel > 0:
        return flat(ttype, source_type, 1)
    prepare = _prepare(ttype, source_type)
    return prepare(nest.merge(layout.shape, None, layout, source)) if layout.numel else skip


def fused(ttype: TensorType, loop: TypedOp, layout: Layout, *inputs: Layout) -> Launch:
    """A copy of what a chain of ops computes."""
    return launch_for(loop_on(ttype.backend, loop).strided, layout, inputs)


def into(
    ttype: TensorType, layout: Layout, source_type: TensorType, source: Layout
) -> tuple[Launch, int]:
    """The source broadcasts. It is sure not to overlap if it lies so many bytes away."""
    if source.shape != layout.shape[layout.ndim - source.ndim :] or source.ndim > layout.ndim:
        views.expand(source, layout.shape)  # raises unless it broadcasts
    launch = new(ttype, layout, source_type, source)
    return launch, reach(layout, ttype.width, source, source_type.width)


def fill(ttype: TensorType, layout: Layout) -> tuple[Launch, int]:
    """The launch and its count. An expanded dimension is written once, however long it is."""
    if 0 in layout.strides:
        dims = zip(layout.shape, layout.strides)
        layout = strided(
            tuple([size if step else min(size, 1) for size, step in dims]), layout.strides
        )
    return new(ttype, layout, ttype, SCALAR), layout.numel
