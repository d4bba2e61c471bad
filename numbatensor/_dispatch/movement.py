"""What the ops that move elements may not know: how tensors overlap, and what `compile` records."""

from collections.abc import Sequence

from .._core import views
from .._core.layout import row_major, strided
from .._core.overlap import extent
from .._fusion import recording
from .._fusion.recorder import Pending
from .._primitives.movement.cat import Cat
from .._primitives.movement.pad import Pad, Roll
from .._primitives.spec import DECOMPOSITIONS, Spec
from .._tensor.tensor import Tensor, byte_range, may_overlap, recorders, scopes, view_of
from .copying import defer_fill
from .runner import run

_FUSE_MAX_INPUTS = 8
"""A `cat` of more inputs runs at once, since each input of a recorded one is a loop of its own."""
_FUSE_MAX_DIMS = 2
"""A pad or a roll along more dimensions has too many blocks for one chain."""
_WIDEST_ELEMENT = 16


def may_fuse(tensors: Sequence[object]) -> bool:
    """Whether elementwise ops on these would wait, so that an op had better be made of those."""
    if not scopes:
        return False
    count, ttype = 0, None
    for each in tensors:
        if isinstance(each, Tensor):
            count, ttype = count + each._layout.numel, each._type
    if ttype is None or not (recorders or count >= ttype.backend.fuse_from):
        return False
    return recording.wants(count, ttype, tensors)


def overlaps_any(out: Tensor, tensors: Sequence[Tensor]) -> bool:
    # Most inputs start too far away to matter, which is quick to see.
    extents = map(extent, {each._layout for each in tensors})
    reach = _WIDEST_ELEMENT * max([high - low for low, high in extents])
    low, high = byte_range(out)
    low, high = low - reach, high + reach
    return any(may_overlap(out, each) for each in tensors if low < each._address < high)


def run_cat(cat: Cat, tensors: Sequence[Tensor]) -> Tensor:
    """`run`. Inside a compiled function, a few inputs wait to be computed straight into place."""
    if len(tensors) > _FUSE_MAX_INPUTS or not may_fuse(tensors):
        return run(cat, *tensors)
    (out,) = cat.results(*[Spec(each._type, each._layout) for each in tensors])
    dim = cat.dim % out.ndim
    pieces = [
        (each, each._layout if cat.op == "cat" else views.unsqueeze(each._layout, dim))
        for each in tensors
        if each._layout.numel
    ]
    return recording.defer_join(cat.op, pieces, out.layout, out.ttype, dim)


def run_pad(pad: Pad | Roll, input: Tensor, constant: bytes = b"") -> Tensor:
    """`run`. A pending input is joined along each dimension, so that its chain can go on.

    Where that cannot be, the decomposition at least computes it straight into each block.
    """
    if type(input) is not Pending or not input._layout.numel:
        return run(pad, input, constant)
    (out,) = pad.results(Spec(input._type, input._layout))
    runs = pad.runs(input._layout.shape)
    repeats = any(
        length > 1 and start is not None and not step
        for along_dim in runs.values()
        for length, start, step in along_dim
    )
    is_wanted = recording.wants(out.numel, out.ttype, (input,))
    if repeats or not 0 < len(runs) <= _FUSE_MAX_DIMS or not is_wanted:
        return DECOMPOSITIONS[type(pad)](pad, input, constant)
    for dim, along_dim in runs.items():
        shape, strides = input._layout.shape, input._layout.strides
        pieces = []
        for length, start, step in [each for each in along_dim if each[0]]:
            part = (*shape[:dim], length, *shape[dim + 1 :])
            if start is None:
                piece = defer_fill(constant, row_major(part), out.ttype)
            else:
                steps = (*strides[:dim], step * strides[dim], *strides[dim + 1 :])
                piece = view_of(input, strided(part, steps), start * strides[dim])
            pieces.append((piece, piece._layout))
        joined = row_major((*shape[:dim], out.shape[dim], *shape[dim + 1 :]))
        layout = out.layout if dim == max(runs) else joined
        input = recording.defer_join("cat", pieces, layout, out.ttype, dim)
    return input
