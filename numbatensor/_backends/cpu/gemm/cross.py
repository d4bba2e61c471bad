"""The task for cross products along the last dimension. A unit is one of them."""

from itertools import product
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, fields, words
from ...._jit.codegen.scalars import compilable
from ...._jit.registry import registered
from ...._scalar.library import parts
from ..legacy.abi import BODY_AT
from ..loops.batches import locate
from ..loops.elements import reader, writer
from ..runtime.abi import OPERANDS_AT, Job


@registered(lambda wanted: product(wanted.computed()), ops=["matmul"])
def cross(real: str) -> Any:
    """Its body is each operand's stride within a vector, and the count and table of the batch."""
    read, write = reader(dtypes.BY_NAME[real]), writer(dtypes.BY_NAME[real])
    minor = compilable(parts.minor)

    @njit(**KERNEL)
    def cross(job: int, start: int, stop: int, scratch: int) -> int:
        body, operands = fields(Job, job).program + BODY_AT, words(job + OPERANDS_AT)
        out, dims, i, j = operands[0], body + 24, words(body)[0], words(body)[1]
        by_ours, by_theirs, left = words(dims)[1], words(dims)[2], 0
        for unit in range(start, stop):
            if not left:
                ours, theirs, left = locate(unit, dims, words(body)[2])
                ours, theirs = operands[1] + ours, operands[2] + theirs
            a, b, c = read(ours, 0), read(ours, i), read(ours, 2 * i)
            x, y, z = read(theirs, 0), read(theirs, j), read(theirs, 2 * j)
            write(out, 3 * unit, minor(b, z, c, y))
            write(out, 3 * unit + 1, minor(c, x, a, z))
            write(out, 3 * unit + 2, minor(a, y, b, x))
            ours, theirs, left = ours + by_ours, theirs + by_theirs, left - 1
        return 0

    return cross
