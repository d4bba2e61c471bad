"""Let Numba compile the scalar functions, and graphs of them, for the CPU and for CUDA."""

import inspect
from collections.abc import Sequence
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import register_jitable

from ..._core.dtypes import dtype, float64, int64
from ..._core.layout import MAX_INT64
from ..._scalar.graph import Graph
from ..._scalar.library import (
    arithmetic,
    complex_elementary,
    complexes,
    exponential,
    parts,
    special,
    trigonometric,
)
from ..._scalar.library.intrinsics import Scalar
from ..._scalar.reductions import Form, Reduction
from . import intrinsics  # it comes last: the modules above make some
from .convert import decode, encode, value_type
from .machine import KERNEL

_PACKAGE = __name__.partition(".")[0]
_registered = set(intrinsics.DEFINED)


def inlined(function: Scalar) -> Scalar:
    """For functions that kernels call. The CUDA simulator runs them as they are."""
    _registered.add(function)
    return register_jitable(forceinline=True, **KERNEL)(function)


def compilable(function: Any) -> Scalar:
    """Make a plain function known to Numba; if it is ours, those of its file that it calls too."""
    if inspect.isfunction(function) and function not in _registered:
        inlined(function)
        if (function.__module__ or "").partition(".")[0] == _PACKAGE:
            for callee in map(function.__globals__.get, function.__code__.co_names):
                if getattr(callee, "__module__", None) == function.__module__:
                    compilable(callee)
    return function


for _module in (
    arithmetic,
    complex_elementary,
    complexes,
    exponential,
    parts,
    special,
    trigonometric,
):
    for _, _function in inspect.getmembers(_module, inspect.isfunction):
        compilable(_function)


class Accumulator:
    """A reduction's row for one dtype of elements, as kernels use it."""

    def __init__(self, row: Reduction, of: dtype) -> None:
        paired, locates = row.paired_join(of), row.form is Form.LOCATE
        self.state, self.has_extra = row.state(of), paired is not None
        self.extra = int64 if locates else self.state
        self.identity = identity = self.state._numpy.type(row.identity(of))
        self.no_extra = self.extra._numpy.type(MAX_INT64 if locates else 0)
        self.step, self.join = step, join = compilable(row.step), compilable(row.join)
        self.paired_join = compilable(paired or (lambda a, extra, b, _: (join(b, a), extra)))
        self.lift = arithmetic.identity if step is join else inlined(lambda x: step(identity, x))
        """From one element to its state."""
        self.finish = compilable(row.finish(of))


def emit_call(
    context: Any, builder: Any, function: Scalar, values: Sequence[Any], of: Sequence[Any]
) -> tuple[Any, Any]:
    """Emit a call, and give its result with that result's Numba type."""
    compilable(function)
    context.refresh()  # it may have been registered since this compilation began
    callee = context.typing_context.resolve_value_type(function)
    called = context.typing_context.resolve_function_type(callee, tuple(of), {})
    args = [context.cast(builder, *each) for each in zip(values, of, called.args)]
    compiled = context.get_function(callee, called)
    result = compiled(builder, args)
    context.add_linking_libs(getattr(compiled, "libs", ()))
    return result, called.return_type


def emit_graph(
    context: Any, builder: Any, graph: Graph, inputs: Sequence[Any], shortcuts: bool = False
) -> tuple[Any, Any]:
    """Emit one element: the result as it is stored, and whether the shortcuts, if taken, apply.

    Every node's result is rounded to its dtype, so a graph gives what its ops give one by one.
    """
    values, dtypes, applies = list(inputs), list(graph.inputs), cgutils.true_bit
    has_doubles = any(signature.result is float64 for _, signature, _ in graph.nodes)

    def cast(arg: int, to: dtype) -> Any:
        if dtypes[arg] is to:
            return values[arg]
        stored = encode(context, builder, values[arg], value_type(dtypes[arg]), to, has_doubles)
        return decode(builder, stored, to)

    for op, signature, args in graph.nodes:
        operands = [cast(arg, to) for arg, to in zip(args, signature.inputs)]
        of, function = list(map(value_type, signature.inputs)), op.function_for(signature)
        if shortcuts and (shortcut := op.shortcut_for(signature)):
            test = emit_call(context, builder, shortcut.applies, operands, of)
            here = context.cast(builder, *test, types.boolean)
            applies, function = builder.and_(applies, here), shortcut.function
        result = emit_call(context, builder, function, operands, of)
        stored = encode(context, builder, *result, signature.result, has_doubles)
        values.append(decode(builder, stored, signature.result))
        dtypes.append(signature.result)
    return stored, applies
