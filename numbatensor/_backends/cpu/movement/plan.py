"""Copies."""

from ...._core.arguments import Ints
from ...._planner.nest import Loops, Nest, Pattern
from ...._primitives.movement import Copy
from ...interface import Backend, Launch, Loop
from .. import implements, kernel
from ..loops import walkers
from ..runtime.abi import LINE
from ..runtime.launcher import simple
from . import copy_plan


@implements(Copy)
def plan_copy(primitive: Copy, cpu: Backend) -> Loop:
    typed = primitive.typed
    width = typed.stored[0].itemsize

    def plan_flat(strides: Ints) -> Launch:
        if strides == (1, 1):
            return simple(kernel("movement.contiguous_copy", "contiguous_copy"), 2 * width)
        if strides == (1, 0):
            return simple(kernel("movement.fill", "fill"), width, 2 * LINE)
        return walkers.flat(typed, strides)

    def plan_large(nest: Nest) -> Launch:
        loops = Loops.of(nest)
        if loops.pattern is Pattern.FLAT:
            return plan_flat(loops.inner_strides)
        return copy_plan.strided(typed, nest)

    return Loop(walkers.elementwise(typed).or_else(plan_large), plan_flat)
