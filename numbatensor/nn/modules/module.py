"""`nn.Module`. Its private attributes have PyTorch's names, since other packages read them."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Any, Self

from ..._serialization import released
from ..._tensor.tensor import Tensor
from ...utils.hooks import HookDict
from ..parameter import Buffer, Parameter
from ._conversion import Conversion
from ._hooks import (
    Hooks,
    _global_backward_hooks,  # noqa: F401 (packages look for PyTorch's private names here)
    _global_backward_pre_hooks,  # noqa: F401
    _global_buffer_registration_hooks,
    _global_forward_hooks,
    _global_forward_hooks_always_called,  # noqa: F401
    _global_forward_hooks_with_kwargs,  # noqa: F401
    _global_forward_pre_hooks,
    _global_module_registration_hooks,
    _global_parameter_registration_hooks,
    call_with_hooks,
    register_module_backward_hook,
    register_module_buffer_registration_hook,
    register_module_forward_hook,
    register_module_forward_pre_hook,
    register_module_full_backward_hook,
    register_module_full_backward_pre_hook,
    register_module_module_registration_hook,
    register_module_parameter_registration_hook,
)
from ._lookup import STORES, add_shortcut, is_defined
from ._state_dict import (
    _EXTRA_STATE_KEY_SUFFIX,  # noqa: F401
    StateDicts,
    _IncompatibleKeys,
    _WrappedHook,
)

__all__ = [
    "Module",
    "register_module_backward_hook",
    "register_module_buffer_registration_hook",
    "register_module_forward_hook",
    "register_module_forward_pre_hook",
    "register_module_full_backward_hook",
    "register_module_full_backward_pre_hook",
    "register_module_module_registration_hook",
    "register_module_parameter_registration_hook",
]

_IncompatibleKeys.__module__ = _WrappedHook.__module__ = __name__  # where PyTorch's pickles look

_HOOK_DICTS = (
    "_backward_pre_hooks", "_backward_hooks", "_forward_hooks", "_forward_hooks_with_kwargs",
    "_forward_hooks_always_called", "_forward_pre_hooks", "_forward_pre_hooks_with_kwargs",
    "_state_dict_hooks", "_state_dict_pre_hooks", "_load_state_dict_pre_hooks",
    "_load_state_dict_post_hooks",
)  # fmt: skip


class Module(Hooks, StateDicts, Conversion):
    """A tree of parameters, buffers and other modules. Calling it runs `forward`."""

    training: bool
    call_super_init: bool = False
    """Whether `__init__` goes on to the next base class, as a mixin may need."""
    dump_patches: bool = False
    """Only PyTorch's oldest file format reads it."""
    _compiled_call_impl: Callable[..., Any] | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if (args or kwargs) and not self.call_super_init:
            raise TypeError(
                f"{type(self).__name__}(): Module.__init__() takes no arguments, got "
                f"{[*args, *kwargs]}; define __init__, or set call_super_init = True"
            )
        vars(self).update(_empty_state())
        if self.call_super_init:
            super().__init__(*args, **kwargs)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        """What a call computes. A subclass defines it."""
        raise NotImplementedError(f"{type(self).__name__} does not define forward()")

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if self._compiled_call_impl is not None:
            return self._compiled_call_impl(*args, **kwargs)
        if (
            self._forward_pre_hooks
            or self._forward_hooks
            or _global_forward_pre_hooks
            or _global_forward_hooks
        ):
            return call_with_hooks(self, args, kwargs)
        return self.forward(*args, **kwargs)

    _wrapped_call_impl = __call__

    def _call_impl(self, /, *args: Any, **kwargs: Any) -> Any:
        """A call that is never compiled."""
        return call_with_hooks(self, args, kwargs)

    def __init_subclass__(cls, **options: Any) -> None:
        """`__call__` skips `_call_impl` to save time, so a class that replaces that is told."""
        super().__init_subclass__(**options)
        if cls._call_impl is not Module._call_impl and cls._compiled_call_impl is None:
            cls._compiled_call_impl = _call_through_impl

    def compile(self, **options: Any) -> None:
        """Have later calls run as `numbatensor.compile` runs a function. A copy is not compiled."""
        from ..._fusion.compile import compile

        self._compiled_call_impl = compile(self._call_impl, **options)

    def _with_forward(self, wrap: Callable[[Any], Any]) -> "Module":
        """For `compile`: a module that shares all of this one's state, and wraps its `forward`."""
        cls = self.__class__
        members = {
            "__module__": cls.__module__,
            "__slots__": ("_orig_mod",),
            "forward": wrap(cls.forward),
            "_with_forward": lambda twin, wrap: twin,
            # The new class has no name by which a pickle could find it. So a pickle or a copy
            # wraps the original again, and `type(twin)(...)`, as in a slice, makes a plain module.
            "__reduce_ex__": lambda twin, protocol: (wrap, (twin._orig_mod,)),
            "__copy__": None,
            "__deepcopy__": None,
            "__new__": lambda twin_class, *args, **kwargs: cls(*args, **kwargs),
        }
        twin: Module = object.__new__(type(cls.__name__, (cls,), members))
        object.__setattr__(twin, "__dict__", vars(self))
        object.__setattr__(twin, "_orig_mod", self)
        return twin

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        """Add a parameter, as assigning one does."""
        _check_member(self, "_parameters", name, param, Parameter)
        _check_name(self, "_parameters", name)
        if param is not None:
            param = _hooked(_global_parameter_registration_hooks, self, name, param)
        self._parameters[name] = param

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Add a tensor that `to` converts, and that `state_dict` holds if it is persistent."""
        _check_member(self, "_buffers", name, tensor, Tensor)
        _check_name(self, "_buffers", name)
        self._buffers[name] = _hooked(_global_buffer_registration_hooks, self, name, tensor)
        unsaved = self._non_persistent_buffers_set
        (unsaved.discard if persistent else unsaved.add)(name)

    def add_module(self, name: str, module: "Module | None") -> None:
        """Add a child, as assigning one does."""
        _check_member(self, "_modules", name, module, Module)
        _check_name(self, "_modules", name)
        self._modules[name] = _hooked(_global_module_registration_hooks, self, name, module)

    def register_module(self, name: str, module: "Module | None") -> None:
        """Another name of `add_module`."""
        self.add_module(name, module)

    def __getattr__(self, name: str) -> Any:
        own, cls = self.__dict__, type(self)
        for store in STORES:
            if store in own and name in own[store]:
                # On Module itself a shortcut would come before the mixins of every model.
                if cls is not Module and cls.__getattr__ is Module.__getattr__:
                    add_shortcut(cls, name, store)
                return own[store][name]
        if name in _HOOK_DICTS and "_modules" in own:  # a subclass unpickled old state its own way
            _bring_up_to_date(self)
            return own[name]
        raise AttributeError(f"{cls.__name__!r} object has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        """Tensors go through the `register_` methods, which packages patch to see them all."""
        own, is_tensor = self.__dict__, isinstance(value, Tensor)
        if (is_tensor and isinstance(value, Parameter)) or name in own.get("_parameters", ()):
            _check_member(self, "_parameters", name, value, Parameter)
            _keep_only_in(self, "_parameters", name)
            self.register_parameter(name, value)
        elif isinstance(value, Module) or name in own.get("_modules", ()):
            _check_member(self, "_modules", name, value, Module)
            _keep_only_in(self, "_modules", name)
            self._modules[name] = _hooked(_global_module_registration_hooks, self, name, value)
        elif is_tensor and isinstance(value, Buffer):
            self.register_buffer(name, value, value.persistent)
        elif name not in own.get("_buffers", ()):
            super().__setattr__(name, value)
        elif name in self._non_persistent_buffers_set:
            self.register_buffer(name, value, False)
        else:
            self.register_buffer(name, value)

    def __delattr__(self, name: str) -> None:
        for store in STORES:
            if name in vars(self).get(store, ()):
                self._non_persistent_buffers_set.discard(name)
                del vars(self)[store][name]
                return
        super().__delattr__(name)

    def __dir__(self) -> list[str]:
        inherited = [name for name in super().__dir__() if is_defined(type(self), name)]
        names = {*inherited, *vars(self), *self._parameters, *self._buffers, *self._modules}
        return sorted(name for name in names if not name[0].isdigit())

    def __getstate__(self) -> Any:
        """A copy of the attributes, from which a subclass may remove some."""
        state = super().__getstate__()
        attributes = vars(self).copy()
        attributes.pop("_compiled_call_impl", None)  # it is bound to this very module
        return (attributes, state[1]) if isinstance(state, tuple) else attributes

    def __setstate__(self, state: Any) -> None:
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        vars(self).update(attributes)
        for name, value in slots.items():
            object.__setattr__(self, name, value)
        _bring_up_to_date(self)

    def train(self, mode: bool = True) -> Self:
        """Set `training` here and below, which dropout and batch norm heed."""
        if not isinstance(mode, bool):
            raise ValueError(f"train(): mode must be a bool, got {mode!r}")
        self.training = mode
        for child in self.children():
            child.train(mode)
        return self

    def eval(self) -> Self:
        """`train(False)`."""
        return self.train(False)

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        """Set the flag `requires_grad` of every parameter."""
        for parameter in self.parameters():
            parameter.requires_grad_(requires_grad)
        return self

    def zero_grad(self, set_to_none: bool = True) -> None:
        """It does nothing: there are no gradients."""

    def extra_repr(self) -> str:
        """What `repr` shows beside the children."""
        return ""

    def __repr__(self) -> str:
        extra = self.extra_repr()
        if not self._modules and "\n" not in (extra or ""):
            return f"{self._get_name()}({extra or ''})"
        lines = [f"({name}): {child!r}" for name, child in self._modules.items()]
        return block(self._get_name(), [extra, *lines] if extra else lines)


def block(name: str, lines: list[str]) -> str:
    """The `repr` of a module that takes several lines."""
    return _addindent("\n".join([f"{name}(", *lines]), 2) + "\n)"


def _addindent(text: str, spaces: int) -> str:
    """Indent all lines but the first."""
    return text.replace("\n", "\n" + " " * spaces)


def _call_through_impl(module: Module, /, *args: Any, **kwargs: Any) -> Any:
    return module._call_impl(*args, **kwargs)


def _empty_state() -> dict[str, Any]:
    return {
        "training": True,
        "_parameters": {},
        "_buffers": {},
        "_modules": {},
        "_non_persistent_buffers_set": set(),
        "_is_full_backward_hook": None,
        **{name: OrderedDict() for name in _HOOK_DICTS},
    }


def _bring_up_to_date(module: Module) -> None:
    """Give a module what the release that pickled it, ours or PyTorch's, did not have."""
    own = vars(module)
    if not all(name in own for name in _HOOK_DICTS) or "_non_persistent_buffers_set" not in own:
        own.update(_empty_state() | own)
        released.unpack_hooks(own)


def _check_member(module: Module, store: str, name: str, value: Any, kind: type) -> None:
    if store not in vars(module):
        raise AttributeError(f"cannot assign {name!r} before Module.__init__() is called")
    if not isinstance(name, str) or not (value is None or isinstance(value, kind)):
        raise TypeError(
            f"expected a name and a {kind.__name__} or None, "
            f"got {name!r} and a {type(value).__name__}"
        )


def _check_name(module: Module, store: str, name: str) -> None:
    if not name or "." in name:
        raise KeyError(f"a name in a module cannot be empty or hold a dot, got {name!r}")
    if name not in vars(module)[store] and hasattr(module, name):
        raise KeyError(f"attribute {name!r} already exists")


def _keep_only_in(module: Module, store: str, name: str) -> None:
    own = vars(module)
    own["_non_persistent_buffers_set"].discard(name)
    for names in (own, *[own[other] for other in STORES if other != store]):
        names.pop(name, None)


def _hooked(hooks: HookDict, module: Module, name: str, value: Any) -> Any:
    """A new member, or what the registration hooks give in its place."""
    for hook in tuple(hooks.values()):
        if (replacement := hook(module, name, value)) is not None:
            value = replacement
    return value
