"""Functions that run around the `forward` of one module, or of all.

A dict of hooks holds the functions themselves, and each option is another dict with the same keys.
That is PyTorch's arrangement, which packages read and pickles hold.
"""

import warnings
from collections import OrderedDict, deque
from typing import Any

from ...utils.hooks import Hook, HookDict, OptionDict, RemovableHandle, add_hook

_global_forward_pre_hooks: HookDict = OrderedDict()
_global_forward_hooks: HookDict = OrderedDict()
_global_forward_hooks_with_kwargs: OptionDict = OrderedDict()
_global_forward_hooks_always_called: OptionDict = OrderedDict()
_global_backward_pre_hooks: HookDict = OrderedDict()
_global_backward_hooks: HookDict = OrderedDict()
_global_parameter_registration_hooks: HookDict = OrderedDict()
_global_buffer_registration_hooks: HookDict = OrderedDict()
_global_module_registration_hooks: HookDict = OrderedDict()


def register_module_forward_pre_hook(hook: Hook) -> RemovableHandle:
    """Run `hook(module, args)` before every module's `forward`, and before its own hooks."""
    return add_hook(_global_forward_pre_hooks, hook)


def register_module_forward_hook(
    hook: Hook, *, with_kwargs: bool = False, always_call: bool = False
) -> RemovableHandle:
    """Run `hook(module, args, output)` after every module's `forward`, before its own hooks."""
    options = [
        (_global_forward_hooks_with_kwargs, with_kwargs),
        (_global_forward_hooks_always_called, always_call),
    ]
    return add_hook(_global_forward_hooks, hook, options)


def register_module_parameter_registration_hook(hook: Hook) -> RemovableHandle:
    """Run `hook(module, name, parameter)` as any module gains one. It may give another."""
    return add_hook(_global_parameter_registration_hooks, hook)


def register_module_buffer_registration_hook(hook: Hook) -> RemovableHandle:
    """Run `hook(module, name, buffer)` as any module gains one. It may give another."""
    return add_hook(_global_buffer_registration_hooks, hook)


def register_module_module_registration_hook(hook: Hook) -> RemovableHandle:
    """Run `hook(module, name, child)` as any module gains one. It may give another."""
    return add_hook(_global_module_registration_hooks, hook)


def register_module_full_backward_pre_hook(hook: Hook) -> RemovableHandle:
    """Accept a hook that is never called: there is no backward pass."""
    return add_hook(_global_backward_pre_hooks, hook)


def register_module_full_backward_hook(hook: Hook) -> RemovableHandle:
    """Accept a hook that is never called: there is no backward pass."""
    return add_hook(_global_backward_hooks, hook)


def register_module_backward_hook(hook: Hook) -> RemovableHandle:
    """An older name of `register_module_full_backward_hook`."""
    return add_hook(_global_backward_hooks, hook)


class Hooks:
    """The methods of `Module` that add hooks to its calls, and run them."""

    _forward_pre_hooks: HookDict
    _forward_pre_hooks_with_kwargs: OptionDict
    _forward_hooks: HookDict
    _forward_hooks_with_kwargs: OptionDict
    _forward_hooks_always_called: OptionDict
    _backward_pre_hooks: HookDict
    _backward_hooks: HookDict
    _is_full_backward_hook: bool | None

    def register_forward_pre_hook(
        self, hook: Hook, *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle:
        """Run `hook(module, args)` before `forward`. It may give other arguments."""
        options = [(self._forward_pre_hooks_with_kwargs, with_kwargs)]
        return add_hook(self._forward_pre_hooks, hook, options, prepend)

    def register_forward_hook(
        self,
        hook: Hook,
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> RemovableHandle:
        """Run `hook(module, args, output)` after `forward`. It may give another output."""
        options = [
            (self._forward_hooks_with_kwargs, with_kwargs),
            (self._forward_hooks_always_called, always_call),
        ]
        return add_hook(self._forward_hooks, hook, options, prepend)

    def register_full_backward_pre_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        """Accept a hook that is never called: there is no backward pass."""
        return add_hook(self._backward_pre_hooks, hook, prepend=prepend)

    def register_full_backward_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        """Accept a hook that is never called: there is no backward pass."""
        self._is_full_backward_hook = True
        return add_hook(self._backward_hooks, hook, prepend=prepend)

    def register_backward_hook(self, hook: Hook) -> RemovableHandle:
        """An older form of `register_full_backward_hook`."""
        self._is_full_backward_hook = False
        return add_hook(self._backward_hooks, hook)


def call_with_hooks(module: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """Each list of hooks is copied first, since a hook may remove itself or add others."""
    waiting: deque[tuple[int, Hook]] | None = None
    result = None
    with_kwargs = module._forward_pre_hooks_with_kwargs  # first, since it may update old state
    try:
        for key, hook in (*_global_forward_pre_hooks.items(), *module._forward_pre_hooks.items()):
            args, kwargs = _run_pre_hook(module, hook, key in with_kwargs, args, kwargs)
        result = module.forward(*args, **kwargs)
        waiting = _forward_hooks(module)
        while waiting:
            result = _run_hook(module, *waiting.popleft(), args, kwargs, result)
    except Exception:
        for key, hook in _forward_hooks(module) if waiting is None else waiting:
            if key in module._forward_hooks_always_called | _global_forward_hooks_always_called:
                try:
                    result = _run_hook(module, key, hook, args, kwargs, result)
                except Exception as error:  # it must not hide the first
                    warnings.warn(f"a hook with always_call raised too: {error!r}", stacklevel=2)
        raise
    return result


def _forward_hooks(module: Hooks) -> deque[tuple[int, Hook]]:
    return deque((*_global_forward_hooks.items(), *module._forward_hooks.items()))


def _run_pre_hook(
    module: Hooks, hook: Hook, with_kwargs: bool, args: Any, kwargs: Any
) -> tuple[Any, Any]:
    """The arguments with which the call goes on."""
    if not with_kwargs:
        if (changed := hook(module, args)) is None:
            return args, kwargs
        return changed if isinstance(changed, tuple) else (changed,), kwargs
    if (changed := hook(module, args, kwargs)) is None:
        return args, kwargs
    if not (isinstance(changed, tuple) and len(changed) == 2):
        raise RuntimeError(
            f"a forward pre-hook with_kwargs must return None or (args, kwargs), got {changed!r}"
        )
    return changed


def _run_hook(module: Hooks, key: int, hook: Hook, args: Any, kwargs: Any, result: Any) -> Any:
    """The result with which the call goes on."""
    if key in module._forward_hooks_with_kwargs or key in _global_forward_hooks_with_kwargs:
        changed = hook(module, args, kwargs, result)
    else:
        changed = hook(module, args, result)
    return result if changed is None else changed
