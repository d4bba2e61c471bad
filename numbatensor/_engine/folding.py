"""Run a row of the fold table: the recipes of reductions and scans."""

import math
import struct
from functools import lru_cache
from typing import Any, NamedTuple

from .._core import dtypes
from .._core.arguments import Ints, distinct_dims, integer, integers, wrap_dim
from .._core.broadcasting import broadcast_shape, broadcast_strides
from .._core.dtypes import dtype
from .._core.layout import CACHE_SIZE, SCALAR, Layout, row_major
from .._core.numbers import pack_checked
from .._kinds import Kind
from .._plan import table
from .._plan.backend import Launch
from .._plan.folds import Fold, FoldWork, Form
from .._plan.op import Op, Work
from .._plan.planner import contiguous_lines, lines
from .._tensor import Tensor, recorders
from .elementwise import apply
from .fusion import recording
from .fusion.recorder import Pending
from .outputs import produce
from .recipes import prepare, skip, typing

Dims = int | tuple[int, ...] | list[int] | None
settings = struct.Struct("2d").pack
"""`settings(divisor, root)`, for a sum."""
PLAIN = settings(1, 0)


class Reduction(NamedTuple):
    launch: Launch
    layout: Layout
    kind: Kind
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


def _counting(shape: Ints, along: list[int]) -> Ints:
    """Strides that count through some of the dimensions, and ignore the others."""
    strides, step = [0] * len(shape), 1
    for dim in reversed(along):
        strides[dim], step = step, step * shape[dim]
    return tuple(strides)


def plan_reduction(
    op: str, work: FoldWork, kind: Kind, dim: int | Ints | None, keepdim: bool, *inputs: Layout
) -> Reduction:
    """`kind` is any kind of the right device."""
    if len(inputs) == 1 and inputs[0].is_standard and inputs[0].ndim and type(dim) is not tuple:
        return _of_contiguous(op, work, kind.siblings[work.out], dim, keepdim, inputs[0])
    shape, fold, kind = broadcast_shape(inputs, op), work.fold, kind.siblings[work.out]
    along = chosen_dims(dim, len(shape), op)
    kept = [each for each in range(len(shape)) if each not in along]
    length = math.prod([shape[each] for each in along])
    sizes = [size if k in kept else 1 for k, size in enumerate(shape) if keepdim or k in kept]
    layout = row_major(tuple(sizes))
    if not length and fold.selects and op not in ("any", "all"):
        raise _EmptyLine(
            f"{op}(): a line of no elements has no extreme; the shape is {list(shape)}"
        )
    if not layout.numel:
        return Reduction(skip, layout, kind, length)
    if not length:
        return Reduction(_of_nothing(work, layout, kind), layout, kind, 0)
    out, strides = _counting(shape, kept), [broadcast_strides(each, shape) for each in inputs]
    after = [out, _counting(shape, along)] if fold.form is Form.LOCATE else [(0,) * len(shape)]
    lead = min(strides, key=lambda each: each.count(0))
    launch = kind.backend.prepare_fold(work, lines(shape, along, [out, *strides, *after], lead))
    assert launch is not None
    return Reduction(launch, layout, kind, length)


