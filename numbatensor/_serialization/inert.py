"""What stands in for a class, a function or an object that is not on the allow-list."""

from argparse import Namespace
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NoReturn

import numpy as np

from .._tensor.tensor import Tensor
from .limits import MAX_HEADER_BYTES, MAX_NESTING, BadFile

MODULE_TABLES = "_parameters", "_buffers", "_modules"
_DICT_METHODS = "get", "items", "keys", "values"
_MAX_MODULE_ENTRIES = 1_000_000


class Inert:
    """A record of a class, function or object that `load` met and neither imported nor called.

    The object's attributes and items can be read, and a module has `state_dict()`. The record
    itself is in the `pickled_` fields, whose names keep clear of the object's own.
    """

    __module__ = "numbatensor"
    __slots__ = "pickled_args", "pickled_items", "pickled_kwargs", "pickled_name", "pickled_state"

    def __init__(self, name: str, args: tuple[Any, ...] | None = None, state: Any = None) -> None:
        self.pickled_name = name
        self.pickled_args = args
        """None for a class or function that is only named, and not called."""
        self.pickled_kwargs: dict[str, Any] = {}
        self.pickled_items: list[Any] | dict[Any, Any] | None = None
        self.pickled_state = state

    def __getattr__(self, name: str) -> Any:
        if name in Inert.__slots__ or is_reserved(name):
            raise AttributeError(name)
        for table in _attribute_tables(self):
            if name in table:
                return table[name]
        if name == "state_dict" and is_module(self):
            return lambda *, prefix="", keep_vars=False: _state_dict(self, prefix)
        if isinstance(items := _items(self), dict):
            if name in _DICT_METHODS:
                return getattr(items, name)
            if name in items:  # as the many subclasses of dict for settings have it
                return items[name]
        raise AttributeError(
            f"the inert {self.pickled_name} has no attribute {name!r}: it holds the data that was "
            "saved, and none of its class's code. If you trust the class, allow it with "
            "serialization.add_safe_globals() before loading"
        )

    def __dir__(self) -> list[str]:
        names = [name for table in _attribute_tables(self) for name in table if type(name) is str]
        return [*Inert.__slots__, *names, *["state_dict"] * is_module(self)]

    def __getitem__(self, key: Any) -> Any:
        items = _items(self)
        if isinstance(key, int | slice) and isinstance(items, dict) and is_module(self):
            return [*items.values()][key]
        return items[key]

    def __iter__(self) -> Iterator[Any]:
        items = _items(self)
        is_sequential = isinstance(items, dict) and "0" in items and is_module(self)
        return iter(items.values() if is_sequential else items)

    def __len__(self) -> int:
        return len(_items(self))

    def __bool__(self) -> bool:
        return True

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError(
            f"the inert {self.pickled_name} cannot be called, since load() runs no code from a "
            "file; build the object in your program, and give it the data"
        )

    def __repr__(self) -> str:
        return _shown(self, _MOST_SHOWN, ())


def is_reserved(name: str) -> bool:
    """An attribute that no file may supply, or its object could pose as memory at any address: to
    NumPy through `__array_interface__`, and to our ops through a tensor's own field."""
    return name[:2] == name[-2:] == "__" or name == "_address"


def _attributes(value: Inert) -> dict[Any, Any]:
    """The state, if it has one of pickle's usual forms: a dict, or that and one of the slots."""
    match value.pickled_state:
        case dict() as state:
            return state
        case (dict() | None as state, dict() as slots):
            return {**(state or {}), **slots}
    return {}


def is_module(value: object) -> bool:
    if not isinstance(value, Inert) or not isinstance(state := value.pickled_state, dict):
        return False
    return all(isinstance(state.get(name), dict) for name in MODULE_TABLES)


def _attribute_tables(value: Inert) -> list[dict[Any, Any]]:
    state = _attributes(value)
    tables = [state[name] for name in MODULE_TABLES] if is_module(value) else []
    return [state, *tables, value.pickled_kwargs]


