"""The kernel of one pass of a resizing: each output is the weighted sum of its taps."""

from typing import Any

from ...._core import dtypes
from ...._jit.registry import Wanted, registered
from ...._scalar.library.parts import to_byte, to_float
from ...common.resize import WEIGHTS_AT, blended_dtypes, picked_dtypes
from ..loops.access import cast, cuda, device, load
from ..loops.offsets import Int, over, thread_loop
from ..loops.sweeps import NARROW

_TAPS_IN_A_PARTIAL_SUM = 512
"""One running float32 total would lose digits over more, and float64 is slow on most GPUs."""


def _variants(wanted: Wanted) -> list[tuple[str, str]]:
    return [(name, NARROW) for name in picked_dtypes(wanted) + blended_dtypes(wanted)]


@registered(_variants, ops=["interpolate"])
def resample(element: str, indexing: str) -> Any:
    """The operands are the result, the input and the entries of a `WeightTable`."""
    of = dtypes.BY_NAME[element]
    weight_dtype = dtypes.int32 if of is dtypes.uint8 else of._opmath
    number = weight_dtype._name
    weight_bytes = weight_dtype.itemsize
    total_dtype = "float64" if of.is_floating_point else number
    finish = to_byte if of is dtypes.uint8 else to_float
    Shape, Operands, unravel, address = over(indexing, 3)

    @device
    def sum_taps(index: Any, shape: Any, operands: Any, taps: Any, stride: Any, shift: Any) -> Any:
        out, input, table = operands
        position = unravel(index, shape)
        entry = address(table, position)
        first = address(input, position) + load(entry, 8) * stride
        total = cast(-0.0, total_dtype)  # it changes nothing, not even another -0
        for start in range(0, taps, _TAPS_IN_A_PARTIAL_SUM):
            part = cast(-0.0, number)
            for tap in range(start, min(start + _TAPS_IN_A_PARTIAL_SUM, taps)):
                weight = load(entry + WEIGHTS_AT + tap * weight_bytes, number)
                if weight != 0:  # or a NaN or an infinity would reach outputs that do not use it
                    value = cast(load(first + tap * stride, element), number)
                    part = cast(part + weight * value, number)
            total = cast(total + part, total_dtype)
        return address(out, position), finish(total, shift)

    sweep = thread_loop(sum_taps, element)

    @cuda.jit
    def resample(
        count: Int, shape: Shape, operands: Operands, taps: Int, tap_stride: Int, shift: Int
    ) -> None:
        sweep(cuda.grid(1), cuda.gridsize(1), count, (shape, operands, taps, tap_stride, shift))

    return resample
