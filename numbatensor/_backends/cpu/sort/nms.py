"""Greedy non-maximum suppression: each box in turn is compared with those kept before it."""

from typing import Any

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ..loops.elements import reader, writer
from ..runtime.jobs import operands_of, params_of
from .plan import SuppressionOperands, SuppressionParams

_BOXES_AT_ONCE = 64
"""Kept boxes that are compared in vectors, between two chances to stop."""


@registered(lambda wanted: zip(wanted.computed()), ops=["nms"])
def non_maximum_suppression(element: str) -> Any:
    of = dtypes.BY_NAME[element]
    width = of.itemsize
    real = value_type(of)
    read, write = reader(of, rewritten=True), writer(of)

    @inlined
    def overlap(low: Any, high: Any, other_low: Any, other_high: Any) -> Any:
        """The length that two intervals share."""
        start = low if low > other_low else other_low
        end = high if high < other_high else other_high
        return end - start if end - start > 0 else real(0)

    @njit(**KERNEL)
    def non_maximum_suppression(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(SuppressionOperands, job)
        threshold = params_of(SuppressionParams, job).threshold
        pitch = ops.length * width
        found = 0
        for rank in range(ops.length):
            index = words(ops.order)[rank]
            box = ops.boxes + 4 * width * index
            x1, y1, x2, y2 = read(box, 0), read(box, 1), read(box, 2), read(box, 3)
            area = (x2 - x1) * (y2 - y1)
            is_suppressed = False
            compared = 0
            while compared < found and not is_suppressed:
                at = ops.workspace + compared * width
                for j in range(min(found - compared, _BOXES_AT_ONCE)):
                    shared = overlap(x1, x2, read(at, j), read(at + 2 * pitch, j))
                    shared *= overlap(y1, y2, read(at + pitch, j), read(at + 3 * pitch, j))
                    union = read(at + 4 * pitch, j) + area - shared
                    is_suppressed |= np.float64(shared / union) > threshold
                compared += _BOXES_AT_ONCE
            if not is_suppressed:
                for side in range(4):
                    write(ops.workspace + side * pitch, found, read(box, side))
                write(ops.workspace + 4 * pitch, found, area)
                words(ops.kept)[found] = index
                found += 1
        words(ops.found)[0] = found
        return 0

    return non_maximum_suppression
