"""`__torch_function__`: a subclass of Tensor, or any other class, takes over the ops it is given.

Plain tensors pay nothing for it. A function offers a call in the branch where it checks an argument
that is of no plain class. Methods do not check `self`, so a subclass gets a hidden base class
whose members make the offer.
"""

import inspect
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cache, update_wrapper, wraps
from types import FunctionType, MethodType, NoneType
from typing import Any, TypeVar

from .._core.numbers import NUMBER_TYPES
from .tensor import Tensor, check_tensor

Function = Callable[..., Any]
Subclass = TypeVar("Subclass", bound=type[Tensor])

PLAIN_TENSORS: set[type] = {Tensor}
"""The classes of tensors that override nothing. `treat_as_plain` adds to these three sets."""
PLAIN_OPERANDS = PLAIN_TENSORS | NUMBER_TYPES
PLAIN = PLAIN_OPERANDS | {NoneType, slice, str}
_NOT_ROUTED = frozenset((
    "__array_ufunc__", "__copy__", "__deepcopy__", "__dlpack__", "__dlpack_device__",
    "__getstate__", "__iter__", "__reduce_ex__", "__sizeof__", "as_subclass",
))  # fmt: skip
_OFFERED_AS = {
    "__add__": "add", "__radd__": "add", "__iadd__": "add_", "__sub__": "sub", "__isub__": "sub_",
    "__mul__": "mul", "__rmul__": "mul", "__imul__": "mul_", "__truediv__": "div",
    "__itruediv__": "div_", "__mod__": "remainder", "__pow__": "pow", "__matmul__": "matmul",
    "__ne__": "ne", "__lt__": "lt", "__le__": "le", "__gt__": "gt", "__ge__": "ge",
}  # fmt: skip
"""PyTorch offers these operators by their methods' names."""
_OPERATORS = "__([ri]?(add|sub|(mat)?mul|.+div|mod|pow|.shift|and|x?or)|eq|ne|[lg][te])__"


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.lock: Any = threading.RLock()


_state = _PerThread()
_signature = cache(inspect.signature)
_SEPARATED: dict[str, Function] = {}


def disabled() -> Any:
    """A context in which this thread's calls are offered to nobody.

    It is a lock that only this thread takes: that nests, and a Ctrl-C cannot leave it half entered.
    """
    return _state.lock


def _plain_call(func: Function, types: Any, args: Any = (), kwargs: Any = None) -> Any:
    with disabled():
        return func(*args, **kwargs or {})


transparent: Any = staticmethod(_plain_call)
"""As a subclass's `__torch_function__`, this says that ops treat it as a plain Tensor."""


def treat_as_plain(cls: Subclass) -> Subclass:
    """Let a transparent class's instances, but not its subclasses', take a tensor's route."""
    for classes in (PLAIN_TENSORS, PLAIN_OPERANDS, PLAIN):
        classes.add(cls)
    return cls


def _overriders(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, list | tuple):
            yield from filter(_has_hook, value)
        elif _has_hook(value):
            yield value


def _has_hook(value: Any) -> bool:
    of = type(value)
    if of in PLAIN or getattr(of, "__torch_function__", _plain_call) is _plain_call:
        return False
    # The hook of one of PyTorch's own tensors would hand the call straight back.
    return issubclass(of, Tensor) or all(base.__module__ != "torch._C" for base in of.__mro__)


def overrides(value: Any) -> bool:
    """Whether a call must be offered to this argument, or to one of its items."""
    found = any(map(_has_hook, value)) if isinstance(value, list | tuple) else _has_hook(value)
    return found and not _state.lock._is_owned()


def takes_over(value: Any, op: str, argument: str) -> bool:
    """`overrides`, for an argument that otherwise must be a tensor."""
    if _has_hook(value) and not _state.lock._is_owned():
        return True
    check_tensor(value, op, argument)
    return False


def offer(func: Function, args: Any, kwargs: dict[str, Any], relevant: Any = None) -> Any:
    """Give a call to each class among the arguments: from the left, but subclasses first."""
    takers: list[Any] = []
    for value in _overriders((*args, *kwargs.values()) if relevant is None else relevant):
        if type(value) not in map(type, takers):
            bases = [k for k, each in enumerate(takers) if isinstance(value, type(each))]
            takers.insert(min(bases, default=len(takers)), value)
    types = tuple(map(type, takers))
    for taker in takers:
        if (result := taker.__torch_function__(func, types, args, kwargs)) is not NotImplemented:
            return result
    names = ", ".join(each.__name__ for each in types)
    raise TypeError(f"{func.__name__}(): no implementation found in __torch_function__ of {names}")


