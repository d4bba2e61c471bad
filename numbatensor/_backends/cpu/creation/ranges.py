"""Tensors whose elements follow from their places: ranges, windows and triangles."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, fields, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ...._scalar.library.exponential import exp2
from ...._scalar.library.trigonometric import quick_cos
from ...._scalar.table import REAL
from ..loops.elements import reader, writer
from ..runtime.abi import OPERANDS_AT

_STRETCH = 1 << 30
"""Places within one are int32, which become floats in vectors."""


@inlined
def _raised_cosine(angle: Any, real: Any, alpha: Any, beta: Any) -> Any:
    return real(alpha) - real(beta) * quick_cos(real(angle))


@inlined
def _blackman(angle: Any, real: Any, a: Any, b: Any) -> Any:
    return real(0.08) * quick_cos(real(2 * angle)) - real(0.5) * quick_cos(real(angle)) + real(0.42)


_CURVES = {
    "line": inlined(lambda x, real, a, b: x),
    "quotient": inlined(lambda x, real, divisor, b: x / divisor),
    "power": inlined(lambda x, real, log2_base, b: exp2(x * log2_base)),
    "raised_cosine": _raised_cosine,
    "blackman": _blackman,
    "bartlett": inlined(lambda x, real, a, b: real(1) - abs(real(x) / real(math.pi) - real(1))),
}
"""Each takes an evenly spaced value, the type in which the dtype is computed, and two settings."""


def _variants(wanted: Wanted) -> Iterator[tuple[str, str]]:
    yield from (
        ("line", of._name) for of in (dtypes.int64, dtypes.float64, *wanted.dtypes) if of in REAL
    )
    yield from product(_CURVES, [of._name for of in wanted.dtypes if of in dtypes.FLOATS])


@registered(_variants, ops=["arange"])
def spaced(curve: str, element: str) -> Any:
    """The settings are the start, the step, the end and the curve's two, as float64 or int64; then
    the place from which values are counted back from the end, and the end's place."""
    of = dtypes.BY_NAME[element]
    is_float, write, shaped, real = of.is_floating_point, writer(of), _CURVES[curve], value_type(of)
    setting = reader(dtypes.float64 if is_float else dtypes.int64)
    wide, narrow = (np.float64, np.int32) if is_float else (np.int64, np.int64)

    @njit(**KERNEL)
    def spaced(job: int, start: int, stop: int, scratch: int) -> int:
        out, settings = words(job + OPERANDS_AT)[0], words(job + OPERANDS_AT)[1]
        step, a, b = setting(settings, 1), setting(settings, 3), setting(settings, 4)
        turn, last = words(settings)[5], words(settings)[6]
        while start < stop:
            value, place, end = setting(settings, 0), 0, min(stop, turn)
            if start >= turn:
                value, place, end = setting(settings, 2), last, stop
            count = min(end - start, _STRETCH)
            for k in range(count):
                x = (wide(start - place) + wide(narrow(k))) * step + value
                write(out, start + k, shaped(x, real, a, b))
            start += count
        return 0

    return spaced


class _Triangle(NamedTuple):
    out: int
    total: int
    row: int
    """The first that has an element."""
    columns: int
    offset: int
    is_upper: int


@registered(ops=["arange"])
@njit(**KERNEL)
def triangle(job: int, start: int, stop: int, scratch: int) -> int:
    """The rows and then the columns of a triangle's elements. A unit is one index of either."""
    out, total, first_row, columns, offset, is_upper = fields(_Triangle, job + OPERANDS_AT)
    for half in range(2):
        row, at = first_row, half * total
        while at < min(stop, (half + 1) * total):
            first = max(row + offset, 0) if is_upper else 0
            count = columns - first if is_upper else min(row + offset + 1, columns)
            for k in range(max(start - at, 0), min(count, stop - at)):
                words(out)[at + k] = first + k if half else row
            row, at = row + 1, at + count
    return 0
