"""Run a weighted sum of neighbours along one dimension, in boxes, or around a grid's points."""

from collections.abc import Callable
from typing import Any

from .._backends.legacy import Taps
from .._core import caches, dtypes
from .._core.arguments import Array
from .._core.layout import Layout
from .._core.tensor_types import TensorType
from .._primitives import resample
from .._primitives.separable import Side, separable
from .._primitives.warp import warp
from .._tensor.tensor import Tensor
from .copying import convert
from .host import from_numpy
from .legacy import large_plan, plan, produce

Table = Callable[..., tuple[Array, int, int]]
"""Gives a row of words for each new index, the number of taps, and the weights' fractional bits."""


def resampled(source: Tensor, dim: int, layout: Layout, table: Table, *settings: Any) -> Tensor:
    ttype = source._type
    launch, entries = large_plan(_with_table, dim, ttype, layout, source._layout, table, *settings)
    return produce(launch, layout, ttype, source._address, entries._address)


def _with_table(
    dim: int, ttype: TensorType, layout: Layout, source: Layout, table: Table, *settings: Any
) -> tuple[Any, Tensor]:
    taps, entries = _tabulated(ttype, table, *settings)
    return resample.resample(dim, taps, ttype, layout, source), entries


@caches.tables
def _tabulated(ttype: TensorType, table: Table, *settings: Any) -> tuple[Taps, Tensor]:
    entries, taps, shift = table(*settings)
    steepest = int((entries[1:, 0] - entries[:-1, 0]).max(initial=0))
    held = convert(from_numpy(entries), ttype.siblings[dtypes.int64])
    return Taps(taps, shift, entries.shape[1], steepest), held


def filtered(join: str, source: Tensor, sides: tuple[Side, ...]) -> Tensor | None:
    """Each box's "weighted" sum, "mean" or "max" as a contiguous tensor, if one pass can do it."""
    if found := large_plan(separable, join, source._type, source._layout, sides):
        launch, layout, rows, columns = found
        return produce(launch, layout, source._type, source._address, rows, columns)
    return None


def warped(images: Tensor, grid: Tensor, mode: str, padding: str, aligned: bool) -> Tensor:
    ttype = images._type
    launch, layout = plan(warp, ttype.dtype, images._layout, grid._layout, mode, padding, aligned)
    return produce(launch, layout, ttype, images._address, grid._address)
