"""The program for `kernels/resample_across.py`, and which resampling it suits."""

from functools import cache

from ...._core.dtypes import dtype
from ...._core.layout import Layout
from ...._planner.nest import Nest, words
from ...interface import Launch
from ...legacy import Taps
from .. import kernel
from ..legacy import abi
from ..loops import routines
from ..loops.walkers import Walker
from ..runtime.abi import LANE, LINE
from ..runtime.launcher import bind, launcher, program

_COLUMNS = 384
"""Of the source and the result together, in a unit. Each takes a cache line."""
_MANY_CHANNELS = 16
"""Side by side, these fill vectors as they lie."""


def across(of: dtype, layout: Layout, source: Layout, table: Taps) -> Launch | None:
    """Along the last dimension, if its pixels are contiguous and repay the transpositions."""
    width, old, new, channels = of.itemsize, source.shape[-1], layout.shape[-1], layout.strides[-1]
    outer = [dim for dim in range(layout.ndim - 1) if dim != 1 or channels == 1][::-1]
    rows, strip, side = layout.numel // (new * channels), LINE // width, LANE // width
    in_pixels = channels == 1 or (channels, 1) == (source.shape[1], source.strides[1])
    if (
        not (in_pixels and source.strides[-1] == channels < _MANY_CHANNELS)
        or (rows < strip or min(old, new) * channels < side)
        or (table.taps == 1 or table.taps * new * side < 2 * old)
    ):
        return None
    piece = min(max(_COLUMNS * new // ((old + new) * channels) & -side, side), new)
    piece = -(-new // -(-new // piece))  # even pieces overlap least
    piece = min(piece + -piece % side, new)
    span = min((piece - 1) * table.steepest + table.taps, old)
    scratch = LINE * (10 + (piece + span) * channels + side)
    if scratch > abi.MAX_SCRATCH:
        return None
    dims = [(source.shape[dim], source.strides[dim] * width) for dim in outer]
    dims = [dim for dim in dims if dim[0] > 1]
    sizes = rows, channels, old, new, piece
    body = abi.Across(*sizes, table.taps, 8 * table.words, table.shift, len(dims))
    task, units = (
        kernel("resize.resample_across", "resample_across", of._name),
        -(-rows // strip) * -(-new // piece),
    )
    traffic = width * (2 + table.taps + old // new)
    return bind(
        launcher(), program(task, sum(dims, body), traffic=traffic, scratch=scratch, units=units)
    )


@cache
def _resampling(of: dtype, taps: int) -> Walker:
    step = kernel("resize.resample", "resample", of._name, taps if taps in abi.FIXED_TAPS else 0)
    routine = routines.single(step, (of.itemsize, of.itemsize, 8, 1))
    traffic = 4 * (taps + 1)  # it is bound by arithmetic, however narrow its elements
    return Walker(abi.RESAMPLING, lambda _: routine, (), max(of.itemsize, 4), traffic)


def resample(of: dtype, nest: Nest, taps: int, step: int, shift: int) -> Launch:
    """A walk whose one step blends neighbours in the source, by a table of words."""
    launch = _resampling(of, taps).launch(nest)
    settings = words(abi.Taps(taps, step * of.itemsize, shift))
    return lambda count, out, source, entries: launch(count, out, source, entries, settings)
