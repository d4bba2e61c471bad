"""Read a tensor, or a part of one, that was left in its file. Each result has memory of its own."""

from collections import defaultdict
from typing import Any

import numpy as np

from .._backends.interface import Storage
from .._core import dtypes, views
from .._core.arguments import Array
from .._core.layout import Layout, row_major
from .._core.overlap import extent
from .._core.subscripts import NotBasic, subscript
from .._core.tensor_types import TensorType
from .._dispatch.copying import clone_of, copy_into
from .._dispatch.host import from_numpy
from .._ops.creation.data import as_tensor
from .._tensor.tensor import Tensor, allocate, assemble, view_of
from .._tensor.types import HOST
from .regions import Region, read_regions
from .source import DeferredStorage, Source, name_errors

MAX_SPAN_BYTES = 16 << 20
"""A part with gaps is gathered from spans of the file no longer than this, to bound the memory."""
SKIP_GAPS_ABOVE_BYTES = 256 << 10
"""Reading through the gaps of a shorter span costs less than reading around them."""
_SPARSE_ABOVE_RATIO = 8
"""A span is mostly gaps if it is this many times the size of the elements wanted from it."""


def is_deferred(tensor: Tensor) -> bool:
    """Whether a tensor's values are still in its file."""
    return isinstance(tensor._storage, DeferredStorage)


def read_tensor(tensor: Tensor) -> Tensor:
    """The values of a deferred tensor."""
    place = _place_of(tensor)
    return _read_view(place, place.start, place.layout, tensor._type)


def read_part(tensor: Tensor, key: Any) -> Tensor:
    """`tensor[key]`. For masks and lists of indices, whole rows or the whole tensor are read."""
    place = _place_of(tensor)
    items = key if isinstance(key, tuple) else (key,)
    items = tuple(int(item) if isinstance(item, np.integer) else item for item in items)
    try:
        layout, shift = subscript(place.layout, items)
    except NotBasic:
        if (rows := _few_rows(tensor, items[0])) is None:
            part = read_tensor(tensor)[key]
        else:
            distinct, order = np.unique(rows, return_inverse=True)
            picks = from_numpy(order.astype(np.int64).reshape(rows.shape))
            part = _read_rows(tensor, distinct.tolist())[(picks, *items[1:])]
        return clone_of(part) if part.nbytes < part._storage.nbytes else part
    return _read_view(place, place.start + shift * tensor.itemsize, layout, tensor._type)


def read_whole_storages(op: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """Read together, on all threads, those tensors that are deferred and fill their storage."""
    found = {}
    reads: dict[Source, list[tuple[Region, Storage]]] = defaultdict(list)
    for name, tensor in tensors.items():
        if is_deferred(tensor):
            place = _place_of(tensor)
            if place.layout.is_contiguous and tensor.nbytes == place.region.nbytes:
                found[name] = allocate(place.layout, tensor._type)
                reads[place.source].append((place.region, found[name]._storage))
    for source, queue in reads.items():
        with name_errors(op, source):
            read_regions(source.input, queue)
    return found


def map_tensor(tensor: Tensor) -> Tensor:
    """A deferred tensor on a private mapping of its file. A compressed one has to be read."""
    place = _place_of(tensor)
    if place.region.deflated_bytes is not None or not tensor.nbytes:
        return read_tensor(tensor)
    place.source.input.check_unchanged()
    storage = place.source.map(place.region)
    return assemble(storage, storage.address + place.start, place.layout, tensor._type)


def source_of(tensor: Tensor) -> Source:
    """The file that holds a deferred tensor."""
    return _place_of(tensor).source


def _place_of(tensor: Tensor) -> DeferredStorage:
    assert isinstance(tensor._storage, DeferredStorage)
    return tensor._storage


def _few_rows(tensor: Tensor, item: Any) -> Array | None:
    """The rows that a key's first item picks, if they are valid and quicker to read one by one."""
    is_list = type(item) is list and all(type(each) is int for each in item)
    if not (is_list or isinstance(item, Tensor | np.ndarray)):
        return None
    if not tensor.ndim or _place_of(tensor).region.deflated_bytes is not None:
        return None
    picks = as_tensor(item)
    count = len(tensor)
    is_few = 0 < picks.numel() * SKIP_GAPS_ABOVE_BYTES < tensor.nbytes
    if not is_few or picks.dtype not in (dtypes.int32, dtypes.int64):
        return None
    rows = picks.cpu().numpy().astype(np.int64)
    return np.asarray(rows % count) if -count <= rows.min() and rows.max() < count else None


def _read_rows(tensor: Tensor, rows: list[int]) -> Tensor:
    result = allocate(row_major((len(rows), *tensor.shape[1:])), tensor._type)
    for position, row in enumerate(rows):
        copy_into(result[position], read_part(tensor, row))
    return result


def _read_view(place: DeferredStorage, start: int, layout: Layout, ttype: TensorType) -> Tensor:
    """The elements of a layout whose first is `start` bytes into the region."""
    region = place.region
    nbytes = layout.numel * ttype.width
    if not nbytes:
        return allocate(row_major(layout.shape), ttype)
    needs_check = region.crc and region not in place.source.verified
    if needs_check or region.deflated_bytes is not None:
        storage = _read_region(place.source, region)
        place.source.verified.add(region)
        view = assemble(storage, storage.address + start, layout, ttype)
        return view if nbytes >= region.nbytes else clone_of(view)
    if _span_bytes(layout, ttype) <= nbytes:  # it has no gaps
        return _read_span(place, start, layout, ttype)
    result = allocate(row_major(layout.shape), ttype)
    _gather(result, place, start, layout)
    return result


def _gather(out: Tensor, place: DeferredStorage, start: int, layout: Layout) -> None:
    """Copy elements with gaps between them. A span that is too long or too sparse is halved."""
    span = _span_bytes(layout, out._type)
    is_sparse = span > max(SKIP_GAPS_ABOVE_BYTES, _SPARSE_ABOVE_RATIO * out.nbytes)
    if span <= MAX_SPAN_BYTES and not is_sparse:
        copy_into(out, _read_span(place, start, layout, out._type))
        return
    divisible = [dim for dim, size in enumerate(layout.shape) if size > 1]
    dim = max(divisible, key=lambda each: abs(layout.strides[each]))
    half = layout.shape[dim] // 2
    for first, length in (0, half), (half, layout.shape[dim] - half):
        part, shift = views.narrow(layout, dim, first, length)
        window = view_of(out, *views.narrow(out._layout, dim, first, length))
        _gather(window, place, start + shift * out.itemsize, part)


def _span_bytes(layout: Layout, ttype: TensorType) -> int:
    low, high = extent(layout)
    return (high - low) * ttype.width


def _read_span(place: DeferredStorage, start: int, layout: Layout, ttype: TensorType) -> Tensor:
    """Read everything from a layout's lowest element to its highest, and view it so."""
    below = extent(layout)[0] * ttype.width
    span = Region(place.region.offset + start + below, _span_bytes(layout, ttype))
    storage = _read_region(place.source, span)
    return assemble(storage, storage.address - below, layout, ttype)


def _read_region(source: Source, region: Region) -> Storage:
    storage = HOST.allocate(region.nbytes)
    read_regions(source.input, [(region, storage)])
    return storage
