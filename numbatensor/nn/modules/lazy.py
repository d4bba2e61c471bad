"""Modules that learn the shapes of their tensors from their first input."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..parameter import is_lazy
from .module import Module

__all__: list[str] = []

if TYPE_CHECKING:
    _Mixed = Module
else:
    _Mixed = object


class LazyModuleMixin(_Mixed):
    """For a `Module` with an `UninitializedParameter` or an `UninitializedBuffer`.

    A subclass defines `initialize_parameters`, which is given the arguments of the first call and
    materialises the tensors. The module then becomes a `cls_to_become`, if that is set.
    """

    cls_to_become: type[Any] | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._load_hook = self._register_load_state_dict_pre_hook(self._lazy_load_hook)
        self._initialize_hook = self.register_forward_pre_hook(
            self._infer_parameters, with_kwargs=True
        )

    def initialize_parameters(self, *args: Any, **kwargs: Any) -> None:
        """Materialise and fill the tensors that have no shape yet. A subclass defines it."""
        raise NotImplementedError(f"{type(self).__name__} does not define initialize_parameters()")

    def has_uninitialized_params(self) -> bool:
        """Whether any of this module's own parameters and buffers has no shape yet."""
        return any(_lazy_tensors(self))

    def _lazy_load_hook(self, state_dict: dict[str, Any], prefix: str, *rest: Any) -> None:
        for name, tensor in _lazy_tensors(self):
            given = state_dict.get(prefix + name)
            if given is not None and not is_lazy(given):
                tensor.materialize(given.shape)

    def _infer_parameters(self, module: Any, args: Any, kwargs: Any = None) -> None:
        module.initialize_parameters(*args, **kwargs or {})
        if left := [name for name, _ in _lazy_tensors(module)]:
            raise RuntimeError(
                f"{module._get_name()}.initialize_parameters() did not materialize {left}"
            )
        module._initialize_hook.remove()
        module._load_hook.remove()
        del module._initialize_hook, module._load_hook
        if module.cls_to_become is not None:
            module.__class__ = module.cls_to_become


def _lazy_tensors(module: Module) -> Iterator[tuple[str, Any]]:
    tensors = *module._parameters.items(), *module._buffers.items()
    return ((name, each) for name, each in tensors if is_lazy(each))
