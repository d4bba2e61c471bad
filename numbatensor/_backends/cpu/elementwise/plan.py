"""Elementwise ops: a walk whose steps are the op's loop and its operands' casts."""

from functools import partial

from ...._planner.nest import Loops, Nest, Pattern
from ...._primitives.elementwise import Elementwise
from ...interface import Backend, Launch, Loop
from .. import implements
from ..loops import walkers
from . import chain_plan


@implements(Elementwise)
def plan_elementwise(primitive: Elementwise, cpu: Backend) -> Loop:
    typed = primitive.typed
    walker = walkers.elementwise(typed)
    flat = partial(walkers.flat, typed)

    def plan_large(nest: Nest) -> Launch:
        loops = Loops.of(nest)
        if loops.pattern is Pattern.FLAT:
            return flat(loops.inner_strides)
        return chain_plan.launch(typed.op.graph, nest) if typed.op.graph else walker.launch(nest)

    return Loop(walker.or_else(plan_large), flat)
