"""Recipes: all that can be worked out about an elementwise call before seeing its data.

An operand is described by its type (a kind, or a Python number's class) and its layout (None for a
number). Flat recipes do not depend on layouts, so contiguous operands of a new shape cost nothing.
"""

import ctypes
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from .._backends.interface import Backend, Launch
from .._core import dtypes
from .._core.broadcasting import broadcast_shape
from .._core.dtypes import Category, dtype
from .._core.formats import elementwise_layout, like
from .._core.layout import CACHE_SIZE, SCALAR, Layout
from .._core.numbers import PACKERS, Packer, pack_checked
from .._core.overlap import extent
from .._core.promotion import Term, Weight, can_cast, number_dtype
from .._planner import nest as planner
from .._scalar import rules
from .._scalar.op import Op, TypedOp
from .._scalar.rules import Signature
from .._tensor.types import HOST, HOST_TYPES, TensorType, same_device

OperandType = TensorType | type


class Typing(NamedTuple):
    """What follows from the operands' types alone."""

    typed: TypedOp
    ttype: TensorType
    """The output's."""
    packers: tuple[tuple[int, Packer], ...]
    """The position of each scalar that is not on the device, and how to turn it into bytes."""
    mixed: tuple[dtype, ...]
    """Two dtypes that strict mode would not combine, if any; then the output's if it is one."""
    guarded: bool
    """Whether there is something to check on every call: mixed dtypes, or a divisor."""


class Clash(NamedTuple):
    """An input overlaps the output if its address minus the output's is between these."""

    position: int
    above: int
    below: int
    in_step: bool
    """At the same address it is the very same elements, which is harmless."""


class Recipe(NamedTuple):
    launch: Launch
    layout: Layout
    typing: Typing
    clashes: tuple[Clash, ...]


class UnsupportedDtype(NotImplementedError, TypeError):
    """PyTorch raises one or the other, depending on the operation."""


def term(of: OperandType, zero_dim: bool) -> Term:
    if isinstance(of, TensorType):
        return Term(of.dtype, Weight.ZERO_DIM if zero_dim else Weight.TENSOR)
    return Term(number_dtype(of), Weight.NUMBER)


@lru_cache(CACHE_SIZE)
def typing(
    op: Op, out: TensorType | None, types: tuple[OperandType, ...], zero_dim: tuple[bool, ...]
) -> Typing:
    terms = list(map(term, types, zero_dim))
    signature = op.rule(terms)
    _check_dtypes(op, terms, signature, out)
    # A 0-d CPU tensor goes with any device, as a number does.
    placed = [
        of
        for of, is_zero_dim in zip((out, *types), (False, *zero_dim))
        if isinstance(of, TensorType) and not (is_zero_dim and of.backend is HOST)
    ]
    same_device(op.public_name, placed)
    ttype = out or (placed[0].siblings if placed else HOST_TYPES)[signature.result]

    stored = [
        of.dtype if isinstance(of, TensorType) else to for of, to in zip(types, signature.inputs)
    ]
    packers = tuple(
        (position, _packer(op, of, stored[position]))
        for position, of in enumerate(types)
        if not isinstance(of, TensorType) or of.backend is not ttype.backend
    )
    values = types[1:] if op.rule is rules.selection else () if op.is_step else types
    present = tuple(dict.fromkeys(of.dtype for of in values if isinstance(of, TensorType)))
    mixed = present[:2] if len(present) > 1 else ()
    if mixed and out and out.dtype in mixed:
        mixed += (out.dtype,)
    divides = op.divides and signature.result._category is Category.INTEGER
    typed = TypedOp(op, signature, (ttype.dtype, *stored))
    return Typing(typed, ttype, packers, mixed, bool(mixed) or divides)


def _packer(op: Op, of: OperandType, to: dtype) -> Packer:
    if isinstance(of, TensorType):
        return partial(ctypes.string_at, size=of.width)
    if op.numbers_must_fit:
        name = op.public_name
        return lambda value: pack_checked(name, value, to, True)
    return PACKERS[to]


def _check_dtypes(op: Op, terms: list[Term], signature: Signature, out: TensorType | None) -> None:
    name = op.public_name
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


