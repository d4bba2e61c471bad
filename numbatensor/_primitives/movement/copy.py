"""A copy between two layouts of one dtype."""

from typing import NamedTuple

from ..._scalar.op import TypedOp


class Copy(NamedTuple):
    """`Elementwise` for the op that changes nothing. Its implementation gives a `Loop` too."""

    typed: TypedOp
