"""Wrap a planner so that it is replayed, and decide when a kind of call is worth tracing."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..._core import caches
from ..._core.tracing import tape_of
from ..native.binding import bind_kernel

PATIENCE = 4
"""A trace costs as much as twenty plans. The first waits for so many, and each later one longer."""
MOST_TRACES = 64
"""A kind that branches more often than this has sizes in its guards, and will never be covered."""


class Kind:
    """What is known of the calls that differ only in their sizes and strides.

    Threads share it without a lock: a tree never changes, and a lost update costs only a trace.
    """

    __slots__ = ("misses", "traces", "tree")

    def __init__(self, *key: Any) -> None:
        self.misses = self.traces = 0
        self.tree: Any = None


def _learn(planner: Callable[..., Any], kind: Kind, *arguments: Any) -> Any:
    """The plan for a call that no trace covers."""
    plan = planner(*arguments)
    kind.misses += 1
    is_due = kind.misses >= PATIENCE * (kind.traces + 1) and kind.traces < MOST_TRACES
    if is_due and not tape_of(arguments):  # one planner may call another
        from .steps import graft
        from .tape import trace

        kind.misses, kind.traces = 0, kind.traces + 1
        if steps := trace(planner, arguments, plan):
            kind.tree = graft(kind.tree, steps)
    return plan


def replayed(planner: Callable[..., Any]) -> Callable[..., Any]:
    """A quicker form of a pure function from layouts and other hashable arguments to a plan."""
    return bind_kernel(
        "replay",
        "replay",
        planner,
        planner=planner,
        kinds=caches.plans(Kind),
        learn=partial(_learn, planner),
    )
