"""New tensors from data: numbers, nested sequences, arrays, buffers and other tensors."""

import operator
from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain
from typing import Any, Unpack

import numpy as np

from ..._core import dtypes, formats
from ..._core.arguments import Array, type_name
from ..._core.devices import DeviceLike
from ..._core.dtypes import Category
from ..._core.dtypes import dtype as DType
from ..._core.layout import MAX_DIMS, MAX_INT64, Layout, row_major
from ..._core.numbers import NUMBER_TYPES, as_number, pack_checked
from ..._core.promotion import number_dtype, promote_types
from ..._dispatch.copying import cast, convert, from_bytes
from ..._dispatch.host import INLINE_BYTES, borrow, from_numpy, from_values, item, numpy_dtype
from ..._tensor.tensor import Tensor, allocate, host_array
from ..._tensor.types import HOST_TYPES
from ..arguments import Like, Options, Place, new_type
from ..declaration import function, method
from ..storage.base import StorageBase
from .array_likes import BadData, as_array_or_sequence, buffer_as_array, is_buffer

_SHORT_LIST = INLINE_BYTES // 8
_CODES = {dtypes.int64: "q", dtypes.float32: "f", dtypes.float64: "d"}
_PYTHON_TYPES = {"b": bool, "i": int, "u": int, "f": float, "c": complex}
"""For each of NumPy's kinds of numbers."""
_BYTE_FORMATS = "B", "c"
_PYTHON_DATA = NUMBER_TYPES | {list, tuple}
_PLAIN_ROWS = frozenset((list, tuple, np.ndarray))

IMPORTERS: dict[str, Callable[[Any], Tensor]] = {}
"""What shares another library's array, by the attribute that marks it. `_interop` fills this."""

function(from_numpy)


class _NeedsCopy(ValueError, RuntimeError):
    """PyTorch raises one or the other, depending on what would have to be copied."""


@function
def tensor(
    data: Any, *, dtype: DType | None = None, device: Place = None, **options: Unpack[Options]
) -> Tensor:
    """A new tensor with a copy of the data. Python ints give int64, and floats the default."""
    return _from_data("tensor", data, dtype, device, options, copy=True)


@method
def new_tensor(self: Tensor, data: Any, *, ttype: Like) -> Tensor:
    """`tensor`, with this tensor's dtype and device."""
    return _from_data("tensor", data, ttype.dtype, ttype.backend.device, {}, copy=True)


@function
def as_tensor(data: Any, dtype: DType | None = None, device: Place = None) -> Tensor:
    """As `tensor`, but a tensor or an array shares its memory if it needs no conversion."""
    return _from_data("as_tensor", data, dtype, device, {}, copy=False)


@function
def asarray(
    obj: Any,
    *,
    dtype: DType | None = None,
    device: Place = None,
    copy: bool | None = None,
    requires_grad: bool | None = None,
) -> Tensor:
    """`as_tensor`, which also shares buffers and storages. `copy` forces a copy, or forbids one.

    As in PyTorch, a buffer's bytes are read as `dtype`, and not converted to it. Without a
    `dtype`, a buffer that states a type other than bytes keeps that, and its shape.
    """
    if is_buffer(obj):
        obj = _buffer_contents(obj, dtype)
    elif isinstance(obj, StorageBase):
        obj = obj._for_tensor(dtype or getattr(obj, "dtype", dtypes.get_default_dtype()), "asarray")
    shared = _shared(obj)
    result = _from_data("asarray", obj if shared is None else shared, dtype, device, {}, bool(copy))
    if copy is False and result is not shared:
        raise _NeedsCopy("asarray(): copy=False, but this data, dtype or device needs a copy")
    return result if requires_grad is None else result.requires_grad_(requires_grad)


def _buffer_contents(buffer: Any, dtype: DType | None) -> Tensor | Array:
    with memoryview(buffer) as view:
        keeps_its_type = dtype is None and view.format.lstrip("@=<>!") not in _BYTE_FORMATS
        if keeps_its_type or not view.c_contiguous:
            return buffer_as_array(buffer)
    return frombuffer(buffer, dtype=dtype or dtypes.get_default_dtype())


@function
def frombuffer(
    buffer: Any, *, dtype: DType, count: int = -1, offset: int = 0, requires_grad: bool = False
) -> Tensor:
    """A vector that shares the memory of a buffer, such as bytes. Read-only stays read-only."""
    try:
        raw = np.frombuffer(buffer, np.uint8)
    except TypeError:
        raise BadData(
            f"frombuffer(): a {type_name(buffer)} does not have the buffer protocol; use tensor()"
        ) from None
    width = dtype.itemsize
    room, odd = divmod(len(raw) - offset, width)
    if not 0 <= offset < len(raw) or not count or count > room or (count < 0 and odd):
        raise ValueError(
            f"frombuffer(): a buffer of {len(raw)} bytes does not hold "
            f"{'whole' if count < 0 else count} elements of {dtype} from offset {offset}"
        )
    shape, address = (room if count < 0 else count,), raw.ctypes.data + offset
    vector = borrow(raw, address, shape, (width,), HOST_TYPES[dtype], raw.flags.writeable)
    return vector.requires_grad_() if requires_grad else vector


