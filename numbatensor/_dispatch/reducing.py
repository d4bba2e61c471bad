"""Run reductions and scans."""

import math
import struct
from functools import partial
from typing import Any

from .._backends.cpu.reduce.plan import running_extreme
from .._core.dtypes import dtype, int64
from .._core.layout import row_major
from .._fusion import recording
from .._fusion.recorder import Pending
from .._primitives import reduction
from .._primitives.reduction import Axes, Reducer
from .._scalar.reductions import Reduction, TypedReduction
from .._tensor.tensor import Tensor, allocate, recorders
from .elementwise import apply
from .legacy import plan, produce

_double = struct.Struct("d").pack


def reduced(
    how: Reducer,
    input: Tensor,
    dim: Axes,
    keepdim: bool,
    to: dtype | None = None,
    other: Tensor | None = None,
    correction: float = 0,
) -> Tensor:
    """`other` is the second operand of the prologue, if that has one."""
    settings = dim, keepdim, to, correction
    if other is None and not recorders:
        launch, layout, ttype, finish = plan(
            reduction.reduce, how, settings, input._type, input._layout
        )
        return produce(launch, layout, ttype, input._address, finish)
    if other is not None and not recorders:
        types, layouts = (input._type, other._type), (input._layout, other._layout)
        launch, layout, ttype, finish = plan(reduction.reduce_two, how, settings, types, layouts)
        return produce(launch, layout, ttype, input._address, other._address, finish)
    (launch, layout, ttype, finish), operands = _planned(how, settings, input, other)
    return produce(launch, layout, ttype, *operands, finish)


def located(how: Reducer, input: Tensor, dim: int | None, keepdim: bool, with_values: bool) -> Any:
    """The indices of the extremes, with their values first if those are wanted."""
    settings = dim, bool(keepdim), None, 0
    (launch, layout, ttype, _), operands = _planned(how, settings, input, None)
    if with_values or not 0 < layout.numel * 8 <= ttype.inline_bytes:
        values = allocate(layout, input._type)
        indices = produce(launch, layout, ttype, *operands, values._address, 0)
        return (values, indices) if with_values else indices
    return produce(launch, layout, ttype, *operands, bytearray(layout.numel * 8), 0)


def _planned(how: Reducer, settings: Any, input: Tensor, other: Tensor | None) -> tuple[Any, Any]:
    """The plan and its inputs. The chain of a pending tensor becomes the prologue."""
    if other is None and type(input) is not Pending:
        return plan(reduction.reduce, how, settings, input._type, input._layout), (input._address,)
    tensors = (input,) if other is None else (input, other)
    typed = reduction.typed(how, settings[2], *[each._type for each in tensors])
    over = partial(plan, reduction.over, how, settings)
    if Pending in map(type, tensors):
        elements = apply(how.prologue, None, *tensors) if how.prologue else input
        if found := recording.as_one_loop(how.name, elements, typed.element):
            loop, operands = found
            return over(typed._replace(prologue=loop.typed), input._type, *loop.layouts), operands
    layouts = [each._layout for each in tensors]
    return over(typed, input._type, *layouts), [each._address for each in tensors]


def running(how: Reduction, input: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """`cummax` or `cummin` on the CPU, of a contiguous tensor that has a dimension and elements."""
    ttype, layout = input._type, row_major(input._layout.shape)
    indices, line = allocate(layout, ttype.siblings[int64]), layout.shape[dim]
    launch, gap = running_extreme(how.name, ttype.dtype), math.prod(layout.shape[dim + 1 :])
    return produce(launch, layout, ttype, indices._address, input._address, line, gap), indices


def scanned(how: Reduction, input: Tensor, dim: int, to: dtype) -> Any:
    """None for a softmax that has no kernel."""
    launch, layout, ttype = plan(reduction.scan, how, dim, to, input._type, input._layout)
    if launch and type(input) is Pending and ttype is input._type:
        written = layout.numel * ttype.width
        if found := recording.as_one_loop(how.name, input, to, written):
            loop, operands = found
            typed = TypedReduction(how, loop.typed, to)
            if fused := plan(reduction.fused_scan, typed, dim, ttype, layout, *loop.layouts):
                return produce(fused, layout, ttype, *operands)
    return launch and produce(launch, layout, ttype, input._address)
