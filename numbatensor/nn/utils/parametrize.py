"""Tensors that a module computes from others each time they are read."""

import contextlib
import copy
import threading
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

from ..._tensor.tensor import Tensor
from ..modules.container import ModuleDict, ModuleList
from ..modules.module import Module
from ..parameter import Parameter

__all__ = [
    "ParametrizationList",
    "cached",
    "is_parametrized",
    "register_parametrization",
    "remove_parametrizations",
    "transfer_parametrizations_and_params",
    "type_before_parametrizations",
]


class _PerThread(threading.local):
    cache: dict["ParametrizationList", Tensor] | None = None


_thread = _PerThread()


@contextlib.contextmanager
def cached() -> Iterator[None]:
    """Within the block, this thread computes each parametrized tensor only once."""
    outer = _thread.cache
    try:
        _thread.cache = {} if outer is None else outer
        yield
    finally:
        _thread.cache = outer


class ParametrizationList(ModuleList):
    """The modules that compute one tensor, and what they compute it from.

    That is `original`; or `original0`, `original1` and so on, if the first module takes several.
    Unless `unsafe`, the result must have the dtype and shape of the tensor that it replaces.
    """

    def __init__(self, modules: Sequence[Module], original: Tensor, unsafe: bool = False) -> None:
        if not modules:
            raise ValueError("ParametrizationList(): expected one module or more, got none")
        super().__init__(modules)
        self.unsafe = unsafe
        replaced = original.detach()
        sources = _inverse(self, original, optional=True)
        self.is_tensor = isinstance(sources, Tensor)
        self.ntensors = 1 if self.is_tensor else len(sources)
        if self.is_tensor:
            _check_like("right_inverse", sources, original, shape=False)
            _hold(self, "original", original)
            original.data = sources
        else:
            for name, source in zip(_source_names(self), sources):
                is_parameter = isinstance(original, Parameter)
                _hold(
                    self,
                    name,
                    Parameter(source, original.requires_grad) if is_parameter else source,
                )
        if not unsafe:
            try:
                _check_like("a parametrization", self(), replaced)
            except Exception:
                original.data = replaced
                raise

    def right_inverse(self, value: Tensor) -> None:
        """Change the originals so that they give this value."""
        sources = _inverse(self, value, optional=False)
        sources = [sources] if isinstance(sources, Tensor) else sources
        if len(sources) != self.ntensors:
            raise ValueError(f"right_inverse must give {self.ntensors} tensors, got {len(sources)}")
        originals = _originals(self)
        for source, original in zip(sources, originals):
            _check_like("right_inverse", source, original, shape=False)
        for source, original in zip(sources, originals):
            original.data = source

    def forward(self) -> Tensor:
        first, *others = self
        value = first(*_originals(self))
        for module in others:
            value = module(value)
        return value


def _source_names(chain: ParametrizationList) -> list[str]:
    return ["original"] if chain.is_tensor else [f"original{k}" for k in range(chain.ntensors)]


def _originals(chain: ParametrizationList) -> list[Tensor]:
    return [getattr(chain, name) for name in _source_names(chain)]


def _inverse(modules: ModuleList, value: Any, optional: bool) -> Any:
    """If `optional`, a module that has no inverse counts as the identity."""
    for module in reversed(list(modules)):
        if hasattr(module, "right_inverse"):
            with contextlib.suppress(*[NotImplementedError] if optional else []):
                value = module.right_inverse(value)
        elif not optional:
            raise RuntimeError(f"cannot assign: {module._get_name()} has no right_inverse")
    several = isinstance(value, Sequence) and all(isinstance(each, Tensor) for each in value)
    if not (several or isinstance(value, Tensor)):
        raise ValueError(f"right_inverse must give one tensor or a sequence of them, got {value!r}")
    return value


def _check_like(what: str, value: Any, expected: Tensor, shape: bool = True) -> None:
    if not isinstance(value, Tensor):
        raise ValueError(f"{what} must give a tensor, got {type(value).__name__}")
    if value.dtype != expected.dtype:
        raise ValueError(f"{what} may not change the dtype, from {expected.dtype} to {value.dtype}")
    if shape and value.shape != expected.shape:
        raise ValueError(
            f"{what} may change the shape, from {expected.shape} to {value.shape}, only with "
            "unsafe=True"
        )


def _hold(module: Module, name: str, tensor: Tensor) -> None:
    if isinstance(tensor, Parameter):
        module.register_parameter(name, tensor)
    else:
        module.register_buffer(name, tensor)


