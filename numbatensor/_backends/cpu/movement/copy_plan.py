"""Choose the best way to run a large copy or gather."""

from ...._core import dtypes
from ...._planner import nest as planner
from ...._planner.nest import Loops, Nest
from ...._scalar.op import TypedOp
from ...._scalar.table import typed_copy
from ...interface import Launch
from ..loops import walkers as walks
from .pattern_plan import patterned
from .transpose_plan import transposition

_WORDS = {2: dtypes.int16, 4: dtypes.int32, 8: dtypes.int64, 16: dtypes.complex128}


def strided(typed: TypedOp, nest: Nest) -> Launch:
    width = typed.stored[0].itemsize
    nest, wide = _widened(nest, width)
    if wide != width:
        typed = typed_copy(_WORDS[wide], _WORDS[wide])
    copy, traffic = Loops.of(nest), 2 * width
    return (
        transposition(copy, wide, traffic)
        or patterned(copy, wide, traffic)
        or walks.elementwise(typed, traffic).launch(nest)
    )


def _widened(nest: Nest, width: int) -> tuple[Nest, int]:
    """A short run that stays together, such as an RGBA pixel, moves as one wider element."""
    (run, *shape), (dst, src, *index), *_ = Loops.of(nest)
    if run * width not in _WORDS or any(each[0] for each in index):
        return nest, width
    if not all(each[0] == 1 and not any(step % run for step in each[1:]) for each in (dst, src)):
        return nest, width
    strides = [tuple([step // run for step in each[1:]]) for each in (dst, src)]
    return planner.merge(tuple(shape), None, *strides, *[each[1:] for each in index]), run * width
