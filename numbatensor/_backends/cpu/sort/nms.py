"""Greedy non-maximum suppression: each box in turn is compared with those kept before it."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, fields, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ..loops.elements import reader, writer
from ..runtime.abi import OPERANDS_AT

_TOGETHER = 64
"""Kept boxes that are compared in vectors, between two chances to stop."""


class _Operands(NamedTuple):
    out: int
    """The indices that are kept, and after room for all, their number."""
    boxes: int
    order: int
    kept: int
    """Room for five rows: each coordinate of the kept boxes, and their areas."""
    length: int
    threshold: int
    """The address of a float64."""


@registered(lambda wanted: product(wanted.computed()), ops=["nms"])
def suppress(element: str) -> Any:
    of = dtypes.BY_NAME[element]
    read, write, read_double = reader(of, rewritten=True), writer(of), reader(dtypes.float64)
    real, width = value_type(of), of.itemsize

    @inlined
    def shared(low: Any, high: Any, other_low: Any, other_high: Any) -> Any:
        length = (high if high < other_high else other_high) - (
            low if low > other_low else other_low
        )
        return length if length > 0 else real(0)

    @njit(**KERNEL)
    def suppress(job: int, start: int, stop: int, scratch: int) -> int:
        out, boxes, order, kept, count, threshold = fields(_Operands, job + OPERANDS_AT)
        limit, row, found = read_double(threshold, 0), count * width, 0
        for rank in range(count):
            box = boxes + 4 * width * words(order)[rank]
            x1, y1, x2, y2 = read(box, 0), read(box, 1), read(box, 2), read(box, 3)
            area, overlaps, done = (x2 - x1) * (y2 - y1), False, 0
            while done < found and not overlaps:
                at = kept + done * width
                for k in range(min(found - done, _TOGETHER)):
                    both = shared(x1, x2, read(at, k), read(at + 2 * row, k))
                    both *= shared(y1, y2, read(at + row, k), read(at + 3 * row, k))
                    overlaps |= np.float64(both / (read(at + 4 * row, k) + area - both)) > limit
                done += _TOGETHER
            if not overlaps:
                for side in range(4):
                    write(kept + side * row, found, read(box, side))
                write(kept + 4 * row, found, area)
                words(out)[found] = words(order)[rank]
                found += 1
        words(out)[count] = found
        return 0

    return suppress
