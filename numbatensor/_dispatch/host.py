"""The adapter for whatever NumPy computes, and between tensors and the host's own values."""

import contextvars
import gc
import struct
from collections.abc import Callable
from typing import Any

import numpy as np

from .._backends.cpu.runtime.memory import INLINE_BYTES as INLINE_BYTES
from .._backends.cpu.runtime.memory import BorrowedStorage, address_space
from .._backends.cpu.runtime.threads import over_rows
from .._core import caches, dtypes
from .._core.arguments import Array, Ints
from .._core.dtypes import dtype
from .._core.layout import Layout, row_major, strided
from .._core.native import hide_from_collector
from .._core.numbers import NUMBER_TYPES, UNPACKERS, Number, as_number, narrowed, widened
from .._core.overlap import extent
from .._core.tensor_types import TensorType
from .._tensor.tensor import Tensor, allocate, assemble, host_array, transient_array
from .._tensor.types import HOST_TYPES
from .copying import from_bytes, on_host

with np.errstate(all="ignore"):
    quietly = contextvars.copy_context().copy
    """`quietly().run(f, ...)` keeps NumPy from warning of overflow, faster than `errstate`."""


_READERS = {
    HOST_TYPES[of]: struct.Struct("=?" if of is dtypes.bool_ else of._numpy.char).unpack_from
    for of in dtypes.ALL
    if of._in_numpy and not of.is_complex
}
"""The native "?" is undefined for a byte other than 0 or 1."""
_data_field = struct.Struct("P").unpack_from
"""In NumPy's C interface, an array starts with its address. `ctypes.data` is ten times slower."""


def numpy_dtype(of: np.dtype[Any]) -> dtype:
    """Our dtype for NumPy's."""
    if of in dtypes.BY_NUMPY:
        return dtypes.BY_NUMPY[of]
    if not of.isnative:
        raise ValueError(
            f"the array's byte order ({of.str}) is not the native one; "
            "convert it with .astype(array.dtype.newbyteorder('='))"
        )
    if (named := dtypes.BY_NAME.get(of.name)) and not named._in_numpy:  # from ml_dtypes
        return named
    supported = ", ".join(str(each) for each in dtypes.BY_NUMPY)
    raise TypeError(f"can't convert np.ndarray of type {of}; the supported types are {supported}")


def array_dtype(of: dtype, op: str) -> np.dtype[Any]:
    """NumPy's dtype for ours. The package ml_dtypes has those that NumPy lacks."""
    if of._in_numpy:
        return of._numpy
    try:
        import ml_dtypes
    except ImportError:
        raise TypeError(
            f"{op}(): NumPy has no {of._name}; call .float(), or install ml_dtypes"
        ) from None
    return np.dtype(getattr(ml_dtypes, of._name))


def from_numpy(ndarray: Array, /) -> Tensor:
    """A tensor that shares the array's memory, with any strides. Read-only stays read-only."""
    if not isinstance(ndarray, np.ndarray):
        raise TypeError(f"from_numpy(): expected np.ndarray (got {type(ndarray).__name__})")
    ttype, writable = HOST_TYPES[numpy_dtype(ndarray.dtype)], ndarray.flags.writeable
    (address,) = _data_field(address_space, id(ndarray) + object.__basicsize__ - 1)
    return borrow(ndarray, address, ndarray.shape, ndarray.strides, ttype, writable)


def borrow(
    owner: object, address: int, shape: Ints, steps: Ints, ttype: TensorType, writable: bool
) -> Tensor:
    """A tensor on memory that `owner` keeps alive. `steps` are its strides in bytes."""
    layout, first, nbytes = _from_steps(shape, steps, ttype.width)
    storage = BorrowedStorage(address + first, nbytes, writable, owner)
    if gc.is_tracked(owner):  # it may have a finaliser that frees the memory
        hide_from_collector(storage)
    return assemble(storage, address, layout, ttype)


@caches.small
def _from_steps(shape: Ints, steps: Ints, width: int) -> tuple[Layout, int, int]:
    """The layout, and where its bytes start and how far they reach."""
    if any(step % width for step in steps):
        raise ValueError(
            f"the array's strides {steps} are not multiples of the element size {width}; "
            "copy it first"
        )
    layout = strided(shape, tuple([step // width for step in steps]))
    low, high = extent(layout)
    return layout, low * width, (high - low) * width


def by_rows(function: Callable[..., object], *tensors: Any) -> None:
    """Call a NumPy function on matching batches of rows, on several threads, quietly."""
    arrays = [host_array(each) if isinstance(each, Tensor) else each for each in tensors]
    over_rows(lambda *rows: quietly().run(function, *rows), *arrays)


def values(tensor: Tensor) -> Array:
    """The elements as an array to read: float32 if NumPy lacks the dtype, and True always 1."""
    array, of = host_array(on_host(tensor)), tensor._type.dtype
    return np.asarray(array.view(np.uint8) != 0) if of is dtypes.bool_ else widened(array, of)


def readable(tensor: Tensor) -> Array:
    """`values` for use within one call, which is quicker. True stays whatever byte it is."""
    direct = tensor._type in _READERS and tensor._layout.numel
    return transient_array(tensor) if direct else values(tensor)


def store(target: Array, of: dtype, source: Any) -> None:
    """Convert values into the `host_array` of a tensor, rounding as the cast kernels do."""
    if of._in_numpy and getattr(source, "dtype", None) is target.dtype:
        return np.copyto(target, source)
    with np.errstate(all="ignore"):
        np.copyto(target, narrowed(source, of), casting="unsafe")


def from_values(source: Array, layout: Layout, of: dtype) -> Tensor:
    """A new host tensor with these values."""
    if layout.is_contiguous and source.dtype == of._numpy and source.nbytes <= INLINE_BYTES:
        return from_bytes(source.tobytes(), layout, of)
    result = allocate(layout, HOST_TYPES[of])
    if layout.numel:
        store(transient_array(result), of, source)
    return result


def round_to(of: dtype, numbers: Any) -> Array:
    """The nearest values of a floating-point dtype, as float64."""
    array = np.asarray(numbers, np.float64)
    return values(from_values(array, row_major(array.shape), of)).astype(np.float64)


def item(self: Tensor) -> Any:
    """The value of a tensor of one element, as a Python number."""
    if self._layout.numel != 1:
        raise RuntimeError(
            f"item(): a Tensor with {self._layout.numel} elements cannot be converted to Scalar"
        )
    ttype = self._type
    if read := _READERS.get(ttype):
        return read(address_space, self._address - 1)[0]
    return UNPACKERS[ttype.dtype](ttype.backend.read(self._address, ttype.width))


def number(value: Any, op: str) -> Number:
    """A numeric argument; a 0-d tensor counts."""
    if type(value) in NUMBER_TYPES:
        return value
    plain = as_number(item(value) if isinstance(value, Tensor) and not value.ndim else value)
    if plain is None:
        raise TypeError(f"{op}(): expected a number, got {type(value).__name__}")
    return plain
