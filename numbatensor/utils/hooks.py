"""Adding a function to a dict of hooks, and taking it off again."""

import itertools
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any, Self

__all__ = ["RemovableHandle"]

Hook = Callable[..., Any]
HookDict = OrderedDict[int, Hook]
OptionDict = OrderedDict[int, bool]
"""It has the keys of those hooks that were added with some option."""

_keys = itertools.count()


class RemovableHandle:
    """`remove` takes the hook off again, and so does the end of a `with` block."""

    def __init__(self, hooks_dict: dict[int, Any], *, extra_dict: Any = None) -> None:
        extras = [extra_dict] if isinstance(extra_dict, dict) else extra_dict or []
        self._holders = [hooks_dict, *extras]
        self.id = next(key for key in _keys if key not in hooks_dict)  # it may have been unpickled

    def remove(self) -> None:
        for hooks in self._holders:
            hooks.pop(self.id, None)

    def __getstate__(self) -> tuple[Any, ...]:
        """In the form that PyTorch's handles have."""
        return self._holders[0], self.id, tuple(self._holders[1:])

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, dict):  # as the first release pickled it
            state = state["_holders"][0], state["id"], state["_holders"][1:]
        hooks, self.id, *extras = state
        self._holders = [hooks, *itertools.chain(*extras)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


def add_hook(
    hooks: HookDict,
    hook: Hook,
    options: Sequence[tuple[OptionDict, bool]] = (),
    prepend: bool = False,
) -> RemovableHandle:
    """Each option is the dict that records it, and whether this hook has it."""
    handle = RemovableHandle(hooks, extra_dict=[keys for keys, _ in options])
    for keys, is_on in options:
        if is_on:
            keys[handle.id] = True
    later = list(hooks) if prepend else []
    hooks[handle.id] = hook
    for key in later:  # a plain dict, which a program may have put there, has no `move_to_end`
        hooks[key] = hooks.pop(key)
    return handle
