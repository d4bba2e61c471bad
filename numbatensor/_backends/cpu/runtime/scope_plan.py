"""Bind the kernel that enters and leaves a compiled function to the objects that it uses."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ...._core import native
from ...._core.records import pack
from .. import kernel


class ScopeState(NamedTuple):
    """The addresses of the arguments of `scope_caller`."""

    scopes: int
    recorders: int
    finish: int


def scope_caller(
    scopes: dict[int, Any], recorders: dict[int, Any], finish: Callable[[], None]
) -> Callable[..., Any]:
    """`call_in_scope`. It calls `finish` on leaving, if the thread is among the `recorders`."""
    objects = scopes, recorders, finish
    state = pack(ScopeState(*map(id, objects)))
    entry = kernel("runtime.scope", "call_in_scope")
    return native.lazy_builtin(b"call_in_scope", lambda: entry.address, state, objects)
