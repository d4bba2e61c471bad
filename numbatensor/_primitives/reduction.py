"""Reductions, the places of extremes, scans and softmax."""

import math
import struct
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from .._core import dtypes
from .._core.arguments import Ints, chosen_dims, picker
from .._core.broadcasting import broadcast_shape
from .._core.dtypes import dtype
from .._core.layout import Layout, row_major, strided
from .._core.numbers import pack_checked
from .._planner import nest
from .._scalar.op import Op, TypedOp
from .._scalar.reductions import MAX, Form, Reduction, TypedReduction
from .._scalar.table import typed_copy
from .._tensor.types import TensorType
from . import copy, elementwise
from .plans import BadIndex, Plan, size_free, skip

Axes = int | Ints | None
_finish = struct.Struct("2d").pack
_PLAIN = _finish(1, False)


@dataclass(frozen=True, eq=False)
class Reducer:
    """A reduction as an op uses it."""

    name: str
    reduction: Reduction
    result: Callable[[dtype], dtype] = lambda of: of
    """From the input's dtype, unless the caller names one."""
    _: KW_ONLY
    prologue: Op | None = None
    """What is reduced is this of the inputs. It is never stored."""
    of_masks: bool = False
    """All that matters of an element is whether it is zero."""
    averages: bool = False
    """The sum is divided by the number of elements, less a correction."""
    root: bool = False
    """The result is the square root of that."""


def _reading(of: dtype, to: dtype) -> TypedOp:
    """The prologue for an input that is to be cast first. Widening changes no value."""
    widens = to in (dtypes.int64, dtypes.float32, dtypes.float64) and (
        to.is_floating_point == of.is_floating_point and of.itemsize < to.itemsize
    )
    return typed_copy(of if widens and not of.is_complex else to, of)


@size_free
def typed(how: Reducer, asked: dtype | None, *types: TensorType) -> TypedReduction:
    of = types[0].dtype
    to = asked or how.result(of)
    if how.prologue:
        found: Any = elementwise.typing(how.prologue, None, 0, *types)
        prologue = found.typed
    elif how.of_masks or how.reduction.selects:
        prologue = typed_copy(dtypes.bool_ if how.of_masks else of, of)
    else:
        prologue = _reading(of, to)
    return TypedReduction(how.reduction, prologue, to)


@size_free
def _axes(op: str, dim: Axes, ndim: int, keepdim: bool) -> tuple[int, Any, Any]:
    """Their bit mask; what picks their sizes; and from a shape with a 1 added, the result's."""
    axes = chosen_dims(dim, ndim, op)
    kept = [ndim if each in axes else each for each in range(ndim) if keepdim or each not in axes]
    return sum([1 << each for each in axes]), picker(axes), picker(kept)


def reduce(how: Reducer, settings: tuple[Any, ...], *described: Any) -> Plan:
    """The settings are the axes, `keepdim`, the dtype asked for, and the correction."""
    found = typed(how, settings[2], *described[::2])
    return over(how, settings, found, described[0], *described[1::2])


def over(
    how: Reducer,
    settings: tuple[Any, ...],
    found: TypedReduction,
    place: TensorType,
    *inputs: Layout,
) -> Plan:
    """`place` is any type of the right device."""
    lead, (dim, keepdim, _, correction) = inputs[0], settings
    shape, ttype = lead.shape, place.siblings[found.out]
    if len(inputs) > 1:
        shape = broadcast_shape(inputs, how.name)
        lead = max(inputs, key=lambda each: each.numel * (1 + (0 not in each.strides)))
    axes, pick_axes, pick_kept = _axes(how.name, dim, len(shape), keepdim)
    layout, length = row_major(pick_kept(shape + (1,))), math.prod(pick_axes(shape))
    divisor = max(length - correction, 0) if how.averages else 1
    finish = _finish(divisor, how.root) if how.averages or how.root else _PLAIN
    if length and layout.numel:
        after = (~axes, axes) if how.reduction.form is Form.LOCATE else ()
        loops = nest.merge(shape, axes, lead, ~axes, *inputs, *after)
        launch: Any = ttype.backend.prepare_reduction(found, loops)
        return launch, layout, ttype, finish
    if not length and how.reduction.selects and not how.of_masks:
        raise BadIndex(
            f"{how.name}(): a line of no elements has no extreme; the shape is {list(shape)}"
        )
    if not layout.numel:
        return skip, layout, ttype, finish
    value = how.reduction.identity(found.element) if divisor else math.nan
    fill, element = copy.flat(ttype, ttype, 0), pack_checked("", value, ttype.dtype)
    return lambda count, out, *_: fill(count, out, element), layout, ttype, finish


_HIGHEST = Reducer("amax", MAX)


def highest_index(ttype: TensorType, layout: Layout) -> Plan:
    """Seen as unsigned, a negative index is a huge one."""
    if 0 in layout.strides:
        dims = zip(layout.shape, layout.strides)
        layout = strided(tuple([size if stride else 1 for size, stride in dims]), layout.strides)
    return reduce(_HIGHEST, (None, False, None, 0), ttype.siblings[dtypes.uint64], layout)


@size_free
def _scanning(reduction: Reduction, of: dtype, to: dtype) -> TypedReduction:
    prologue = _reading(of, to) if reduction.form is Form.SCAN else typed_copy(to, of)
    return TypedReduction(reduction, prologue, to)


def scan(
    reduction: Reduction, dim: int, to: dtype, ttype: TensorType, source: Layout
) -> tuple[Any, ...]:
    """The result has the input's shape. A softmax may have no kernel, and then no launch."""
    layout = source if source.is_standard else row_major(source.shape)
    axes = _axes(reduction.name, dim, source.ndim, True)[0]
    launch: Any = skip
    if layout.numel:
        loops = nest.merge(layout.shape, axes, layout, layout, source)
        launch = ttype.backend.prepare_reduction(_scanning(reduction, ttype.dtype, to), loops)
    return launch, layout, ttype.siblings[to]
