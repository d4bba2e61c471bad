"""The plan of a random draw."""

from typing import Any, NamedTuple

from ...._core.stream import Stream
from ...._primitives.random import Draw
from ...._primitives.spec import Operand, Spec
from ...interface import Launch
from .. import implements, kernel
from ..runtime.launcher import launch_of

BATCH = 512
"""Numbers that are drawn together."""
BATCH_BYTES = 8 * BATCH
"""Room for their words, at two for each. The scratch memory has twice as much."""


class DrawOperands(NamedTuple):
    out: Operand
    state: Operand
    settings: Operand
    length: Operand
    """The real numbers to draw."""


@implements(Draw)
def plan_draw(draw: Draw, out: Spec, stream: Spec, settings: Any) -> Launch:
    """The launch itself takes the lock, since a fork waits for that and planning may compile."""
    name = draw.distribution
    if name == "bernoulli_of":
        name = f"{name}_{settings.dtype._name}"
    task = kernel("random.distributions", "draw", name, out.dtype.to_real()._name)
    length = out._replace(slot=3)  # the slots are the places in the call below
    operands = DrawOperands(out=out, state=stream, settings=settings, length=length)
    launch = launch_of(task, operands, traffic=8, scratch=2 * BATCH_BYTES, units=1)
    parts = 2 if out.dtype.is_complex else 1

    def launch_under_lock(count: int, out: int, stream: Stream, settings: Any) -> object:
        with stream._lock:
            return launch(count, out, stream._state, settings, count * parts)

    return launch_under_lock
