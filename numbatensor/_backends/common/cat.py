"""How every device's `cat` kernel sees its operands.

The result is *rows*, one for each index of the dimensions that are slower than the joined one. Each
input gives every row one contiguous *piece*.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..._core import formats, views
from ..._core.layout import Layout
from ..._primitives.movement.cat import Cat, CatInto
from ..._primitives.spec import Spec


class Pieces(NamedTuple):
    rows: int
    piece_bytes: list[int]
    """For each input, what it gives a row."""
    row_strides: list[int]
    """For each input, the bytes from one of its pieces to the next."""


def pieces_of(cat: Cat | CatInto, out: Spec, inputs: Sequence[Spec]) -> Pieces | None:
    """None if an input has another dtype, or is not evenly spaced pieces."""
    ttype, layout, _ = out
    width = ttype.width
    dim = cat.dim % layout.ndim
    if layout.is_contiguous:
        rows = math.prod(layout.shape[:dim]) if dim else 1
        piece_bytes = []
        for input_type, part, _ in inputs:
            if input_type is not ttype or not part.is_contiguous:
                break
            piece_bytes.append(part.numel // rows * width)
        else:
            return Pieces(rows, piece_bytes, piece_bytes)
    elif not formats.is_dense(layout):
        return None

    fastest_first = list(range(layout.ndim - 1, -1, -1))
    if not layout.is_contiguous:
        fastest_first.sort(key=layout.strides.__getitem__)
    piece_bytes, row_strides = [], []
    for input_type, part, _ in inputs:
        piece = _piece(
            views.unsqueeze(part, dim) if cat.op == "stack" else part, dim, fastest_first
        )
        if piece is None or input_type is not ttype:
            return None
        piece_bytes.append(piece[0] * width)
        row_strides.append(piece[1] * width)
    return Pieces(layout.numel * width // sum(piece_bytes), piece_bytes, row_strides)


def _piece(input: Layout, joined: int, fastest_first: Iterable[int]) -> tuple[int, int] | None:
    """The length of an input's pieces and the stride between them, if it has such."""
    if not input.numel:
        return 0, 0
    length = 1
    row_stride = 0
    rows = 1
    is_in_piece = True
    for dim in fastest_first:
        size, stride = input.shape[dim], input.strides[dim]
        if size > 1 and is_in_piece:
            if stride != length:
                return None
            length *= size
        elif size > 1:
            row_stride = stride if rows == 1 else row_stride
            if stride != row_stride * rows:
                return None
            rows *= size
        is_in_piece = is_in_piece and dim != joined
    return length, row_stride
