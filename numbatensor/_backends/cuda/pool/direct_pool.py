"""The pooling kernel: a thread reduces the taps of one window."""

import math
from typing import Any

import numpy as np
from numba import types

from ...._core import dtypes
from ...._core.limits import iinfo
from ...._jit.registry import registered
from ...._primitives.pool import PoolAxis, window_at
from ...common.pool import pool_variants, truncated_quotient
from ..loops.access import cast, cuda, device, load, store
from ..loops.offsets import Int, over
from ..loops.sweeps import WIDE

_window_at = device(window_at)
_truncated_quotient = device(truncated_quotient)
_Axis: Any = types.UniTuple(Int, len(PoolAxis._fields))


@registered(pool_variants, ops=["interpolate", "pool"])
def pool(element: str, reduction: str) -> Any:
    """The operands are the result, the input and the indices, each as a batch of volumes."""
    of = dtypes.BY_NAME[element]
    is_float = of.is_floating_point
    is_mean = reduction == "mean"
    with_indices = reduction == "argmax"
    total_dtype = "float64" if is_float and is_mean else element
    identity = 0 if is_mean else -math.inf if is_float else iinfo(of).min
    divisor_type = np.float64 if is_float else np.int64
    Shape, Operands, unravel, address = over(WIDE, 3)

    @device
    def reduce_window(position: Any, operands: Any, depth: Any, height: Any, width: Any) -> None:
        out, input, indices = operands
        x, y, z, channel, image, _ = position
        layers = _window_at(depth, z)
        rows = _window_at(height, y)
        columns = _window_at(width, x)
        total = cast(identity, total_dtype)
        index = (layers.first * height.input_size + rows.first) * width.input_size + columns.first
        for layer in range(layers.taps):
            z = layers.first + layer * depth.dilation
            for row in range(rows.taps):
                y = rows.first + row * height.dilation
                for column in range(columns.taps):
                    x = columns.first + column * width.dilation
                    value = load(address(input, (x, y, z, channel, image, 0)), element)
                    if is_mean:
                        total += value
                    elif value > total or value != value:
                        total = value
                        index = (z * height.input_size + y) * width.input_size + x
        if is_mean:
            divisor = divisor_type(layers.divisor) * divisor_type(rows.divisor)
            divisor *= divisor_type(columns.divisor)
            total = total / divisor if is_float else _truncated_quotient(total, divisor)
        store(address(out, position), element, total)
        if with_indices:
            store(address(indices, position), "int64", index)

    @cuda.jit
    def pool(
        count: Int, shape: Shape, operands: Operands, depth: _Axis, height: _Axis, width: _Axis
    ) -> None:
        index = cuda.grid(1)
        while index < count:
            position = unravel(index, shape)
            reduce_window(position, operands, PoolAxis(*depth), PoolAxis(*height), PoolAxis(*width))
            index += cuda.gridsize(1)

    return pool
