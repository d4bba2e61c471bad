"""Ranges, curves at evenly spaced points, and the indices of a triangle."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, fields, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ...._primitives.creation import Sampling
from ...._scalar.library.exponential import exp2
from ...._scalar.library.trigonometric import quick_cos
from ...._scalar.table import REAL
from ..loops.elements import reader, writer
from ..runtime.jobs import operands_of, params_of
from .plan import ArangeOperands, CurveOperands, TriangleOperands, TriangleParams

_STRETCH = 1 << 30
"""The indices within so many elements are int32, which every CPU turns into floats in vectors."""


def _real_dtypes(wanted: Wanted) -> list[tuple[str]]:
    return [(of._name,) for of in (dtypes.int64, dtypes.float64, *wanted.dtypes) if of in REAL]


@registered(_real_dtypes, ops=["arange"])
def arange(element: str) -> Any:
    of = dtypes.BY_NAME[element]
    write = writer(of)
    read = reader(dtypes.float64 if of.is_floating_point else dtypes.int64)
    wide, narrow = (np.float64, np.int32) if of.is_floating_point else (np.int64, np.int64)

    @njit(**KERNEL)
    def arange(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(ArangeOperands, job)
        origin = read(ops.start, 0)
        step = read(ops.step, 0)
        while start < stop:
            count = min(stop - start, _STRETCH)
            for j in range(count):
                write(ops.out, start + j, (wide(start) + wide(narrow(j))) * step + origin)
            start += count
        return 0

    return arange


@inlined
def _raised_cosine(x: Any, real: Any, a: float, b: float) -> Any:
    return real(a) - real(b) * quick_cos(real(x))


@inlined
def _blackman(x: Any, real: Any, a: float, b: float) -> Any:
    return real(0.08) * quick_cos(real(2 * x)) - real(0.5) * quick_cos(real(x)) + real(0.42)


_CURVES = {
    "line": inlined(lambda x, real, a, b: x),
    "quotient": inlined(lambda x, real, a, b: x / a),
    "power": inlined(lambda x, real, a, b: exp2(x * a)),
    "raised_cosine": _raised_cosine,
    "blackman": _blackman,
    "bartlett": inlined(lambda x, real, a, b: real(1) - abs(real(x) / real(math.pi) - real(1))),
}
"""Each takes a point, the type in which the dtype is computed, and two coefficients."""


def _curves_and_floats(wanted: Wanted) -> Iterator[tuple[str, str]]:
    yield "line", "float64"  # for `kaiser_window`
    yield from product(_CURVES, [of._name for of in wanted.dtypes if of in dtypes.FLOATS])


@registered(_curves_and_floats, ops=["arange"])
def sample_curve(curve: str, element: str) -> Any:
    of = dtypes.BY_NAME[element]
    write = writer(of)
    real = value_type(of)
    value_at = _CURVES[curve]

    @njit(**KERNEL)
    def sample_curve(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(CurveOperands, job)
        points = fields(Sampling, ops.sampling)
        turn = int(points.turn)
        while start < stop:
            if start < turn:
                origin, steps, end = points.start, np.float64(start), min(stop, turn)
            else:
                origin, steps, end = points.end, start - points.last, stop
            count = min(end - start, _STRETCH)
            for j in range(count):
                x = (steps + np.float64(np.int32(j))) * points.step + origin
                write(ops.out, start + j, value_at(x, real, points.a, points.b))
            start += count
        return 0

    return sample_curve


@registered(ops=["arange"])
@njit(**KERNEL)
def triangle_indices(job: int, start: int, stop: int, scratch: int) -> int:
    """The result's first half has the rows, and its second the columns. A unit is one index."""
    out = words(operands_of(TriangleOperands, job).out)
    params = params_of(TriangleParams, job)
    for half in range(2):
        row = params.first_row
        at = half * params.elements
        while at < min(stop, (half + 1) * params.elements):
            diagonal = row + params.offset
            first = max(diagonal, 0) if params.is_upper else 0
            end = params.columns if params.is_upper else min(diagonal + 1, params.columns)
            for j in range(max(start - at, 0), min(end - first, stop - at)):
                out[at + j] = first + j if half else row
            row += 1
            at += end - first
    return 0
