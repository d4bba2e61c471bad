"""Elementwise ops, casts and fused chains."""

from typing import NamedTuple

from .._scalar.op import TypedOp


class Elementwise(NamedTuple):
    """A scalar op at each place of an output, of inputs that broadcast to it.

    This is the commonest primitive, so its implementation is chosen by the types alone. It gives a
    `Loop`, which serves every shape. `_dispatch/elementwise_plans.py` has the rules for the result.
    """

    typed: TypedOp
