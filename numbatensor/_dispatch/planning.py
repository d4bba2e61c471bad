"""Make the plan for one kind of call: the first implementation that accepts, or the decomposition.

On a device that has neither, the plan is to go through the host. All this runs only when the
runner's cache has no plan for the primitive and its operands' specs.
"""

import os
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from types import NoneType
from typing import Any, NoReturn

from .._backends.interface import skip
from .._backends.registry import Staged
from .._core import caches
from .._core.devices import META
from .._core.layout import NUMBER
from .._core.tensor_types import TensorType
from .._primitives.spec import DECOMPOSITIONS, HOST_DECOMPOSITIONS, Spec, has_decomposition
from .._tensor.tensor import Tensor
from .._tensor.types import HOST
from .copying import copy_as, copy_into
from .native.binding import Plan, bind_kernel, refuse
from .producing import empty
from .traces.kinds import remembered

VARIABLE = "NUMBATENSOR_DECOMPOSE"
_BYTES_PER_OPERAND = 160
"""Roughly what a key and a plan keep of each, which matters for a long `cat`."""
# These cost half as much as calling the classes, which counts where a planner cannot be traced.
_new_spec = partial(tuple.__new__, Spec)
_new_plan = partial(tuple.__new__, Plan)

_prefers_decompositions = os.environ.get(VARIABLE) == "1"


def prefer_decompositions(enabled: bool) -> bool:
    """Have every primitive that has a decomposition run by it. It gives the earlier setting."""
    global _prefers_decompositions
    before = _prefers_decompositions
    _prefers_decompositions = enabled
    caches.forget_plans()
    return before


def _decomposes_on(place: TensorType, primitive: type) -> bool:
    return has_decomposition(primitive) and (
        place.backend is HOST or primitive not in HOST_DECOMPOSITIONS
    )


@caches.plans
def _implementations(place: TensorType, primitive: type) -> tuple[Callable[..., Any], ...]:
    """What to try, in order, for a class of primitive on the device of a tensor type."""
    has_values = place.backend.device is not META  # some decompositions read them
    if _prefers_decompositions and has_values and _decomposes_on(place, primitive):
        return ()
    return place.backend.implementations.of(primitive)


def _plan(makes_results: bool, of: type, primitive: Any, threads: int, *described: Any) -> Plan:
    """The plan for a key. A launch takes the first result, the operands, and the other results."""
    ttypes = described[::2]
    operands: list[Any] = [*map(_new_spec, zip(ttypes, described[1::2], count(int(makes_results))))]
    if NoneType in ttypes:
        operands = [None if spec.ttype is NoneType else spec for spec in operands]
    results: tuple[Any, ...] = ()
    if makes_results:
        for spec in primitive.results(*operands):
            slot = len(results) and len(operands) + len(results)
            results += (spec and _new_spec((spec.ttype, spec.layout, slot)),)
    elif hasattr(primitive, "check"):
        primitive.check(*operands)

    found = _ask_implementations(primitive, results, operands)
    if type(found) is Staged:
        plan = _staged_plan(found, results, operands)
    elif found is not None:
        plan = _new_plan((None, found, results))
    else:
        plan = Plan(_without_kernel(of, results, operands), skip, results)
    caches.charge(len(operands) * _BYTES_PER_OPERAND)
    if caches.is_overdrawn():
        return Plan(partial(_follow_once, plan), skip, results)
    return plan


def _ask_implementations(primitive: Any, results: Any, operands: list[Any]) -> Any:
    """A launch, a `Staged` one, or None if all decline. An empty result asks none of them."""
    written = results or operands[:1]
    if not (written[0].layout.numel or any(spec and spec.numel for spec in written)):
        return skip
    for implementation in _implementations(written[0].ttype, type(primitive)):
        if (found := implementation(primitive, *results, *operands)) is not None:
            return found
    return None


def _without_kernel(of: type, results: Any, operands: Sequence[Any]) -> Callable[..., Any]:
    """What runs a class of primitive that no implementation has accepted."""
    first = (results or operands)[0]
    if _decomposes_on(first.ttype, of):
        return partial(_decompose, DECOMPOSITIONS[of], results)
    has_tensors = any(spec and spec.layout is not NUMBER for spec in operands)
    if first.ttype.backend is HOST or not has_tensors:
        return partial(_refuse_device, first.ttype)
    from .fallback import run_on_host, update_on_host  # which use the runner

    return partial(run_on_host, results) if results else partial(update_on_host, first)


plan_new = remembered(partial(_plan, True))
"""From a key to the plan for `run`."""
plan_in_place = remembered(partial(_plan, False))
"""From a key to the plan for `run_into` or `run_flat`, whose launch takes just the operands."""


def _refuse_device(place: TensorType, primitive: Any, *operands: Any) -> NoReturn:
    device = place.backend.device.type.upper()
    name = type(primitive).__name__
    raise NotImplementedError(f"{name} has no {device} kernel for {place.dtype}")


def _launch(plan: Plan, *operands: Any) -> Any:
    results = [spec and empty(spec.layout, spec.ttype) for spec in plan.results]
    passed: list[Any] = [*results[:1], *operands, *results[1:]]
    arguments = [each._address if isinstance(each, Tensor) else each for each in passed]
    if not plan.launch(passed[0]._layout.numel, *arguments):
        refuse()
    return tuple(results) if len(results) > 1 else passed[0]


launch = bind_kernel("runner", "run", _launch)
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
    return copy_as(tensor, layout, ttype)


def _decompose(decomposition: Any, results: Any, primitive: Any, *operands: Any) -> Any:
    found = decomposition(primitive, *operands)
    if len(results) == 1:
        return _conform(found, results[0])
    return tuple(map(_conform, found, results)) if results else found


def _staged_plan(staged: Staged, results: Any, operands: Sequence[Any]) -> Plan:
    """A plan that copies what a launch wants in another form, if anything."""
    given = (*results, *operands)
    wanted = {spec.slot: spec for spec in staged.specs if type(spec) is Spec and spec not in given}
    if not wanted:
        return _new_plan((None, staged.launch, results))
    copies = [
        (position, wanted[spec.slot].layout, wanted[spec.slot].ttype)
        for position, spec in enumerate(operands)
        if spec and spec.slot in wanted
    ]
    direct = Plan(None, staged.launch, tuple([x and wanted.get(x.slot, x) for x in results]))
    copies_results = direct.results != results
    if not (copies or copies_results):
        return direct
    writes_a_copy = not results and copies[0][0] == 0

    def run_staged(primitive: Any, *given: Any) -> Any:
        passed = list(given)
        for position, layout, ttype in copies:
            passed[position] = copy_as(given[position], layout, ttype)
        found = launch(direct, *passed)
        if not copies_results:
            return copy_into(given[0], found) if writes_a_copy else found
        if len(results) == 1:
            return _conform(found, results[0])
        return tuple(map(_conform, found, results))

    return Plan(run_staged, skip, results)
