"""The `rms_norm` kernel, for contiguous rows.

A batch of rows is read twice: for their scales, and then to be written. A row whose squares leave
the range of float32 is summed again in float64.
"""

import math
from typing import Any

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._core.integers import ceil_div
from ...._jit.codegen.machine import KERNEL
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.library.intrinsics import sqrt
from ..loops.elements import reader, writer
from ..loops.records import BLOCK_BYTES
from ..runtime.jobs import operands_of, params_of
from ..simd.formats import Simd
from ..simd.rows import ROW_VECTOR_BYTES, map_row, squared_offset_from
from .plan import ROWS_AT_ONCE, NormOperands, NormParams
from .row_means import row_mean


@registered(lambda wanted: zip(wanted.computed()), ops=["normalisation"])
def rms_norm(element: str) -> Any:
    """The task over the rows that start in its range of elements."""
    of = dtypes.BY_NAME[element]
    zero = of._numpy.type(0)
    least_square = float(np.finfo(of._numpy).tiny) * 2**30
    read, write = reader(of, rewritten=True), writer(of)
    simd = Simd(of, most_bytes=ROW_VECTOR_BYTES)
    mean_square = row_mean(of, squared_offset_from)
    wide_mean_square = row_mean(of, squared_offset_from, dtypes.float64)

    @inlined
    def normalise(offset: int, lanes: int, row: int, scale: Any, weight: int) -> Any:
        scaled = simd.load_first(row + offset, lanes) * scale
        return scaled * simd.load_first(weight + offset, lanes) if weight else scaled

    write_row = map_row(simd, normalise)

    @njit(**KERNEL)
    def rms_norm(job: int, start: int, stop: int, scales: int) -> int:
        ops = operands_of(NormOperands, job)
        length, eps = params_of(NormParams, job)
        pitch = length * simd.width
        batch = min(BLOCK_BYTES // pitch + 1, ROWS_AT_ONCE)
        end = ceil_div(stop, length)
        for first in range(ceil_div(start, length), end, batch):
            rows = range(first, min(first + batch, end))
            for row in rows:
                square = mean_square(ops.input + row * pitch, length, zero) + eps
                if not least_square < square < math.inf:
                    square = wide_mean_square(ops.input + row * pitch, length, zero) + eps
                write(scales, row - first, 1 / sqrt(square))
            for row in rows:
                args = ops.input + row * pitch, read(scales, row - first), ops.weight
                write_row(ops.out + row * pitch, length, args)
        return 0

    return rms_norm
