"""Choose the best way to run a large copy or gather."""

import numpy as np

from ...._core import dtypes
from ...._planner import nest as planner
from ...._planner.nest import Loops, Nest, words
from ...._scalar.op import TypedOp
from ...._scalar.table import typed_copy
from ...interface import Launch
from .. import abi
from . import walks
from .transpose import transposition

_WORDS = {2: dtypes.int16, 4: dtypes.int32, 8: dtypes.int64, 16: dtypes.complex128}
_SMALL_BLOCK, _MOST_OFFSETS = 128, 1024


def strided(typed: TypedOp, nest: Nest) -> Launch:
    width = typed.stored[0].itemsize
    nest, wide = _widened(nest, width)
    if wide != width:
        typed = typed_copy(_WORDS[wide], _WORDS[wide])
    copy, traffic = Loops.of(nest), 2 * width
    return (
        transposition(copy, wide, traffic)
        or _by_table(copy, wide, traffic)
        or walks.elementwise(typed, traffic).launch(nest)
    )


def indexed(width: int, index_width: int, nest: Nest) -> Launch:
    nest, wide = _widened(nest, width)
    return walks.gather(wide, index_width, 2 * width if wide != width else 0).launch(nest)


def _widened(nest: Nest, width: int) -> tuple[Nest, int]:
    """A short run that stays together, such as an RGBA pixel, moves as one wider element."""
    (run, *shape), (dst, src, *index), *_ = Loops.of(nest)
    if run * width not in _WORDS or any(each[0] for each in index):
        return nest, width
    if not all(each[0] == 1 and not any(step % run for step in each[1:]) for each in (dst, src)):
        return nest, width
    strides = [tuple([step // run for step in each[1:]]) for each in (dst, src)]
    return planner.merge(tuple(shape), None, *strides, *[each[1:] for each in index]), run * width


def _by_table(copy: Loops, width: int, traffic: int) -> Launch | None:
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
    nest = planner.merge(shape, None, dst, src, (1,) + (0,) * len(dims))
    gather = walks.gather(width, 8, traffic).launch(nest)
    listed, bounds = offsets.tobytes(), words(abi.Bounds(offsets.max() + 1, width))
    return lambda count, out, source, *_: gather(count, out, source, listed, bounds)
