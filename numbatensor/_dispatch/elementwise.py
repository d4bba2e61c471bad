"""Run an elementwise op."""

from collections.abc import Callable, Sequence
from functools import partial
from types import NoneType
from typing import Any

import numpy as np

from .._core import caches
from .._core.arguments import type_name
from .._core.layout import FLAT, NUMBER, SCALAR, Layout
from .._core.numbers import Number, as_number
from .._core.promotion import check_mixing
from .._core.tensor_types import TensorType
from .._fusion import recording
from .._scalar.op import Op
from .._tensor.overrides import PLAIN_OPERANDS, PLAIN_TENSORS
from .._tensor.tensor import Tensor, check_tensor, scopes
from .access import check_writable
from .copying import apart_or_same, copy_as
from .elementwise_plans import (
    NO_PLAN,
    LoopPlan,
    Typing,
    plan_by_types,
    plan_flat,
    plan_result,
    plan_strided,
)
from .host import from_numpy
from .masks import all_nonzero
from .native.binding import KEY_WORDS, ROUTES, Route, bind_kernel
from .outputs import write_out
from .producing import plan, produce
from .traces.kinds import remembered


def _plan_route(op: Op, out: Any, target: Layout, described: tuple[Any, ...]) -> LoopPlan:
    """`out` is its tensor type, or else its class."""
    if type(out) is not TensorType:
        if out is not NoneType:
            return NO_PLAN
        out = None
    layouts = described[1::2]
    if FLAT in layouts:
        return plan_flat(op, out, *described)
    if {target, *layouts} <= {NUMBER, SCALAR}:
        return plan_by_types(op, out, *described[::2])
    return plan_strided(op, out, target, *described)


def _route(op: Op, out: Any, target: Layout, *described: Any) -> tuple[Any, ...]:
    """The arguments, which are a key, and then a `Route` for the calls that they describe."""
    launch, typing, reach, layout = _plan_route(op, out, target, described)
    if launch is None or typing.divides:
        return op, out, target, *described, *_CLOSED
    check = partial(check_mixing, op.public_name, *typing.mixed) if typing.mixed else None
    route = Route(
        launch=launch,
        ttype=typing.ttype,
        layout=layout,
        reach=reach,
        check=check,
        arity=op.arity,
        packers=typing.packers,
        singles=typing.singles,
    )
    return op, out, target, *described, *route


def _record(op: Op, out: Tensor | None, *given: Any) -> Tensor | None:
    """If a compiled function may want the call to wait: the result, or None to run it now."""
    if out is not None:
        return _apply_unrouted(op, out, *given)
    given = given[: op.arity]
    return _defer(op, None, given) if recording.may_want(given) else None


def _apply_unrouted(op: Op, out: Tensor | None, *given: Any) -> Tensor:
    return apply_all(op, out, *given[: op.arity])


def _forget_routes() -> None:
    _routes[:] = [(None,) * KEY_WORDS] * ROUTES


_CLOSED = Route(launch=None)
_routes: list[tuple[Any, ...]] = []
_forget_routes()
caches.on_forgetting_plans(_forget_routes)

apply: Callable[..., Tensor] = bind_kernel(
    "routes",
    "apply",
    _apply_unrouted,
    routes=_routes,
    route=remembered(_route),
    recorded=_record,
    otherwise=_apply_unrouted,
)
"""`apply(op, out, *operands)`: `apply_all` for up to three operands.

Most calls need no more than their plan. Compiled code keeps that as a route, and runs them.
"""


