"""A quick way from `module.name` to a parameter, a buffer or a child.

Python calls `__getattr__` only once the ordinary look-up has failed, and a model does that
thousands of times in a step. So the first success leaves a shortcut on the module's class. It holds
no value: it reads the module's dicts each time, so packages may write to those as they please.
"""

from typing import Any

STORES = "_parameters", "_buffers", "_modules"
"""The dicts that hold a module's members, in the order in which they are searched."""


class Shortcut:
    """It has no `__set__`, so an ordinary attribute of the same name still comes first."""

    __slots__ = ("cls", "name", "store")

    def __init__(self, cls: type, name: str, store: str) -> None:
        self.cls, self.name, self.store = cls, name, store

    def __get__(self, module: Any, cls: type) -> Any:
        if cls is self.cls and module is not None:
            try:
                return module.__dict__[self.store][self.name]
            except KeyError:  # this module has it in another store, or not at all
                pass
        # Go on as if it were not here. An AttributeError leads Python to `__getattr__`.
        return getattr(super(self.cls, cls if module is None else module), self.name)


def add_shortcut(cls: type, name: str, store: str) -> None:
    """It never hides what a class defines, such as a property that raised AttributeError."""
    if name not in vars(cls) and name.isidentifier() and not is_defined(cls, name):
        setattr(cls, name, Shortcut(cls, name, store))


def is_defined(cls: type, name: str) -> bool:
    """Whether a class or one of its bases has an attribute that is no shortcut."""
    found = [vars(base)[name] for base in cls.__mro__ if name in vars(base)]
    return not all(isinstance(each, Shortcut) for each in found)
