"""The launch of `cat.py`."""

from collections.abc import Sequence
from typing import NamedTuple

from ...._planner.nest import MAX_CHANNELS
from ...._primitives.spec import Spec
from ...common.cat import Pieces
from ...interface import Launch
from .. import kernel
from ..runtime.launcher import bind, launcher, program

BUFFER_BYTES = 112 << 10
"""Scratch memory, in which short pieces are put together before they are streamed out."""
_INTERLEAVE_FROM_ROWS = 4096
"""Fewer rows do not repay the search for a special kernel."""
_INTERLEAVED_WIDTHS = 1, 2, 4, 8


class CatParams(NamedTuple):
    """The two tables of `Pieces` follow it. The operands are the output, and then the inputs."""

    width: int
    inputs: int
    interleave: int
    """The address of a kernel for whole rows, if every piece is one word; or 0."""


def launch_cat(pieces: Pieces, out: Spec, inputs: Sequence[Spec]) -> Launch:
    rows, piece_bytes, row_strides = pieces
    interleave = 0
    if (
        rows >= _INTERLEAVE_FROM_ROWS
        and 1 < len(inputs) <= MAX_CHANNELS
        and piece_bytes[0] in _INTERLEAVED_WIDTHS
        and all(each == piece_bytes[0] for each in (*piece_bytes, *row_strides))
    ):
        word = int(piece_bytes[0])
        step = kernel("movement.interleave", "interleave_inputs", word, len(inputs))
        interleave = step.address
    width = out.ttype.width
    body = *CatParams(width, len(inputs), interleave), *piece_bytes, *row_strides
    scratch = min(BUFFER_BYTES, out.layout.numel * width)
    packed = program(kernel("movement.cat", "cat"), body, traffic=2 * width, scratch=scratch)
    launch: Launch = bind(launcher(), packed)
    return launch