def _from_data(
    op: str, data: Any, dtype: DType | None, device: DeviceLike | None, options: Options, copy: bool
) -> Tensor:
    if isinstance(data, np.ndarray) and not data.dtype.hasobject:
        data = np.asarray(data)  # a subclass has its own idea of its values
        source = _view_of_array(data)
        if source is None:
            data = data.astype(data.dtype.newbyteorder("="))
            source = from_numpy(data)
        if copy and data.nbytes <= INLINE_BYTES and source.dtype._in_numpy:
            layout = formats.like(source._layout, None, op)
            source, copy = (
                from_values(data, layout, source.dtype),
                False,
            )  # not worth loading a kernel
    elif type(data) is not list and (shared := _shared(data)) is not None:
        source, device = shared, shared.device if device is None else device
    else:
        source, copy = _from_nested(op, data, dtype), False
    return convert(source, new_type(op, dtype or source._type.dtype, device, options), copy=copy)


def _shared(data: Any) -> Tensor | None:
    """A tensor on the memory of the data, if that can be shared."""
    if isinstance(data, Tensor):
        return data
    if isinstance(data, np.ndarray):
        return None if data.dtype.hasobject else _view_of_array(data)
    if type(data).__name__ == "PyCapsule":
        return IMPORTERS["__dlpack__"](data)
    for attribute, importer in IMPORTERS.items():
        if hasattr(data, attribute):
            return importer(data)
    return None


def _view_of_array(array: Array) -> Tensor | None:
    """None for the other byte order, or for strides that part elements, as in a packed record."""
    try:
        return from_numpy(array)
    except ValueError:
        return None


def _is_nested(value: Any) -> bool:
    if type(value) is list or type(value) in NUMBER_TYPES:
        return type(value) is list
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _from_short(numbers: list[Any], dtype: DType | None) -> Tensor | None:
    """A flat list of ints, or of floats, in the dtype that it would take anyway."""
    types = set(map(type, numbers))
    of = number_dtype(types.pop()) if types in ({int}, {float}) else None
    if of is not None and of in _CODES and dtype in (None, of):
        with suppress(OverflowError):
            return from_bytes(array(_CODES[of], numbers), row_major((len(numbers),)), of)
    return None


def _read_container(data: Any, dtype: DType | None) -> tuple[Any, DType | None]:
    """The contents and the dtype. A buffer stays whole, and takes the dtype that a list would."""
    if is_buffer(data) and not isinstance(data, bytes):
        numbers = buffer_as_array(data)
        if numbers.dtype.kind in _PYTHON_TYPES:
            return numbers, dtype or number_dtype(_PYTHON_TYPES[numbers.dtype.kind])
    return as_array_or_sequence(data), dtype


def _from_nested(op: str, data: Any, dtype: DType | None) -> Tensor:
    if type(data) is list and len(data) <= _SHORT_LIST:
        short = _from_short(data, dtype)
        if short is not None:
            return short
    if type(data) not in _PYTHON_DATA:
        if isinstance(data, StorageBase):  # as in PyTorch, even `tensor` shares its memory
            return data._for_tensor(dtype or getattr(data, "dtype", dtypes.int64), op)
        data, dtype = _read_container(data, dtype)
    # The first element at each depth sets the shape. Listing it first bounds the work that follows.
    sizes: list[int] = []
    first = data
    while _is_nested(first):
        if len(sizes) == MAX_DIMS:
            raise ValueError(
                f"{op}(): too many dimensions; does the {type(data).__name__} hold itself?"
            )
        sizes.append(len(first))
        first = first[0] if len(first) else None
        if type(first) not in _PYTHON_DATA:
            first = as_array_or_sequence(first)
    layout = row_major(tuple(sizes))

    leaves: Sequence[Any] = [data]
    for dim, size in enumerate(sizes):
        if not _PLAIN_ROWS.issuperset(map(type, leaves)):
            leaves = list(map(as_array_or_sequence, leaves))
        if isinstance(leaves[0], np.ndarray) and _are_blocks(leaves, layout.shape[dim:]):
            return _from_blocks(op, leaves, layout, dtype)
        for row in leaves:
            if type(row) is not list and not _is_nested(row):
                raise BadData(f"{op}(): expected a sequence at dim {dim}, got {type(row).__name__}")
            if len(row) != size:
                raise BadData(
                    f"{op}(): expected sequence of length {size} at dim {dim} (got {len(row)})"
                )
        leaves = list(chain.from_iterable(leaves))

    types = set(map(type, leaves))
    if types <= NUMBER_TYPES:
        found = set(map(number_dtype, types))
    else:
        pairs = [_leaf(op, leaf, dtype) for leaf in leaves]
        leaves, found = [value for value, _ in pairs], {of for _, of in pairs}
    inferred = reduce(promote_types, found) if found else dtypes.get_default_dtype()
    values = _to_array(op, leaves, inferred, dtype or inferred)
    return from_values(values.reshape(layout.shape), layout, dtype or inferred)


