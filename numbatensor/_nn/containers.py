"""Modules that only hold others."""

import operator
from collections import OrderedDict
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from itertools import count, groupby
from typing import Any, Self

from .module import Module


class Identity(Module):
    """It gives back its input. It is made from any arguments, to take a layer's place."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def forward(self, input: Any) -> Any:
        return input


class _Listing(Module):
    """Children in order. As in PyTorch, a deletion numbers them afresh."""

    def _renumber(self, modules: list[Module]) -> Self:
        numbered = ModuleList(modules)  # which checks them, before anything is lost
        self._modules = numbered._modules
        return self

    def _unused_key(self) -> str:
        """A slice of a `Sequential` keeps its keys, so the next number may be taken already."""
        return next(key for key in map(str, count(len(self))) if key not in self._modules)

    def _key(self, index: int) -> str:
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"index {index} is out of range for {len(self)} modules")
        return list(self._modules)[index]

    def __len__(self) -> int:
        return len(self._modules)

    def __iter__(self) -> Iterator[Module]:
        return iter(self._modules.values())

    def __setitem__(self, index: int, module: Module) -> None:
        self.add_module(self._key(index), module)

    def __delitem__(self, index: int | slice) -> None:
        modules = list(self)
        del modules[index]
        self._renumber(modules)

    def append(self, module: Module) -> Self:
        """Add a module at the end."""
        self.add_module(self._unused_key(), module)
        return self

    def extend(self, modules: Iterable[Module]) -> Self:
        """Add several at the end."""
        for module in list(modules):
            self.append(module)
        return self

    __iadd__ = extend

    def insert(self, index: int, module: Module) -> Self:
        """Add a module before a position. Keys follow positions, unless they are names."""
        if not -len(self) <= operator.index(index) <= len(self):
            raise IndexError(f"insert(): index {index} is out of range for {len(self)} modules")
        is_numbered = list(self._modules) == list(map(str, range(len(self))))
        later = list(self._modules)[index:]
        self.append(module)
        for key in later:
            self._modules[key] = self._modules.pop(key)
        return self._renumber(list(self)) if is_numbered else self

    def pop(self, key: int | slice) -> Any:
        """Remove the module at a position, and give it."""
        removed = self[key]  # type: ignore[index]
        del self[key]
        return removed


class Sequential(_Listing):
    """Modules that are called one on the result of another. An `OrderedDict` names them."""

    def __init__(self, *args: Any) -> None:
        super().__init__()
        is_named = len(args) == 1 and isinstance(args[0], OrderedDict)
        for name, module in args[0].items() if is_named else enumerate(args):
            self.add_module(str(name), module)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return self.__class__(OrderedDict(list(self._modules.items())[index]))
        return self._modules[self._key(index)]

    def __add__(self, other: "Sequential") -> "Sequential":
        return Sequential(*self, *other)

    def __mul__(self, times: int) -> "Sequential":
        return Sequential(*self).__imul__(times)

    __rmul__ = __mul__

    def __imul__(self, times: int) -> Self:
        if operator.index(times) < 1:
            raise ValueError(f"a Sequential can be repeated 1 or more times, got {times}")
        return self.extend(list(self) * (times - 1))

    def forward(self, input: Any) -> Any:
        for module in self:
            input = module(input)
        return input


class ModuleList(_Listing):
    """A list of modules, which are children."""

    def __init__(self, modules: Iterable[Module] | None = None) -> None:
        super().__init__()
        if modules is not None:
            self.extend(modules)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return self.__class__(list(self)[index])
        return self._modules[self._key(index)]

    def __add__(self, other: Iterable[Module]) -> "ModuleList":
        return ModuleList([*self, *other])

    def _child_lines(self) -> list[str]:
        lines, first = [], 0
        for text, run in groupby(map(repr, self)):
            repeats = len(list(run))
            last = first + repeats - 1
            lines.append(
                f"({first}-{last}): {repeats} x {text}" if repeats > 1 else f"({first}): {text}"
            )
            first += repeats
        return lines


class ModuleDict(Module):
    """A dict of modules, which are children."""

    def __init__(self, modules: Any = None) -> None:
        super().__init__()
        if modules is not None:  # a subclass may mean something else by `update`
            self.update(modules)

    def __getitem__(self, key: str) -> Any:
        return self._modules[key]

    def __setitem__(self, key: str, module: Module) -> None:
        self.add_module(key, module)

    def __delitem__(self, key: str) -> None:
        del self._modules[key]

    def __len__(self) -> int:
        return len(self._modules)

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def keys(self) -> KeysView[str]:
        return self._modules.keys()

    def values(self) -> ValuesView[Module]:
        return self._modules.values()

    def items(self) -> ItemsView[str, Module]:
        return self._modules.items()

    def pop(self, key: str) -> Module:
        return self._modules.pop(key)

    def clear(self) -> None:
        self._modules.clear()

    def update(self, modules: Mapping[str, Module] | Iterable[tuple[str, Module]]) -> None:
        for key, module in dict(modules).items():
            self[key] = module
