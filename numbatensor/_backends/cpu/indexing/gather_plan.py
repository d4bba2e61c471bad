"""Gathers."""

from functools import cache, partial

from ...._planner.nest import Loops, Nest
from ...interface import Launch, Prepare
from .. import kernel
from ..legacy import abi
from ..loops import routines
from ..loops.records import SMALL
from ..loops.routines import Routine
from ..loops.walkers import Walker, by_hand
from ..movement.copy_plan import _widened
from ..runtime.launcher import bind, launcher


def _gathering(width: int, index_width: int) -> Routine:
    """Its one step reads the source through an index."""
    step = kernel("movement.strided_gather", "indexed_gather", width, index_width)
    return routines.single(step, (width, width, index_width, 1))


@cache
def flat_gather(width: int) -> Launch:
    """From a vector, by any number of contiguous int64 indices."""
    walk, nest = abi.Walk(SMALL, 1), Loops((1,), ((1,), (0,), (1,), (0,))).packed()
    return bind(
        launcher(), by_hand("walk_flat", _gathering(width, 8), walk, 0, 2 * width + 8) + nest
    )


@cache
def gather(width: int, index_width: int, traffic: int = 0) -> Walker:
    routine = _gathering(width, index_width)
    traffics = (traffic, 0) if traffic else (2 * width, index_width)
    return Walker(abi.GATHERING, lambda _: routine, (), width, *traffics)


def indexed(width: int, index_width: int, nest: Nest) -> Launch:
    nest, wide = _widened(nest, width)
    return gather(wide, index_width, 2 * width if wide != width else 0).launch(nest)


def prepare_gather(width: int, index_width: int) -> Prepare:
    return gather(width, index_width).or_else(partial(indexed, width, index_width))
