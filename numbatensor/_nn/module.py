"""`nn.Module`. Its private dicts have PyTorch's names, since other packages read them."""

import textwrap
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, Self

from .._core import dtypes
from .._core.devices import DeviceLike
from .._ops.tensor.conversion import targets
from .._tensor.tensor import Tensor
from .hooks import Hook, RemovableHandle, call_with_hooks, registered
from .parameter import Parameter

_STORES = "_parameters", "_buffers", "_modules"
_EXTRA_STATE = "_extra_state"
"""The last part of the key under which a state dict holds what `get_extra_state` gave."""


class IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not any(self):
            return "<All keys matched successfully>"
        return f"_IncompatibleKeys(missing_keys={self[0]}, unexpected_keys={self[1]})"


class Module:
    """A tree of parameters, buffers and other modules. Calling it runs `forward`."""

    training: bool
    _parameters: dict[str, Any]
    _buffers: dict[str, Any]
    _modules: dict[str, Any]
    _non_persistent_buffers_set: set[str]
    _forward_pre_hooks: dict[int, Hook]
    _forward_hooks: dict[int, Hook]

    _version: int = 1
    """A state dict records it, so that `_load_from_state_dict` can tell old state from new."""
    call_super_init: bool = False
    """Whether `__init__` goes on to the next base class, as a mixin may need."""
    dump_patches: bool = False
    """Only PyTorch's oldest file format reads it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if (args or kwargs) and not self.call_super_init:
            raise TypeError(
                f"{type(self).__name__}(): Module.__init__() takes no arguments, got "
                f"{[*args, *kwargs]}; define __init__, or set call_super_init = True"
            )
        vars(self).update(
            {store: {} for store in (*_STORES, "_forward_pre_hooks", "_forward_hooks")},
            training=True,
            _non_persistent_buffers_set=set(),
        )
        if self.call_super_init:
            super().__init__(*args, **kwargs)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        """What a call computes. A subclass defines it."""
        raise NotImplementedError(f"{type(self).__name__} does not define forward()")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._forward_pre_hooks or self._forward_hooks:
            return call_with_hooks(self, args, kwargs)
        return self.forward(*args, **kwargs)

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

    def register_forward_pre_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle:
        """Run `hook(module, args)` before `forward`. It may give other arguments."""
        return registered(self._forward_pre_hooks, Hook(hook, with_kwargs), prepend)

    def register_forward_hook(
        self,
        hook: Callable[..., Any],
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> RemovableHandle:
        """Run `hook(module, args, output)` after `forward`. It may give another output."""
        return registered(self._forward_hooks, Hook(hook, with_kwargs, always_call), prepend)

    def __getattr__(self, name: str) -> Any:
        own = vars(self)
        for store in _STORES:
            if name in own.get(store, ()):
                return own[store][name]
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        own = vars(self)
        if isinstance(value, Parameter) or name in own.get("_parameters", ()):
            self._register("_parameters", name, value, replace=True)
        elif isinstance(value, Module) or name in own.get("_modules", ()):
            self._register("_modules", name, value, replace=True)
        elif name in own.get("_buffers", ()):
            self._register("_buffers", name, value)
        else:
            super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        for store in _STORES:
            if name in vars(self)[store]:
                self._non_persistent_buffers_set.discard(name)
                del vars(self)[store][name]
                return
        super().__delattr__(name)

    def __getstate__(self) -> Any:
        """A copy of the attributes, from which a subclass may remove some."""
        state = super().__getstate__()
        return dict(state) if isinstance(state, dict) else state

    def __setstate__(self, state: Any) -> None:
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        vars(self).update(attributes)
        for name, value in slots.items():
            object.__setattr__(self, name, value)

    def __dir__(self) -> list[str]:
        names = [*super().__dir__(), *self._parameters, *self._buffers, *self._modules]
        return [name for name in names if not name[0].isdigit()]

    def _register(self, store: str, name: str, value: Any, replace: bool = False) -> None:
        own, kind = vars(self), (Parameter, Tensor, Module)[_STORES.index(store)]
        if store not in own:
            raise AttributeError(f"cannot assign {name!r} before Module.__init__() is called")
        if not isinstance(name, str) or not (value is None or isinstance(value, kind)):
            raise TypeError(
                f"expected a name and a {kind.__name__} or None, "
                f"got {name!r} and a {type(value).__name__}"
            )
        if not name or "." in name:
            raise KeyError(f"a name in a module cannot be empty or hold a dot, got {name!r}")
        if replace:
            self._non_persistent_buffers_set.discard(name)
            for names in (own, *[own[other] for other in _STORES if other != store]):
                names.pop(name, None)
        elif name not in own[store] and hasattr(self, name):
            raise KeyError(f"attribute {name!r} already exists")
        own[store][name] = value

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        """Add a parameter, as assigning one does."""
        self._register("_parameters", name, param)

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Add a tensor that `to` converts, and that `state_dict` holds if it is persistent."""
        self._register("_buffers", name, tensor)
        unsaved = self._non_persistent_buffers_set
        (unsaved.discard if persistent else unsaved.add)(name)

    def add_module(self, name: str, module: "Module | None") -> None:
        """Add a child, as assigning one does."""
        self._register("_modules", name, module)

    register_module = add_module

    def _find(self, target: str, store: str) -> Any:
        path, _, name = target.rpartition(".")
        owner = self.get_submodule(path)
        if name not in getattr(owner, store):
            raise AttributeError(f"{owner._get_name()} has no {name!r} among its {store[1:]}")
        return getattr(owner, name)

    def get_submodule(self, target: str) -> "Module":
        """The module at a path such as `"encoder.0"`."""
        return self._find(target, "_modules") if target else self

    def get_parameter(self, target: str) -> Parameter:
        """The parameter at a path."""
        return self._find(target, "_parameters")

    def get_buffer(self, target: str) -> Tensor:
        """The buffer at a path."""
        return self._find(target, "_buffers")

    def named_children(self) -> Iterator[tuple[str, "Module"]]:
        """The modules that this one holds directly, each once."""
        return _distinct(iter(self._modules.items()))

    def named_modules(
        self, memo: "set[Module] | None" = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, "Module"]]:
        """This module and all below it, with their paths."""
        memo = set() if memo is None else memo
        if self not in memo:
            memo.update([self] * remove_duplicate)
            yield prefix, self
            for name, child in self._modules.items():
                if child is not None:
                    yield from child.named_modules(memo, _joined(prefix, name), remove_duplicate)

    def _named(self, store: str, prefix: str, recurse: bool, once: bool) -> Iterator[Any]:
        owners = self.named_modules(None, prefix, once) if recurse else [(prefix, self)]
        found = (
            (_joined(path, name), tensor)
            for path, owner in owners
            for name, tensor in getattr(owner, store).items()
            if tensor is not None
        )
        return _distinct(found) if once else found

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        """The parameters, with their paths."""
        return self._named("_parameters", prefix, recurse, remove_duplicate)

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        """The buffers, with their paths."""
        return self._named("_buffers", prefix, recurse, remove_duplicate)

    def children(self) -> Iterator["Module"]:
        """`named_children`, without the names."""
        return (each for _, each in self.named_children())

    def modules(self) -> Iterator["Module"]:
        """`named_modules`, without the paths."""
        return (each for _, each in self.named_modules())

    def parameters(self, recurse: bool = True) -> Iterator[Parameter]:
        """`named_parameters`, without the paths."""
        return (each for _, each in self.named_parameters(recurse=recurse))

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        """`named_buffers`, without the paths."""
        return (each for _, each in self.named_buffers(recurse=recurse))

    def apply(self, fn: Callable[["Module"], object]) -> Self:
        """Call a function on every module, children first."""
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        for child in self.children() if recurse else ():
            child._apply(fn)
        for parameter in self._parameters.values():
            if parameter is not None:
                parameter.data = fn(parameter)  # whoever else holds it follows
        for name, buffer in self._buffers.items():
            self._buffers[name] = None if buffer is None else fn(buffer)
        return self

    def to(
        self,
        *args: Any,
        device: DeviceLike | None = None,
        dtype: Any = None,
        non_blocking: bool = False,
        memory_format: Any = None,
    ) -> Self:
        """Convert every tensor, as `Tensor.to` does. Integers and bools keep their dtype."""
        device, dtype, _ = targets(args, device, dtype)
        if dtype is not None and not (dtype.is_floating_point or dtype.is_complex):
            raise TypeError(f"Module.to(): expected a floating-point or complex dtype, got {dtype}")

        def convert(tensor: Tensor) -> Tensor:
            is_inexact = tensor.dtype.is_floating_point or tensor.dtype.is_complex
            format = memory_format if tensor.ndim in (4, 5) else None
            return tensor.to(
                device=device, dtype=dtype if is_inexact else None, memory_format=format
            )

        return self._apply(convert)

    def _cast(self, to: dtypes.dtype) -> Self:
        return self._apply(lambda tensor: tensor.to(to) if tensor.is_floating_point() else tensor)

    def type(self, dst_type: Any) -> Self:
        """Convert every tensor, of whatever dtype, as `Tensor.type` does."""
        return self._apply(lambda tensor: tensor.type(dst_type))

    def cpu(self) -> Self:
        """Move every tensor to the host."""
        return self._apply(lambda tensor: tensor.cpu())

    def cuda(self, device: DeviceLike | None = None) -> Self:
        """Move every tensor to a GPU."""
        return self._apply(lambda tensor: tensor.cuda(device))

    def half(self) -> Self:
        """Cast the floating-point tensors to float16."""
        return self._cast(dtypes.float16)

    def bfloat16(self) -> Self:
        """Cast the floating-point tensors to bfloat16."""
        return self._cast(dtypes.bfloat16)

    def float(self) -> Self:
        """Cast the floating-point tensors to float32."""
        return self._cast(dtypes.float32)

    def double(self) -> Self:
        """Cast the floating-point tensors to float64."""
        return self._cast(dtypes.float64)

    def train(self, mode: bool = True) -> Self:
        """Set `training` here and below. Only a module's own code reads it."""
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
        """It accepts only False, unless there are no parameters."""
        for parameter in self.parameters():
            parameter.requires_grad_(requires_grad)
        return self

    def zero_grad(self, set_to_none: bool = True) -> None:
        """It does nothing: there are no gradients."""

    def _stored(self) -> dict[str, Tensor]:
        """This module's own part of a state dict."""
        unsaved = self._non_persistent_buffers_set
        tensors = (self._parameters | self._buffers).items()
        return {name: each for name, each in tensors if each is not None and name not in unsaved}

    def get_extra_state(self) -> Any:
        """A subclass may define it, to have `state_dict` hold a value besides the tensors."""
        raise RuntimeError(f"{self._get_name()} does not define get_extra_state()")

    def set_extra_state(self, state: Any) -> None:
        """A subclass may define it, to have `load_state_dict` hand that value back."""
        raise RuntimeError(f"{self._get_name()} does not define set_extra_state()")

    def _save_to_state_dict(self, destination: Any, prefix: str, keep_vars: bool) -> None:
        for name, tensor in self._stored().items():
            destination[prefix + name] = tensor if keep_vars else tensor.detach()
        if type(self).get_extra_state is not Module.get_extra_state:
            destination[prefix + _EXTRA_STATE] = self.get_extra_state()

    def state_dict(
        self, destination: Any = None, prefix: str = "", keep_vars: bool = False
    ) -> dict[str, Any]:
        """Views of the parameters and persistent buffers, and any extra state, by their paths.

        The result's attribute `_metadata` holds each module's `_version`.
        """
        if destination is None:
            destination = OrderedDict()
            vars(destination)["_metadata"] = OrderedDict()
        if hasattr(destination, "_metadata"):
            destination._metadata[prefix[:-1]] = {"version": self._version}
        self._save_to_state_dict(destination, prefix, keep_vars)
        for name, child in self._modules.items():
            if child is not None:
                within = f"{prefix}{name}."
                child.state_dict(destination=destination, prefix=within, keep_vars=keep_vars)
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
        stored = self._stored()
        takes_extra_state = type(self).set_extra_state is not Module.set_extra_state
        expected = {*stored, _EXTRA_STATE} if takes_extra_state else stored
        for name, own in stored.items():
            if prefix + name in state_dict:
                assign = local_metadata.get("assign_to_params_buffers", False)
                given = state_dict[prefix + name]
                if problem := _mismatch(prefix + name, given, own):
                    error_msgs.append(problem)
                else:
                    self._load_tensor(name, own, given, assign)
            elif strict:
                missing_keys.append(prefix + name)
        if takes_extra_state and prefix + _EXTRA_STATE in state_dict:
            self.set_extra_state(state_dict[prefix + _EXTRA_STATE])
        elif takes_extra_state and strict:
            missing_keys.append(prefix + _EXTRA_STATE)
        for key in state_dict if strict else ():
            first, dot, _ = key.removeprefix(prefix).partition(".")
            if key.startswith(prefix) and first not in (self._modules if dot else expected):
                unexpected_keys.append(key)

    def _load_tensor(self, name: str, own: Tensor, given: Tensor, assign: bool) -> None:
        if given.shape != own.shape:
            given = given[0]
        if not assign:
            own.copy_(given)
        elif isinstance(own, Parameter) and not isinstance(given, Parameter):
            setattr(self, name, Parameter(given))
        else:
            setattr(self, name, given)

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> IncompatibleKeys:
        """Copy tensors into this module's, or with `assign` take them in their place."""
        if not isinstance(state_dict, Mapping):
            raise TypeError(f"load_state_dict(): expected a dict, got {type(state_dict).__name__}")
        keys, problems = IncompatibleKeys([], []), list[str]()
        metadata = getattr(state_dict, "_metadata", None) or {}

        def load(module: Module, part: Mapping[str, Any], prefix: str) -> None:
            part = {key: value for key, value in part.items() if key.startswith(prefix)}
            settings = dict(metadata.get(prefix[:-1], {}))
            settings.pop("assign_to_params_buffers", None)  # PyTorch leaves it in what it loaded
            if assign:
                settings["assign_to_params_buffers"] = True
            module._load_from_state_dict(part, prefix, settings, True, *keys, problems)
            for name, child in module._modules.items():
                if child is not None:
                    load(child, part, f"{prefix}{name}.")

        load(self, state_dict, "")
        for what, names in zip(("Unexpected", "Missing"), keys[::-1]):
            if strict and names:
                listed = ", ".join(f'"{name}"' for name in names)
                problems.insert(0, f"{what} key(s) in state_dict: {listed}.")
        if problems:
            heading = f"Error(s) in loading state_dict for {self._get_name()}:"
            raise RuntimeError("\n\t".join([heading, *problems]))
        return keys

    def _get_name(self) -> str:
        return self.__class__.__name__

    def extra_repr(self) -> str:
        """What `repr` shows beside the children."""
        return ""

    def _child_lines(self) -> list[str]:
        return [f"({name}): {child!r}" for name, child in self._modules.items()]

    def __repr__(self) -> str:
        text = "\n".join([*self.extra_repr().splitlines(), *self._child_lines()])
        if self._modules or "\n" in text:
            text = f"\n{textwrap.indent(text, '  ')}\n"
        return f"{self._get_name()}({text})"


def _mismatch(key: str, given: Any, own: Tensor) -> str | None:
    """Why a value cannot be loaded into a tensor. Old files hold a scalar as a vector of one."""
    if not isinstance(given, Tensor):
        return f"expected a Tensor for {key}, got {type(given).__name__}"
    if given.shape != own.shape and (given.shape, own.ndim) != ((1,), 0):
        return f"size mismatch for {key}: got {given.shape} for {own.shape}"
    return None


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def _distinct(named: Iterator[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    seen = {id(None)}
    for name, value in named:
        if id(value) not in seen:
            seen.add(id(value))
            yield name, value
