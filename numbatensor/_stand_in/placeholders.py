"""What stands for a name that PyTorch has and numbatensor lacks.

It can be imported, subclassed, compared by identity and written in an annotation. Whatever would
need its value or its effect raises.
"""

import sys
import traceback
from collections.abc import Callable, Iterable
from traceback import FrameSummary
from typing import Any, NoReturn

from .._flags import named
from . import catalog, journal


class NotInNumbatensor(NotImplementedError):
    """A program used a part of PyTorch that numbatensor does not have."""


def note(name: str) -> str:
    """Tell `numbatensor check` of a name that was needed. It gives the caller's file and line."""
    frames = reversed([*traceback.walk_stack(sys._getframe())])
    # `extract_stack` would read every file, and a package may try a name at each step of a model.
    stack = [FrameSummary(f.f_code.co_filename, line, "", lookup_line=False) for f, line in frames]
    return journal.add("missing", name, stack)


def refuse(name: str) -> NoReturn:
    raise NotInNumbatensor(
        f"{name} is not in numbatensor, which stands in for PyTorch here; it was used at "
        f"{note(name)}. Do without it, or run this part on PyTorch"
    )


def function(path: str) -> Callable[..., NoReturn]:
    def placeholder(*args: Any, **kwargs: Any) -> NoReturn:
        """A placeholder: calling it raises."""
        refuse(path.removesuffix(".__init__").removesuffix(".__new__"))

    placeholder.__dict__["_is_placeholder"] = True
    return named(placeholder, *path.rsplit(".", 1))


class Value:
    """For a dtype, a setting, a type alias or any other object. Settings can be assigned to."""

    _is_placeholder = True

    def __init__(self, path: str, any_attribute: bool = False) -> None:
        self._path, self._any_attribute = path, any_attribute

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("__"):
            path, entry = f"{self._path}.{name}", catalog.entries(f"{self._path}:").get(name)
            if entry or self._any_attribute:
                made = member(path, entry) if entry else Value(path, any_attribute=True)
                return vars(self).setdefault(name, made)
        raise AttributeError(f"{vars(self).get('_path')} has no attribute {name!r}")

    def __repr__(self) -> str:
        return self._path

    def __reduce__(self) -> str:
        """A copy is the same object."""
        return self._path

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int | float | str | tuple | list):
            refuse(self._path)  # it may well be that in PyTorch
        return self is other

    __hash__ = object.__hash__

    def __or__(self, other: Any) -> Any:
        return self if other is None or callable(other) else refuse(self._path)

    __ror__ = __or__

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        refuse(self._path)

    __call__ = __bool__ = __index__ = __float__ = __len__ = __iter__ = __contains__ = _refuse
    __getitem__ = __setitem__ = __enter__ = __exit__ = __instancecheck__ = __neg__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = __add__ = __radd__ = __sub__ = __rsub__ = _refuse
    __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __and__ = __rand__ = _refuse


def member(path: str, entry: catalog.Entry) -> Any:
    return Value(path) if entry.kind == "value" else function(path)


def new_class(path: str, bases: Iterable[Any]) -> type:
    """Each member that PyTorch's class defines is a placeholder, its constructor included. So a
    class that defines nothing, or whose subclass replaces it all, works as it does there."""
    module, name = path.rsplit(".", 1)
    parents = [each for each in bases if isinstance(each, type)]
    parents = [a for a in parents if not any(a is not b and issubclass(b, a) for b in parents)]
    members: dict[str, Any] = {"__module__": module, "_is_placeholder": True}
    members["__class_getitem__"] = classmethod(lambda cls, arguments: cls)
    if not any(issubclass(each, BaseException) for each in parents):  # those only carry a message
        members |= {x: member(f"{path}.{x}", at) for x, at in catalog.entries(f"{path}:").items()}
    return type(name, tuple(parents), members)


def is_placeholder(value: Any) -> bool:
    return isinstance(value, Value) or getattr(value, "__dict__", {}).get("_is_placeholder", False)
