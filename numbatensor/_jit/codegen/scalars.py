"""Let Numba compile the scalar functions, and graphs of them, for the CPU and for CUDA."""

import inspect
from collections.abc import Sequence
from functools import cache
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import register_jitable

from ..._scalar.graph import Graph
from ..._scalar.library import arithmetic, complexes, exponential, parts, trigonometric
from ..._scalar.library.intrinsics import Scalar
from . import intrinsics  # noqa: F401 (it comes last: the modules above make some primitives)
from .convert import decode, encode, value_type

inlined = register_jitable(forceinline=True, error_model="numpy", _nrt=False)

for _module in (arithmetic, complexes, exponential, parts, trigonometric):
    for _, _function in inspect.getmembers(_module, inspect.isfunction):
        if _function.__module__ == _module.__name__:
            inlined(_function)


@cache
def compilable(function: Scalar) -> Scalar:
    """Any op's function: that of a user is made known to Numba on its first use."""
    is_ours = (function.__module__ or "").startswith(
        (__name__.split(".")[0] + ".", "_operator", "builtins")
    )
    return function if is_ours else inlined(function)


def emit_call(
    context: Any, builder: Any, function: Scalar, values: Sequence[Any], of: Sequence[Any]
) -> tuple[Any, Any]:
    """Emit a call, and give its result with that result's Numba type."""
    context.refresh()  # a user's function may have been registered since this compilation began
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
    for op, signature, args in graph.nodes:
        operands = [
            values[arg]
            if dtypes[arg] is to
            else decode(
                builder, encode(context, builder, values[arg], value_type(dtypes[arg]), to), to
            )
            for arg, to in zip(args, signature.inputs)
        ]
        of, function = (
            list(map(value_type, signature.inputs)),
            compilable(op.function_for(signature)),
        )
        if shortcuts and (shortcut := op.shortcut_for(signature)):
            here = context.cast(
                builder, *emit_call(context, builder, shortcut.applies, operands, of), types.boolean
            )
            applies, function = builder.and_(applies, here), shortcut.function
        result = emit_call(context, builder, function, operands, of)
        stored = encode(context, builder, *result, signature.result)
        values.append(decode(builder, stored, signature.result))
        dtypes.append(signature.result)
    return stored, applies
