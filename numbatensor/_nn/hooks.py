"""Functions that run around a module's `forward`."""

import itertools
from collections.abc import Callable
from typing import Any, NamedTuple, Self

_keys = itertools.count()


class Hook(NamedTuple):
    function: Callable[..., Any]
    with_kwargs: bool
    always_call: bool = False


class RemovableHandle:
    """`remove` takes the hook off again, and so does the end of a `with` block."""

    def __init__(self, hooks_dict: dict[int, Any], *, extra_dict: Any = None) -> None:
        extras = [extra_dict] if isinstance(extra_dict, dict) else extra_dict or []
        self._holders = [hooks_dict, *extras]
        self.id = next(key for key in _keys if key not in hooks_dict)  # it may have been unpickled

    def remove(self) -> None:
        for hooks in self._holders:
            hooks.pop(self.id, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


def registered(hooks: dict[int, Hook], hook: Hook, prepend: bool) -> RemovableHandle:
    handle, later = RemovableHandle(hooks), list(hooks) if prepend else []
    hooks[handle.id] = hook
    for key in later:
        hooks[key] = hooks.pop(key)
    return handle


def call_with_hooks(module: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    waiting, result = list(module._forward_hooks.values()), None

    def finish(hook: Hook) -> Any:
        changed = hook.function(module, args, *[kwargs] * hook.with_kwargs, result)
        return result if changed is None else changed

    try:
        for hook in list(module._forward_pre_hooks.values()):
            changed = hook.function(module, args, *[kwargs] * hook.with_kwargs)
            if changed is not None and hook.with_kwargs:
                args, kwargs = changed
            elif changed is not None:
                args = changed if isinstance(changed, tuple) else (changed,)
        result = module.forward(*args, **kwargs)
        while waiting:
            result = finish(waiting.pop(0))
    except Exception:
        for hook in waiting:
            if hook.always_call:
                finish(hook)
        raise
    return result
