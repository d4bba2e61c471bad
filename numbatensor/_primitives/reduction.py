"""Primitives that go along *lines*: the elements whose indices differ only in some *axes*."""

import math
import struct
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from .._core import caches, dtypes
from .._core.arguments import Ints, chosen_dims, picker
from .._core.broadcasting import broadcast_shape
from .._core.dtypes import dtype
from .._core.layout import Layout, row_major
from .._core.promotion import Term, Weight
from .._core.tensor_types import TensorType, same_device
from .._planner import nest
from .._planner.nest import Nest
from .._scalar.op import Op, TypedOp
from .._scalar.reductions import Form, Reduction, TypedReduction, widens
from .._scalar.table import typed_copy
from .elementwise import signature_of
from .errors import BadIndex, refuse_float8
from .spec import Spec

Axes = int | Ints | None
_pack_finish = struct.Struct("2d").pack


@dataclass(frozen=True, eq=False)
class Reducer:
    """A reduction as an op uses it."""

    name: str
    reduction: Reduction
    result: Callable[[dtype], dtype] = lambda of: of
    """It gives the result's dtype from the input's, unless the caller names one."""
    _: KW_ONLY
    prologue: Op | None = None
    """An op of the inputs, whose results are reduced without being stored."""
    of_masks: bool = False
    """All that matters of an element is whether it is zero."""
    averages: bool = False
    """The sum is divided by the number of elements, less a correction."""
    root: bool = False
    """The square root is taken last."""


class Chain(NamedTuple):
    """Fused ops that give the lines' elements. The operands are then its inputs' addresses."""

    typed: TypedReduction
    """It has the fused ops as its prologue."""
    layouts: tuple[Layout, ...]
    ttype: TensorType
    """The type of the pending tensor."""


