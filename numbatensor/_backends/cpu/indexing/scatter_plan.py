"""Scatters."""

import math
import struct
from functools import cache
from itertools import pairwise

from ...._core.dtypes import dtype
from ...._planner.nest import Loops, Nest, read_numel, words
from ...._scalar.op import Op
from ...interface import Launch
from .. import kernel
from ..legacy import abi
from ..loops import routines
from ..loops.walkers import Walker
from ..runtime.launcher import get_num_threads, simple

_FAR_BYTES = 1 << 20
"""Random writes to a larger target wait for memory, which a second thread can do too."""
_MOST_RANGES = 8
_share = struct.Struct(f"{len(abi.Share._fields)}q").pack


def _read(start: bytes) -> tuple[abi.Head, abi.Walk]:
    head, walk = start[: abi.BODY_AT], start[abi.WALK_AT : abi.MOVERS_AT]
    return abi.Head(*memoryview(head).cast("q")), abi.Walk(*memoryview(walk).cast("q"))


@cache
def _scattering(op: Op, of: dtype) -> Walker:
    width = of.itemsize
    routine = routines.single(routines.scatter_kernel(op, of), (width, width, 8, 8), 0, 0)
    return Walker(
        abi.SCATTERING, lambda _: routine, (), width, 4 * width + 16, short_line=0, few_lines=4
    )


def scatter(op: Op, of: dtype, nest: Nest, size: int, step: int) -> Launch:
    """The lines run along the indexed dimension, so a thread that owns a line owns its target."""
    walker, step = _scattering(op, of), step * of.itemsize
    start, shares = walker.choose(nest), _share(step, 0, size, True)
    if read_numel(nest)[0] >= abi.SMALL and (ranges := min(get_num_threads(), _MOST_RANGES)) > 1:
        (head, walk), (shape, strides, *_) = _read(start), Loops.of(nest)
        groups = math.prod(shape[1:]) // (walk.columns if walk.column_dim else walk.rows)
        in_lines = walk.column_dim and walk.columns * of.itemsize >= abi.LINE
        if groups < get_num_threads() and (in_lines or size * abs(step) > _FAR_BYTES):
            # Too few lines to share: each thread takes them all, for a range of the indices.
            cuts = pairwise([k * size // ranges for k in range(ranges + 1)])
            shares = b"".join([_share(step, low, high - low, False) for low, high in cuts])
            strides = (*[(*each, 0) for each in strides], (0,) * len(shape) + (4,))
            nest = Loops((*shape, ranges), strides, depth=1).packed()
            start = words(head._replace(units=head.units * ranges)) + start[abi.BODY_AT :]
    launch = walker.launch(nest, start)
    return lambda count, target, source, index: launch(count, target, source, index, shares)


@cache
def copy_and_scatter(op: Op, of: dtype) -> Launch:
    return simple(routines.scatter_kernel(op, of, "copy_and_scatter"), 6 * of.itemsize + 8)


@cache
def index_checker() -> Launch:
    """`launch(count, indices, size)`."""
    return simple(kernel("indexing.scatter", "check_indices"), 4)
