"""Run a row of the op table on operands."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._backends.interface import Array
from .._core.arguments import type_name
from .._core.broadcasting import broadcast_shape
from .._core.layout import SCALAR
from .._core.numbers import NUMBER_TYPES, Number, as_number
from .._core.promotion import check_mixing
from .._fusion import recording
from .._scalar.op import Op
from .._tensor.tensor import Tensor, check_tensor, recorders
from .copying import clone, copied
from .host import from_numpy
from .masks import all_nonzero
from .outputs import check_writable, produce, write_out
from .recipes import Typing, beside_zero_dim, flat_recipe, outline, recipe, recipe_into

Operand = Tensor | Number | Array


def as_operand(value: object) -> Tensor | Number | None:
    """A tensor or a plain Python number, if `value` can stand for one."""
    if isinstance(value, Tensor):
        return value
    return from_numpy(value) if isinstance(value, np.ndarray) else as_number(value)


def _describe(operands: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """The operands as a recipe's key, and as a launch's arguments (numbers still unpacked)."""
    described: list[Any] = []
    values = []
    for operand in operands:
        if isinstance(operand, Tensor):
            described += operand._type, operand._layout
            values.append(operand._address)
        elif type(operand) in NUMBER_TYPES:
            described += type(operand), None
            values.append(operand)
        else:
            raise _Unusual
    return described, values


class _Unusual(Exception):
    """An operand is neither a tensor nor a plain Python number."""


def _usual(op: Op, operands: Sequence[Any]) -> list[Any]:
    converted = list(operands)
    for position, operand in enumerate(operands):
        if isinstance(operand, Tensor) or type(operand) in NUMBER_TYPES:
            continue
        converted[position] = as_operand(operand)
        if converted[position] is None:
            raise TypeError(
                f"{op.public_name}(): expected a Tensor or a number, got {type_name(operand)}"
            )
    return converted


def _guard(found_types: Typing, operands: Sequence[Any], values: list[Any], count: int) -> None:
    op, (result, _), _ = found_types.typed
    if found_types.mixed:
        check_mixing(op.public_name, *found_types.mixed)
    if op.divides and not result.is_floating_point and count:
        divisor = operands[1]
        if isinstance(divisor, Tensor):
            if not divisor._layout.ndim:  # it may be wider, and wrap to zero
                divisor = copied(divisor, SCALAR, divisor._type.siblings[result])
            nonzero = all_nonzero(divisor)
        else:
            nonzero = any(values[1])
        if not nonzero:
            raise RuntimeError(f"{op.public_name}(): ZeroDivisionError: integer division by zero")


def _deferred(op: Op, operands: Sequence[Any], out: Tensor | None = None) -> Tensor | None:
    """Inside a compiled function, the result as a pending tensor, if it is worth waiting for.

    Every check is made now, so that errors come where they would have come anyway.
    """
    if not (recording.may_want(operands) if out is None else recording.may_replace(out)):
        return None
    described: list[Any] = []
    usual = _usual(op, operands)
    for each in usual:
        described += (each._type, each._layout) if isinstance(each, Tensor) else (type(each), None)
    found_types, layout = outline(op, None if out is None else out._type, *described)
    if not (
        recording.wants(layout.numel, found_types.ttype)
        if out is None
        else layout.shape == out.shape
    ):
        return None
    for position, pack in found_types.packers:
        operand = usual[position]
        usual[position] = pack(operand._address if isinstance(operand, Tensor) else operand)
    if found_types.guarded:
        _guard(found_types, operands, usual, layout.numel)
    if out is None:
        return recording.defer(op.public_name, found_types.typed, usual, layout, found_types.ttype)
    return out if recording.replace(op.public_name, found_types.typed, usual, out) else None


def apply(op: Op, *operands: Any) -> Tensor:
    """`op` of the operands, as a new tensor."""
    if recorders and (pending := _deferred(op, operands)) is not None:
        return pending
    try:
        described, values = _describe(operands)
    except _Unusual:
        return apply(op, *_usual(op, operands))
    launch, layout, found_types, _ = recipe(op, *described)
    for position, pack in found_types.packers:
        values[position] = pack(values[position])
    if found_types.guarded:
        _guard(found_types, operands, values, layout.numel)
    return produce(launch, layout, found_types.ttype, *values)


def apply_unary(op: Op, a: Tensor) -> Tensor:
    """As `apply`, with a short cut for a contiguous tensor."""
    if recorders and (pending := _deferred(op, (a,))) is not None:
        return pending
    layout = a._layout
    if layout.is_standard and (flat := flat_recipe(op, a._type)):
        return produce(flat[0], layout, flat[1], a._address)
    return apply(op, a)


def apply_binary(op: Op, a: Any, b: Any) -> Tensor:
    """As `apply`, with a short cut for the commonest call of all."""
    if recorders and (pending := _deferred(op, (a, b))) is not None:
        return pending
    if type(a) is Tensor:
        layout = a._layout
        if type(b) is not Tensor:
            plain = layout.is_standard and type(b) in NUMBER_TYPES
            if plain and (flat := flat_recipe(op, a._type, type(b))):
                return produce(flat[0], layout, flat[1], a._address, flat[2](b))
        elif b._layout is layout and layout.is_standard:
            if flat := flat_recipe(op, a._type, b._type):
                return produce(flat[0], layout, flat[1], a._address, b._address)
        elif not b._layout.ndim and layout.is_standard and layout.ndim:
            if flat := beside_zero_dim(op, a._type, b._type, 1):
                return produce(flat[0], layout, flat[1], a._address, b._address)
        elif not layout.ndim and b._layout.is_standard and b._layout.ndim:
            if flat := beside_zero_dim(op, a._type, b._type, 0):
                return produce(flat[0], b._layout, flat[1], a._address, b._address)
        else:
            launch, layout, found_types, _ = recipe(op, a._type, layout, b._type, b._layout)
            if not (found_types.guarded or found_types.packers):
                return produce(launch, layout, found_types.ttype, a._address, b._address)
    return apply(op, a, b)


def apply_with_numbers(op: Op, a: Tensor, b: Number, c: Number) -> Tensor:
    """As `apply`, with a short cut for a contiguous tensor and two plain numbers."""
    if recorders and (pending := _deferred(op, (a, b, c))) is not None:
        return pending
    if a._layout.is_standard and (flat := flat_recipe(op, a._type, type(b), type(c))):
        return produce(flat[0], a._layout, flat[1], a._address, flat[2](b), flat[3](c))
    return apply(op, a, b, c)


def apply_into(op: Op, out: Tensor, *operands: Any) -> Tensor:
    """Write `op` of the operands to a tensor of the result's shape."""
    if recorders and _deferred(op, operands, out) is not None:
        return out
    try:
        described, values = _describe(operands)
    except _Unusual:
        return apply_into(op, out, *_usual(op, operands))
    found = recipe_into(op, out._type, out._layout, *described)
    if found is None:
        shape = broadcast_shape([layout or SCALAR for layout in described[1::2]], op.public_name)
        raise RuntimeError(
            f"{op.public_name}(): output with shape {list(out._layout.shape)} doesn't match "
            f"the broadcast shape {list(shape)}"
        )
    launch, layout, found_types, clashes = found
    check_writable(out, op.public_name)
    for position, above, below, in_step in clashes:
        distance = values[position] - out._address
        if above < distance < below and (distance or not in_step) and layout.numel:
            apart = clone(operands[position])
            return apply_into(op, out, *operands[:position], apart, *operands[position + 1 :])
    for position, pack in found_types.packers:
        values[position] = pack(values[position])
    if found_types.guarded:
        _guard(found_types, operands, values, layout.numel)
    launch(layout.numel, out._address, *values)
    return out