def _items(value: Inert) -> Any:
    """What subscripts reach. A named tuple, or a subclass of set, has them in its arguments."""
    if value.pickled_items is not None:
        return value.pickled_items
    if is_module(value):
        return value.pickled_state["_modules"] or value.pickled_state["_parameters"]
    if value.pickled_name.startswith("omegaconf."):  # Hydra's settings, which Lightning saves
        match _attributes(value).get("_content"):
            case dict() as nodes:
                return {key: _setting(node) for key, node in nodes.items()}
            case list() as nodes:
                return [*map(_setting, nodes)]
    match value.pickled_args:
        case (dict() | list() | tuple() as only,):
            return only
    return value.pickled_args or _attributes(value)


def _setting(node: Any) -> Any:
    return _attributes(node).get("_val", node) if isinstance(node, Inert) else node


def _state_dict(root: Inert, prefix: str) -> OrderedDict[str, Any]:
    found: OrderedDict[str, Any] = OrderedDict()
    entries = characters = 0  # a few shared modules can be reached by any number of paths
    pending = [(root, prefix, 0)]
    while pending:
        module, prefix, depth = pending.pop()
        parameters, buffers, children = (module.pickled_state[name] for name in MODULE_TABLES)
        names = [*parameters, *buffers, *children]
        if not all(isinstance(name, str) for name in names):
            raise BadFile(f"state_dict(): a name in {module.pickled_name} is not a string")
        entries += len(names)
        characters += len(names) * len(prefix) + sum(map(len, names))
        if depth > MAX_NESTING or entries > _MAX_MODULE_ENTRIES or characters > MAX_HEADER_BYTES:
            raise BadFile("state_dict(): the module contains itself, or has too many parts")
        transient = module.pickled_state.get("_non_persistent_buffers_set")
        for name, tensor in (*parameters.items(), *buffers.items()):
            if tensor is not None and not (isinstance(transient, set) and name in transient):
                found[prefix + name] = tensor
        for name, child in reversed(children.items()):
            if is_module(child):
                pending.append((child, f"{prefix}{name}.", depth + 1))
            elif child is not None:  # it pickles in a way of its own, and is all that there is
                found[prefix + name] = child
    return found


_MOST_SHOWN, _WIDEST, _DEEPEST, _LONGEST = 5000, 200, 12, 200


def _shown(value: Any, room: int, within: tuple[int, ...]) -> str:
    """A `repr` of about `room` values at most: a small file can hold a vast tree of shared ones."""
    labelled: Iterable[tuple[str, Any]]
    if isinstance(value, Inert):
        if value.pickled_args is None:
            return f"<inert {value.pickled_name}>"
        start, labelled, end = f"<inert {value.pickled_name}(", _fields(value), ")>"
    elif isinstance(value, Namespace):
        start, labelled, end = "Namespace(", _keywords(vars(value)), ")"
    elif isinstance(value, dict):
        labelled = ((f"{_shown(key, 4, within)}: ", item) for key, item in value.items())
        start, end = "{}"
    elif isinstance(value, list | tuple | set | frozenset):
        start, end = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
        labelled = (("", item) for item in value)
    elif isinstance(value, Tensor | np.ndarray):
        return f"<{type(value).__name__} {value.dtype} {list(value.shape)}>"
    else:
        text = repr(value[:_LONGEST] if isinstance(value, str | bytes | bytearray) else value)
        return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."
    if not room or len(within) > _DEEPEST or id(value) in within:
        return f"{start}...{end}"
    most, within = min(room, _WIDEST), (*within, id(value))
    parts = [*islice(labelled, most + 1)]
    texts = [label + _shown(part, room // len(parts), within) for label, part in parts[:most]]
    return start + ", ".join(texts + ["..."] * (len(parts) > most)) + end


def _fields(value: Inert) -> Iterator[tuple[str, Any]]:
    yield from (("", argument) for argument in value.pickled_args or ())
    yield from _keywords(value.pickled_kwargs)
    if value.pickled_items is not None:
        yield "items=", value.pickled_items
    if is_module(value):  # without its dozen empty tables of hooks
        for label, part in _keywords(value.pickled_state):
            if not (label.startswith("_") and isinstance(part, dict | set) and not part):
                yield label, part
    elif isinstance(value.pickled_state, dict):
        yield from _keywords(value.pickled_state)
    elif value.pickled_state is not None:
        yield "state=", value.pickled_state


def _keywords(table: dict[Any, Any]) -> Iterator[tuple[str, Any]]:
    for name, part in table.items():
        yield f"{name[:_LONGEST] if isinstance(name, str) else _shown(name, 0, ())}=", part