def _computed_property(name: str) -> property:
    def compute(module: Module) -> Tensor:
        chain, cache = module.parametrizations[name], _thread.cache
        if cache is None:
            return chain()
        if chain not in cache:
            cache[chain] = chain()
        return cache[chain]

    return property(compute, lambda module, x: module.parametrizations[name].right_inverse(x))


def _change_class(module: Module, base: Any) -> None:
    """Make a module an instance of a new subclass, with a property for each parametrized tensor.

    Its copies share that class, which is therefore never changed afterwards.
    """

    class Parametrized(base):  # type: ignore[misc]
        def __getstate__(self) -> NoReturn:
            raise RuntimeError("a parametrized module cannot be pickled; save its state_dict()")

        if getattr(base, "__deepcopy__", None) is None:

            def __deepcopy__(self, memo: dict[int, Any]) -> Any:
                twin = memo[id(self)] = object.__new__(type(self))
                twin.__setstate__(copy.deepcopy(base.__getstate__(self), memo))
                return twin

    Parametrized.__name__ = Parametrized.__qualname__ = f"Parametrized{base.__name__}"
    for name in module.parametrizations:
        setattr(Parametrized, name, _computed_property(name))
    module.__class__ = Parametrized


def register_parametrization(
    module: Module, tensor_name: str, parametrization: Module, *, unsafe: bool = False
) -> Module:
    """Have a parameter or a buffer pass through another module whenever it is read.

    If that defines `right_inverse`, the tensor keeps its value, and can be assigned to.
    """
    parametrization.train(module.training)
    if is_parametrized(module, tensor_name):
        if not unsafe:
            before = getattr(module, tensor_name)
            after = parametrization(before)
            _check_like("a parametrization", after, before)
            inverse = _inverse(ModuleList([parametrization]), after, optional=True)
            _check_like("right_inverse", inverse, before)
        chain = module.parametrizations[tensor_name].append(parametrization)
        chain.unsafe |= unsafe
        return module
    if (module._parameters | module._buffers).get(tensor_name) is None:
        raise ValueError(f"{module._get_name()} has no parameter or buffer {tensor_name!r}")
    chain = ParametrizationList([parametrization], getattr(module, tensor_name), unsafe)
    base = type_before_parametrizations(module)
    delattr(module, tensor_name)
    if not is_parametrized(module):
        module.parametrizations = ModuleDict()
    module.parametrizations[tensor_name] = chain
    _change_class(module, base)
    return module


def remove_parametrizations(
    module: Module, tensor_name: str, leave_parametrized: bool = True
) -> Module:
    """Make a tensor an ordinary one again: with its present value, or else with its original."""
    if not is_parametrized(module, tensor_name):
        raise ValueError(f"{tensor_name!r} is not parametrized in {module._get_name()}")
    chain = module.parametrizations[tensor_name]
    tensor = _originals(chain)[0]
    if not (chain.is_tensor or leave_parametrized):
        raise ValueError(f"{tensor_name!r} has several originals; pass leave_parametrized=True")
    if leave_parametrized:
        value = getattr(module, tensor_name)
        if chain.is_tensor:
            tensor.data = value
        elif isinstance(tensor, Parameter):
            tensor = Parameter(value, tensor.requires_grad)
        else:
            tensor = value
    base = type_before_parametrizations(module)
    del module.parametrizations[tensor_name]
    if module.parametrizations:
        _change_class(module, base)
    else:
        del module.parametrizations
        module.__class__ = base
    _hold(module, tensor_name, tensor)
    return module


def is_parametrized(module: Module, tensor_name: str | None = None) -> bool:
    """Whether the tensor of this name is parametrized; or, with no name, whether any is."""
    chains = getattr(module, "parametrizations", None)
    if not isinstance(chains, ModuleDict):
        return False
    return len(chains) > 0 if tensor_name is None else tensor_name in chains


def type_before_parametrizations(module: Module) -> type[Module]:
    """The class that a module had before any of its tensors was parametrized."""
    return type(module).__bases__[0] if is_parametrized(module) else type(module)


def transfer_parametrizations_and_params(
    from_module: Module, to_module: Module, tensor_name: str | None = None
) -> Module:
    """Have a module share another's parametrizations and their originals: all, or one tensor's."""
    if not is_parametrized(from_module):
        return to_module
    for name in list(from_module.parametrizations) if tensor_name is None else [tensor_name]:
        if not hasattr(to_module, name):
            setattr(to_module, name, Parameter(getattr(from_module, name)))
        chain = from_module.parametrizations[name]
        for parametrization in chain:
            register_parametrization(to_module, name, parametrization, unsafe=chain.unsafe)
        for source in _source_names(chain):
            setattr(to_module.parametrizations[name], source, getattr(chain, source))
    return to_module
