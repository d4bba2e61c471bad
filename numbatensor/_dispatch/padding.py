"""Pads, rolls and triangles."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from .._backends.cpu.movement import pad_plan
from .._backends.cpu.movement.pad_plan import pieces as host_pieces
from .._backends.interface import Launch
from .._core.arguments import Ints
from .._core.layout import Layout, row_major, strided
from .._core.tensor_types import TensorType
from .._fusion import recording
from .._fusion.recorder import Pending
from .._planner import nest
from .._tensor.tensor import Tensor, allocate, recorders, view_of
from .._tensor.types import HOST
from .copy_plans import _prepare
from .copy_plans import plan_flat as flat
from .copying import copy_into, repeated_later
from .legacy import plan, produce

Run = tuple[int, int | None, int]
"""Neighbours along one dimension of a result: how many, the source's index from which they come,
and its step. With no index they hold a constant."""
Pieces = Callable[..., tuple[Layout, Sequence[tuple[int, Sequence[Run]]]]]
"""From a source's layout and some settings to the result's, and the runs along some dimensions."""

_FILLED_FIRST = 4096
"""Up to so many elements, filling all of a result is quicker than filling each margin."""


_SMALL_MATRIX = 64
_JOINED_DIMS = 2
"""With more, the pieces would be too many for one chain."""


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


def pieced(cut: Pieces, source: Tensor, settings: tuple[Any, ...], constant: bytes = b"") -> Tensor:
    """A new tensor made of blocks of another, and perhaps of a constant."""
    ttype, width = source._type, source._type.width
    is_pending = type(source) is Pending
    if is_pending and source._layout.numel:
        joined = _joined_later(source, constant, *cut(source._layout, *settings))
        if joined is not None:
            return joined
    if ttype.backend is HOST and not is_pending:
        layout, launch = plan(pieces_at_once, cut, width, source._layout, *settings)
        if launch:
            return produce(launch, layout, ttype, source._address, constant)
    layout, blocks = plan(pieces, cut, ttype, source._layout, *settings)
    result = allocate(layout, ttype)
    for launch, count, shape, place, strides, shift in blocks:
        if strides is None:
            launch(count, result._address + place * width, constant)
        elif recorders:  # a pending source is computed straight into its place
            window = view_of(result, strided(shape, layout.strides), place)
            copy_into(window, view_of(source, strided(shape, strides), shift))
        else:
            launch(count, result._address + place * width, source._address + shift * width)
    return result


def _joined_later(
    source: Tensor, constant: bytes, layout: Layout, dims: Sequence[tuple[int, Sequence[Run]]]
) -> Tensor | None:
    """`pieced` as a concatenation along each dimension, where a chain can go on through that."""
    ttype, every = source._type, [run for _, runs in dims for run in runs]
    repeats = any(length > 1 and start is not None and not step for length, start, step in every)
    if repeats or not 0 < len(dims) <= _JOINED_DIMS or not recording.wants(layout.numel, ttype):
        return None
    for dim, runs in dims:
        given, pieces = source._layout, []
        before, after, stride = given.shape[:dim], given.shape[dim + 1 :], given.strides[dim]
        for length, start, step in [run for run in runs if run[0]]:
            shape = (*before, length, *after)
            if start is None:
                piece = repeated_later(constant, row_major(shape), ttype)
            else:
                strides = (*given.strides[:dim], step * stride, *given.strides[dim + 1 :])
                piece = view_of(source, strided(shape, strides), start * stride)
            pieces.append((piece, piece._layout))
        whole = layout if dim == dims[-1][0] else row_major((*before, layout.shape[dim], *after))
        source = recording.defer_join("cat", pieces, whole, ttype, dim)
    return source


def triangle(source: Tensor, cut: int, keeps_left: bool) -> Tensor | None:
    """Zero one side of each row of each matrix. The first is cut before the column `cut`.

    None unless the matrices are contiguous, on the CPU, and large enough to be taken row by row.
    """
    layout, ttype = source._layout, source._type
    rows, columns = layout.shape[-2:]
    if recorders or ttype.backend is not HOST or not layout.is_standard:
        return None
    if rows * columns < _SMALL_MATRIX:
        return None
    launch = pad_plan.triangle(ttype.width)
    return produce(launch, layout, ttype, source._address, rows, columns, cut, keeps_left)
