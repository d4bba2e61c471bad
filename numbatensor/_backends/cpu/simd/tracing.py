"""`@unrolled`: let `@njit` code call a Python function of `Value`s, and hold vectors itself.

Numba first asks for the type of the call's result, which a rehearsal on a scrap function finds.
When it then wants the code, the function runs again and its instructions land in the caller.
"""

import inspect
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.datamodel import models
from numba.core.imputils import lower_cast
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, register_model

from ...._jit.codegen.machine import Constant
from ...._jit.codegen.scalars import emit_call
from .value import Trace, Value, builder, splat, traces

_NUMBERS = {
    ir.IntType(1): types.boolean,
    **{ir.IntType(bits): types.Integer(f"int{bits}") for bits in (8, 16, 32, 64)},
    ir.FloatType(): types.float32,
    ir.DoubleType(): types.float64,
}
"""Numba's type for each of LLVM's."""
_ELEMENTS = {of: element for element, of in _NUMBERS.items()}


class VectorType(types.Type):
    """Numba's type for a vector."""

    def __init__(self, element: Any, lanes: int) -> None:
        self.element = element
        self.lanes = lanes
        super().__init__(f"{element}x{lanes}")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, of: VectorType) -> None:
        super().__init__(manager, of, ir.VectorType(_ELEMENTS[of.element], of.lanes))


@contextmanager
def tracing(context: Any, into: Any) -> Iterator[None]:
    """Within this block, operations on `Value`s are emitted by the builder `into`."""
    traces.append(Trace(into, context))
    try:
        yield
    finally:
        traces.pop()


@lower_cast(types.Number, VectorType)
def _number_in_every_lane(context: Any, into: Any, of: Any, to: VectorType, number: Any) -> Any:
    with tracing(context, into):
        return splat(Value(context.cast(into, number, of, to.element)), to.lanes).raw


def numba_type(value: Any) -> Any:
    """Numba's type for what an unrolled function returns: a `Value` or a tuple of them."""
    if isinstance(value, tuple):
        return types.BaseTuple.from_types(list(map(numba_type, value)))
    element = _NUMBERS[value.element]
    return VectorType(element, value.lanes) if value.lanes else element


def _to_python(of: Any, raw: Any) -> Any:
    """An argument as the function sees it. Without `raw`, in a rehearsal, it is undefined."""
    if isinstance(of, types.Literal):
        return of.literal_value
    if isinstance(of, types.BaseTuple):
        raws = [None] * len(of) if raw is None else cgutils.unpack_tuple(builder(), raw)
        items = [_to_python(types.unliteral(each), item) for each, item in zip(of, raws)]
        return of.instance_class(*items) if isinstance(of, types.BaseNamedTuple) else tuple(items)
    wanted = types.int64 if isinstance(of, types.Integer) else of
    if raw is not None:
        return Value(traces[-1].context.cast(builder(), raw, of, wanted))
    if isinstance(of, VectorType):
        return Value(ir.VectorType(_ELEMENTS[of.element], of.lanes)(ir.Undefined))
    return Value(_ELEMENTS[wanted](ir.Undefined))


def _from_python(result: Any, of: Any) -> Any:
    if result is None:
        return traces[-1].context.get_dummy_value()
    if isinstance(result, tuple):
        return traces[-1].context.make_tuple(builder(), of, list(map(_from_python, result, of)))
    return result.raw


@cache
def _result_type(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    if inspect.signature(function).return_annotation is None:
        return types.void
    scrap = ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), []), "rehearsal")
    with tracing(None, ir.IRBuilder(scrap.append_basic_block())):
        return numba_type(function(*[_to_python(each, None) for each in arguments]))


def _teach_numba(
    name: Callable[..., Any],
    function: Callable[..., Any],
    typed_as: Callable[[Sequence[Any]], tuple[Any, ...] | None],
    *lowered_for: tuple[Any, ...],
) -> None:
    """Have calls of `name` run `function`, if `typed_as` gives types for their arguments."""

    class Typing(AbstractTemplate):
        key = staticmethod(name)
        prefer_literal = True

        def generic(self, args: Sequence[Any], keywords: Any) -> Any:
            arguments = None if keywords else typed_as(args)
            return None if arguments is None else _result_type(function, arguments)(*arguments)

    infer_global(name, types.Function(Typing))

    def lower(context: Any, into: Any, signature: Any, args: Any) -> Any:
        with tracing(context, into):
            result = function(*map(_to_python, signature.args, args))
            return _from_python(result, signature.return_type)

    for pattern in lowered_for:
        lower_builtin(name, *pattern)(lower)


def unrolled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make a function of `Value`s one that `@njit` code can call, by position.

    Numbers and vectors arrive as `Value`s, and records and tuples as the same of those. A parameter
    that is annotated `Constant` arrives as a Python int. Other unrolled functions call it as it is.
    """
    parameters = inspect.signature(function).parameters.values()
    constants = {k for k, each in enumerate(parameters) if each.annotation is Constant}

    def typed_as(args: Sequence[Any]) -> tuple[Any, ...] | None:
        if not all(isinstance(args[k], types.Literal) for k in constants):
            return None
        return tuple([of if k in constants else types.unliteral(of) for k, of in enumerate(args)])

    _teach_numba(function, function, typed_as, (types.VarArg(types.Any),))
    return function


def call_scalar(function: Callable[..., Any], *operands: Value) -> Value:
    """Call a function of the scalar library, whose result has the type of its first operand."""
    context = traces[-1].context
    if context is None:
        return operands[0]
    raws = [each.raw for each in operands]
    result, of = emit_call(context, builder(), function, raws, list(map(numba_type, operands)))
    return Value(context.cast(builder(), result, of, numba_type(operands[0])))


def _with_a_vector(args: Sequence[Any]) -> tuple[Any, ...] | None:
    has_vector = any(isinstance(each, VectorType) for each in args)
    return tuple(map(types.unliteral, args)) if has_vector else None


def _give_vectors_operators() -> None:
    pairs = (VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType)
    for name in ("add", "sub", "mul", "truediv", "and", "or", "xor", "lshift", "rshift"):
        plain = getattr(operator, f"__{name}__")
        _teach_numba(plain, plain, _with_a_vector, *pairs)
        _teach_numba(getattr(operator, f"__i{name}__"), plain, _with_a_vector, *pairs)
    for each in (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne):
        _teach_numba(each, each, _with_a_vector, *pairs)
    for unary in (operator.neg, operator.invert, abs):
        _teach_numba(unary, unary, _with_a_vector, (VectorType,))


_give_vectors_operators()
