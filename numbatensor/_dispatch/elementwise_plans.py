"""The plans of elementwise ops: their dtypes, the result's layout, and the launch.

An operand is *described* by its type and its layout. A number has its class, and `NUMBER`.
Whatever depends on no size is cached by itself, so that a new shape finds it ready.
"""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from .._backends.interface import Backend, Launch, Loop, launch_for
from .._backends.registry import loop_on
from .._core import caches, dtypes
from .._core.broadcasting import broadcast_shape
from .._core.dtypes import Category, dtype
from .._core.formats import elementwise_layout, like
from .._core.layout import FLAT, NUMBER, SCALAR, Layout, row_major
from .._core.numbers import NUMBER_TYPES, PACKERS, Packer, pack_checked
from .._core.overlap import overlaps_itself, reach
from .._core.promotion import Term, Weight, number_dtype
from .._core.tensor_types import TensorType, same_device
from .._primitives.elementwise import signature_of
from .._scalar import rules
from .._scalar.op import Op, TypedOp
from .._tensor.types import HOST, HOST_TYPES

OperandType = TensorType | type
_SINGLE = dtypes.float32


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Typing:
    """What follows from the operands' types alone."""

    typed: TypedOp
    ttype: TensorType
    """The type of the output."""
    packers: tuple[Packer | None, ...]
    """How to turn each operand that is not on the device into bytes."""
    singles: int
    """A bit for each operand that is a number, and becomes a float32."""
    mixed: tuple[dtype, ...]
    """Two dtypes that strict mode would not combine, if any; then the output's if it is one."""
    divides: bool
    """Whether a zero on the right is an error."""
    converts: bool
    """Whether some tensor is not of the dtype that the op wants."""
    widest: int
    """The bytes in the widest element of any operand."""
    loop: Loop


class LoopPlan(NamedTuple):
    launch: Launch | None
    """None if this way of planning does not suit the operands."""
    typing: Any
    """The `Typing`, or None if an operand is neither a tensor nor a plain number."""
    reach: int
    """How far from the output an input is sure not to overlap it. With no layouts, per element."""
    layout: Layout
    """The layout of the result, if the operands' layouts were given."""


_new_plan = partial(tuple.__new__, LoopPlan)  # at a third of the cost of `LoopPlan(...)`
NO_PLAN = LoopPlan(launch=None, typing=None, reach=0, layout=NUMBER)


def term(of: OperandType, zero_dim: bool) -> Term:
    if isinstance(of, TensorType):
        return Term(of.dtype, Weight.ZERO_DIM if zero_dim else Weight.TENSOR)
    return Term(number_dtype(of), Weight.NUMBER)


@caches.plans
def type_operands(
    op: Op, out: TensorType | None, zero_dims: int, *types: OperandType
) -> Typing | None:
    """None unless all are tensors or plain numbers. `zero_dims` has a bit for each 0-d tensor."""
    if not all(isinstance(of, TensorType) or of in NUMBER_TYPES for of in types):
        return None
    terms = [term(of, bool(zero_dims >> k & 1)) for k, of in enumerate(types)]
    signature = signature_of(op, terms, out)
    # A 0-d CPU tensor goes with any device, as a number does.
    placed = ([out] if out else []) + [
        of
        for of, (_, weight) in zip(types, terms)
        if isinstance(of, TensorType) and (weight is Weight.TENSOR or of.backend is not HOST)
    ]
    same_device(op.public_name, placed)
    ttype = out or (placed[0].siblings if placed else HOST_TYPES)[signature.result]

    stored = [getattr(of, "dtype", to) for of, to in zip(types, signature.inputs)]
    packers = [_packer(op, of, to, ttype.backend) for of, to in zip(types, stored)]
    values = types[1:] if op.rule in rules.MASKED else () if op.is_step else types
    present = tuple(dict.fromkeys(of.dtype for of in values if isinstance(of, TensorType)))
    mixed = present[:2] if len(present) > 1 else ()
    typed = TypedOp(op, signature, (ttype.dtype, *stored))
    return Typing(
        typed,
        ttype,
        tuple(packers),
        sum([1 << k for k, of in enumerate(types) if of in NUMBER_TYPES and stored[k] is _SINGLE]),
        mixed + (out.dtype,) if out and out.dtype in mixed else mixed,
        divides=op.divides and signature.result._category is Category.INTEGER,
        converts=tuple(stored) != signature.inputs,
        widest=max([of.itemsize for of in typed.stored]),
        loop=loop_on(ttype.backend, typed),
    )


