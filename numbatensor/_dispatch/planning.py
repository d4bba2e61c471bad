"""Make the plan for one kind of call: the first implementation that accepts, or the decomposition.

This runs only when the runner's cache has no plan for the primitive and its operands' specs.
"""

import itertools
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
from .native.binding import Plan, compiled, refuse
from .producing import empty

VARIABLE = "NUMBATENSOR_DECOMPOSE"
_BYTES_PER_OPERAND = 160
"""Roughly what a key and a plan keep of each, which matters for a long `cat`."""

_prefers_decompositions = os.environ.get(VARIABLE) == "1"
# A new shape pays for all of this file, and these cost a third of what calling the class does.
_new_spec = partial(tuple.__new__, Spec)
_new_plan = partial(tuple.__new__, Plan)


def prefer_decompositions(enabled: bool) -> bool:
    """Have every primitive that has a decomposition run by it. It gives the earlier setting."""
    global _prefers_decompositions
    before = _prefers_decompositions
    _prefers_decompositions = enabled
    caches.forget_plans()
    return before


def _specs(described: Sequence[Any], first_slot: int) -> list[Any]:
    """The operands' specs, from the rest of a key."""
    types = described[::2]
    specs = list(map(_new_spec, zip(types, described[1::2], itertools.count(first_slot))))
    return [None if x.ttype is NoneType else x for x in specs] if NoneType in types else specs


def plan_new(_: type, primitive: Any, threads: int, *described: Any) -> Plan:
    """The plan for `run`. A launch takes the first result, the operands, and the other results."""
    operands = _specs(described, 1)
    results = primitive.results(*operands)
    ttype, layout, slot = results[0]
    has_elements = layout.numel
    if slot or len(results) > 1:  # a result's spec may have been an operand's
        numbered: list[Any] = [_new_spec((ttype, layout, 0))]
        for slot, spec in enumerate(results[1:], 1 + len(operands)):
            numbered.append(spec and _new_spec((spec.ttype, spec.layout, slot)))
            has_elements = has_elements or (spec and spec.layout.numel)
        results = tuple(numbered)
    if not has_elements:
        return Plan(None, skip, results)
    return _choose(primitive, ttype, results, operands)


def plan_in_place(_: type, primitive: Any, threads: int, *described: Any) -> Plan:
    """The plan for `run_into` or `run_flat`. Its launch takes just the operands."""
    operands = _specs(described, 0)
    if hasattr(primitive, "check"):
        primitive.check(*operands)
    if not operands[0].layout.numel:
        return Plan(None, skip, ())
    return _choose(primitive, operands[0].ttype, (), operands)


def _choose(primitive: Any, place: TensorType, results: Any, operands: list[Any]) -> Plan:
    found = None
    if not (_prefers_decompositions and type(primitive) in DECOMPOSITIONS):
        found = place.backend.implementations.choose(primitive, *results, *operands)
    if type(found) is Staged:
        plan = _staged_plan(found, results, operands)
    elif found is not None:
        plan = _new_plan((None, found, results))
    elif decomposition := DECOMPOSITIONS.get(type(primitive)):
        plan = _new_plan((partial(_decompose, decomposition, results), skip, results))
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


def _launch(plan: Plan, *operands: Any) -> Any:
    results = [spec and empty(spec.layout, spec.ttype) for spec in plan.results]
    passed = [*results[:1], *operands, *results[1:]]
    arguments = [each._address if isinstance(each, Tensor) else each for each in passed]
    if not plan.launch(passed[0]._layout.numel, *arguments):
        refuse()
    return tuple(results) if len(results) > 1 else passed[0]


launch = compiled("runner", "run", _launch)
"""`launch(plan, *operands)`: allocate a plan's results, and call its launch."""


def follow(plan: Plan, primitive: Any, *operands: Any) -> Any:
    """Run a plan of either kind."""
    return plan.function(primitive, *operands) if plan.function else launch(plan, *operands)


def _follow_once(plan: Plan, primitive: Any, *operands: Any) -> Any:
    """Run a plan whose tables are too large to keep."""
    caches.forget_plans()
    return follow(plan, primitive, *operands)


def _conform(tensor: Any, spec: Spec | None) -> Any:
    """A tensor with the dtype and the strides of a spec, copied if it has others."""
    if spec is None:
        return None
    ttype, layout, _ = spec
    if tensor._type is ttype and tensor._layout.strides == layout.strides:
        return tensor
    return copied(tensor, layout, ttype)


def _decompose(decomposition: Any, results: Any, primitive: Any, *operands: Any) -> Any:
    found = decomposition(primitive, *operands)
    if len(results) == 1:
        return _conform(found, results[0])
    return tuple(map(_conform, found, results)) if results else found


def _staged_plan(staged: Staged, results: Any, operands: list[Any]) -> Plan:
    """A plan that copies what a launch wants in another form, if anything."""
    wanted = {spec.slot: spec for spec in staged.specs if type(spec) is Spec}
    copies = [
        (position, wanted[spec.slot].layout, wanted[spec.slot].ttype)
        for position, spec in enumerate(operands)
        if spec and wanted.get(spec.slot, spec) != spec
    ]
    direct = _new_plan((None, staged.launch, tuple([x and wanted.get(x.slot, x) for x in results])))
    copies_results = direct.results != results
    if not (copies or copies_results):
        return direct
    writes_a_copy = not results and copies[0][0] == 0

    def run_staged(primitive: Any, *given: Any) -> Any:
        passed = list(given)
        for position, layout, ttype in copies:
            passed[position] = copied(given[position], layout, ttype)
        found = launch(direct, *passed)
        if not copies_results:
            return copy_into(given[0], found) if writes_a_copy else found
        if len(results) == 1:
            return _conform(found, results[0])
        return tuple(map(_conform, found, results))

    return _new_plan((run_staged, skip, results))
