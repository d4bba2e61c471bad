"""What plans are made of: tuples, layouts, bound and partial functions, closures, and lists."""

from collections.abc import Callable
from functools import partial
from types import CellType, FunctionType, MethodType
from typing import Any

from ..._core.layout import Layout, row_major, strided

_COMPARED_BY_VALUE = int, float, bytes, str


def take_apart(value: Any) -> tuple[Callable[..., Any], tuple[Any, ...]] | None:
    """What makes a value again, and from which parts; or None if it can only be shared.

    The maker of a tuple is its class, and its parts are its items.
    """
    of = type(value)
    if isinstance(value, tuple):
        return of, value
    if of is Layout and value.ndim:
        if value.is_standard:
            return row_major, (value.shape, value.strides, value.numel)
        return strided, (value.shape, value.strides)
    if of is MethodType:
        return of, (value.__func__, value.__self__)
    if of is partial and not value.keywords:
        return of, (value.func, *value.args)
    if of is FunctionType and value.__closure__ and not value.__kwdefaults__:
        return of, (value.__code__, value.__globals__, None, value.__defaults__, value.__closure__)
    if of is CellType:
        return of, (value.cell_contents,)
    if of is list:
        return of, (tuple(value),)
    return None


def is_same(a: Any, b: Any) -> bool:
    """Whether either of two plans, or parts of plans, could stand for the other."""
    if a is b or type(a) is not type(b):
        return a is b
    if type(a) in _COMPARED_BY_VALUE:
        return bool(a == b)
    mine, theirs = take_apart(a), take_apart(b)
    if not (mine and theirs and mine[0] is theirs[0] and len(mine[1]) == len(theirs[1])):
        return False
    return all(map(is_same, mine[1], theirs[1]))
