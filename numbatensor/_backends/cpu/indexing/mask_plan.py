"""The implementations of the primitives that work by a mask."""

from typing import NamedTuple

from ...._primitives.indexing.masks import CountTrue, FindTrue, ReplaceTrue, SelectTrue, UnravelTrue
from ...._primitives.spec import Operand, Spec
from ...interface import Launch
from .. import implements, kernel
from ..runtime.launcher import launch_of

_MOVING_TRAFFIC = 8
"""For each element of the mask. The true figure depends on its values."""


class MaskOperands(NamedTuple):
    """The units of every task are the mask's elements."""

    mask: Operand
    counts: Operand
    out: Operand = None
    source: Operand = None
    input: Operand = None


class UnravelOperands(NamedTuple):
    mask: Operand
    counts: Operand
    out: Operand
    shape: Operand
    ndim: Operand


@implements(CountTrue)
def plan_count(_: CountTrue, mask: Spec, counts: Spec) -> Launch:
    operands = MaskOperands(mask=mask, counts=counts)
    return launch_of(kernel("indexing.masks", "count_true"), operands, traffic=1)


@implements(FindTrue)
@implements(SelectTrue)
def plan_select(
    _: FindTrue | SelectTrue, mask: Spec, counts: Spec, out: Spec, source: Spec | None = None
) -> Launch:
    task = kernel("indexing.masks", "select_true", source.width if source else 0)
    operands = MaskOperands(mask=mask, counts=counts, out=out, source=source)
    return launch_of(task, operands, traffic=_MOVING_TRAFFIC)


@implements(ReplaceTrue)
def plan_replace(
    _: ReplaceTrue, mask: Spec, counts: Spec, out: Spec, input: Spec, source: Spec
) -> Launch:
    task = kernel("indexing.masks", "replace_true", out.width)
    operands = MaskOperands(mask=mask, counts=counts, out=out, source=source, input=input)
    return launch_of(task, operands, traffic=_MOVING_TRAFFIC)


@implements(UnravelTrue)
def plan_unravel(
    _: UnravelTrue, mask: Spec, counts: Spec, out: Spec, shape: Spec, ndim: Spec
) -> Launch:
    operands = UnravelOperands(mask=mask, counts=counts, out=out, shape=shape, ndim=ndim)
    # With no traffic, one call of the task gets the whole mask.
    return launch_of(kernel("indexing.masks", "unravel_true"), operands, traffic=0)
