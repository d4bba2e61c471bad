"""Resampling: each element of the output is a weighted sum of neighbours in the source."""

from itertools import product
from typing import Any

from ...._core import dtypes
from ...._jit.registry import registered
from ...._scalar.library.parts import to_byte, to_float
from ..launches.sweeps import NARROW
from .access import cast, cuda, device, load
from .indexing import Int, over, sweeping


@registered(
    lambda wanted: product(wanted.resampled() + wanted.blended(), [NARROW]),
    ops=["interpolate", "pool"],
)
def resample(element: str, mode: str) -> Any:
    of = dtypes.BY_NAME[element]
    exact = dtypes.int32 if of is dtypes.uint8 else of._opmath
    number, width, finish = exact._name, exact.itemsize, to_byte if of is dtypes.uint8 else to_float
    Shape, Operands, unravel, address = over(mode, 3)

    @device
    def blend(index: Any, shape: Any, operands: Any, taps: Any, step: Any, shift: Any) -> Any:
        (dst, src, table), position = operands, unravel(index, shape)
        entry, total = address(table, position), cast(0, number)
        first = address(src, position) + load(entry, 8) * step
        for tap in range(taps):
            value = cast(load(first + tap * step, element), number)
            total = cast(total + load(entry + 8 + tap * width, number) * value, number)
        return address(dst, position), finish(total, shift)

    sweep = sweeping(blend, element)

    @cuda.jit
    def resample(
        count: Int, shape: Shape, operands: Operands, taps: Int, step: Int, shift: Int
    ) -> None:
        sweep(cuda.grid(1), cuda.gridsize(1), count, (shape, operands, taps, step, shift))

    return resample