class Reduce(NamedTuple):
    """One value for each line. If the reducer locates extremes: their indices, and themselves.

    There is an operand for each input of the reducer's prologue, or else one. A kernel never sees
    an empty line.
    """

    reducer: Reducer
    dim: Axes
    keepdim: bool
    dtype: dtypes.dtype | None = None
    """The dtype that the caller asked for."""
    correction: float = 0
    chain: Chain | None = None

    def results(self, *inputs: Spec) -> tuple[Spec, ...]:
        reducer = self.reducer
        typed = self.typed(inputs)
        shape = _shape_of(_layouts_of(self.chain, inputs), reducer.name)
        axes, pick_kept = _axes_of(reducer.name, self.dim, self.keepdim, len(shape))
        needs_an_element = reducer.reduction.selects and not reducer.of_masks
        if needs_an_element and 0 in shape and not _line_length(shape, axes):
            raise BadIndex(
                f"{reducer.name}(): a line of no elements has no extreme; "
                f"the shape is {list(shape)}"
            )
        ttype = (self.chain or inputs[0]).ttype
        layout = row_major(pick_kept((*shape, 1)))
        out = Spec(ttype.siblings[typed.out], layout)
        return (out, Spec(ttype, layout)) if reducer.reduction.form is Form.LOCATE else (out,)

    def typed(self, inputs: Sequence[Spec]) -> TypedReduction:
        if self.chain:
            return self.chain.typed
        return type_reduction(self.reducer, self.dtype, *[each.ttype for each in inputs])

    def nest(self, inputs: Sequence[Spec]) -> Nest:
        """The loops over the output and the inputs; to locate, also over the values and indices."""
        layouts = _layouts_of(self.chain, inputs)
        shape = _shape_of(layouts, self.reducer.name)
        axes, _ = _axes_of(self.reducer.name, self.dim, self.keepdim, len(shape))
        lead = layouts[0] if len(layouts) == 1 else max(layouts, key=_bulk)
        more = (~axes, axes) if self.reducer.reduction.form is Form.LOCATE else ()
        return nest.merge(shape, axes, lead, ~axes, *layouts, *more)

    def divisor(self, out: Spec, inputs: Sequence[Spec]) -> float:
        """What each line's total is divided by. The output is not empty."""
        if not self.reducer.averages:
            return 1
        shape = _shape_of(_layouts_of(self.chain, inputs), self.reducer.name)
        return max(math.prod(shape) // out.layout.numel - self.correction, 0)

    def finish(self, out: Spec, inputs: Sequence[Spec]) -> bytes:
        """The last operand of a kernel of `Form.REDUCE`."""
        return _pack_finish(self.divisor(out, inputs), self.reducer.root)


class Scan(NamedTuple):
    """The running value along a dimension. The result is contiguous."""

    reduction: Reduction
    dim: int
    dtype: dtypes.dtype
    chain: Chain | None = None

    def results(self, *inputs: Spec) -> tuple[Spec]:
        shape = _shape_of(_layouts_of(self.chain, inputs), self.reduction.name)
        _axes_of(self.reduction.name, self.dim, True, len(shape))  # raises if it is out of range
        refuse_float8(self.reduction.name, self.dtype)
        return (Spec((self.chain or inputs[0]).ttype.siblings[self.dtype], row_major(shape)),)

    def typed(self, inputs: Sequence[Spec]) -> TypedReduction:
        if self.chain:
            return self.chain.typed
        return _type_scan(self.reduction, self.dtype, inputs[0].ttype.dtype)

    def nest(self, out: Spec, inputs: Sequence[Spec]) -> Nest:
        layout = out.layout
        axes, _ = _axes_of(self.reduction.name, self.dim, True, layout.ndim)
        return nest.merge(layout.shape, axes, layout, layout, *_layouts_of(self.chain, inputs))


class Softmax(Scan):
    """`SOFTMAX` or `LOG_SOFTMAX`. Unlike a scan, it needs a whole line for each of its results."""

    __slots__ = ()


class RunningExtreme(NamedTuple):
    """`CUMMAX` or `CUMMIN` along a dimension that is not negative, and the last index of each."""

    reduction: Reduction
    dim: int

    def results(self, input: Spec) -> tuple[Spec, Spec]:
        refuse_float8(self.reduction.name, input.dtype)
        layout = row_major(input.shape)
        return Spec(input.ttype, layout), Spec(input.ttype.siblings[dtypes.int64], layout)


def _layouts_of(chain: Chain | None, inputs: Sequence[Spec]) -> Sequence[Layout]:
    return chain.layouts if chain else [each.layout for each in inputs]


def _shape_of(layouts: Sequence[Layout], op: str) -> Ints:
    return layouts[0].shape if len(layouts) == 1 else broadcast_shape(layouts, op)


def _bulk(layout: Layout) -> int:
    """How much an input's strides should count in the order of the loops."""
    return layout.numel * (1 + (0 not in layout.strides))


def _line_length(shape: Ints, axes: int) -> int:
    return math.prod([size for dim, size in enumerate(shape) if axes >> dim & 1])


@caches.small
def _axes_of(op: str, dim: Axes, keepdim: bool, ndim: int) -> tuple[int, Callable[[Ints], Ints]]:
    """A bit for each axis, and what picks the result's shape from the input's shape and a 1."""
    axes = chosen_dims(dim, ndim, op)
    kept = [ndim if each in axes else each for each in range(ndim) if keepdim or each not in axes]
    return sum([1 << each for each in axes]), picker(kept)


def _cast_prologue(of: dtype, to: dtype) -> TypedOp:
    """The prologue for an input that is to be cast first. Widening changes no value."""
    return typed_copy(of if widens(of, to) else to, of)


@caches.plans
def type_reduction(reducer: Reducer, asked: dtype | None, *types: TensorType) -> TypedReduction:
    """The dtypes in which a reducer reads, combines and writes."""
    of = types[0].dtype
    to = asked or reducer.result(of)
    refuse_float8(reducer.name, to, None if reducer.of_masks or asked else of)
    if op := reducer.prologue:
        signature = signature_of(op, [Term(each.dtype, Weight.TENSOR) for each in types])
        same_device(op.public_name, types)
        prologue = TypedOp(op, signature, (signature.result, *[each.dtype for each in types]))
    elif reducer.of_masks or reducer.reduction.selects:
        prologue = typed_copy(dtypes.bool_ if reducer.of_masks else of, of)
    else:
        prologue = _cast_prologue(of, to)
    return TypedReduction(reducer.reduction, prologue, to)


@caches.small
def _type_scan(reduction: Reduction, to: dtype, of: dtype) -> TypedReduction:
    prologue = _cast_prologue(of, to) if reduction.form is Form.SCAN else typed_copy(to, of)
    return TypedReduction(reduction, prologue, to)
