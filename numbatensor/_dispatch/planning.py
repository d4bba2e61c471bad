"""Make the plan for one kind of call: the first implementation that accepts, or the decomposition.

This runs only when the runner's cache has no plan for the primitive and its operands' specs.
"""

import os
from collections.abc import Sequence
from functools import partial
from types import NoneType
from typing import Any, NoReturn

from .._backends.interface import skip
from .._backends.registry import Staged
from .._core import caches
from .._core.tensor_types import TensorType
from .._primitives.spec import DECOMPOSITIONS, Spec
from .._tensor.tensor import Tensor
from .copying import copied, copy_into
from .native.binding import Plan, refuse
from .producing import empty

VARIABLE = "NUMBATENSOR_DECOMPOSE"
_BYTES_PER_OPERAND = 160
"""Roughly what a key and a plan keep of each, which matters for a long `cat`."""

_prefers_decompositions = os.environ.get(VARIABLE) == "1"
_new_spec = partial(tuple.__new__, Spec)  # at a third of the cost of `Spec(...)`


def prefer_decompositions(enabled: bool) -> bool:
    """Have every primitive that has a decomposition run by it. It gives the earlier setting."""
    global _prefers_decompositions
    before = _prefers_decompositions
    _prefers_decompositions = enabled
    caches.forget_plans()
    return before


def _specs(described: Sequence[Any], slot: int) -> list[Any]:
    """The operands' specs, from the rest of a key. Their slots count from `slot`."""
    specs = []
    for k in range(0, len(described), 2):
        of = described[k]
        specs.append(None if of is NoneType else _new_spec((of, described[k + 1], slot)))
        slot += 1
    return specs


def plan_new(_: type, primitive: Any, threads: int, *described: Any) -> Plan:
    """The plan for `run`. Its launch takes the first result, the operands, and the other results."""
    operands = _specs(described, 1)
    results = primitive.results(*operands)
    is_empty = not results[0].layout.numel
    if len(results) > 1 or results[0].slot:  # a result's spec may have been an operand's
        slots = 0, *range(1 + len(operands), len(results) + len(operands))
        results = tuple([spec and spec._replace(slot=k) for k, spec in zip(slots, results)])
        is_empty = not any(spec and spec.layout.numel for spec in results)
    if is_empty:
        return Plan(None, skip, results)
    return _choose(primitive, results[0].ttype, results, operands)


def plan_in_place(_: type, primitive: Any, threads: int, *described: Any) -> Plan:
    """The plan for `run_into` or `run_flat`. Its launch takes just the operands."""
    operands = _specs(described, 0)
    if hasattr(primitive, "check"):
        primitive.check(*operands)
    if not operands[0].layout.numel:
        return Plan(None, skip, ())
    return _choose(primitive, operands[0].ttype, (), operands)


def _choose(primitive: Any, place: TensorType, results: Any, operands: list[Any]) -> Plan:
    decomposition = DECOMPOSITIONS.get(type(primitive))
    found = None
    if not (decomposition and _prefers_decompositions):
        found = place.backend.implementations.choose(primitive, *results, *operands)
    if type(found) is Staged:
        plan = _staged_plan(found, results, operands)
    elif found is not None:
        plan = tuple.__new__(Plan, (None, found, results))
    elif decomposition:
        plan = Plan(partial(_decompose, decomposition, results), skip, results)
    else:
        plan = Plan(partial(_refuse_device, place), skip, results)
    caches.charge(len(operands) * _BYTES_PER_OPERAND)
    if caches.is_overdrawn():
        return Plan(partial(_follow_once, plan), skip, results)
    return plan


def _refuse_device(place: TensorType, primitive: Any, *operands: Any) -> NoReturn:
    device = place.backend.device.type.upper()
    remedy = "" if device == "CPU" else "; move the tensor with .cpu()"
    name = type(primitive).__name__
    raise NotImplementedError(f"{name} has no {device} kernel for {place.dtype}{remedy}")


def follow(plan: Plan, primitive: Any, *operands: Any) -> Any:
    """Run a plan. `native/runner.py` does the same in compiled code."""
    if plan.function:
        return plan.function(primitive, *operands)
    results = [spec and empty(spec.layout, spec.ttype) for spec in plan.results]
    passed = [*results[:1], *operands, *results[1:]]
    arguments = [each._address if isinstance(each, Tensor) else each for each in passed]
    if not plan.launch(passed[0]._layout.numel, *arguments):
        refuse()
    return tuple(results) if len(results) > 1 else passed[0]


def _follow_once(plan: Plan, primitive: Any, *operands: Any) -> Any:
    """Run a plan whose tables are too large to keep."""
    caches.forget_plans()
    return follow(plan, primitive, *operands)


def _conform(tensor: Any, spec: Spec | None) -> Any:
    """A tensor with the dtype and the strides of a spec, copied if it has others."""
    if spec is None:
        return None
    if tensor._type is spec.ttype and tensor._layout.strides == spec.layout.strides:
        return tensor
    return copied(tensor, spec.layout, spec.ttype)


def _conform_all(found: Any, results: Sequence[Spec | None]) -> Any:
    if len(results) > 1:
        return tuple(map(_conform, found, results))
    return _conform(found, results[0]) if results else found


def _decompose(decomposition: Any, results: Any, primitive: Any, *operands: Any) -> Any:
    return _conform_all(decomposition(primitive, *operands), results)


def _staged_plan(staged: Staged, results: Any, operands: list[Any]) -> Plan:
    """A plan that copies what a launch wants in another form, if anything."""
    wanted = {spec.slot: spec for spec in staged.specs if type(spec) is Spec}
    copies = [
        (position, wanted[spec.slot])
        for position, spec in enumerate(operands)
        if spec and wanted.get(spec.slot, spec) != spec
    ]
    direct = Plan(None, staged.launch, tuple([x and wanted.get(x.slot, x) for x in results]))
    if not copies and direct.results == results:
        return direct
    writes_a_copy = not results and copies[0][0] == 0

    def run_staged(primitive: Any, *given: Any) -> Any:
        passed = list(given)
        for position, spec in copies:
            passed[position] = copied(given[position], spec.layout, spec.ttype)
        found = follow(direct, primitive, *passed)
        return copy_into(given[0], found) if writes_a_copy else _conform_all(found, results)

    return Plan(run_staged, skip, results)
