"""Turn the records of classes that the program has allowed into real objects.

The unpickler only ever makes records, and notes here those whose names are allowed. They are
rebuilt once the whole file has been read and accepted. So a refused file runs none of the
program's code, that code sees only tensors that are filled and checked, and no instruction of a
pickle can reach a real object.
"""

from argparse import Namespace
from collections import OrderedDict, defaultdict
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from .._tensor.tensor import Tensor
from .allowed import FACTORIES
from .checks import check_attributes
from .inert import Inert
from .limits import BadFile, quoted
from .pickling import restore_state

Making = Literal["name", "call", "new", "builtin", "subclass"]
"""What a record asks for: the class or function itself, the result of calling it, the result of
its `__new__` or of its built-in base's, or a tensor as an instance of it."""


class Rebuilder:
    """It copies a value as `copy.deepcopy` does, but for tensors and whatever stays inert."""

    def __init__(self, targets: Mapping[str, Any]) -> None:
        self.targets = targets
        """What each allowed name stands for."""
        self._noted: dict[int, tuple[Inert, Making]] = {}
        self._copies: dict[int, Any] = {}

    def note(self, record: Inert, making: Making) -> None:
        self._noted[id(record)] = record, making

    def will_rebuild(self, record: Inert) -> bool:
        return id(record) in self._noted

    def rebuilt(self, value: Any) -> Any:
        try:
            return self._copy(value) if self._noted else value
        except RecursionError:
            raise BadFile("its objects are nested too deep, or are made from themselves") from None

    def _copy(self, value: Any) -> Any:
        if id(value) in self._copies:
            return self._copies[id(value)]
        cls = type(value)
        if cls is Inert:
            return self._object(value) if self.will_rebuild(value) else value
        if cls is tuple or cls is frozenset:
            return self._copies.setdefault(id(value), cls([self._copy(each) for each in value]))
        if cls is list or cls is set or isinstance(value, dict):
            return self._container(value)
        if isinstance(value, Tensor | Namespace | np.ndarray):
            self._copies[id(value)] = value
            self._rebuild_within(value)
        return value

    def _container(self, value: Any) -> Any:
        """It is remembered before it is filled, since an object in it may refer to it."""
        made = self._copies[id(value)] = type(value)()
        if isinstance(value, dict):
            self._set_items(made, value)
        else:
            add = made.append if type(value) is list else made.add
            for each in value:
                add(self._copy(each))
        if type(value) is OrderedDict:
            self._set_items(vars(made), vars(value))
        elif type(value) is defaultdict:
            made.default_factory = self._copy(value.default_factory)
        return made

    def _set_items(self, target: Any, items: Mapping[Any, Any]) -> None:
        for key, item in items.items():
            target[self._copy(key)] = self._copy(item)

    def _rebuild_within(self, holder: Tensor | Namespace | np.ndarray[Any, Any]) -> None:
        if not isinstance(holder, np.ndarray):
            self._set_items(vars(holder), dict(vars(holder)))
        elif holder.dtype.hasobject:
            for index, item in np.ndenumerate(holder):
                holder[index] = self._copy(item)

    def _object(self, record: Inert) -> Any:
        target, making = self.targets[record.pickled_name], self._noted[id(record)][1]
        if making == "name":
            return target
        args = [self._copy(each) for each in record.pickled_args or ()]
        kwargs = {name: self._copy(each) for name, each in record.pickled_kwargs.items()}
        if id(record) in self._copies:  # an argument refers back to it
            return self._copies[id(record)]
        made = self._copies[id(record)] = _make(record.pickled_name, target, making, args, kwargs)
        if record.pickled_items is not None or record.pickled_state is not None:
            self._fill(made, record)
        return made

    def _fill(self, made: Any, record: Inert) -> None:
        """A function may give anything, even a class. Only an allowed class's instance changes."""
        if not any(type(made) is each for each in self.targets.values()):
            raise BadFile(
                f"it changes the {type(made).__name__} that {quoted(record.pickled_name)} gives, "
                "and that class is not allowed"
            )
        if isinstance(record.pickled_items, dict):
            self._set_items(made, record.pickled_items)
        elif record.pickled_items:
            made.extend([self._copy(each) for each in record.pickled_items])
        state = self._copy(record.pickled_state)
        if isinstance(made, Tensor):
            _check_tensor_state(made, state)
        restore_state(made, state)


def _make(name: str, target: Any, making: Making, args: list[Any], kwargs: dict[str, Any]) -> Any:
    if making == "call":
        return target(*args)
    if not isinstance(target, type) or (making == "subclass" and not issubclass(target, Tensor)):
        raise BadFile(f"it uses {quoted(name)} as a kind of class that it is not")
    if making == "new":
        return target.__new__(target, *args, **kwargs)
    if making == "builtin":
        base: Any = next((each for each in target.__mro__ if each in FACTORIES.values()), object)
        instance = base.__new__(target, *args)
        base.__init__(instance, *args)
        return instance
    made: Tensor = args[0].as_subclass(target)
    made.requires_grad = args[0].requires_grad
    return made


def _check_tensor_state(tensor: Tensor, state: Any) -> None:
    """Even in an allowed subclass, a file may not set the fields that say where memory is."""
    for table in state if isinstance(state, tuple) else [state]:
        if isinstance(table, dict) or not (table is None or hasattr(tensor, "__setstate__")):
            check_attributes(Tensor.as_subclass(tensor, Tensor), table)
