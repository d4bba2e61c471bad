"""A loop nest as kernels take it, and the launch that most of them share."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from ...._core.arguments import Ints
from ...._core.dtypes import dtype
from ...._core.integers import ceil_div
from ...._jit.kernel import Kernel
from ...interface import Launch
from ..runtime.context import Context

FLAT, NARROW, WIDE = "flat", "narrow", "wide"
"""How a kernel finds its elements: in one dimension, or in several with 32 or 64-bit arithmetic."""
RANK = 6
"""Shapes are padded to this, so that rank never recompiles. More dimensions take more launches."""
PER_THREAD = 4
"""Elements that a thread loads before it stores any, to keep enough loads in flight."""
NARROW_BELOW = 1 << 31


class Sweep(NamedTuple):
    """Innermost first, padded, with strides in bytes."""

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


def indexing_for(largest: int) -> str:
    return NARROW if largest < NARROW_BELOW else WIDE


def sweep_of(shape: Ints, strides: Sequence[Ints], widths: Sequence[int]) -> Sweep:
    padding = (1,) * (RANK - len(shape))
    shape += padding
    steps = [
        tuple(stride * width if size > 1 else 0 for size, stride in zip(shape, each + padding))
        for each, width in zip(strides, widths)
    ]
    reach = max(
        sum((size - 1) * abs(step) for size, step in zip(shape[:RANK], each)) for each in steps
    )
    indexing = indexing_for(max(reach, math.prod(shape[:RANK])))
    inner, outer = zip(*[(each[:RANK], each[RANK:]) for each in steps])
    return Sweep(indexing, shape[:RANK], inner, shape[RANK:], outer)


def launch_sweep(gpu: Context, kernel: Kernel, sweep: Sweep, *settings: int) -> Launch:
    count = math.prod(sweep.shape)

    def launch(_: int, *operands: int | bytes) -> int:
        addresses, _held = gpu.addresses(operands)
        for each in sweep.launches(addresses):
            gpu.run(kernel, ceil_div(count, PER_THREAD), count, sweep.shape, each, *settings)
        return addresses[0]

    return launch


def flat_sweep(gpu: Context, kernel: Kernel, strides: Ints, widths: Sequence[int]) -> Launch:
    """The launch for any count, of operands whose strides are 1 or 0."""
    steps = [stride * width for stride, width in zip(strides, widths)]

    def launch(count: int, *operands: int | bytes) -> int:
        addresses, _held = gpu.addresses(operands)
        gpu.run(kernel, ceil_div(count, PER_THREAD), count, (count,), tuple(zip(addresses, steps)))
        return addresses[0]

    return launch


def names(*dtypes: dtype) -> str:
    return "-".join(each._name for each in dtypes)


def widest_word(*sizes: int) -> int:
    """The most bytes, up to 16, that one access can move if all these must be multiples of it."""
    return math.gcd(16, *sizes)
