"""Resampling: each element of the output is a weighted sum of neighbours in the source."""

from itertools import product
from typing import Any

from ...._core import dtypes
from ...._jit.registry import registered
from ...._scalar.library.parts import to_byte, to_float
from ..loops.access import cast, cuda, device, load
from ..loops.offsets import Int, over, sweeping
from ..loops.sweeps import NARROW

_TAPS_IN_A_PARTIAL_SUM = 512
"""One running float32 total would lose digits over more, and float64 is slow on most GPUs."""


@registered(
    lambda wanted: product(wanted.resampled() + wanted.blended(), [NARROW]), ops=["interpolate"]
)
def resample(element: str, mode: str) -> Any:
    of = dtypes.BY_NAME[element]
    exact = dtypes.int32 if of is dtypes.uint8 else of._opmath
    number, width, finish = exact._name, exact.itemsize, to_byte if of is dtypes.uint8 else to_float
    accumulator = "float64" if of.is_floating_point else number
    Shape, Operands, unravel, address = over(mode, 3)

    @device
    def blend(index: Any, shape: Any, operands: Any, taps: Any, step: Any, shift: Any) -> Any:
        (dst, src, table), position = operands, unravel(index, shape)
        entry = address(table, position)
        first = address(src, position) + load(entry, 8) * step
        total = cast(-0.0, accumulator)  # it changes nothing, not even another -0
        for start in range(0, taps, _TAPS_IN_A_PARTIAL_SUM):
            part = cast(-0.0, number)
            for tap in range(start, min(start + _TAPS_IN_A_PARTIAL_SUM, taps)):
                weight = load(entry + 8 + tap * width, number)
                if weight != 0:  # or a NaN or an infinity would reach outputs that do not use it
                    value = cast(load(first + tap * step, element), number)
                    part = cast(part + weight * value, number)
            total = cast(total + part, accumulator)
        return address(dst, position), finish(total, shift)

    sweep = sweeping(blend, element)

    @cuda.jit
    def resample(
        count: Int, shape: Shape, operands: Operands, taps: Int, step: Int, shift: Int
    ) -> None:
        sweep(cuda.grid(1), cuda.gridsize(1), count, (shape, operands, taps, step, shift))

    return resample
