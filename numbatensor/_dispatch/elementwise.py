"""Run an elementwise op."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._backends.cpu.runtime.memory import InlineStorage
from .._core.arguments import type_name
from .._core.layout import NUMBER, SCALAR
from .._core.numbers import NUMBER_TYPES, Number, as_number
from .._core.promotion import check_mixing
from .._fusion import recording
from .._primitives.elementwise import Typing, beside_scalar, contiguous, outline, strided
from .._scalar.op import Op
from .._tensor.tensor import Tensor, blank, check_tensor, recorders
from .copying import apart_or_same, copied
from .host import from_numpy
from .masks import all_nonzero
from .outputs import write_out
from .runner import check_writable, plan, produce


def apply(op: Op, out: Tensor | None, a: Any, b: Any = 0, c: Any = 0) -> Tensor:
    """`op` of up to three operands, as a new tensor or in `out`.

    This is `apply_all`, unrolled for the calls that need no more than their plan. Most calls are
    such, and a Python call or loop would be a tenth of their time.
    """
    if recorders and (pending := _deferred(op, out, (a, b, c)[: op.arity])) is not None:
        return pending
    type_a, type_b, type_c = type(a), type(b), type(c)
    layout_a = layout_b = layout_c = NUMBER
    x, y, z = a, b, c
    if type_c is Tensor:
        type_c, layout_c, z = c._type, c._layout, c._address
    if type_b is Tensor:
        type_b, layout_b, y = b._type, b._layout, b._address
    if type_a is Tensor:
        type_a, layout_a, x = a._type, a._layout, a._address
    if out is None:
        given, layout = None, layout_b if layout_a is NUMBER else layout_a
    elif type(out) is Tensor and out._storage.writable and not recorders:
        given, layout = out._type, out._layout
    else:
        return apply_all(op, out, *(a, b, c)[: op.arity])

    if (
        layout.is_standard
        and (layout_a is layout or layout_a is NUMBER)
        and (layout_b is layout or layout_b is NUMBER)
        and (layout_c is layout or layout_c is NUMBER)
    ):
        launch, typing, reach = contiguous(op, given, type_a, type_b, type_c)
        reach *= layout.numel
    elif (
        out is None
        and (layout_a is SCALAR or layout_b is SCALAR)
        and (other := layout_b if layout_a is SCALAR else layout_a).is_standard
        and layout_c is NUMBER
    ):
        launch, typing = beside_scalar(op, layout_a is SCALAR, type_a, type_b, type_c)
        layout = other
    else:
        launch, typing, reach, layout = plan(
            strided, op, given, layout, type_a, layout_a, type_b, layout_b, type_c, layout_c
        )
    if (
        launch is None
        or typing.divides
        or (
            out is not None
            and (
                (layout_a is not NUMBER and a is not out and abs(x - out._address) < reach)
                or (layout_b is not NUMBER and b is not out and abs(y - out._address) < reach)
                or (layout_c is not NUMBER and c is not out and abs(z - out._address) < reach)
            )
        )
    ):
        return apply_all(op, out, *(a, b, c)[: op.arity])
    if typing.mixed:
        check_mixing(op.public_name, *typing.mixed)
    if typing.packers:
        pack_a, pack_b, pack_c = typing.packers
        x, y, z = pack_a(x) if pack_a else x, pack_b(y) if pack_b else y, pack_c(z) if pack_c else z

    count, ttype = layout.numel, typing.ttype
    if out is not None:
        launch(count, out._address, x, y, z)
        return out
    result, nbytes = blank(), count * ttype.width
    if nbytes > ttype.inline_bytes:
        result._storage = storage = ttype.backend.allocate(nbytes)
        result._address = launch(count, storage.address, x, y, z)
    else:
        result._storage = inline = InlineStorage(nbytes)
        result._address = launch(count, inline, x, y, z)
    result._layout, result._type = layout, ttype
    return result


def apply_all(op: Op, out: Tensor | None, *given: Any) -> Tensor:
    """`op` of any number of operands, as a new tensor or in `out`."""
    if recorders and (pending := _deferred(op, out, given)) is not None:
        return pending
    if out is None and op.arity > 3 and (result := _of_one_layout(op, given)) is not None:
        return result
    operands, described = _describe(op, given)
    if out is None:
        launch, typing, _, layout = plan(strided, op, None, NUMBER, *described)
        values = _packed(typing, operands, layout.numel)
        return produce(launch, layout, typing.ttype, *map(_address, values))

    name = op.public_name
    ttype = check_tensor(out, name, "out")._type
    launch, typing, _, layout = plan(strided, op, ttype, out._layout, *described)
    if layout.shape != out._layout.shape:
        if any(operand is out for operand in operands):
            raise RuntimeError(
                f"{name}(): output with shape {list(out._layout.shape)} doesn't match the "
                f"broadcast shape {list(layout.shape)}"
            )
        return write_out(out, layout, name, lambda target: apply_all(op, target, *operands))
    check_writable(out, name)
    values = _packed(typing, operands, layout.numel)
    for position, value in enumerate(values):
        if isinstance(value, Tensor) and (safe := apart_or_same(value, out)) is not value:
            return apply_all(op, out, *operands[:position], safe, *operands[position + 1 :])
    launch(layout.numel, out._address, *map(_address, values))
    return out


def _of_one_layout(op: Op, given: Sequence[Any]) -> Tensor | None:
    """`op` without a plan, if its operands are numbers, and tensors of one standard layout."""
    layout, types, values = NUMBER, [], []
    for each in given:
        if type(each) is not Tensor:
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
    launch, typing, _ = contiguous(op, None, *types)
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
        operand = each if type(each) is Tensor or type(each) in NUMBER_TYPES else as_operand(each)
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


def _packed(typing: Typing, operands: list[Any], count: int) -> list[Any]:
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
            divisor = copied(divisor, SCALAR, divisor._type.siblings[result])
        if not (all_nonzero(divisor) if isinstance(divisor, Tensor) else any(values[1])):
            raise RuntimeError(f"{op.public_name}(): ZeroDivisionError: integer division by zero")
    return values


def _deferred(op: Op, out: Tensor | None, given: Sequence[Any]) -> Tensor | None:
    """Inside a compiled function, the result as a pending tensor, if it is worth waiting for.

    Every check is made now, so that errors come where they would have come anyway.
    """
    if not (recording.may_want(given) if out is None else recording.may_replace(out)):
        return None
    operands, described = _describe(op, given)
    typing, layout = plan(outline, op, None if out is None else out._type, *described)
    if not (
        recording.wants(layout.numel, typing.ttype) if out is None else layout.shape == out.shape
    ):
        return None
    values = _packed(typing, operands, layout.numel)
    if out is None:
        return recording.defer(op.public_name, typing.typed, values, layout, typing.ttype)
    return out if recording.replace(op.public_name, typing.typed, values, out) else None
