"""Pooling: a thread joins the elements of one window, but for its padding."""

import math
from typing import Any

import numpy as np
from numba import types

from ...._core import dtypes
from ...._core.limits import iinfo
from ...._jit.registry import registered
from ...windows import Slide, truncated_quotient, window_at
from ..loops.access import cast, cuda, device, load, store
from ..loops.offsets import Int, over
from ..loops.sweeps import WIDE

_window_at = device(window_at)
_truncated_quotient = device(truncated_quotient)
_Words: Any = types.UniTuple(Int, len(Slide._fields))


@registered(lambda wanted: wanted.pooled(), ops=["interpolate", "pool"])
def pool(element: str, join: str) -> Any:
    """The join is "mean", "max", or "argmax", which also writes each maximum's index.

    The operands are the output, the source and the indices. Their dimensions are the columns, the
    rows, the layers, the channels and the batch.
    """
    of = dtypes.BY_NAME[element]
    is_float, is_mean, with_indices = of.is_floating_point, join == "mean", join == "argmax"
    exact = "float64" if is_float and is_mean else element
    idle = 0 if is_mean else -math.inf if is_float else iinfo(of).min
    divisor_type = np.float64 if is_float else np.int64
    Shape, Operands, unravel, address = over(WIDE, 3)

    @device
    def join_window(position: Any, operands: Any, deep: Any, down: Any, across: Any) -> None:
        out, source, indices = operands
        x, y, z, channel, image, _ = position
        front, layers, depth = _window_at(deep, z)
        top, rows, height = _window_at(down, y)
        left, columns, length = _window_at(across, x)
        total = cast(idle, exact)
        found = (front * down.old + top) * across.old + left
        for layer in range(layers):
            z = front + layer * deep.dilation
            for row in range(rows):
                y = top + row * down.dilation
                for column in range(columns):
                    x = left + column * across.dilation
                    value = load(address(source, (x, y, z, channel, image, 0)), element)
                    if is_mean:
                        total += value
                    elif value > total or value != value:
                        total = value
                        found = (z * down.old + y) * across.old + x
        if is_mean:
            divisor = divisor_type(depth) * divisor_type(height) * divisor_type(length)
            total = total / divisor if is_float else _truncated_quotient(total, divisor)
        store(address(out, position), element, total)
        if with_indices:
            store(address(indices, position), "int64", found)

    @cuda.jit
    def pool(
        count: Int, shape: Shape, operands: Operands, deep: _Words, down: _Words, across: _Words
    ) -> None:
        index = cuda.grid(1)
        while index < count:
            position = unravel(index, shape)
            join_window(position, operands, Slide(*deep), Slide(*down), Slide(*across))
            index += cuda.gridsize(1)

    return pool