def separate_methods(functions: Iterable[Any]) -> None:
    """Give each method that is also a function a copy, since packages tell the two apart, as in
    `func == Tensor.unbind`. That would slow our import, so only the stand-in asks for it."""
    shared = set(map(id, functions))
    for name, member in list(vars(Tensor).items()):
        if isinstance(member, FunctionType) and id(member) in shared:
            code = member.__code__.replace(co_qualname=f"Tensor.{name}")
            twin = FunctionType(code, member.__globals__, name, member.__defaults__)
            update_wrapper(twin, member, ("__module__", "__doc__", "__annotations__"))
            twin.__kwdefaults__ = member.__kwdefaults__
            setattr(Tensor, name, _SEPARATED.setdefault(code.co_qualname, twin))


def redirect(func: Any, given: dict[str, Any]) -> Any:
    """`offer` a call from inside the function, given its `locals()`. Defaults are left out."""
    func = _SEPARATED.get(sys._getframe(1).f_code.co_qualname, func)
    args: list[Any] = []
    kwargs, by_position = {}, True
    for name, parameter in _signature(func).parameters.items():
        value = given[name]
        if parameter.kind is parameter.VAR_POSITIONAL:
            args += value
        elif parameter.kind is parameter.VAR_KEYWORD:
            kwargs.update(value)
        elif value is parameter.default:
            by_position = False
        elif by_position and parameter.kind is not parameter.KEYWORD_ONLY:
            args.append(value)
        else:
            kwargs[name] = value
    return offer(func, tuple(args), kwargs)


def offer_operator(name: str, tensor: Tensor, other: Any) -> Any:
    """An operator that has no use for its other operand, unless one of the two overrides it."""
    if overrides((tensor, other)):
        try:
            return offer(getattr(Tensor, _OFFERED_AS.get(name, name)), (tensor, other), {})
        except TypeError:  # Python then asks the other operand
            pass
    return NotImplemented


def converted(result: Any, cls: type[Tensor]) -> Any:
    """A result, with each tensor in it as an instance of a subclass."""
    if isinstance(result, Tensor):
        return result if isinstance(result, cls) else result.as_subclass(cls)
    if not (isinstance(result, list | tuple) and result and isinstance(result[0], Tensor)):
        return result
    return getattr(type(result), "_make", type(result))([converted(each, cls) for each in result])


class _RoutedMethod:
    """Asked for on the class, it is Tensor's own. If not, Python would reverse `plain - other`."""

    def __init__(self, name: str) -> None:
        is_operator = re.fullmatch(_OPERATORS, name)

        @wraps(getattr(Tensor, name))
        def routed(*args: Any, **kwargs: Any) -> Any:
            if not overrides(args[0]):
                return getattr(Tensor, name)(*args, **kwargs)
            if is_operator:
                return offer_operator(name, *args)
            return offer(getattr(Tensor, name), args, kwargs)

        self.name, self.routed = name, routed

    def __get__(self, tensor: Tensor | None, owner: type | None = None) -> Any:
        return getattr(Tensor, self.name) if tensor is None else MethodType(self.routed, tensor)


def _routed_property(own: Any) -> property:
    return own.getter(lambda x: offer(own.__get__, (x,), {}) if overrides(x) else own.__get__(x))


@cache
def _hidden_base() -> type:
    members: dict[str, Any] = {"__slots__": (), "__hash__": Tensor.__hash__, "_is_routed": True}
    members["__iter__"] = lambda x: iter(x.unbind(0)) if x._layout.ndim else Tensor.__iter__(x)
    for name, member in vars(Tensor).items():
        if isinstance(member, FunctionType) and name not in _NOT_ROUTED:
            members[name] = _RoutedMethod(name)
        elif isinstance(member, property) and member.fget.__annotations__.get("return") is Tensor:
            members[name] = _routed_property(member)
    return type("Overridable", (Tensor,), members)


def route_members(cls: type[Tensor]) -> None:
    """Put the hidden base between a new subclass and Tensor, so that `super()` finds it too."""
    if cls.__torch_function__ is not _plain_call and not hasattr(cls, "_is_routed"):
        bases = list(cls.__bases__)
        last = max(k for k, base in enumerate(bases) if issubclass(base, Tensor))
        bases[last + (bases[last] is not Tensor) : last + 1] = [_hidden_base()]
        cls.__bases__ = tuple(bases)
