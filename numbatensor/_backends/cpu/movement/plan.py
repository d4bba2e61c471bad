"""The implementations of copies, concatenations, pads, rolls and triangles."""

from ...._core import dtypes
from ...._core.arguments import Ints
from ...._planner import nest as planner
from ...._planner.nest import Loops, Nest, Pattern
from ...._primitives.movement.cat import Cat, CatInto
from ...._primitives.movement.copy import Copy
from ...._primitives.movement.pad import Pad, Roll, Triangle
from ...._primitives.spec import Spec
from ...._scalar.op import TypedOp
from ...._scalar.table import typed_copy
from ...common.cat import pieces_of
from ...interface import Backend, Launch, Loop
from .. import implements
from ..loops import walkers
from . import cat_plan, copy_plan, pad_plan, pattern_plan
from .transpose.plan import plan_transpose

_DTYPE_OF_WIDTH = {2: dtypes.int16, 4: dtypes.int32, 8: dtypes.int64, 16: dtypes.complex128}


@implements(Copy)
def plan_copy(copy: Copy, cpu: Backend) -> Loop:
    typed = copy.typed
    width = typed.stored[0].itemsize

    def plan_flat(strides: Ints) -> Launch:
        if strides == (1, 1):
            return copy_plan.contiguous_copy(width)
        if strides == (1, 0):
            return copy_plan.contiguous_fill(width)
        return walkers.flat(typed, strides)

    def plan_large(nest: Nest) -> Launch:
        loops = Loops.of(nest)
        if loops.pattern is Pattern.FLAT:
            return plan_flat(loops.inner_strides)
        return _plan_strided_copy(typed, nest)

    return Loop(walkers.elementwise(typed).or_else(plan_large), plan_flat)


def _plan_strided_copy(typed: TypedOp, nest: Nest) -> Launch:
    given_width = typed.stored[0].itemsize
    traffic = 2 * given_width  # the launch still counts the given elements
    nest, width = widen_elements(nest, given_width)
    if width != given_width:
        typed = typed_copy(_DTYPE_OF_WIDTH[width], _DTYPE_OF_WIDTH[width])
    loops = Loops.of(nest)
    return (
        plan_transpose(loops, width, traffic)
        or pattern_plan.plan_pattern(loops, width, traffic)
        or walkers.elementwise(typed, traffic).launch(nest)
    )


def widen_elements(nest: Nest, width: int) -> tuple[Nest, int]:
    """Move a short run that stays together, such as an RGBA pixel, as one wider element.

    The nest is a copy's or a gather's. This gives the nest to use, and the width of its elements.
    """
    (run, *shape), (out, source, *index), *_ = Loops.of(nest)
    if all(run * width != each for each in _DTYPE_OF_WIDTH) or any(each[0] for each in index):
        return nest, width
    run = int(run)
    for inner, *outer in (out, source):
        if inner != 1 or any(stride % run for stride in outer):
            return nest, width
    strides = [tuple([stride // run for stride in each[1:]]) for each in (out, source)]
    return planner.merge(tuple(shape), None, *strides, *[each[1:] for each in index]), run * width


@implements(Cat)
@implements(CatInto)
def plan_cat(cat: Cat | CatInto, out: Spec, *inputs: Spec) -> Launch | None:
    pieces = pieces_of(cat, out, inputs)
    return pieces and cat_plan.launch_cat(pieces, out, inputs)


@implements(Pad)
@implements(Roll)
def plan_pad(pad: Pad | Roll, out: Spec, input: Spec, constant: Spec) -> Launch:
    runs = pad.runs(input.layout.shape)
    by_rows = pad_plan.plan_rows(runs, out, input, constant)
    return by_rows or pad_plan.plan_blocks(runs, out, input)


@implements(Triangle)
def plan_triangle(
    triangle: Triangle, out: Spec, input: Spec, rows: Spec, columns: Spec, diagonal: Spec
) -> Launch:
    operands = pad_plan.TriangleOperands(
        out=out, input=input, rows=rows, columns=columns, diagonal=diagonal
    )
    return pad_plan.launch_triangle(operands, triangle.is_lower)
