"""Elementwise ops. An operand is described by its type, which for a number is its class, and by its
layout, which for a number is `NUMBER`."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from .._backends.interface import Backend, Launch
from .._core import dtypes
from .._core.broadcasting import broadcast_shape
from .._core.dtypes import Category, dtype
from .._core.formats import elementwise_layout, like
from .._core.layout import NUMBER, Layout, row_major
from .._core.numbers import NUMBER_TYPES, PACKERS, Packer, pack_checked
from .._core.overlap import overlaps_itself, reach
from .._core.promotion import Term, Weight, can_cast, number_dtype
from .._planner import nest
from .._scalar import rules
from .._scalar.op import Op, TypedOp
from .._scalar.rules import Signature
from .._tensor.types import HOST, HOST_TYPES, TensorType, same_device
from .plans import UnsupportedDtype, size_free, skip

OperandType = TensorType | type


@dataclass(frozen=True, slots=True)
class Typing:
    """What follows from the operands' types alone."""

    typed: TypedOp
    ttype: TensorType
    """The output's."""
    packers: tuple[Packer | None, ...]
    """If some operand is not on the device, how to turn each into bytes: three or more."""
    mixed: tuple[dtype, ...]
    """Two dtypes that strict mode would not combine, if any; then the output's if it is one."""
    divides: bool
    """Whether a zero on the right is an error."""
    converts: bool
    """Whether some tensor is not of the dtype that the op wants."""


def term(of: OperandType, zero_dim: bool) -> Term:
    if isinstance(of, TensorType):
        return Term(of.dtype, Weight.ZERO_DIM if zero_dim else Weight.TENSOR)
    return Term(number_dtype(of), Weight.NUMBER)


@size_free
def typing(op: Op, out: TensorType | None, zero_dims: int, *types: OperandType) -> Typing | None:
    """`zero_dims` is a bit mask. There is none unless all are tensors or plain Python numbers."""
    if not all(isinstance(of, TensorType) or of in NUMBER_TYPES for of in types):
        return None
    terms = [term(of, bool(zero_dims >> k & 1)) for k, of in enumerate(types)]
    signature = op.rule(terms)
    _check_dtypes(op, terms, signature, out)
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
    return Typing(
        TypedOp(op, signature, (ttype.dtype, *stored)),
        ttype,
        (*packers, *[None] * (3 - len(packers))) if any(packers) else (),
        mixed + (out.dtype,) if out and out.dtype in mixed else mixed,
        divides=op.divides and signature.result._category is Category.INTEGER,
        converts=tuple(stored) != signature.inputs,
    )


def _packer(op: Op, of: OperandType, to: dtype, backend: Backend) -> Packer | None:
    if isinstance(of, TensorType):
        return None if of.backend is backend else partial(ctypes.string_at, size=of.width)
    if op.numbers_must_fit:
        name, lenient = op.public_name, not op.halves_must_fit
        return lambda value: pack_checked(name, value, to, lenient)
    return PACKERS[to]


def _check_dtypes(op: Op, terms: list[Term], signature: Signature, out: TensorType | None) -> None:
    name = op.public_name
    if op.needs_tensor and all(each.weight is Weight.NUMBER for each in terms):
        raise TypeError(f"{name}(): one of the operands must be a Tensor")
    if op.refuses_masks and any(each.dtype is dtypes.bool_ for each in terms):
        raise RuntimeError(f"{name}(): bool operands are not supported; invert with `~mask`")
    if signature.inputs[-1] not in op.dtypes:
        raise UnsupportedDtype(f"{name}() is not implemented for {signature.inputs[-1]}")
    if out is not None and not can_cast(signature.result, out.dtype):
        raise RuntimeError(
            f"{name}(): result type {signature.result._classic_name} can't be cast to the "
            f"desired output type {out.dtype._classic_name}"
        )
    if out is not None and op.exact_out and out.dtype is not signature.result:
        raise RuntimeError(f"{name}(): expected out to be {signature.result}, got {out.dtype}")


@size_free
def contiguous(op: Op, out: TensorType | None, *types: OperandType) -> tuple[Any, Any, int]:
    """For numbers, and tensors of one standard layout: a launch for any count, the typing, and
    the widest element. There is no launch if the answer depends on more than the types."""
    types = types[: op.arity]
    devices = {of.backend for of in (out, *types) if isinstance(of, TensorType)}
    found = typing(op, out, 0, *types) if len(devices) == 1 else None  # else some may be 0-d
    if found is None:
        return None, None, 0
    strides = (1, *[int(isinstance(of, TensorType)) for of in types])
    launch = found.ttype.backend.prepare_flat(found.typed, strides)
    return launch, found, max([of.itemsize for of in found.typed.stored])


def outline(op: Op, out: TensorType | None, *described: Any) -> tuple[Any, Layout]:
    """The part of a plan that needs no kernel: the typing, and the layout of a new result."""
    layouts, zero_dims = described[1::2], 0
    for layout in layouts[::-1]:
        zero_dims += zero_dims + (not layout.ndim)
    found = typing(op, out, zero_dims, *described[::2])
    if found is None:
        return None, NUMBER
    if found.converts:
        # PyTorch converts such operands first, and the result follows the strides of the copies.
        _, (_, wanted), (_, *stored) = found.typed
        pairs = zip(layouts, stored, wanted)
        layouts = tuple(
            [each if have is want else like(each, None, "") for each, have, want in pairs]
        )
    if op.rule is rules.scaled or op.rule is rules.finely_scaled:
        layouts = layouts[:-1]
    shape = broadcast_shape(layouts, op.called or op.name)
    return found, row_major(shape) if op.row_major else elementwise_layout(shape, layouts)


def strided(op: Op, out: TensorType | None, target: Layout, *described: Any) -> tuple[Any, ...]:
    """For any layouts: a launch, the typing, how far apart an input must lie from the output to be
    sure not to overlap it, and the result's layout. If `out` cannot take that, no launch."""
    described = described[: 2 * op.arity]
    found, layout = outline(op, out, *described)
    if found is None:
        return None, None, 0, layout
    inputs, apart = described[1::2], 0
    if out is not None:
        if layout.shape != target.shape or overlaps_itself(target):
            return None, found, 0, layout
        layout = target
        for of, each in zip(found.typed.stored[1:], inputs):
            apart = max(apart, reach(target, out.width, each, of.itemsize))
    return launch_for(found.ttype.backend, found.typed, layout, inputs), found, apart, layout


def launch_for(backend: Backend, typed: TypedOp, out: Layout, inputs: Sequence[Layout]) -> Launch:
    """The launch for inputs that broadcast to the output. Contiguous ones need no loop nest."""
    if not out.numel:
        return skip
    if out.is_contiguous:
        steps = [1]
        for each in inputs:
            if each.is_contiguous and each.numel == out.numel and each.ndim:
                steps.append(1)
            elif each.numel == 1:
                steps.append(0)
            else:
                break
        else:
            return backend.prepare_flat(typed, tuple(steps))
    return backend.prepare(typed, nest.merge(out.shape, None, out, *inputs))
