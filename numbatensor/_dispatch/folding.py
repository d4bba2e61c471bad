"""Run a row of the fold table: the recipes of reductions and scans."""

import math
import struct
from functools import lru_cache
from typing import Any, NamedTuple

from .._backends.interface import Launch
from .._core import dtypes
from .._core.arguments import Ints, distinct_dims, integer, integers
from .._core.broadcasting import broadcast_shape
from .._core.dtypes import dtype
from .._core.layout import CACHE_SIZE, SCALAR, Layout, row_major
from .._core.numbers import pack_checked
from .._fusion import recording
from .._fusion.recorder import Pending
from .._planner import nest as planner
from .._scalar import table
from .._scalar.op import Op, TypedOp
from .._scalar.reductions import Form, Reduction, TypedReduction
from .._tensor.tensor import Tensor, recorders
from .._tensor.types import TensorType
from .elementwise import apply
from .outputs import produce
from .recipes import prepare, skip, typing

Dims = int | tuple[int, ...] | list[int] | None
settings = struct.Struct("2d").pack
"""`settings(divisor, root)`, for a sum."""
PLAIN = settings(1, 0)


class Reducing(NamedTuple):
    launch: Launch
    layout: Layout
    ttype: TensorType
    length: int
    """Of a line."""


class _EmptyLine(IndexError, RuntimeError):
    """PyTorch raises one or the other, depending on whether a dimension was named."""


def as_dims(dim: Any, op: str) -> int | Ints | None:
    """A `dim` argument as part of a cache key."""
    if dim is None or type(dim) is int:
        return dim
    return integers(dim, op) if isinstance(dim, tuple | list) else integer(dim, op)


def chosen_dims(dim: int | Ints | None, ndim: int, op: str) -> list[int]:
    """No dimension at all means every one."""
    if dim is None or dim == ():
        return list(range(ndim))
    return sorted(distinct_dims([dim] if isinstance(dim, int) else dim, ndim, op))[:ndim]


def plan_reduction(
    op: str,
    typed: TypedReduction,
    ttype: TensorType,
    dim: int | Ints | None,
    keepdim: bool,
    *inputs: Layout,
) -> Reducing:
    """`kind` is any kind of the right device."""
    shape, reduction, ttype = (
        broadcast_shape(inputs, op),
        typed.reduction,
        ttype.siblings[typed.out],
    )
    along = chosen_dims(dim, len(shape), op)
    kept = [each for each in range(len(shape)) if each not in along]
    length = math.prod([shape[each] for each in along])
    sizes = [size if k in kept else 1 for k, size in enumerate(shape) if keepdim or k in kept]
    layout = row_major(tuple(sizes))
    if not length and reduction.selects and op not in ("any", "all"):
        raise _EmptyLine(
            f"{op}(): a line of no elements has no extreme; the shape is {list(shape)}"
        )
    if not layout.numel:
        return Reducing(skip, layout, ttype, length)
    if not length:
        return Reducing(_of_nothing(typed, layout, ttype), layout, ttype, 0)
    axes = sum([1 << each for each in along])
    after = (~axes, axes) if reduction.form is Form.LOCATE else ()
    lead = max(inputs, key=lambda each: (each.numel, 0 not in each.strides))
    launch = ttype.backend.prepare_reduction(
        typed, planner.merge(shape, axes, lead, ~axes, *inputs, *after)
    )
    assert launch is not None
    return Reducing(launch, layout, ttype, length)


def _of_nothing(typed: TypedReduction, layout: Layout, ttype: TensorType) -> Launch:
    fill = prepare(ttype.backend, table.typed_copy(ttype.dtype, ttype.dtype), layout, [SCALAR])

    def launch(count: int, out: Any, *operands: Any) -> int:
        divisor, _ = struct.unpack("2d", operands[-1])
        value = typed.reduction.identity(typed.element) if divisor else math.nan
        return fill(count, out, pack_checked("", value, ttype.dtype))

    return launch


def reading(of: dtype, to: dtype) -> TypedOp:
    """The feed of a fold whose input is to be cast first. Widening changes no value."""
    widens = to in (dtypes.int64, dtypes.float32, dtypes.float64) and (
        to.is_floating_point == of.is_floating_point and of.itemsize < to.itemsize
    )
    return table.typed_copy(of if widens and not of.is_complex else to, of)


@lru_cache(CACHE_SIZE)
def _fed(
    op: str, reduction: Reduction, prologue: Op, to: dtype, dim: Any, keepdim: bool, *described: Any
) -> Any:
    ttypes, layouts = described[::2], described[1::2]
    typed = typing(prologue, None, ttypes, (False,) * len(ttypes)).typed
    return plan_reduction(
        op, TypedReduction(reduction, typed, to), ttypes[0], dim, keepdim, *layouts
    )


def closing(
    op: str, typed: TypedReduction, input: Tensor, dim: int | Ints | None, keepdim: bool
) -> tuple[Reducing, list[int | bytes]] | None:
    """A reduction whose feed is the chain of a pending tensor, and that chain's operands."""
    found = recording.as_one_loop(op, input, typed.element)
    if found is None:
        return None
    loop, operands = found
    described = typed._replace(prologue=loop.typed), input._type, dim, keepdim, *loop.layouts
    return _planned(op, *described), operands


_planned = lru_cache(CACHE_SIZE)(plan_reduction)


def reduce_op(
    op: str,
    reduction: Reduction,
    prologue: Op,
    operands: tuple[Tensor, ...],
    to: dtype,
    dim: Any,
    keepdim: bool,
    how: bytes = PLAIN,
) -> Tensor:
    """Reduce the results of an elementwise op without storing them."""
    if recorders and any(type(each) is Pending for each in operands):
        elements = apply(prologue, *operands)
        if closed := closing(
            op,
            TypedReduction(reduction, table.typed_copy(elements.dtype, elements.dtype), to),
            elements,
            as_dims(dim, op),
            keepdim,
        ):
            (launch, layout, ttype, _), addresses = closed
            return produce(launch, layout, ttype, *addresses, how)
    described = [each for tensor in operands for each in (tensor._type, tensor._layout)]
    launch, layout, ttype, _ = _fed(
        op, reduction, prologue, to, as_dims(dim, op), keepdim, *described
    )
    return produce(launch, layout, ttype, *[tensor._address for tensor in operands], how)


@lru_cache(CACHE_SIZE)
def line_recipe(
    reduction: Reduction, source: Layout, ttype: TensorType, dim: int, to: dtype
) -> tuple[Launch | None, Layout, TensorType]:
    """For a fold whose result has the input's shape. There is no launch if it has no kernel."""
    layout, along = row_major(source.shape), chosen_dims(dim, source.ndim, reduction.name)
    if not layout.numel:
        return skip, layout, ttype.siblings[to]
    prologue = (
        reading(ttype.dtype, to)
        if reduction.form is Form.SCAN
        else table.typed_copy(to, ttype.dtype)
    )
    plan = planner.merge(layout.shape, sum([1 << each for each in along]), layout, layout, source)
    return (
        ttype.backend.prepare_reduction(TypedReduction(reduction, prologue, to), plan),
        layout,
        ttype.siblings[to],
    )


dtypes.on_default_change.append(_fed.cache_clear)
