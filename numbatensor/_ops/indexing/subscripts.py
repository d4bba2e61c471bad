"""`x[key]` and `x[key] = value`."""

import operator
from typing import Any

import numpy as np

from ..._core import dtypes, views
from ..._core.callers import warn
from ..._core.layout import strided
from ..._core.numbers import NUMBER_TYPES, UNPACKERS, as_number, pack_checked
from ..._core.subscripts import NotBasic, subscript
from ..._dispatch.copying import cast, copy_into, fill
from ..._dispatch.host import item as item_of
from ..._tensor.overrides import offer, overrides
from ..._tensor.tensor import Tensor, view_of
from ..creation.array_likes import is_array_like, is_integer
from ..creation.data import as_tensor
from ..declaration import method
from .advanced import MASKS, Picks, read, write
from .gather import index_one, index_several
from .masks import flat_nonzero, select_true

_ALL = slice(None)
_BASIC = frozenset((int, slice, type(None), type(...)))


@method
def __getitem__(self: Tensor, key: Any) -> Tensor:
    """A view for integers, slices, `None` and `...`; a copy with masks and index tensors."""
    layout = self._layout
    # Most keys act on one dimension: `x[k]`, `x[:, k]` or `x[..., k]`.
    item, dim = key, 0
    if type(key) is tuple and len(key) == 2:
        first = key[0]
        if first is Ellipsis:
            item, dim = key[1], layout.ndim - (key[1] is not None)
        elif type(first) is slice and first.start is first.stop is first.step is None:
            item, dim = key[1], 1
        elif type(first) is Tensor and _is_pair(self, first, key[1]):
            return index_several(self, (0, 1), key)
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
        elif type(item) is Tensor and item._type.backend is self._type.backend:
            of, rank = item._type.dtype, item._layout.ndim
            if of is dtypes.int64:
                if rank:
                    return index_one(self, dim, item)
                (rest, size, stride), place = views.select(layout, dim), item_of(item)
                if -size <= place < size:
                    return view_of(self, rest, place % size * stride)
            if of is dtypes.bool_ and item is key and item._layout.shape == layout.shape:
                return select_true(self, item)
            if of is dtypes.bool_ and rank == 1 and item._layout.numel == layout.shape[dim]:
                return index_one(self, dim, flat_nonzero(item))

    items = key if isinstance(key, tuple) else (key,)
    if items and type(items[0]) is not Tensor:
        try:
            layout, shift = subscript(layout, items)
        except NotBasic:
            pass
        else:
            return view_of(self, layout, shift)
    if overrides(key):
        return offer(Tensor.__getitem__, (self, key), {})
    view, picks = _parse_key(self, key)
    return read(view, picks) if picks else view


def _is_pair(tensor: Tensor, rows: Tensor, columns: Any) -> bool:
    """Whether a key is `[rows, columns]`, with indices that need no parsing or converting."""
    return (
        type(columns) is Tensor
        and rows._type is columns._type is tensor._type.siblings[dtypes.int64]
        and rows._layout.ndim > 0 < columns._layout.ndim
        and tensor._layout.ndim > 1
    )


_LONGEST_TUPLE = 32


def _items(key: Any) -> tuple[Any, ...]:
    """As in PyTorch, a short list that holds more than numbers stands for a tuple."""
    if isinstance(key, tuple):
        return key
    nested = Tensor, str, slice, type(None), type(...)
    short = isinstance(key, list) and len(key) < _LONGEST_TUPLE
    if short and any(isinstance(item, nested) or is_array_like(item) for item in key):
        warn("indexing with a non-tuple sequence is deprecated; use a tuple")
        return tuple(key)
    return (key,)


def _plain(item: Any) -> Any:
    """An int, a slice, None, `...`, a bool or a tensor with dimensions."""
    if item is None or item is Ellipsis or type(item) in (slice, int, bool):
        return item
    if isinstance(item, np.bool_):
        return bool(item)
    if is_integer(item):
        return operator.index(item)
    if is_array_like(item):
        item = as_tensor(item)
        item = item if item.dtype in MASKS else cast(item, dtypes.int64)
    if not isinstance(item, Tensor):
        raise IndexError(
            "only integers, slices (`:`), ellipsis (`...`), None, and integer or bool tensors and "
            f"sequences are valid indices (got {type(item).__name__})"
        )
    if item._layout.ndim or item.dtype._category > dtypes.Category.INTEGER:
        return item
    return bool(item) if item.dtype in MASKS else int(item)


