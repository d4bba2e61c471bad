"""Run reductions and scans."""

from typing import Any

from .._core.dtypes import dtype
from .._fusion import recording
from .._fusion.recorder import Pending
from .._primitives import reduction
from .._primitives.reduction import Axes, Reducer
from .._scalar.reductions import Reduction
from .._tensor.tensor import Tensor, allocate, recorders
from .elementwise import apply
from .runner import plan, produce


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
    (launch, layout, ttype, finish), operands = _planned(how, settings, input, other)
    return produce(launch, layout, ttype, *operands, finish)


def located(how: Reducer, input: Tensor, dim: int | None, keepdim: bool, with_values: bool) -> Any:
    """The indices of the extremes, with their values first if those are wanted."""
    (launch, layout, ttype, _), operands = _planned(how, (dim, keepdim, None, 0), input, None)
    if with_values or not 0 < layout.numel * 8 <= ttype.inline_bytes:
        values = allocate(layout, input._type)
        indices = produce(launch, layout, ttype, *operands, values._address, 0)
        return (values, indices) if with_values else indices
    return produce(launch, layout, ttype, *operands, bytearray(layout.numel * 8), 0)


def _planned(how: Reducer, settings: Any, input: Tensor, other: Tensor | None) -> tuple[Any, Any]:
    """The plan and its inputs. The chain of a pending tensor becomes the prologue."""
    if type(input) is Pending or type(other) is Pending:
        types = (input._type,) if other is None else (input._type, other._type)
        typed = reduction.typed(how, settings[2], *types)
        elements = (
            apply(how.prologue, None, input, 0 if other is None else other)
            if how.prologue
            else input
        )
        if found := recording.as_one_loop(how.name, elements, typed.element):
            loop, operands = found
            typed = typed._replace(prologue=loop.typed)
            return plan(reduction.over, how, settings, typed, input._type, *loop.layouts), operands
    if other is None:
        return plan(reduction.reduce, how, settings, input._type, input._layout), (input._address,)
    described = input._type, input._layout, other._type, other._layout
    return plan(reduction.reduce, how, settings, *described), (input._address, other._address)


def scanned(how: Reduction, input: Tensor, dim: int, to: dtype) -> Any:
    """None for a softmax that has no kernel."""
    launch, layout, ttype = plan(reduction.scan, how, dim, to, input._type, input._layout)
    return launch and produce(launch, layout, ttype, input._address)
