"""Saving a module's tensors to a state dict, and loading them from one."""

import contextlib
import warnings
import weakref
from collections import OrderedDict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ..._tensor.tensor import Tensor
from ...utils.hooks import Hook, HookDict, RemovableHandle, add_hook
from ..parameter import Parameter, is_lazy
from ._traversal import Traversal

_EXTRA_STATE_KEY_SUFFIX = "_extra_state"
"""The last part of the key under which a state dict holds what `get_extra_state` gave."""
_ASSIGN = "assign_to_params_buffers"
"""The key of a module's metadata by which `load_state_dict` hands on its argument `assign`."""


class _IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not any(self):
            return "<All keys matched successfully>"
        return f"_IncompatibleKeys(missing_keys={self[0]}, unexpected_keys={self[1]})"


class _WrappedHook:
    """A hook that may be given its module first. It does not keep the module alive."""

    def __init__(self, hook: Hook, module: Any = None) -> None:
        self.hook = hook
        self.with_module = module is not None
        if self.with_module:
            self.module = weakref.ref(module)

    def __call__(self, *args: Any) -> Any:
        return self.hook(self.module(), *args) if self.with_module else self.hook(*args)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | ({"module": self.module()} if self.with_module else {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        _WrappedHook.__init__(self, state["hook"], state.get("module"))


class StateDicts(Traversal):
    """The methods of `Module` that make and load state dicts."""

    _version: int = 1
    """A state dict records it, so that `_load_from_state_dict` can tell old state from new."""
    _non_persistent_buffers_set: set[str]
    _state_dict_pre_hooks: HookDict
    _state_dict_hooks: HookDict
    _load_state_dict_pre_hooks: HookDict
    _load_state_dict_post_hooks: HookDict

    def register_state_dict_pre_hook(self, hook: Hook) -> RemovableHandle:
        """Run `hook(module, prefix, keep_vars)` before `state_dict` saves this module."""
        return add_hook(self._state_dict_pre_hooks, hook)

    def register_state_dict_post_hook(self, hook: Hook) -> RemovableHandle:
        """Run `hook(module, state_dict, prefix, local_metadata)` once `state_dict` has saved
        this module and its children. It may change the dict in place."""
        with contextlib.suppress(AttributeError):  # a bound method takes no attributes
            hook._from_public_api = True  # type: ignore[attr-defined]
        return add_hook(self._state_dict_hooks, hook)

    def _register_state_dict_hook(self, hook: Hook) -> RemovableHandle:
        """The older form of `register_state_dict_post_hook`, whose hook may give another dict."""
        return add_hook(self._state_dict_hooks, hook)

    def register_load_state_dict_pre_hook(self, hook: Hook) -> RemovableHandle:
        """Run a hook before loading, on the module and `_load_from_state_dict`'s arguments."""
        return self._register_load_state_dict_pre_hook(hook, with_module=True)

    def _register_load_state_dict_pre_hook(
        self, hook: Hook, with_module: bool = False
    ) -> RemovableHandle:
        wrapped = _WrappedHook(hook, self if with_module else None)
        return add_hook(self._load_state_dict_pre_hooks, wrapped)

    def register_load_state_dict_post_hook(self, hook: Hook) -> RemovableHandle:
        """Run `hook(module, incompatible_keys)` after loading. It may change both lists."""
        return add_hook(self._load_state_dict_post_hooks, hook)

    def get_extra_state(self) -> Any:
        """A subclass may define it, to have `state_dict` hold a value besides the tensors."""
        raise RuntimeError(f"{self._get_name()} does not define get_extra_state()")

    def set_extra_state(self, state: Any) -> None:
        """A subclass may define it, to have `load_state_dict` hand that value back."""
        raise RuntimeError(f"{self._get_name()} does not define set_extra_state()")

    def _save_to_state_dict(self, destination: Any, prefix: str, keep_vars: bool) -> None:
        for name, tensor in _persistent_tensors(self).items():
            destination[prefix + name] = tensor if keep_vars or is_lazy(tensor) else tensor.detach()
        if type(self).get_extra_state is not StateDicts.get_extra_state:
            destination[prefix + _EXTRA_STATE_KEY_SUFFIX] = self.get_extra_state()

    def state_dict(
        self, destination: Any = None, prefix: str = "", keep_vars: bool = False
    ) -> dict[str, Any]:
        """Views of the parameters and persistent buffers, and any extra state, by their paths.

        The result's attribute `_metadata` holds each module's `_version`.
        """
        if destination is None:
            destination = OrderedDict()
            vars(destination)["_metadata"] = OrderedDict()
        metadata = {"version": self._version}
        if hasattr(destination, "_metadata"):
            destination._metadata[prefix[:-1]] = metadata
        for hook in self._state_dict_pre_hooks.values():
            hook(self, prefix, keep_vars)
        self._save_to_state_dict(destination, prefix, keep_vars)
        for name, child in self._modules.items():
            if child is not None:
                within = f"{prefix}{name}."
                child.state_dict(destination=destination, prefix=within, keep_vars=keep_vars)
        for hook in self._state_dict_hooks.values():
            if (replacement := hook(self, destination, prefix, metadata)) is not None:
                if getattr(hook, "_from_public_api", False):
                    raise RuntimeError(_must_return_none("register_state_dict_post_hook", hook))
                destination = replacement
        return destination

    def _load_from_state_dict(
        self,
        state_dict: dict[str, Any],
        prefix: str,
        local_metadata: dict[str, Any],
        strict: bool,
        missing_keys: list[str],
        unexpected_keys: list[str],
        error_msgs: list[str],
    ) -> None:
        """Load this module's own part. A subclass may first bring old state up to date."""
        findings = missing_keys, unexpected_keys, error_msgs
        for hook in self._load_state_dict_pre_hooks.values():
            hook(state_dict, prefix, local_metadata, strict, *findings)
        tensors = _persistent_tensors(self)
        expected = list(tensors)
        if type(self).set_extra_state is not StateDicts.set_extra_state:
            expected.append(_EXTRA_STATE_KEY_SUFFIX)
        for name in expected:
            key = prefix + name
            if key not in state_dict:
                if strict:
                    missing_keys.append(key)
            elif name not in tensors:
                self.set_extra_state(state_dict[key])
            elif problem := _mismatch(key, state_dict[key], tensors[name]):
                error_msgs.append(problem)
            else:
                load = _assign if local_metadata.get(_ASSIGN) else _copy
                try:
                    load(self, name, tensors[name], state_dict[key])
                except RuntimeError as error:
                    error_msgs.append(f"cannot load {key}: {error}")
        for key in state_dict if strict else ():
            first, dot, _ = key.removeprefix(prefix).partition(".")
            if key.startswith(prefix) and first not in (self._modules if dot else expected):
                unexpected_keys.append(key)

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> _IncompatibleKeys:
        """Copy tensors into this module's, or with `assign` take them in their place."""
        if not isinstance(state_dict, Mapping):
            raise TypeError(f"load_state_dict(): expected a dict, got {type(state_dict).__name__}")
        keys, problems = _IncompatibleKeys([], []), list[str]()
        metadata = getattr(state_dict, "_metadata", None) or {}

        def load(module: StateDicts, part: dict[str, Any], prefix: str) -> None:
            settings = dict(metadata.get(prefix[:-1], {}))
            settings.pop(_ASSIGN, None)  # PyTorch leaves it in what it loaded
            if assign:
                settings[_ASSIGN] = True
            module._load_from_state_dict(part, prefix, settings, True, *keys, problems)
            for name, child in module._modules.items():
                if child is not None:
                    within = f"{prefix}{name}."
                    load(child, {key: part[key] for key in part if key.startswith(within)}, within)
            for hook in module._load_state_dict_post_hooks.values():
                if hook(module, keys) is not None:
                    raise AssertionError(
                        _must_return_none("register_load_state_dict_post_hook", hook)
                    )

        whole = OrderedDict(state_dict)  # hooks change it
        vars(whole)["_metadata"] = metadata
        load(self, whole, "")
        for what, names in zip(("Unexpected", "Missing"), keys[::-1]):
            if strict and names:
                listed = ", ".join(f'"{name}"' for name in names)
                problems.insert(0, f"{what} key(s) in state_dict: {listed}.")
        if problems:
            heading = f"Error(s) in loading state_dict for {self._get_name()}:"
            raise RuntimeError("\n\t".join([heading, *problems]))
        return keys


def _persistent_tensors(module: StateDicts) -> dict[str, Tensor]:
    """A module's own part of a state dict."""
    unsaved = module._non_persistent_buffers_set
    buffers = [(name, each) for name, each in module._buffers.items() if name not in unsaved]
    tensors = *module._parameters.items(), *buffers
    return {name: each for name, each in tensors if each is not None}


def _must_return_none(op: str, hook: Callable[..., Any]) -> str:
    return f"{op}(): {hook!r} must change its arguments in place, and return None"


def _is_scalar_as_vector(given: Tensor, own: Tensor) -> bool:
    """Old files hold a scalar as a vector of one."""
    return own.ndim == 0 and given.shape == (1,)


def _mismatch(key: str, given: Any, own: Tensor) -> str | None:
    """Why a value cannot be loaded into a tensor."""
    if not isinstance(given, Tensor):
        return f"expected a Tensor for {key}, got {type(given).__name__}"
    if not is_lazy(own) and given.shape != own.shape and not _is_scalar_as_vector(given, own):
        return f"size mismatch for {key}: the checkpoint has {given.shape}, the model {own.shape}"
    return None


def _copy(module: StateDicts, name: str, own: Tensor, given: Tensor) -> None:
    if own.is_meta and not given.is_meta:
        warnings.warn(
            f"load_state_dict(): {module._get_name()}.{name} is on the meta device, so copying "
            "to it does nothing; pass assign=True",
            stacklevel=2,
        )
    own.copy_(given[0] if _is_scalar_as_vector(given, own) else given)


def _assign(module: StateDicts, name: str, own: Tensor, given: Tensor) -> None:
    if _is_scalar_as_vector(given, own):
        given = given[0]
    if isinstance(own, Parameter):
        if isinstance(given, Parameter):
            given.requires_grad = own.requires_grad
        else:
            given = Parameter(given, own.requires_grad)
    setattr(module, name, given)
