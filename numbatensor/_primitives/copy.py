"""Copies and fills. A cast is a copy between two dtypes."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from .._backends.cpu.launches.pieces import pieces as host_pieces
from .._backends.interface import Launch, Prepare
from .._core import dtypes, views
from .._core.arguments import Ints
from .._core.callers import warn
from .._core.layout import SCALAR, Layout, strided
from .._core.overlap import reach
from .._planner import nest
from .._scalar.op import TypedOp
from .._scalar.table import typed_copy
from .._tensor.types import TensorType
from .elementwise import launch_for
from .plans import skip

Run = tuple[int, int | None, int]
"""Neighbours along one dimension of a result: how many, the source's index from which they come,
and its step. With no index they hold a constant."""
Pieces = Callable[..., tuple[Layout, Sequence[tuple[int, Sequence[Run]]]]]
"""From a source's layout and some settings to the result's, and the runs along some dimensions."""

_FILLED_FIRST = 4096
"""Up to so many elements, filling all of a result is quicker than filling each margin."""


@cache
def typed(to: TensorType, source: TensorType) -> TypedOp:
    if source.dtype.is_complex and not (to.dtype.is_complex or to.dtype is dtypes.bool_):
        # Being cached, this warns only once, as PyTorch does.
        warn("Casting complex values to real discards the imaginary part")
    return typed_copy(to.dtype, source.dtype)


@cache
def flat(to: TensorType, source: TensorType, stride: int) -> Launch:
    """For any count, between dense tensors of one layout; or with a stride of 0, from one value."""
    return to.backend.prepare_flat(typed(to, source), (1, stride))


@cache
def _prepare(to: TensorType, source: TensorType) -> Prepare:
    return to.backend.prepare(typed(to, source))


def new(ttype: TensorType, layout: Layout, source_type: TensorType, source: Layout) -> Launch:
    if layout.is_contiguous and source.is_contiguous and layout.numel == source.numel > 0:
        return flat(ttype, source_type, 1)
    prepare = _prepare(ttype, source_type)
    return prepare(nest.merge(layout.shape, None, layout, source)) if layout.numel else skip


def fused(ttype: TensorType, loop: TypedOp, layout: Layout, *inputs: Layout) -> Launch:
    """A copy of what a chain of ops computes."""
    return launch_for(ttype.backend.prepare(loop), layout, inputs)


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


def pieces_at_once(
    cut: Pieces, width: int, source: Layout, *settings: Any
) -> tuple[Layout, Launch | None]:
    """`pieces` as one launch on the CPU, where that is quicker."""
    result, runs = cut(source, *settings)
    suits = result.numel and runs
    return result, host_pieces(width, result, source, dict(runs)) if suits else None


def pieces(
    cut: Pieces, ttype: TensorType, source: Layout, *settings: Any
) -> tuple[Layout, list[Any]]:
    """A result pieced together from blocks of the source, as when that is padded or rolled.

    Every choice of runs is one block. It has a launch, a shape, a shift into the result, and unless
    it holds the constant, strides and a shift in the source.
    """
    result, runs_by_dim = cut(source, *settings)
    prepare, at_once = _prepare(ttype, ttype), result.numel <= _FILLED_FIRST
    blocks: list[Any] = []
    margins: list[tuple[Ints, int, Any, int]] = []
    copied = [(result.shape, 0, source.strides, 0)] if result.numel else []
    for dim, runs in runs_by_dim:
        whole, copied, after, spacing = copied, [], dim + 1, result.strides[dim]
        for shape, place, strides, shift in whole:
            for length, first, step in runs:
                if first is not None and length:
                    part, steps = shape[:dim] + (length,) + shape[after:], strides
                    if step != 1:
                        steps = strides[:dim] + (step * strides[dim],) + strides[after:]
                    copied.append((part, place, steps, shift + first * strides[dim]))
                elif length and not at_once:
                    margins.append((shape[:dim] + (length,) + shape[after:], place, None, 0))
                elif length and not blocks:
                    blocks = [(flat(ttype, ttype, 0), result.numel, result.shape, 0, None, 0)]
                place += length * spacing
    for shape, place, given, shift in margins + copied:
        launch = prepare(nest.merge(shape, None, result.strides, given or 0))
        blocks.append((launch, math.prod(shape), shape, place, given, shift))
    return result, blocks
