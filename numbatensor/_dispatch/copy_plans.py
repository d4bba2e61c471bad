"""The plans of copies and fills. A cast is a copy between two dtypes."""

from functools import cache

from .._backends.interface import Launch, Prepare, skip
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
def type_copy(to: TensorType, source: TensorType) -> TypedOp:
    if source.dtype.is_complex and not (to.dtype.is_complex or to.dtype is dtypes.bool_):
        # Being cached, this warns only once, as PyTorch does.
        warn("Casting complex values to real discards the imaginary part")
    return typed_copy(to.dtype, source.dtype)


@cache
def plan_flat(to: TensorType, source: TensorType, stride: int) -> Launch:
    """A launch for any count: between dense tensors of one layout, or if 0 from one value."""
    return loop_on(to.backend, type_copy(to, source)).flat((1, stride))


@cache
def _prepare(to: TensorType, source: TensorType) -> Prepare:
    return loop_on(to.backend, type_copy(to, source)).strided


def plan_new(ttype: TensorType, layout: Layout, source_type: TensorType, source: Layout) -> Launch:
    """The launch of a copy that needs no check."""
    if layout.is_contiguous and source.is_contiguous and layout.numel == source.numel > 0:
        return plan_flat(ttype, source_type, 1)
    prepare = _prepare(ttype, source_type)
    return prepare(nest.merge(layout.shape, None, layout, source)) if layout.numel else skip


def plan_into(
    ttype: TensorType, layout: Layout, source_type: TensorType, source: Layout
) -> tuple[Launch, int]:
    """The launch, and how many bytes away the source is sure not to overlap. It broadcasts."""
    if source.shape != layout.shape[layout.ndim - source.ndim :] or source.ndim > layout.ndim:
        views.expand(source, layout.shape)  # raises unless it broadcasts
    launch = plan_new(ttype, layout, source_type, source)
    return launch, reach(layout, ttype.width, source, source_type.width)


def plan_fill(ttype: TensorType, layout: Layout) -> tuple[Launch, int]:
    """The launch and its count. An expanded dimension is written once, however long it is."""
    if 0 in layout.strides:
        dims = zip(layout.shape, layout.strides)
        layout = strided(
            tuple([size if step else min(size, 1) for size, step in dims]), layout.strides
        )
    return plan_new(ttype, layout, ttype, SCALAR), layout.numel