def _dims_covered(item: Any) -> int:
    """How many dimensions of the tensor an item applies to."""
    if isinstance(item, Tensor):
        return item._layout.ndim if item._type.dtype in MASKS else 1
    return int(type(item) is int or type(item) is slice)


def _parse_key(tensor: Tensor, key: Any) -> tuple[Tensor, Picks]:
    """The view that the key's basic items give, and what its other items pick from that."""
    basic, picks, dim = [], [], 0
    for item in key if type(key) is tuple else (key,):
        if type(item) is Tensor and item._type.dtype is dtypes.int64:
            if item._layout.ndim:
                picks.append((dim, item))
            item = _ALL if item._layout.ndim else item_of(item)
        elif not (type(item) is int or type(item) is slice or item is None):
            return _parse_any_key(tensor, key)
        basic.append(item)
        dim += type(item) is not int
    layout, shift = subscript(tensor._layout, tuple(basic))
    return view_of(tensor, layout, shift), picks


def _parse_any_key(tensor: Tensor, key: Any) -> tuple[Tensor, Picks]:
    """`_parse_key` for a key that may have masks, sequences or `...`."""
    items = list(map(_plain, _items(key)))
    spare = tensor._layout.ndim - sum(map(_dims_covered, items))
    if spare < 0:
        raise IndexError(f"too many indices for tensor of dimension {tensor.ndim}")
    basic: list[Any] = []
    found: list[Any]
    picks, dim = [], 0
    for item in items:
        if type(item) is bool:
            picks.append((dim, as_tensor([0] if item else [], dtypes.int64)))
            found = [None]
        elif isinstance(item, Tensor):
            picks.append((dim, item))
            found = [_ALL] * _dims_covered(item)
        elif item is Ellipsis:
            found, spare = [_ALL] * spare, 0
        else:
            found = [item]
        basic += found
        dim += len(found) if type(item) is not int else 0
    return view_of(tensor, *subscript(tensor._layout, tuple(basic))), picks


def _is_basic(key: Any) -> bool:
    return _BASIC.issuperset(map(type, key)) if type(key) is tuple else type(key) in _BASIC


@method
def __setitem__(self: Tensor, key: Any, value: Any) -> None:
    """Write a number, or a tensor or other data that broadcasts, to `self[key]`."""
    if type(key) is Tensor and key._layout.ndim > 0 and self._layout.ndim:
        target, picks = self, [(0, key)]
    elif type(key) is tuple and len(key) == 2 and type(key[0]) is Tensor and _is_pair(self, *key):
        target, picks = self, [(0, key[0]), (1, key[1])]
    else:
        target, picks = (__getitem__(self, key), []) if _is_basic(key) else _parse_key(self, key)
    if type(value) is not Tensor and type(value) not in NUMBER_TYPES and is_array_like(value):
        value = as_tensor(value, target._type.dtype, target.device)
    if not isinstance(value, Tensor):
        plain = as_number(value)
        if plain is None:
            raise TypeError(f"can't assign a {type(value).__name__} to a {self._type.name}")
        element = pack_checked("setitem", plain, target._type.dtype, True)
        if picks:
            write(target, picks, UNPACKERS[target._type.dtype](element))
        else:
            fill(target, element)
    elif picks:
        write(target, picks, _without_leading_ones(value, 0))
    elif value._layout.ndim:
        copy_into(target, _without_leading_ones(value, target._layout.ndim))
    else:
        fill(target, value)


@method
def __delitem__(self: Tensor, key: Any) -> None:
    raise TypeError("Tensor does not support deleting items")


def _without_leading_ones(value: Tensor, ndim: int) -> Tensor:
    """An assigned value may have more dimensions than its target, if they have size 1."""
    layout, extra = value._layout, 0
    while extra < layout.ndim - ndim and layout.shape[extra] == 1:
        extra += 1
    return view_of(value, strided(layout.shape[extra:], layout.strides[extra:])) if extra else value
