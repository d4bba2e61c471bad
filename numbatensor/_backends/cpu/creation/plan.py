"""The plans of ranges, sampled curves and triangles."""

from typing import NamedTuple

from ...._primitives.creation import Arange, SampleCurve, TriangleIndices
from ...._primitives.spec import Operand, Spec
from ...interface import Launch
from .. import implements, kernel
from ..runtime.launcher import launch_of


class ArangeOperands(NamedTuple):
    out: Operand
    start: Operand
    step: Operand


@implements(Arange)
def plan_arange(_: Arange, out: Spec, start: Spec, step: Spec) -> Launch:
    task = kernel("creation.ranges", "arange", out.dtype._name)
    return launch_of(task, ArangeOperands(out=out, start=start, step=step), traffic=8)


class CurveOperands(NamedTuple):
    out: Operand
    sampling: Operand


@implements(SampleCurve)
def plan_sample_curve(sample: SampleCurve, out: Spec, sampling: Spec) -> Launch:
    task = kernel("creation.ranges", "sample_curve", sample.curve, out.dtype._name)
    traffic = 8 if sample.curve == "line" else 32
    return launch_of(task, CurveOperands(out=out, sampling=sampling), traffic=traffic)


class TriangleParams(NamedTuple):
    elements: int
    first_row: int
    """The first that has an element."""
    columns: int
    offset: int
    is_upper: int


class TriangleOperands(NamedTuple):
    out: Operand


@implements(TriangleIndices)
def plan_triangle_indices(triangle: TriangleIndices, out: Spec) -> Launch:
    params = TriangleParams(
        elements=out.shape[1],
        first_row=0 if triangle.is_upper else max(-triangle.offset, 0),
        columns=triangle.columns,
        offset=triangle.offset,
        is_upper=triangle.is_upper,
    )
    task = kernel("creation.ranges", "triangle_indices")
    return launch_of(task, TriangleOperands(out=out), params, traffic=8)