def _of_contiguous(
    op: str, work: FoldWork, kind: Kind, dim: Any, keepdim: bool, source: Layout
) -> Reduction:
    """The commonest case, in a third of the time: it matters where shapes keep changing."""
    shape = source.shape
    if dim is None:
        length, inner, kept = source.numel, 1, (1,) * source.ndim * keepdim
    else:
        dim = wrap_dim(dim, source.ndim, op)
        length, inner = shape[dim], source.strides[dim]
        kept = shape[:dim] + (1,) * keepdim + shape[dim + 1 :]
    out, read = (0, 1, inner), (inner, 1, length * inner)
    after = (out, (1, 0, 0)) if work.fold.form is Form.LOCATE else ((0, 0, 0),)
    plan = contiguous_lines(source.numel // (length * inner), length, inner, (out, read, *after))
    launch = kind.backend.prepare_fold(work, plan)
    assert launch is not None
    return Reduction(launch, row_major(kept), kind, length)


def _of_nothing(work: FoldWork, layout: Layout, kind: Kind) -> Launch:
    fill = prepare(kind.backend, table.copy_work(kind.dtype, kind.dtype), layout, [SCALAR])

    def launch(count: int, out: Any, *operands: Any) -> int:
        divisor, _ = struct.unpack("2d", operands[-1])
        value = work.fold.identity(work.element) if divisor else math.nan
        return fill(count, out, pack_checked("", value, kind.dtype))

    return launch


def reading(of: dtype, to: dtype) -> Work:
    """The feed of a fold whose input is to be cast first. Widening changes no value."""
    widens = to in (dtypes.int64, dtypes.float32, dtypes.float64) and (
        to.is_floating_point == of.is_floating_point and of.itemsize < to.itemsize
    )
    return table.copy_work(of if widens and not of.is_complex else to, of)


@lru_cache(CACHE_SIZE)
def _fed(op: str, fold: Fold, feed: Op, to: dtype, dim: Any, keepdim: bool, *described: Any) -> Any:
    kinds, layouts = described[::2], described[1::2]
    work = typing(feed, None, kinds, (False,) * len(kinds)).work
    return plan_reduction(op, FoldWork(fold, work, to), kinds[0], dim, keepdim, *layouts)


def closing(
    op: str, work: FoldWork, input: Tensor, dim: int | Ints | None, keepdim: bool
) -> tuple[Reduction, list[int | bytes]] | None:
    """A reduction whose feed is the chain of a pending tensor, and that chain's operands."""
    found = recording.as_one_loop(op, input, work.element)
    if found is None:
        return None
    loop, operands = found
    described = work._replace(feed=loop.work), input._kind, dim, keepdim, *loop.layouts
    return _planned(op, *described), operands


_planned = lru_cache(CACHE_SIZE)(plan_reduction)


def reduce_op(
    op: str,
    fold: Fold,
    feed: Op,
    operands: tuple[Tensor, ...],
    to: dtype,
    dim: Any,
    keepdim: bool,
    how: bytes = PLAIN,
) -> Tensor:
    """Reduce the results of an elementwise op without storing them."""
    if recorders and any(type(each) is Pending for each in operands):
        elements = apply(feed, *operands)
        if closed := closing(
            op,
            FoldWork(fold, table.copy_work(elements.dtype, elements.dtype), to),
            elements,
            as_dims(dim, op),
            keepdim,
        ):
            (launch, layout, kind, _), addresses = closed
            return produce(launch, layout, kind, *addresses, how)
    described = [each for tensor in operands for each in (tensor._kind, tensor._layout)]
    launch, layout, kind, _ = _fed(op, fold, feed, to, as_dims(dim, op), keepdim, *described)
    return produce(launch, layout, kind, *[tensor._address for tensor in operands], how)


@lru_cache(CACHE_SIZE)
def line_recipe(
    fold: Fold, source: Layout, kind: Kind, dim: int, to: dtype
) -> tuple[Launch | None, Layout, Kind]:
    """For a fold whose result has the input's shape. There is no launch if it has no kernel."""
    layout, along = row_major(source.shape), chosen_dims(dim, source.ndim, fold.name)
    if not layout.numel:
        return skip, layout, kind.siblings[to]
    feed = reading(kind.dtype, to) if fold.form is Form.SCAN else table.copy_work(to, kind.dtype)
    plan = lines(layout.shape, along, (layout.strides, source.strides), layout.strides)
    return kind.backend.prepare_fold(FoldWork(fold, feed, to), plan), layout, kind.siblings[to]


dtypes.on_default_change.append(_fed.cache_clear)
