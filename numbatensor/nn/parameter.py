"""The tensors that a module owns."""

from typing import Any, NoReturn

from .._core.devices import DeviceLike
from .._core.dtypes import dtype as DType
from .._generated import functions
from .._tensor.overrides import disabled, transparent, treat_as_plain
from .._tensor.tensor import Tensor, check_tensor

__all__ = ["Buffer", "Parameter", "UninitializedBuffer", "UninitializedParameter", "is_lazy"]


class _ParameterMeta(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        if cls is Parameter and isinstance(instance, Tensor) and hasattr(instance, "_is_param"):
            return bool(instance._is_param)
        return super().__instancecheck__(instance)


@treat_as_plain
class Parameter(Tensor, metaclass=_ParameterMeta):
    """A view of `data` that a `Module` registers when it is assigned. Ops give plain tensors.

    A subclass of Tensor keeps its class, and counts as a `Parameter` all the same. For integers,
    `requires_grad` reads False.
    """

    __torch_function__ = transparent

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Any:
        data = functions.empty(0) if data is None else check_tensor(data, "Parameter", "data")
        requires_grad = requires_grad and (data.dtype.is_floating_point or data.dtype.is_complex)
        if cls is Parameter and type(data) is not Tensor:
            view = data.detach()
            if type(view) is not Tensor:
                vars(view)["_is_param"] = True
                view.requires_grad = requires_grad
                return view
        parameter = Tensor.as_subclass(data, cls)
        parameter.requires_grad = requires_grad
        return parameter

    def __deepcopy__(self, memo: dict[Any, Any]) -> Tensor:
        """As in PyTorch, it copies only the elements. A subclass keeps its attributes too."""
        if type(self) is not Parameter:
            return super().__deepcopy__(memo)
        return Parameter(self.clone(), self.requires_grad)

    def __repr__(self) -> str:
        plain = self.as_subclass(Tensor)
        plain.requires_grad = self.requires_grad
        return f"Parameter containing:\n{plain!r}"


class _BufferMeta(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        if cls is Buffer and isinstance(instance, Tensor) and hasattr(instance, "_is_buffer"):
            return bool(instance._is_buffer)
        return super().__instancecheck__(instance)


class Buffer(Tensor, metaclass=_BufferMeta):
    """A view of `data` that a `Module` registers as a buffer when it is assigned.

    It is a plain tensor with a mark, which `isinstance` recognises.
    """

    __torch_function__ = transparent
    persistent: bool

    def __new__(cls, data: Tensor | None = None, *, persistent: bool = True) -> Any:
        data = functions.empty(0) if data is None else check_tensor(data, "Buffer", "data")
        view = data.detach()
        view.requires_grad = data.requires_grad
        vars(view).update(persistent=persistent, _is_buffer=True)
        return view


_NEEDING_NO_VALUES = frozenset((
    "__get__", "__hash__", "bfloat16", "char", "copy_", "cpu", "cuda", "double", "float",
    "get_device", "half", "int", "is_complex", "is_floating_point", "long", "requires_grad_",
    "short", "size", "to",
))  # fmt: skip
_REMEDY = "call its module once, or load a state dict into it"


class UninitializedTensorMixin:
    """A tensor that has a dtype and a device, and whose shape a lazy module has yet to learn."""

    cls_to_become: type[Tensor]

    def materialize(
        self: Any, shape: Any, device: DeviceLike | None = None, dtype: DType | None = None
    ) -> None:
        """Become an ordinary tensor of this shape, in place. Its values are arbitrary."""
        device = self.device if device is None else device
        self.data = functions.empty(shape, device=device, dtype=dtype or self.dtype)
        self.__class__ = self.cls_to_become

    @property
    def shape(self) -> NoReturn:
        raise RuntimeError(f"an {type(self).__name__} has no shape yet; {_REMEDY}")

    def share_memory_(self) -> NoReturn:
        raise RuntimeError(f"an {type(self).__name__} has no memory to share yet; {_REMEDY}")

    @classmethod
    def __torch_function__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func.__name__ not in _NEEDING_NO_VALUES:
            raise ValueError(f"{func.__name__}(): an {cls.__name__} has no values yet; {_REMEDY}")
        with disabled():
            return func(*args, **kwargs or {})

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class UninitializedParameter(UninitializedTensorMixin, Parameter):  # type: ignore[misc]
    """A `Parameter` of a lazy module, until that is first called."""

    cls_to_become = Parameter

    def __new__(
        cls,
        requires_grad: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> Any:
        return super().__new__(cls, functions.empty(0, device=device, dtype=dtype), requires_grad)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return type(self), (self.requires_grad, self.device, self.dtype)

    __deepcopy__ = None  # type: ignore[assignment]  # so that `copy` reduces it


class UninitializedBuffer(UninitializedTensorMixin, Tensor):  # type: ignore[misc]
    """A buffer of a lazy module, until that is first called."""

    cls_to_become = Tensor
    persistent: bool

    def __new__(
        cls,
        requires_grad: bool = False,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        persistent: bool = True,
    ) -> Any:
        buffer = functions.empty(0, device=device, dtype=dtype).as_subclass(cls)
        buffer.requires_grad = requires_grad
        vars(buffer).update(persistent=persistent, _is_buffer=True)
        return buffer

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return type(self), (self.requires_grad, self.device, self.dtype, self.persistent)

    __deepcopy__ = None


def is_lazy(param: Any) -> bool:
    """Whether a value is a parameter or a buffer that has no shape yet."""
    return isinstance(param, UninitializedTensorMixin)
