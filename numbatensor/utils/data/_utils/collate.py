"""Turn samples into a batch, and their NumPy values into tensors."""

import copy
from collections.abc import Callable, Mapping, MutableMapping, MutableSequence, Sequence
from typing import Any

import numpy as np

from ...._core import dtypes
from ...._generated import functions
from ...._tensor.tensor import Tensor

Rules = dict[Any, Callable[..., Any]]
"""For a class, or a tuple of classes, the function that combines a batch of its instances."""

_NOT_NUMBERS = "SUO"
"""NumPy's kinds for bytes, text and objects."""


def _rule(combine: Callable[[Any], Any]) -> Callable[..., Any]:
    return lambda batch, *, collate_fn_map=None: combine(batch)


def _uncollatable(found: object) -> TypeError:
    return TypeError(
        "default_collate(): a batch must hold tensors, NumPy arrays, numbers, dicts or lists; "
        f"found {found}. Convert the samples, or give DataLoader a collate_fn"
    )


def collate_numpy_array_fn(batch: Sequence[Any], *, collate_fn_map: Rules | None = None) -> Any:
    if batch[0].dtype.kind in _NOT_NUMBERS:
        raise _uncollatable(f"an array of {batch[0].dtype}")
    return collate([functions.as_tensor(each) for each in batch], collate_fn_map=collate_fn_map)


collate_tensor_fn = _rule(functions.stack)
collate_numpy_scalar_fn = _rule(functions.as_tensor)
collate_float_fn = _rule(lambda batch: functions.tensor(batch, dtype=dtypes.float64))
collate_int_fn = _rule(functions.tensor)
collate_str_fn = _rule(lambda batch: batch)

default_collate_fn_map: Rules = {
    Tensor: collate_tensor_fn,
    np.ndarray: collate_numpy_array_fn,
    (np.bool_, np.number, np.object_): collate_numpy_scalar_fn,
    float: collate_float_fn,
    int: collate_int_fn,
    str: collate_str_fn,
    bytes: collate_str_fn,
}
"""Packages add their own classes to it."""


def _like(model: Any, parts: Any) -> Any:
    """A container of the model's class if one can be made. A copy keeps its other attributes.

    As in PyTorch, a tuple without names becomes a list.
    """
    if isinstance(model, tuple):
        return type(model)(*parts) if hasattr(model, "_fields") else parts
    try:
        if not isinstance(model, MutableMapping | MutableSequence):
            return type(model)(parts)
        made = copy.copy(model)
        for key, part in parts.items() if isinstance(parts, dict) else enumerate(parts):
            made[key] = part
    except TypeError:
        return parts
    return made


def collate(batch: Sequence[Any], *, collate_fn_map: Rules | None = None) -> Any:
    """Combine samples by the rule for their class, or else part by part."""
    first, rules = batch[0], collate_fn_map or {}
    for kind in type(first), *rules:
        if kind in rules and isinstance(first, kind):
            return rules[kind](batch, collate_fn_map=rules)
    if isinstance(first, Mapping):
        columns = {key: [each[key] for each in batch] for key in first}
        return _like(first, {k: collate(x, collate_fn_map=rules) for k, x in columns.items()})
    if not isinstance(first, Sequence):
        raise _uncollatable(type(first))
    if len(lengths := {len(each) for each in batch}) > 1:
        raise RuntimeError(
            "default_collate(): the samples of a batch must be of equal size, got the lengths "
            f"{sorted(lengths)}; pad them, or give DataLoader a collate_fn"
        )
    return _like(first, [collate(column, collate_fn_map=rules) for column in zip(*batch)])


def default_collate(batch: Sequence[Any]) -> Any:
    """One sample's structure, with the values of all stacked in each place."""
    return collate(batch, collate_fn_map=default_collate_fn_map)


def default_convert(data: Any) -> Any:
    """One sample, with tensors in place of its NumPy arrays and scalars that hold numbers."""
    if isinstance(data, np.ndarray | np.generic):
        return data if data.dtype.kind in _NOT_NUMBERS else functions.as_tensor(data)
    if isinstance(data, Mapping):
        return _like(data, {key: default_convert(data[key]) for key in data})
    if isinstance(data, Sequence) and not isinstance(data, str | bytes):
        return _like(data, [default_convert(each) for each in data])
    return data
