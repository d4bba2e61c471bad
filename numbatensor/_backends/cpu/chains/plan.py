"""A chain's pieces: those that have one shape, once they are unrolled, share a loop."""

import math

from ...._core.arguments import Ints
from ...._primitives.chains import Piece, Pieces, SharedLoop
from ...interface import Backend
from .. import implements
from .strand_plan import MAX_NODES, MAX_STEP, Access, Strand, cut, fused_op, unroll
from .tile_plan import ChainNest, launch_tiles

_OUTPUT = -1
"""In place of the number of an operand."""
_SHORT_ROW = 256
"""On rows up to this length, a walk of each piece spends much of its time between rows."""
_LEAST_CUT = 8
"""Pieces are not cut into narrower strands, whose vectors would be mostly empty."""


@implements(Pieces)
def plan_pieces(primitive: Pieces, cpu: Backend) -> list[SharedLoop]:
    """It leaves out the pieces that an eager kernel serves as well, which needs no compiler."""
    pieces = primitive.pieces
    if len(pieces) == 1 and not pieces[0].typed.op.graph:
        return []
    loops = []
    for numbers, strands in _groups(pieces):
        if all(pieces[number].typed.is_plain_copy for number in numbers):
            continue
        nest = ChainNest.of(strands, lead=strands[0].out)
        is_one_op = len(numbers) == 1 and not pieces[numbers[0]].typed.op.graph
        if nest is None or (is_one_op and nest.shape[0] > _SHORT_ROW):
            continue
        count = math.prod(nest.shape)
        if launch := launch_tiles(nest, nest.extents(), count):
            loops.append(SharedLoop(tuple(numbers), launch, count))
    return loops


def _groups(pieces: tuple[Piece, ...]) -> list[tuple[list[int], list[Strand]]]:
    """The numbers of the pieces for each loop, and their strands."""
    groups: list[tuple[list[int], list[Strand]]] = []
    open_groups: dict[Ints, tuple[list[int], list[Strand]]] = {}
    for number, strands in enumerate(_cut_to_one_width(list(map(_strands_of, pieces)))):
        if not strands or not _fit_one_loop(strands):
            continue
        numbers, others = open_groups.get(strands[0].shape, ([], []))
        if others and _fit_one_loop(others + strands):
            taken = sum([len(pieces[k].layouts) for k in numbers])
            others += [_shift_arguments(taken, each) for each in strands]
            numbers.append(number)
        else:
            groups.append(([number], strands))
            open_groups[strands[0].shape] = groups[-1]
    return groups


def _cut_to_one_width(pieces: list[list[Strand]]) -> list[list[Strand]]:
    """Cut pieces that are unequal parts of a short row, so that a few strands share one shape."""
    if not all(len(strands) == 1 and 1 in strands[0].out.strides for strands in pieces):
        return pieces
    widths = [strand.shape[strand.out.strides.index(1)] for (strand,) in pieces]
    width, total = math.gcd(*widths), sum(widths)
    if width < _LEAST_CUT or total > min(_SHORT_ROW, MAX_STEP * width):
        return pieces
    return [cut(strand, width) for (strand,) in pieces]


def _shift_arguments(arguments: int, strand: Strand) -> Strand:
    """The strand of a piece whose addresses follow so many others among a launch's arguments."""
    out, *inputs = (
        each._replace(argument=each.argument + arguments) for each in (strand.out, *strand.inputs)
    )
    return strand._replace(out=out, inputs=tuple(inputs))


def _strands_of(piece: Piece) -> list[Strand]:
    typed, layouts, start, reads = piece
    op = fused_op(typed, typed.stored[0])
    operands = zip(((_OUTPUT, start), *reads), typed.stored, layouts)
    accesses = [
        Access(argument, 0, memory, of, layout.strides)
        for argument, (memory, of, layout) in enumerate(operands)
    ]
    return unroll(op, layouts[0].shape, accesses) if op else []


def _fit_one_loop(strands: list[Strand]) -> bool:
    return len(strands) <= MAX_STEP and sum([each.nodes for each in strands]) <= MAX_NODES
