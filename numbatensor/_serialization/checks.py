"""Checks of the values in a pickle, all of which come from the file."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np

from .._tensor.tensor import Tensor
from .inert import Inert, is_reserved
from .limits import MAX_NESTING, BadFile, quoted

_MAX_KEY_PARTS = 100
_MODULE_VARIABLES = "__doc__", "__file__", "__module__", "__name__", "__package__"
"""Settings that were gathered from a Python file bring these along."""
HOLDERS = (Tensor, dict, list, tuple, set, frozenset, Inert, Namespace, np.ndarray)


class Foreign(BadFile):
    """A sound value of a sort that we do not build, so that an `Inert` may take its place."""


def expect(value: Any, *types: type) -> Any:
    if type(value) in types:
        return value
    if type(value) is Inert:
        raise Foreign(f"it has {quoted(value.pickled_name)} where a {types[0].__name__} belongs")
    raise BadFile(f"its pickle has {quoted(value)} where a {types[0].__name__} belongs")


def sequence(value: Any) -> Any:
    return expect(value, tuple, list)


def text(value: Any) -> str:
    """A word of the format. Those of Python 2 are bytes under `encoding="bytes"`."""
    return value.decode("latin1") if type(value) is bytes else expect(value, str)


def class_name(value: Any) -> str:
    return expect(value, Inert).pickled_name


def check_key(key: Any) -> Any:
    """Hashing a tuple visits all of its parts, recursively, however often they are shared."""
    parts = [key]
    for part in parts:
        if isinstance(part, tuple | frozenset):
            parts.extend(part)
            if len(parts) > _MAX_KEY_PARTS:
                raise BadFile(f"a key or a set's member has more than {_MAX_KEY_PARTS} parts")
    return key


def check_attributes(target: Any, state: Any) -> dict[str, Any]:
    """Only new, plain names. Those of Python 2 may be bytes, and come back as text."""
    cls = type(target)
    if type(state) is not dict:
        raise BadFile(f"the attributes of a {cls.__name__} are {quoted(state)}")
    state = {text(name) if type(name) is bytes else name: value for name, value in state.items()}
    for name in state:
        if cls is Namespace and name in _MODULE_VARIABLES:
            continue
        if type(name) is not str or is_reserved(name) or hasattr(cls, name):
            raise BadFile(f"it may not set {quoted(name)} on a {cls.__name__}")
    return state


def collections_in(holder: Any) -> list[Collection[Any]]:
    """Everything that one of the `HOLDERS` holds, as dicts and sequences."""
    if isinstance(holder, Inert):
        state, items = holder.pickled_state, holder.pickled_items
        parts = holder.pickled_args or (), holder.pickled_kwargs, items or ()
        return [*parts, state if isinstance(state, dict) else {"state": state}]
    if isinstance(holder, np.ndarray):
        return [holder.ravel()] if holder.dtype.hasobject else []
    if isinstance(holder, Tensor | Namespace):
        return [vars(holder)]
    if isinstance(holder, defaultdict):
        return [holder, {"default_factory": holder.default_factory}]
    return [holder, vars(holder)] if hasattr(holder, "__dict__") else [holder]


def check_nesting(result: Any) -> list[Inert]:
    """Refuse a value that is too deep, and return the inert objects in it.

    Those may refer to each other in circles, as a node of settings does to its parent.
    """
    inert: dict[int, Inert] = {}
    level = [result]
    for _ in range(MAX_NESTING + 1):
        holders = {id(v): v for v in level if isinstance(v, HOLDERS) and id(v) not in inert}
        level = []
        for key, holder in holders.items():
            if isinstance(holder, Inert):
                inert[key] = holder
            for collection in collections_in(holder):
                level.extend(collection)
                if isinstance(collection, dict):
                    level.extend(collection.values())
        if not level:
            return [*inert.values()]
    raise BadFile(f"its data is nested more than {MAX_NESTING} deep, or contains itself")
