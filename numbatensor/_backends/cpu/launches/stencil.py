"""Programs for `kernels/stencil.py`, over the output, each window's first element, its weights."""

import math
from collections.abc import Sequence
from functools import cache

from ...._core.dtypes import dtype
from ...._planner.nest import Loops, Nest, words
from ...interface import Launch
from .. import abi
from ..kernels import kernel
from ..runtime.launcher import bind, launcher
from . import routines, walks

_STRIP_BYTES, _MOST_FILTERS = 192, 64
"""Of a block whose rows are filters, so that the source stays in the cache for all of them."""


def _routine(of: dtype, join: str) -> routines.Routine:
    return routines.single(kernel("stencil", "stencil", of._name, join), (*[of.itemsize] * 3, 1))


@cache
def _walker(of: dtype, join: str, traffic: int) -> walks.Walker:
    routine = _routine(of, join)
    return walks.Walker(abi.RESAMPLING, lambda _: routine, (), of.itemsize, traffic)


def stencil(of: dtype, join: str, nest: Nest, offsets: Sequence[int]) -> Launch:
    traffic, loops = 8 + (1 << len(offsets).bit_length()), Loops.of(nest)
    (_, moves, weights), dims = loops.strides, range(len(loops.shape))
    filters = [d for d in dims if weights[d] and not moves[d] and loops.shape[d] >= abi.FILTERS]
    if filters and filters[0]:
        columns, count = _STRIP_BYTES // of.itemsize, loops.shape[filters[0]]
        rows = -(-count // -(-count // _MOST_FILTERS))
        rows += -rows % abi.FILTERS
        units = (
            math.prod(loops.shape[1:]) // count * -(-count // rows) * -(-loops.shape[0] // columns)
        )
        walk = abi.Walk(columns, rows, row_dim=filters[0])
        blank = walks.by_hand("walk_blocks", _routine(of, join), walk, 0, traffic)
        launch = bind(launcher(), words([units]) + blank[8:] + nest)
    else:
        launch = _walker(of, join, traffic).launch(nest)
    settings = words([len(offsets), *[offset * of.itemsize for offset in offsets]])
    return lambda count, out, source, weights: launch(count, out, source, weights, settings)