def apply_all(op: Op, out: Tensor | None, *given: Any) -> Tensor:
    """`op` of any number of operands, as a new tensor or in `out`."""
    may_wait = scopes and (recording.may_want(given) if out is None else recording.may_replace(out))
    if may_wait and (pending := _defer(op, out, given)) is not None:
        return pending
    if out is None and op.arity > 3 and (result := _apply_to_one_layout(op, given)) is not None:
        return result
    operands, described = _describe(op, given)
    if out is None:
        launch, typing, _, layout = plan(plan_strided, op, None, NUMBER, *described)
        values = _pack_operands(typing, operands, layout.numel)
        return produce(launch, layout, typing.ttype, *map(_address, values))

    name = op.public_name
    ttype = check_tensor(out, name, "out")._type
    launch, typing, _, layout = plan(plan_strided, op, ttype, out._layout, *described)
    if layout.shape != out._layout.shape:
        if any(operand is out for operand in operands):
            raise RuntimeError(
                f"{name}(): output with shape {list(out._layout.shape)} doesn't match the "
                f"broadcast shape {list(layout.shape)}"
            )
        return write_out(out, layout, name, lambda target: apply_all(op, target, *operands))
    check_writable(out, name)
    values = _pack_operands(typing, operands, layout.numel)
    for position, value in enumerate(values):
        if isinstance(value, Tensor) and (safe := apart_or_same(value, out)) is not value:
            return apply_all(op, out, *operands[:position], safe, *operands[position + 1 :])
    launch(layout.numel, out._address, *map(_address, values))
    return out


def _apply_to_one_layout(op: Op, given: Sequence[Any]) -> Tensor | None:
    """`op` without a plan, if its operands are numbers, and tensors of one standard layout."""
    layout = NUMBER
    types, values = [], []
    for each in given:
        if type(each) not in PLAIN_TENSORS:
            types.append(type(each))
            values.append(each)
        elif each._layout is layout or layout is NUMBER:
            layout = each._layout
            types.append(each._type)
            values.append(each._address)
        else:
            return None
    if layout is NUMBER or not layout.is_standard:
        return None
    launch, typing, _, _ = plan_by_types(op, None, *types)
    if launch is None or typing.mixed or typing.divides:
        return None
    for position, pack in enumerate(typing.packers):
        if pack:
            values[position] = pack(values[position])
    return produce(launch, layout, typing.ttype, *values)


def as_operand(value: object) -> Tensor | Number | None:
    """A tensor or a plain Python number, if `value` can stand for one."""
    if isinstance(value, Tensor):
        return value
    return from_numpy(value) if isinstance(value, np.ndarray) else as_number(value)


def _describe(op: Op, given: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """The operands as tensors and plain numbers, and the type and the layout of each."""
    operands: list[Any] = []
    described: list[Any] = []
    for each in given:
        operand = each if type(each) in PLAIN_OPERANDS else as_operand(each)
        if isinstance(operand, Tensor):
            described += operand._type, operand._layout
        elif operand is not None:
            described += type(operand), NUMBER
        else:
            raise TypeError(
                f"{op.public_name}(): expected a Tensor or a number, got {type_name(each)}"
            )
        operands.append(operand)
    return operands, described


def _address(value: Tensor | bytes) -> int | bytes:
    return value if isinstance(value, bytes) else value._address


def _pack_operands(typing: Typing, operands: list[Any], count: int) -> list[Any]:
    """The operands as tensors on the device and as bytes, once their values have been checked."""
    op, (result, _), _ = typing.typed
    if typing.mixed:
        check_mixing(op.public_name, *typing.mixed)
    values = operands.copy()
    for position, pack in enumerate(typing.packers):
        if pack:
            values[position] = pack(getattr(values[position], "_address", values[position]))
    if typing.divides and count:
        divisor = operands[1]
        if isinstance(divisor, Tensor) and not divisor._layout.ndim:  # it may wrap to zero
            divisor = copy_as(divisor, SCALAR, divisor._type.siblings[result])
        if not (all_nonzero(divisor) if isinstance(divisor, Tensor) else any(values[1])):
            raise RuntimeError(f"{op.public_name}(): ZeroDivisionError: integer division by zero")
    return values


def _defer(op: Op, out: Tensor | None, given: Sequence[Any]) -> Tensor | None:
    """Inside a compiled function, the result as a pending tensor, if it is worth waiting for.

    Every check is made now, so that errors come where they would have come anyway.
    """
    operands, described = _describe(op, given)
    _, typing, _, layout = plan(plan_result, op, None if out is None else out._type, *described)
    if out is None and not recording.wants(layout.numel, typing.ttype, operands):
        return None
    if out is not None and layout.shape != out.shape:
        return None
    values = _pack_operands(typing, operands, layout.numel)
    if out is None:
        return recording.defer(op.public_name, typing.typed, values, layout, typing.ttype)
    return out if recording.replace(op.public_name, typing.typed, values, out) else None
