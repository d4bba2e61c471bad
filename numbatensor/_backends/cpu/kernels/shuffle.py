"""The shuffle behind `randperm`."""

from numba import njit

from ...._jit.codegen.machine import KERNEL, Words, words
from ..abi import JOB_OPERANDS


@njit(**KERNEL)
def shuffle(job: Words, start: int, stop: int, scratch: int) -> int:
    """Fisher and Yates: swap each element with the one that lies its own random distance ahead."""
    order, distances = words(job[JOB_OPERANDS]), words(job[JOB_OPERANDS + 1])
    for k in range(start, stop):
        other = k + distances[k]
        order[k], order[other] = order[other], order[k]
    return 0
