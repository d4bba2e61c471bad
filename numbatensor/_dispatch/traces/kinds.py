"""Wrap a planner in its cache and its traces, and decide when a kind of call is worth tracing."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..._core import caches
from ..._core.tracing import tape_of
from ..._primitives.spec import TRACED_FIELDS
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


def _find_kind(shared: Callable[..., Kind], *key: Any) -> Kind:
    """Primitives that differ only in their `traced` fields share one kind."""
    if TRACED_FIELDS.keys().isdisjoint(map(type, key)):
        return Kind()
    return shared(*[_without_sizes(each) if type(each) in TRACED_FIELDS else each for each in key])


def _without_sizes(value: Any) -> Any:
    """All that a tape does not read of a value: of an int nothing, and of a tuple its length."""
    if not isinstance(value, tuple):
        return None
    items = list(value)
    for position in TRACED_FIELDS.get(type(value), range(len(value))):
        items[position] = _without_sizes(items[position])
    return type(value), *items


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


def remembered(planner: Callable[..., Any]) -> Callable[..., Any]:
    """A quick form of a pure function from layouts and other hashable arguments to a plan.

    A plan that Python has made is kept at once, and a replayed one when its arguments come again.
    Many shapes never do, and keeping a plan costs more than replaying it, in fresh memory and in
    the collector's time.
    """
    kinds = caches.plans(partial(_find_kind, caches.plans(Kind)))
    replay = partial(bind_kernel, "replay", "replay", kinds=kinds)
    plans = caches.plans(replay(planner, planner=planner, learn=partial(_learn, planner)))
    return replay(plans, plans=plans)
