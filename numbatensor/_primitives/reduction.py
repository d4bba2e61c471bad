"""Reductions, the places of extremes, scans and softmax."""

import math
import struct
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from .._backends.interface import skip
from .._core import caches, dtypes
from .._core.arguments import Ints, chosen_dims, picker
from .._core.broadcasting import broadcast_shape
from .._core.dtypes import dtype
from .._core.layout import Layout, row_major, strided
from .._core.numbers import pack_checked
from .._core.tensor_types import TensorType
from .._dispatch import copy_plans as copy
from .._dispatch import elementwise_plans as elementwise
from .._planner import nest
from .._scalar.op import Op, TypedOp
from .._scalar.reductions import MAX, Form, Reduction, TypedReduction, widens
from .._scalar.table import typed_copy
from .errors import BadIndex, refuse_float8
from .legacy import Plan

Axes = int | Ints | None
_finish = struct.Struct("2d").pack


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
    return typed_copy(of if widens(of, to) else to, of)


@caches.plans
def typed(how: Reducer, asked: dtype | None, *types: TensorType) -> TypedReduction:
    of = types[0].dtype
    to = asked or how.result(of)
    refuse_float8(how.name, to, None if how.of_masks or asked else of)
    if how.prologue:
        found: Any = elementwise.typing(how.prologue, None, 0, *types)
        prologue = found.typed
    elif how.of_masks or how.reduction.selects:
        prologue = typed_copy(dtypes.bool_ if how.of_masks else of, of)
    else:
        prologue = _reading(of, to)
    return TypedReduction(how.reduction, prologue, to)


Settings = tuple[Axes, bool, dtype | None, float]
"""The axes, `keepdim`, the dtype asked for, and the correction."""


@caches.plans
def _setup(
    how: Reducer, dim: Axes, keepdim: bool, ndim: int, found: TypedReduction, place: TensorType
) -> tuple[Any, ...]:
    """All that follows from the types and the rank."""
    axes = chosen_dims(dim, ndim, how.name)
    kept = [ndim if each in axes else each for each in range(ndim) if keepdim or each not in axes]
    mask, prepare = sum([1 << each for each in axes]), place.backend.prepare_reduction(found)
    after = (~mask, mask) if how.reduction.form is Form.LOCATE else ()
    return prepare, place.siblings[found.out], mask, after, picker(kept)


@caches.plans
def _setup_of_one(how: Reducer, settings: Settings, ndim: int, ttype: TensorType) -> Any:
    return _setup(how, *settings[:2], ndim, typed(how, settings[2], ttype), ttype)


def reduce(how: Reducer, settings: Settings, ttype: TensorType, source: Layout) -> Plan:
    """`over`, for the usual case of one tensor."""
    if not source.numel:
        return over(how, settings, typed(how, settings[2], ttype), ttype, source)
    prepare, ttype, axes, after, pick_kept = _setup_of_one(how, settings, source.ndim, ttype)
    layout = row_major(pick_kept(source.shape + (1,)))
    launch = prepare(nest.merge(source.shape, axes, source, ~axes, source, *after))
    divisor = max(source.numel // layout.numel - settings[3], 0) if how.averages else 1
    return launch, layout, ttype, _finish(divisor, how.root)


def reduce_two(
    how: Reducer, settings: Settings, types: tuple[TensorType, ...], layouts: tuple[Layout, ...]
) -> Plan:
    """`over`, for a prologue of two tensors."""
    return over(how, settings, typed(how, settings[2], *types), types[0], *layouts)


def over(
    how: Reducer, settings: Settings, found: TypedReduction, place: TensorType, *inputs: Layout
) -> Plan:
    """`place` is any type of the right device."""
    shape, (dim, keepdim, _, correction) = broadcast_shape(inputs, how.name), settings
    prepare, ttype, axes, after, pick_kept = _setup(how, dim, keepdim, len(shape), found, place)
    layout = row_major(pick_kept(shape + (1,)))
    length = math.prod([size for k, size in enumerate(shape) if axes >> k & 1])
    divisor = max(length - correction, 0) if how.averages else 1
    finish = _finish(divisor, how.root)
    if length and layout.numel:
        lead = max(inputs, key=lambda each: each.numel * (1 + (0 not in each.strides)))
        return prepare(nest.merge(shape, axes, lead, ~axes, *inputs, *after)), layout, ttype, finish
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


@caches.plans
def _scanning(reduction: Reduction, dim: int, ndim: int, to: dtype, ttype: TensorType) -> Any:
    of, axes = ttype.dtype, sum([1 << each for each in chosen_dims(dim, ndim, reduction.name)])
    refuse_float8(reduction.name, to)
    prologue = _reading(of, to) if reduction.form is Form.SCAN else typed_copy(to, of)
    return ttype.backend.prepare_reduction(TypedReduction(reduction, prologue, to)), axes


def scan(
    reduction: Reduction, dim: int, to: dtype, ttype: TensorType, source: Layout
) -> tuple[Any, ...]:
    """The result has the input's shape. A softmax may have no kernel, and then no launch."""
    layout = source if source.is_standard else row_major(source.shape)
    prepare, axes = _scanning(reduction, dim, source.ndim, to, ttype)
    launch = (
        prepare(nest.merge(layout.shape, axes, layout, layout, source)) if layout.numel else skip
    )
    return launch, layout, ttype.siblings[to]


def fused_scan(
    found: TypedReduction, dim: int, ttype: TensorType, layout: Layout, *inputs: Layout
) -> Any:
    """The launch of `scan` with a chain as its prologue, or None if their buffers do not fit."""
    axes = sum([1 << each for each in chosen_dims(dim, layout.ndim, found.reduction.name)])
    prepare = ttype.backend.prepare_reduction(found)
    return prepare(nest.merge(layout.shape, axes, layout, layout, *inputs))
