"""The shuffle behind `randperm`."""

from numba import njit

from ...._jit.codegen.machine import KERNEL, words
from ...._jit.registry import registered
from ..abi import OPERANDS_AT


@registered(ops=["scatter"])
@njit(**KERNEL)
def shuffle(job: int, start: int, stop: int, scratch: int) -> int:
    """Fisher and Yates: swap each element with the one that lies its own random distance ahead."""
    operands = words(job + OPERANDS_AT)
    order, distances = words(operands[0]), words(operands[1])
    for k in range(start, stop):
        other = k + distances[k]
        order[k], order[other] = order[other], order[k]
    return 0
