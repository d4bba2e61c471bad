"""The launch of `cat.py`."""

from collections.abc import Sequence
from typing import NamedTuple

from ...._core import caches
from ...._core.records import pack, pack_words
from ...._planner.nest import MAX_CHANNELS
from ...._primitives.spec import Operand, Spec
from ...common.cat import Pieces
from ...interface import Launch
from .. import kernel
from ..runtime.launcher import launch_on, program

BUFFER_BYTES = 112 << 10
"""Scratch memory, in which short pieces are put together before they are streamed out."""
_INTERLEAVE_FROM_ROWS = 4096
"""Fewer rows do not repay the search for a special kernel."""
_INTERLEAVED_WIDTHS = 1, 2, 4, 8


class CatParams(NamedTuple):
    width: int
    inputs: int
    interleave: int
    """The address of a kernel for whole rows, if every piece is one word; or 0."""


class CatOperands(NamedTuple):
    """The inputs follow."""

    out: Operand
    piece_bytes: Operand
    row_strides: Operand
    """The tables of `Pieces`."""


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
    sizes = pack_words(piece_bytes)
    strides = sizes if row_strides is piece_bytes else pack_words(row_strides)
    operands = CatOperands(out=out, piece_bytes=sizes, row_strides=strides)
    packed = _program(out.ttype.width, len(inputs), interleave)
    return launch_on(packed, (*operands, *inputs))


@caches.small
def _program(width: int, inputs: int, interleave: int) -> bytes:
    """It holds no sizes, so a new shape finds it ready."""
    head = program(kernel("movement.cat", "cat"), traffic=2 * width, scratch=BUFFER_BYTES)
    return head + pack(CatParams(width=width, inputs=inputs, interleave=interleave))