def _flat_recipe(op: Op, *types: OperandType, zero_dim: int = -1) -> tuple[Any, ...] | None:
    """For numbers, and tensors of one standard layout; but the operand at `zero_dim` is 0-d.

    It gives the launch, the result's kind and each number's packer; None if the call needs checks.
    """
    if len({of.backend for of in types if isinstance(of, TensorType)}) > 1:
        return None  # allowed or not, depending on whether they are 0-d
    found_types = typing(op, None, types, tuple([k == zero_dim for k in range(len(types))]))
    if found_types.guarded:
        return None
    strides = (
        1,
        *[int(isinstance(of, TensorType) and k != zero_dim) for k, of in enumerate(types)],
    )
    launch = found_types.ttype.backend.prepare_flat(found_types.typed, strides)
    return launch, found_types.ttype, *[pack for _, pack in found_types.packers]


flat_recipe: Any = lru_cache(CACHE_SIZE)(_flat_recipe)  # mypy denies that classes are hashable


@lru_cache(CACHE_SIZE)
def beside_zero_dim(op: Op, a: TensorType, b: TensorType, position: int) -> tuple[Any, ...] | None:
    """`flat_recipe` with no keyword, which would cost a tenth of the call."""
    return _flat_recipe(op, a, b, zero_dim=position)


def _typed(op: Op, out: TensorType | None, described: Sequence[Any]) -> tuple[Typing, list[Layout]]:
    layouts, zero_dim = [], []
    for layout in described[1::2]:
        layouts.append(layout or SCALAR)
        zero_dim.append(not (layout and layout.ndim))
    return typing(op, out, tuple(described[::2]), tuple(zero_dim)), layouts


@lru_cache(CACHE_SIZE)
def outline(op: Op, out: TensorType | None, *described: Any) -> tuple[Typing, Layout]:
    """The part of a recipe that needs no kernel."""
    found_types, layouts = _typed(op, out, described)
    return found_types, _result_layout(found_types, layouts)


def _result_layout(found_types: Typing, layouts: list[Layout]) -> Layout:
    op, (_, wanted), stored = found_types.typed
    if stored[1:] != wanted:
        # PyTorch converts such operands first, and the result follows the strides of the copies.
        layouts = [
            layout if have is want else like(layout, None, op.public_name)
            for layout, have, want in zip(layouts, stored[1:], wanted)
        ]
    if op.rule in (rules.scaled, rules.finely_scaled):
        layouts = layouts[:-1]
    return elementwise_layout(broadcast_shape(layouts, op.public_name), layouts)


@lru_cache(4 * CACHE_SIZE)  # a loop over shrinking tensors makes dozens a turn
def recipe(op: Op, *described: Any) -> Recipe:
    """For a new result. Each operand is described by two arguments: its type and its layout."""
    found_types, layouts = _typed(op, None, described)
    layout = _result_layout(found_types, layouts)
    return Recipe(
        prepare(found_types.ttype.backend, found_types.typed, layout, layouts),
        layout,
        found_types,
        (),
    )


@lru_cache(CACHE_SIZE)
def recipe_into(op: Op, ttype: TensorType, layout: Layout, *described: Any) -> Recipe | None:
    """For a given output; None if the result has another shape."""
    found_types, layouts = _typed(op, ttype, described)
    if broadcast_shape(layouts, op.public_name) != layout.shape:
        return None
    clashes = tuple(
        clash(position, layout, ttype, layouts[position], of)
        for position, of in enumerate(described[::2])
        if isinstance(of, TensorType) and of.backend is ttype.backend
    )
    return Recipe(
        prepare(ttype.backend, found_types.typed, layout, layouts), layout, found_types, clashes
    )


def clash(
    position: int, out: Layout, out_type: TensorType, layout: Layout, ttype: TensorType
) -> Clash:
    (out_low, out_high), (low, high) = extent(out), extent(layout)
    return Clash(
        position,
        out_low * out_type.width - high * ttype.width,
        out_high * out_type.width - low * ttype.width,
        layout is out and ttype.width == out_type.width,
    )


def prepare(backend: Backend, typed: TypedOp, out: Layout, inputs: Sequence[Layout]) -> Launch:
    """The launch for inputs that broadcast to the output. Contiguous ones need no plan."""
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
    return backend.prepare(typed, planner.merge(out.shape, None, out, *inputs))


def skip(count: int, out: Any, *inputs: Any) -> int:
    """The launch for an empty output."""
    address: int = out if isinstance(out, int) else out.address
    return address


dtypes.on_default_change += [
    cached.cache_clear
    for cached in (typing, flat_recipe, beside_zero_dim, outline, recipe, recipe_into)
]
