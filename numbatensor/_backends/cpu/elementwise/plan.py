"""Elementwise ops: a walk whose steps are the op's loop and its operands' casts."""

from functools import partial

from ...._planner.nest import Loops, Nest, Pattern
from ...._primitives.elementwise import Elementwise
from ...interface import Backend, Launch, Loop
from .. import implements
from ..loops import walkers


@implements(Elementwise)
def plan_elementwise(primitive: Elementwise, cpu: Backend) -> Loop:
    typed = primitive.typed
    walker = walkers.elementwise(typed)
    flat = partial(walkers.flat, typed)

    def plan_large(nest: Nest) -> Launch:
        loops = Loops.of(nest)
        return flat(loops.inner_strides) if loops.pattern is Pattern.FLAT else walker.launch(nest)

    return Loop(walker.or_else(plan_large), flat)
