"""Evenly spaced values, computed in float64 or int64 and rounded once."""

from typing import Any

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.table import REAL
from ..abi import OPERANDS_AT
from .typed import reader, writer

_STRETCH = 1 << 30
"""Places within one are int32, which become floats in vectors."""


@registered(
    lambda wanted: [(of._name,) for of in (dtypes.int64, *wanted.dtypes) if of in REAL],
    ops=["arange"],
)
def spaced(element: str) -> Any:
    """The settings are the start, the step and the end; then the place from which values are
    counted back from the end, and the last place."""
    of = dtypes.BY_NAME[element]
    is_float, write = of.is_floating_point, writer(of)
    setting = reader(dtypes.float64 if is_float else dtypes.int64)
    wide = np.float64 if is_float else np.int64
    narrow = np.int32 if is_float else np.int64

    @inlined
    def count_from(value: Any, place: int, step: Any, out: int, start: int, stop: int) -> None:
        for first in range(start, stop, _STRETCH):
            for k in range(min(stop - first, _STRETCH)):
                write(out, first + k, (wide(first - place) + wide(narrow(k))) * step + value)

    @njit(**KERNEL)
    def spaced(job: int, start: int, stop: int, scratch: int) -> int:
        out, settings = words(job + OPERANDS_AT)[0], words(job + OPERANDS_AT)[1]
        step, turn, last = setting(settings, 1), words(settings)[3], words(settings)[4]
        count_from(setting(settings, 0), 0, step, out, start, min(stop, turn))
        count_from(setting(settings, 2), last, step, out, max(start, turn), stop)
        return 0

    return spaced
