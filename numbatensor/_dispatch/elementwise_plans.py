"""Elementwise ops. An operand is described by its type, which for a number is its class, and by its
layout, which for a number is `NUMBER`."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from .._backends.interface import Backend, Loop, launch_for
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
from .._planner import nest
from .._primitives.elementwise import signature_of
from .._scalar import rules
from .._scalar.op import Op, TypedOp
from .._tensor.types import HOST, HOST_TYPES

OperandType = TensorType | type
_SINGLE = dtypes.float32


@dataclass(frozen=True, slots=True)
class Typing:
    """What follows from the operands' types alone."""

    typed: TypedOp
    ttype: TensorType
    """The output's."""
    packers: tuple[Packer | None, ...]
    """How to turn each operand that is not on the device into bytes."""
    singles: int
    """A bit for each that is a number, and becomes a float32."""
    mixed: tuple[dtype, ...]
    """Two dtypes that strict mode would not combine, if any; then the output's if it is one."""
    divides: bool
    """Whether a zero on the right is an error."""
    converts: bool
    """Whether some tensor is not of the dtype that the op wants."""
    widest: int
    """Of the operands' elements, in bytes."""
    loop: Loop


def term(of: OperandType, zero_dim: bool) -> Term:
    if isinstance(of, TensorType):
        return Term(of.dtype, Weight.ZERO_DIM if zero_dim else Weight.TENSOR)
    return Term(number_dtype(of), Weight.NUMBER)


@caches.plans
def typing(op: Op, out: TensorType | None, zero_dims: int, *types: OperandType) -> Typing | None:
    """`zero_dims` is a bit mask. There is none unless all are tensors or plain Python numbers."""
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
def contiguous(op: Op, out: TensorType | None, *types: OperandType) -> tuple[Any, Any, int]:
    """For numbers, and tensors of one standard layout: a launch for any count, the typing, and
    the widest element. There is no launch if the answer depends on more than the types."""
    types = types[: op.arity]
    # Numbers alone give a 0-d result, and of tensors on two devices some may be 0-d.
    devices = {of.backend for of in types if isinstance(of, TensorType)}
    is_settled = len(devices) == 1 and (out is None or out.backend in devices)
    found = typing(op, out, 0, *types) if is_settled else None
    if found is None:
        return None, None, 0
    strides = (1, *[int(isinstance(of, TensorType)) for of in types])
    launch = found.loop.flat(strides)
    return launch, found, found.widest


@caches.plans
def flat(op: Op, out: TensorType | None, *described: Any) -> tuple[Any, Any, int]:
    """The same where the layouts are known to be `FLAT`, or 0-d as in `x / x.max()`."""
    layouts = described[1 : 2 * op.arity : 2]
    found = typing(op, out, _zero_dims(layouts), *described[: 2 * op.arity : 2])
    if found is None:
        return None, None, 0
    strides = (1, *[int(each is FLAT) for each in layouts])
    return found.loop.flat(strides), found, found.widest


def _zero_dims(layouts: Sequence[Layout]) -> int:
    return sum([1 << k for k, each in enumerate(layouts) if each is SCALAR])


def outline(op: Op, out: TensorType | None, *described: Any) -> tuple[Any, Layout]:
    """The part of a plan that needs no kernel: the typing, and the layout of a new result."""
    layouts = described[1::2]
    found = typing(op, out, _zero_dims(layouts), *described[::2])
    return found, _result(op, found, layouts) if found else NUMBER


def _result(op: Op, found: Typing, layouts: Sequence[Layout]) -> Layout:
    if found.converts:
        # PyTorch converts such operands first, and the result follows the strides of the copies.
        _, (_, wanted), (_, *stored) = found.typed
        pairs = zip(layouts, stored, wanted)
        layouts = [each if have is want else like(each, None, "") for each, have, want in pairs]
    if op.rule is rules.scaled or op.rule is rules.finely_scaled:
        layouts = layouts[:-1]
    shape = broadcast_shape(layouts, op.called or op.name)
    return row_major(shape) if op.row_major else elementwise_layout(shape, layouts)


def strided(op: Op, out: TensorType | None, target: Layout, *described: Any) -> tuple[Any, ...]:
    """For any layouts: a launch, the typing, how far apart an input must lie from the output to be
    sure not to overlap it, and the result's layout. If `out` cannot take that, no launch.

    `target` is the layout of `out`, or without one a guess at the result's.
    """
    inputs, types = described[1 : 2 * op.arity : 2], described[: 2 * op.arity : 2]
    found = typing(op, out, SCALAR in inputs and _zero_dims(inputs), *types)
    if found is None:
        return None, None, 0, NUMBER

    for each in inputs:
        if not (each.is_standard or each is NUMBER):
            break
    else:  # the result is standard too, and usually has the shape of the target
        guessed = target.is_standard and target in inputs
        if guessed and (loops := nest.merge(target.shape, None, target, *inputs)):
            return found.loop.strided(loops), found, target.numel * found.widest, target
        if out is None:
            layout = row_major(broadcast_shape(inputs, op.called or op.name))
            return (
                found.loop.strided(nest.merge(layout.shape, None, layout, *inputs)),
                found,
                0,
                layout,
            )

    layout, apart = target, 0
    if out is None:
        layout = _result(op, found, inputs)
    elif broadcast_shape(inputs, op.called or op.name) != target.shape or overlaps_itself(target):
        return None, found, 0, _result(op, found, inputs)
    else:
        for of, each in zip(found.typed.stored[1:], inputs):
            apart = max(apart, reach(target, out.width, each, of.itemsize))
    return launch_for(found.loop.strided, layout, inputs), found, apart, layout