def update_unary(op: Op, a: Tensor) -> Tensor:
    """`apply_into(op, a, a)`, with the same short cut as `apply_unary`."""
    if a._layout.is_standard and not recorders and a._storage.writable:
        flat = flat_recipe(op, a._type)
        if flat and flat[1] is a._type:
            flat[0](a._layout.numel, a._address, a._address)
            return a
    return apply_into(op, a, a)


def update(op: Op, a: Tensor, b: Any) -> Tensor:
    """`apply_into(op, a, a, b)`, with the same short cut as `apply_binary`."""
    layout, ttype = a._layout, a._type
    if layout.is_standard and not recorders and a._storage.writable:
        if type(b) is Tensor:
            apart = abs(a._address - b._address) >= layout.numel * ttype.width
            flat = flat_recipe(op, ttype, b._type) if apart and b._layout is layout else None
            if flat and flat[1] is ttype:
                flat[0](layout.numel, a._address, a._address, b._address)
                return a
        elif type(b) in NUMBER_TYPES:
            flat = flat_recipe(op, ttype, type(b))
            if flat and flat[1] is ttype:
                flat[0](layout.numel, a._address, a._address, flat[2](b))
                return a
    return apply_into(op, a, a, b)


def update_with_numbers(op: Op, a: Tensor, b: Number, c: Number) -> Tensor:
    """`apply_into(op, a, a, b, c)`, with the same short cut as `apply_with_numbers`."""
    if a._layout.is_standard and not recorders and a._storage.writable:
        flat = flat_recipe(op, a._type, type(b), type(c))
        if flat and flat[1] is a._type:
            flat[0](a._layout.numel, a._address, a._address, flat[2](b), flat[3](c))
            return a
    return apply_into(op, a, a, b, c)


def apply_out(op: Op, out: Tensor | None, *operands: Any) -> Tensor:
    """`op` of the operands, in the `out=` argument if there is one."""
    if out is None:
        return apply(op, *operands)
    if out is operands[0] and type(out) is Tensor:
        return update(op, *operands) if len(operands) == 2 else apply_into(op, out, *operands)
    if recorders and isinstance(out, Tensor) and _deferred(op, operands, out) is not None:
        return out
    usual = _usual(op, operands)
    described, _ = _describe(usual)
    fits = recipe_into(op, check_tensor(out, op.public_name, "out")._type, out._layout, *described)
    if fits or any(operand is out for operand in usual):
        return apply_into(op, out, *usual)
    layout = outline(op, None, *described)[1]
    return write_out(out, layout, op.public_name, lambda target: apply_into(op, target, *usual))
