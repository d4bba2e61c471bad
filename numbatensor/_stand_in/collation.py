"""`default_collate`, with which packages turn samples into a batch outside any `DataLoader`."""

import copy
from collections.abc import Callable, Mapping, MutableMapping, MutableSequence, Sequence
from typing import Any

import numpy as np

from .._core import dtypes
from .._generated import functions
from .._tensor.tensor import Tensor

Rules = dict[Any, Callable[..., Any]]


def _rule(combine: Callable[[Any], Any]) -> Callable[..., Any]:
    return lambda batch, *, collate_fn_map=None: combine(batch)


def _arrays(batch: Sequence[Any], *, collate_fn_map: Rules | None = None) -> Any:
    return collate([functions.as_tensor(each) for each in batch], collate_fn_map=collate_fn_map)


RULES: Rules = {
    Tensor: _rule(functions.stack),
    np.ndarray: _arrays,
    (np.bool_, np.number, np.object_): _rule(functions.as_tensor),
    float: _rule(lambda batch: functions.tensor(batch, dtype=dtypes.float64)),
    int: _rule(functions.tensor),
    str: _rule(lambda batch: batch),
    bytes: _rule(lambda batch: batch),
}
"""Packages add their own classes to it."""


def _like(model: Any, parts: Any) -> Any:
    """A container of the model's class if one can be made. A copy keeps its other attributes."""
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
    first, rules = batch[0], collate_fn_map or {}
    for kind in type(first), *rules:
        if kind in rules and isinstance(first, kind):
            return rules[kind](batch, collate_fn_map=rules)
    if isinstance(first, Mapping):
        columns = {key: [each[key] for each in batch] for key in first}
        return _like(first, {k: collate(x, collate_fn_map=rules) for k, x in columns.items()})
    if not isinstance(first, Sequence):
        raise TypeError(
            "default_collate(): a batch must hold tensors, NumPy arrays, numbers, dicts or lists; "
            f"found {type(first)}"
        )
    if any(len(each) != len(first) for each in batch):
        raise RuntimeError("default_collate(): the samples of a batch must be of equal size")
    parts = [collate(column, collate_fn_map=rules) for column in zip(*batch)]
    if isinstance(first, tuple):
        return type(first)(*parts) if hasattr(first, "_fields") else parts
    return _like(first, parts)


def default_collate(batch: Sequence[Any]) -> Any:
    """One sample's structure, with the values of all stacked in each place."""
    return collate(batch, collate_fn_map=RULES)


TABLE: dict[str, Any] = {
    "torch.utils.data._utils.collate.collate": collate,
    "torch.utils.data._utils.collate.collate_tensor_fn": RULES[Tensor],
    "torch.utils.data._utils.collate.default_collate": default_collate,
    "torch.utils.data._utils.collate.default_collate_fn_map": RULES,
    "torch.utils.data.default_collate": default_collate,
}
