"""Which implementations a device has for each primitive.

An *implementation* is a function `plan(primitive, *results, *operands)` of `Spec`s. It gives a
launch, or None to decline, as it may for any shape, layout or dtype. It never sees an empty result.
The primitives of `_primitives/gemm.py` have theirs in each backend's `gemm/plan.py`, and so on.
That file is imported when one of them first runs.
"""

import importlib
import importlib.util
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from .._core import caches
from .._primitives.elementwise import Elementwise
from .._primitives.movement.copy import Copy
from .._scalar.op import TypedOp
from .interface import Backend, Loop

Plan = TypeVar("Plan", bound=Callable[..., Any])


class Staged(NamedTuple):
    """What an implementation gives if its launch needs some tensors in another dtype or layout.

    `specs`, which may be its record of operands, has those that it planned for, made by
    `Spec.cast`, `contiguous` and `with_layout`. The
    runner copies each such operand before the launch, and each such result after it.
    """

    launch: Callable[..., Any]
    specs: tuple[Any, ...]


class Implementations:
    """The implementations of one backend, whose folder is `package`."""

    def __init__(self, package: str) -> None:
        self._package = package
        self._registered: dict[type, list[Callable[..., Any]]] = {}

    def register(self, primitive: type) -> Callable[[Plan], Plan]:
        """The decorator `implements`. Implementations are tried in the order of their file."""

        def add(plan: Plan) -> Plan:
            self._registered.setdefault(primitive, []).append(plan)
            return plan

        return add

    def of(self, primitive: type) -> tuple[Callable[..., Any], ...]:
        """The implementations of a class of primitive. This imports its family's plan."""
        family = f"{self._package}.{family_of(primitive)}"
        if importlib.util.find_spec(family):
            importlib.import_module(f"{family}.plan")
        return tuple(self._registered.get(primitive, ()))


@caches.small
def loop_on(backend: Backend, typed: TypedOp) -> Loop:
    """The implementation of an elementwise op or a copy. It takes the backend in place of specs."""
    primitive = Copy(typed) if typed.is_plain_copy else Elementwise(typed)
    (implementation,) = backend.implementations.of(type(primitive))
    loop: Loop = implementation(primitive, backend)
    return loop


def family_of(primitive: type) -> str:
    """The name of a primitive's file or folder in `_primitives`."""
    return primitive.__module__.split(".")[2]
