"""Primitives that go along *lines*: the elements whose indices differ only in some *axes*."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from .._core import caches, dtypes
from .._core.arguments import Ints, chosen_dims, picker
from .._core.broadcasting import broadcast_shape
from .._core.dtypes import dtype
from .._core.layout import Layout, row_major
from .._core.promotion import Term, Weight
from .._core.records import pack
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


class Finish(NamedTuple):
    """What is done to each line's total."""

    divisor: float
    root: float
    """1 if the square root is taken, and otherwise 0."""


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


class Lines(NamedTuple):
    """What follows from the operands' types and rank alone, so that it serves every new shape."""

    typed: TypedReduction
    out_type: TensorType
    axes: int
    """A bit for each."""
    pick_kept: Callable[[Ints], Ints] = tuple
    """It picks a reduction's shape from its input's shape, followed by a 1."""
    values_type: TensorType | None = None
    """The type of the extremes, for a reduction that locates them."""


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
        shape, lines = self.lines(inputs)
        reducer = self.reducer
        needs_an_element = reducer.reduction.selects and not reducer.of_masks
        if needs_an_element and 0 in shape and not _line_length(shape, lines.axes):
            raise BadIndex(
                f"{reducer.name}(): a line of no elements has no extreme; "
                f"the shape is {list(shape)}"
            )
        layout = row_major(lines.pick_kept((*shape, 1)))
        out = Spec(lines.out_type, layout)
        return (out, Spec(lines.values_type, layout)) if lines.values_type else (out,)

    def lines(self, inputs: Sequence[Spec]) -> tuple[Ints, Lines]:
        """The shape that is reduced, and all that does not depend on its sizes."""
        if len(inputs) == 1 and not self.chain:
            ttype, layout, _ = inputs[0]
            return layout.shape, _lines_of_reduce(self, layout.ndim, ttype)
        shape = broadcast_shape(_layouts_of(self.chain, inputs), self.reducer.name)
        types = [self.chain.ttype] if self.chain else [each.ttype for each in inputs]
        return shape, _lines_of_reduce(self, len(shape), *types)

    def loops(self, out: Spec, inputs: Sequence[Spec]) -> tuple[TypedReduction, Nest, int | bytes]:
        """What a kernel needs: its types, its nest, and the operand that its form has last."""
        shape, lines = self.lines(inputs)
        axes = lines.axes
        layouts = _layouts_of(self.chain, inputs)
        lead = layouts[0] if len(layouts) == 1 else max(layouts, key=_bulk)
        if lines.values_type:
            return lines.typed, nest.merge(shape, axes, lead, ~axes, *layouts, ~axes, axes), 0
        finish = pack(Finish(self.divisor(shape, out), self.reducer.root))
        return lines.typed, nest.merge(shape, axes, lead, ~axes, *layouts), finish

    def divisor(self, shape: Ints, out: Spec) -> float:
        """What each line's total is divided by. The output is not empty."""
        if not self.reducer.averages:
            return 1
        return max(math.prod(shape) // out.layout.numel - self.correction, 0)


class Scan(NamedTuple):
    """The running value along a dimension. The result is contiguous."""

    reduction: Reduction
    dim: int
    dtype: dtypes.dtype
    chain: Chain | None = None

    def results(self, *inputs: Spec) -> tuple[Spec]:
        if self.chain:
            ttype = self.chain.ttype
            layout = row_major(broadcast_shape(self.chain.layouts, self.reduction.name))
        else:
            ttype, layout, _ = inputs[0]
            layout = layout if layout.is_standard else row_major(layout.shape)
        return (Spec(_lines_of_scan(self, layout.ndim, ttype).out_type, layout),)

    def loops(self, out: Spec, inputs: Sequence[Spec]) -> tuple[TypedReduction, Nest]:
        """What a kernel needs: its types and its nest."""
        layout = out.layout
        lines = _lines_of_scan(self, layout.ndim, (self.chain or inputs[0]).ttype)
        layouts = _layouts_of(self.chain, inputs)
        return lines.typed, nest.merge(layout.shape, lines.axes, layout, layout, *layouts)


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
    if chain:
        return chain.layouts
    return (inputs[0].layout,) if len(inputs) == 1 else [each.layout for each in inputs]


def _bulk(layout: Layout) -> int:
    """How much an input's strides should count in the order of the loops."""
    return layout.numel * (1 + (0 not in layout.strides))


def _line_length(shape: Ints, axes: int) -> int:
    return math.prod([size for dim, size in enumerate(shape) if axes >> dim & 1])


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


@caches.plans
def _lines_of_reduce(primitive: Reduce, ndim: int, *types: TensorType) -> Lines:
    reducer, dim, keepdim, asked, _, chain = primitive
    typed = chain.typed if chain else type_reduction(reducer, asked, *types)
    axes = chosen_dims(dim, ndim, reducer.name)
    kept = [ndim if each in axes else each for each in range(ndim) if keepdim or each not in axes]
    return Lines(
        typed=typed,
        out_type=types[0].siblings[typed.out],
        axes=sum([1 << each for each in axes]),
        pick_kept=picker(kept),
        values_type=types[0] if reducer.reduction.form is Form.LOCATE else None,
    )


@caches.small
def _lines_of_scan(primitive: Scan, ndim: int, ttype: TensorType) -> Lines:
    reduction, dim, to, chain = primitive
    axes = sum([1 << each for each in chosen_dims(dim, ndim, reduction.name)])
    refuse_float8(reduction.name, to)
    cast = _cast_prologue if reduction.form is Form.SCAN else lambda of, to: typed_copy(to, of)
    typed = chain.typed if chain else TypedReduction(reduction, cast(ttype.dtype, to), to)
    return Lines(typed, ttype.siblings[to], axes)
