"""`x[key]` and `x[key] = value`."""

from typing import Any

import numpy as np

from .._core import dtypes, views
from .._core.layout import strided
from .._core.numbers import as_number, pack_checked
from .._core.subscripts import NotBasic, subscript
from .._tensor import Tensor, view_of
from .copying import clone, copy_, fill_, fill_with


def getitem(self: Tensor, key: Any) -> Tensor:
    """A view, for integers, slices (of any step but 0), `None` and `...`."""
    layout = self._layout
    # Most keys act on one dimension: `x[k]`, `x[:, k]` or `x[..., k]`.
    item, dim = key, 0
    if type(key) is tuple and len(key) == 2:
        first = key[0]
        if first is Ellipsis:
            item, dim = key[1], layout.ndim - (key[1] is not None)
        elif type(first) is slice and first.start is first.stop is first.step is None:
            item, dim = key[1], 1
    if item is None:
        if dim <= layout.ndim:
            return view_of(self, views.unsqueeze(layout, dim))
    elif 0 <= dim < layout.ndim:
        if type(item) is int:
            rest, size, stride = views.select(layout, dim)
            if -size <= item < size:
                return view_of(self, rest, item % size * stride)
        elif type(item) is slice and item.step is None:
            start, stop, _ = item.indices(layout.shape[dim])
            rest = views.resized(layout, dim, stop - start if stop > start else 0)
            return view_of(self, rest, start * layout.strides[dim])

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
        fill_with(target, pack_checked("setitem", number, target._kind.dtype, single_element=True))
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


def reverse(self: Tensor) -> Tensor:
    """`reversed(x)`: a copy with the first dimension in reverse order."""
    return clone(getitem(self, slice(None, None, -1))) if self._layout.ndim else self
