"""`x[key]` and `x[key] = value`."""

from typing import Any

import numpy as np

from .._core import dtypes, views
from .._core.layout import strided
from .._core.numbers import as_number
from .._core.subscripts import NotBasic, subscript
from .._tensor import Tensor, view_of
from .copying import copy_, fill_


def getitem(self: Tensor, key: Any) -> Tensor:
    """A view, for integers, slices (of any step but 0), `None` and `...`."""
    layout = self._layout
    if type(key) is int and layout.ndim:
        rest, size, stride = views.first_dim(layout)
        if -size <= key < size:
            return view_of(self, rest, key % size * stride)
    elif type(key) is slice and key.step is None and layout.ndim:
        start, stop, _ = key.indices(layout.shape[0])
        rest = views.resized(layout, 0, stop - start if stop > start else 0)
        return view_of(self, rest, start * layout.strides[0])
    items = key if isinstance(key, tuple) else (key,)
    try:
        layout, shift = subscript(layout, items)
    except NotBasic:
        layout, shift = subscript(layout, tuple(map(_basic, items)))
    return view_of(self, layout, shift)


def _basic(item: Any) -> Any:
    if item is None or item is Ellipsis or type(item) is slice:
        return item
    if isinstance(item, int | np.integer) and not isinstance(item, bool):
        return int(item)
    if isinstance(item, Tensor) and not item.ndim and item.dtype in dtypes.INTEGERS[1:]:
        return int(item)
    if isinstance(item, Tensor | np.ndarray | list | tuple | range | bool | np.bool_):
        raise NotImplementedError(
            "indexing by masks, lists and tensors is not supported; use index_select or where"
        )
    raise IndexError(
        "only integers, slices (`:`), ellipsis (`...`) and None are valid indices "
        f"(got {type(item).__name__})"
    )


def setitem(self: Tensor, key: Any, value: Any) -> None:
    """Write a number, or a tensor that broadcasts, to `self[key]`."""
    target = getitem(self, key)
    if not isinstance(value, Tensor):
        number = as_number(value)
        if number is None:
            raise TypeError(f"can't assign a {type(value).__name__} to a {self._kind.name}")
        fill_(target, number)
    elif value._layout.ndim:
        copy_(target, without_leading_ones(value, target._layout.ndim))
    else:
        fill_(target, value)


def without_leading_ones(value: Tensor, ndim: int) -> Tensor:
    """An assigned value may have more dimensions than its target, if they have size 1."""
    layout = value._layout
    extra = layout.ndim - ndim
    if extra <= 0 or layout.shape[:extra] != (1,) * extra:
        return value
    return view_of(value, strided(layout.shape[extra:], layout.strides[extra:]))
