"""Run reductions and scans. Inside a compiled function, a pending input becomes their prologue."""

import math
from typing import Any

from .._core.dtypes import dtype
from .._core.numbers import pack_checked
from .._fusion import recording
from .._fusion.recorder import Pending
from .._primitives.reduction import Axes, Chain, Reduce, Reducer, Scan, type_reduction
from .._primitives.spec import Spec
from .._scalar.reductions import Reduction, TypedReduction
from .._tensor.tensor import Tensor, allocate, recorders
from .copying import fill
from .elementwise import apply
from .runner import has_kernel, run

_new = tuple.__new__
"""It makes a primitive from all its fields, at half the cost of calling the class."""


def run_reduce(
    reducer: Reducer,
    input: Tensor,
    dim: Axes,
    keepdim: bool,
    to: dtype | None = None,
    other: Tensor | None = None,
    correction: float = 0,
) -> Any:
    """The result of `Reduce`. `other` is the second operand of the prologue, if that has one."""
    primitive = _new(Reduce, (reducer, dim, keepdim, to, correction, None))
    if other is None and input._layout.numel and not recorders:
        return run(primitive, input)
    inputs = (input,) if other is None else (input, other)
    if not (input._layout.numel and inputs[-1]._layout.numel):
        return _reduce_nothing(primitive, inputs)
    if Pending in map(type, inputs):
        typed = type_reduction(reducer, to, *[each._type for each in inputs])
        elements = apply(reducer.prologue, None, *inputs) if reducer.prologue else input
        if found := recording.as_one_loop(reducer.name, elements, typed.element):
            loop, addresses = found
            chain = Chain(typed._replace(prologue=loop.typed), tuple(loop.layouts), input._type)
            return run(primitive._replace(chain=chain), *addresses)
    return run(primitive, *inputs)


def _reduce_nothing(primitive: Reduce, inputs: tuple[Tensor, ...]) -> Any:
    """Where there are no lines, or no elements in them. An average of none is NaN."""
    specs = [Spec(each._type, each._layout) for each in inputs]
    out, *others = primitive.results(*specs)
    result = allocate(out.layout, out.ttype)
    if out.numel:
        shape, lines = primitive.lines(specs)
        identity = primitive.reducer.reduction.identity(lines.typed.element)
        value = identity if primitive.divisor(shape, out) else math.nan
        fill(result, pack_checked("", value, out.dtype))
    return (result, allocate(out.layout, others[0].ttype)) if others else result


def run_scan(kind: type[Scan], reduction: Reduction, input: Tensor, dim: int, to: dtype) -> Tensor:
    """The result of `Scan` or `Softmax`."""
    primitive = _new(kind, (reduction, dim, to, None))
    if type(input) is Pending and to is input._type.dtype and has_kernel(primitive, input):
        written = input._layout.numel * to.itemsize
        if found := recording.as_one_loop(reduction.name, input, to, written):
            loop, addresses = found
            typed = TypedReduction(reduction, loop.typed, to)
            fused = primitive._replace(chain=Chain(typed, tuple(loop.layouts), input._type))
            if has_kernel(fused, *addresses):  # the chain's buffers may not fit
                return run(fused, *addresses)
    return run(primitive, input)
