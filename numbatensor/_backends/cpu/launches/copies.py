"""Choose the best way to run a large copy or gather."""

import struct

import numpy as np

from ...._core import dtypes
from ...._planner.nest import Pattern, Plan, plan
from ...._scalar.op import TypedOp
from ...._scalar.table import typed_copy
from ...interface import Launch
from . import transpose as tiling
from . import walks

_WORDS = {2: dtypes.int16, 4: dtypes.int32, 8: dtypes.int64, 16: dtypes.complex128}
_SMALL_BLOCK, _MOST_OFFSETS = 128, 1024


def strided(typed: TypedOp, copy: Plan) -> Launch:
    width = typed.stored[0].itemsize
    copy, wide = _widened(copy, width)
    if wide != width:
        typed = typed_copy(_WORDS[wide], _WORDS[wide])
    traffic = 2 * width
    return (
        tiling.transposition(copy, wide, traffic)
        or _by_table(copy, wide, traffic)
        or walks.blocks(typed, copy, traffic)
    )


def indexed(width: int, index_width: int, gather: Plan) -> Launch:
    gather, wide = _widened(gather, width)
    return walks.gather(wide, index_width, gather, 2 * width if wide != width else 0)


def _widened(given: Plan, width: int) -> tuple[Plan, int]:
    """A short run that stays together, such as an RGBA pixel, moves as one wider element."""
    run, (dst, src, *index) = given.shape[0], given.strides
    whole = all(each[0] == 1 and not any(step % run for step in each[1:]) for each in (dst, src))
    if run * width not in _WORDS or not whole or any(each[0] for each in index):
        return given, width
    strides = [tuple([step // run for step in each[1:]]) for each in (dst, src)]
    return plan(given.shape[1:], strides + [each[1:] for each in index], thorough=True), run * width


def _by_table(copy: Plan, width: int, traffic: int) -> Launch | None:
    """Where all the inner dimensions are short, list their offsets once and gather by that list."""
    if copy.shape[0] * copy.shape[1] > _SMALL_BLOCK or copy.strides[1][0] == 1:
        return None
    dims = sorted(zip(copy.shape, *copy.strides), key=lambda dim: abs(dim[1]))
    offsets = np.zeros(1, np.int64)
    while (
        dims
        and dims[0][1] == len(offsets)
        and dims[0][2] >= 0
        and len(offsets) * dims[0][0] <= _MOST_OFFSETS
    ):
        size, _, stride = dims.pop(0)
        offsets = np.add.outer(np.arange(size) * stride, offsets).ravel()
    if len(offsets) <= _SMALL_BLOCK or not dims:
        return None
    shape, dst, src = zip((len(offsets), 1, 0), *dims)
    gather = walks.gather(
        width, 8, Plan(Pattern.ROWS, shape, (dst, src, (1,) + (0,) * len(dims))), traffic
    )
    listed, bounds = offsets.tobytes(), struct.pack("2q", offsets.max() + 1, width)
    return lambda count, out, source: gather(count, out, source, listed, bounds)
