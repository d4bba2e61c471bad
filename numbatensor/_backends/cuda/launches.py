"""Turn plans into kernels and their arguments."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from ..._core.arguments import Ints
from ..._core.dtypes import dtype
from ..._jit.kernel import Kernel
from ..._planner.nest import Loops, Pattern
from ..._scalar import table
from ..._scalar.op import Op, TypedOp
from ..._scalar.reductions import Form, TypedReduction

FLAT, NARROW, WIDE = "flat", "narrow", "wide"
"""How a kernel finds its elements: in one dimension, or in several with 32 or 64-bit arithmetic."""
RANK = 6
"""Shapes are padded to this, so that rank never recompiles. More dimensions take more launches."""
PER_THREAD = 4
"""Elements that a thread loads before it stores any, to keep enough loads in flight."""
NARROW_BELOW = 1 << 31
_ENOUGH_THREADS, _FEWEST_ITEMS, _MERGED_AT_ONCE = 1 << 18, 16, 64


def tile_side(width: int) -> int:
    return 64 if width <= 4 else 32


class Sweep(NamedTuple):
    """A loop nest as kernels take it: innermost first, padded, with strides in bytes."""

    indexing: str
    shape: Ints
    strides: tuple[Ints, ...]
    outer_shape: Ints
    outer_strides: tuple[Ints, ...]

    def launches(self, addresses: Sequence[int]) -> Iterator[tuple[Ints, ...]]:
        """For each launch, every operand as its address and then its strides."""
        for position in product(*map(range, self.outer_shape)):
            yield tuple(
                (address + sum(map(math.prod, zip(position, outer))), *inner)
                for address, inner, outer in zip(addresses, self.strides, self.outer_strides)
            )


def sweep(shape: Ints, strides: Sequence[Ints], widths: Sequence[int]) -> Sweep:
    padding = (1,) * (RANK - len(shape))
    shape += padding
    steps = [
        tuple(stride * width if size > 1 else 0 for size, stride in zip(shape, each + padding))
        for each, width in zip(strides, widths)
    ]
    reach = max(
        sum((size - 1) * abs(step) for size, step in zip(shape[:RANK], each)) for each in steps
    )
    indexing = NARROW if max(reach, math.prod(shape[:RANK])) < NARROW_BELOW else WIDE
    inner, outer = zip(*[(each[:RANK], each[RANK:]) for each in steps])
    return Sweep(indexing, shape[:RANK], inner, shape[RANK:], outer)


def is_transposition(typed: TypedOp, plan: Loops) -> bool:
    """Few channels are better off without tiles: the cache serves their short strides."""
    tiles = plan.pattern is Pattern.TILES and typed.is_plain_copy
    return tiles and plan.strides[0][0] == plan.strides[1][1] == 1


def map_kernel(typed: TypedOp, indexing: str) -> Kernel:
    op, (result, inputs), stored = typed
    if typed.is_plain_copy:
        return Kernel("strided_gather", "strided_gather", (result.itemsize, indexing))
    if op is table.WHERE and stored == (result, *inputs):
        return Kernel("where", "where", (result.itemsize, indexing))
    return Kernel(
        "elementwise", "table_op", (op.name, indexing, _names(result, *inputs), _names(*stored))
    )


def reduction_kernel(typed: TypedReduction, indexing: str) -> Kernel:
    reduction, (op, (result, inputs), (_, *stored)), out = typed
    dtypes = _names(result, *inputs), _names(out, *stored)
    function = "scan" if reduction.form is Form.SCAN else "reduce"
    return Kernel("reductions", function, (reduction.name, op.name, indexing, *dtypes))


def shares(lines: int, length: int) -> list[int]:
    """How many threads share a line, in each pass of a reduction. The last pass has one."""
    passes = [max(min(_ENOUGH_THREADS // lines, length // _FEWEST_ITEMS), 1)]
    while passes[-1] > 1:
        passes.append(-(-passes[-1] // _MERGED_AT_ONCE))
    return passes


def scatter_kernel(op: Op, of: dtype, indexing: str) -> Kernel:
    if op is table.COPY:
        return Kernel("scatter", "scatter", (of.itemsize, indexing))
    return Kernel("scatter", "scatter_with", (op.name, of._name, indexing))


def _names(*dtypes: dtype) -> str:
    return "-".join(each._name for each in dtypes)


def widest_word(*sizes: int) -> int:
    """The most bytes, up to 16, that one access can move if all these must be multiples of it."""
    return math.gcd(16, *sizes)