def _packer(op: Op, of: OperandType, to: dtype, backend: Backend) -> Packer | None:
    if isinstance(of, TensorType):
        return None if of.backend is backend else partial(ctypes.string_at, size=of.width)
    if op.numbers_must_fit:
        name, lenient = op.public_name, not op.halves_must_fit
        return lambda value: pack_checked(name, value, to, lenient)
    return PACKERS[to]


@caches.plans
def plan_by_types(op: Op, out: TensorType | None, *types: OperandType) -> LoopPlan:
    """A launch for any count, on numbers and on tensors of one standard layout.

    There is none if the answer depends on more than the types: numbers alone give a 0-d result, and
    of tensors on two devices some may be 0-d.
    """
    types = types[: op.arity]
    devices = {of.backend for of in types if isinstance(of, TensorType)}
    is_settled = len(devices) == 1 and (out is None or out.backend in devices)
    typing = type_operands(op, out, 0, *types) if is_settled else None
    if typing is None:
        return NO_PLAN
    strides = (1, *[int(isinstance(of, TensorType)) for of in types])
    return LoopPlan(typing.loop.flat(strides), typing, typing.widest, SCALAR)


@caches.plans
def plan_flat(op: Op, out: TensorType | None, *described: Any) -> LoopPlan:
    """A launch for any count, where each layout is `FLAT`, or 0-d as in `x / x.max()`."""
    layouts = described[1 : 2 * op.arity : 2]
    typing = type_operands(op, out, _zero_dims(layouts), *described[: 2 * op.arity : 2])
    if typing is None:
        return NO_PLAN
    strides = (1, *[int(each is FLAT) for each in layouts])
    return LoopPlan(typing.loop.flat(strides), typing, typing.widest, SCALAR)


def _zero_dims(layouts: Sequence[Layout]) -> int:
    return sum([1 << k for k, each in enumerate(layouts) if each is SCALAR])


def plan_result(op: Op, out: TensorType | None, *described: Any) -> LoopPlan:
    """The part of a plan that needs no kernel: the typing, and the layout of a new result."""
    layouts = described[1::2]
    typing = type_operands(op, out, _zero_dims(layouts), *described[::2])
    return LoopPlan(None, typing, 0, _result_layout(op, typing, layouts)) if typing else NO_PLAN


def _result_layout(op: Op, typing: Typing, layouts: Sequence[Layout]) -> Layout:
    if typing.converts:
        # PyTorch converts such operands first, and the result follows the strides of the copies.
        pairs = zip(layouts, typing.typed.stored[1:], typing.typed.signature.inputs)
        layouts = [each if have is want else like(each, None, "") for each, have, want in pairs]
    if op.rule is rules.scaled or op.rule is rules.finely_scaled:
        layouts = layouts[:-1]
    shape = broadcast_shape(layouts, op.called or op.name)
    return row_major(shape) if op.row_major else elementwise_layout(shape, layouts)


def plan_strided(op: Op, out: TensorType | None, target: Layout, *described: Any) -> LoopPlan:
    """A launch for any layouts; or none, if `out` cannot take the result.

    `target` is the layout of `out`, and without one is ignored.
    """
    types, inputs = described[: 2 * op.arity : 2], described[1 : 2 * op.arity : 2]
    typing = type_operands(op, out, SCALAR in inputs and _zero_dims(inputs), *types)
    if typing is None:
        return NO_PLAN
    prepare = typing.loop.strided
    if out is None:
        layout = _result_layout(op, typing, inputs)
        return _new_plan((launch_for(prepare, layout, inputs), typing, 0, layout))
    if broadcast_shape(inputs, op.called or op.name) != target.shape or overlaps_itself(target):
        return _new_plan((None, typing, 0, _result_layout(op, typing, inputs)))
    apart = 0
    for of, each in zip(typing.typed.stored[1:], inputs):
        apart = max(apart, reach(target, out.width, each, of.itemsize))
    return _new_plan((launch_for(prepare, target, inputs), typing, apart, target))