def _are_blocks(rows: Sequence[Any], shape: tuple[int, ...]) -> bool:
    """Whether all are arrays of numbers, of this shape."""
    return all(isinstance(row, np.ndarray) and row.shape == shape for row in rows) and all(
        of.kind in "biufc" or of.name in dtypes.BY_NAME for of in {row.dtype for row in rows}
    )


def _from_blocks(op: str, blocks: Sequence[Array], layout: Layout, dtype: DType | None) -> Tensor:
    """Arrays are copied whole. They are refused where their numbers, one by one, would be."""
    found = {numpy_dtype(of.newbyteorder("=")) for of in {block.dtype for block in blocks}}
    inferred = reduce(promote_types, found)
    wanted = dtype or inferred
    narrows = wanted._category is Category.INTEGER and wanted is not inferred and layout.numel
    with np.errstate(all="ignore"):
        ends = [end.item() for x in blocks for end in (x.min(), x.max())] if narrows else []
        _to_array(op, ends, inferred, wanted)
        rounds = wanted._is_narrow and not wanted is inferred is dtypes.float16
        result = allocate(layout, HOST_TYPES[dtypes.float32 if rounds else wanted])
        if layout.numel:
            target = host_array(result).reshape(-1, *blocks[0].shape[1:])
            np.concatenate(blocks, out=target, casting="unsafe")
    return cast(result, wanted)


def _leaf(op: str, leaf: Any, wanted: DType | None) -> tuple[Any, DType]:
    if isinstance(leaf, Tensor):
        if leaf._layout.numel != 1:
            raise ValueError(
                f"{op}(): only one element tensors can be converted to Python scalars; use stack"
            )
        return item(leaf), leaf.dtype
    if isinstance(leaf, np.generic):
        return leaf.item(), numpy_dtype(leaf.dtype)
    leaf = as_array_or_sequence(leaf)
    if _is_nested(leaf):
        raise BadData(f"{op}(): expected a number, got a {type(leaf).__name__}: the data is ragged")
    if isinstance(leaf, np.ndarray):
        return leaf.item(), numpy_dtype(leaf.dtype.newbyteorder("="))
    value = as_number(leaf)
    if value is None and wanted is not None and hasattr(leaf, "__index__"):
        value = operator.index(leaf)
    if value is None and wanted is not None and hasattr(leaf, "__float__"):  # such as a Fraction
        value = float(leaf)
    if value is None:
        error = TypeError if isinstance(leaf, str | bytes) else RuntimeError
        raise error(
            f"{op}(): Could not infer dtype of {type_name(leaf)}; "
            "expected numbers, or arrays or sequences of them"
        )
    return value, number_dtype(type(value))


def _to_array(op: str, leaves: Sequence[Any], found: DType, wanted: DType) -> Array:
    """The numbers in the widest array type of the wanted category, once they are known to fit."""
    if wanted is dtypes.bool_:
        return np.array(leaves, np.bool_)
    if wanted.is_complex:
        return np.array(leaves, np.complex128)
    if found.is_complex:
        raise TypeError(f"{op}(): complex data cannot be stored as {wanted}")
    if wanted._category is Category.FLOAT:
        if wanted is dtypes.float32:
            return np.frombuffer(array("f", leaves), np.float32)  # it overflows without a warning
        return np.array(leaves, np.float64)
    highest = 2 * MAX_INT64 + 1 if wanted is dtypes.uint64 else MAX_INT64
    for value in leaves if found.is_floating_point or not leaves else (min(leaves), max(leaves)):
        if type(value) is int and not -MAX_INT64 - 1 <= value <= highest:
            raise ValueError(f"{op}(): the integer {value} overflows 64 bits")
        pack_checked(op, value, wanted)
    if wanted is dtypes.uint64:
        return np.array([int(value) & highest for value in leaves], np.uint64)
    return np.array(leaves, np.int64)
