"""A checkpoint's storages, each a flat tensor, and the only ways to make a view of one."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._backends.interface import Storage
from .._core import dtypes
from .._core.devices import device
from .._core.layout import Layout, row_major, strided
from .._core.overlap import extent
from .._dispatch.copying import convert
from .._dispatch.host import from_numpy
from .._tensor.tensor import Tensor, allocate, assemble, host_array
from .._tensor.types import HOST_TYPES, types_on
from .checks import Foreign, check_attributes, class_name, expect, text
from .chosen import parameter_class
from .deferred import is_deferred, read_tensor
from .inert import Inert
from .limits import BadFile, counts, quoted
from .request import Place
from .source import UNREAD, Source, tensor_in

STORAGE_NAMES = {of: f"torch.{of._classic_name}Storage" for of in dtypes.WITH_STORAGE_CLASS}
UNTYPED_STORAGE = "torch.storage.UntypedStorage"
STORAGE_DTYPES = {
    **{name: of for of, name in STORAGE_NAMES.items()},
    **{name.replace(".", ".cuda."): of for of, name in STORAGE_NAMES.items()},
    UNTYPED_STORAGE: dtypes.uint8,
    "torch.storage._UntypedStorage": dtypes.uint8,
}
_QUANTISED_DTYPES = {
    "torch.QInt8Storage": dtypes.int8,
    "torch.QInt32Storage": dtypes.int32,
    **{f"torch.QUInt{bits}Storage": dtypes.uint8 for bits in ("8", "4x2", "2x4")},
}
"""An inert quantised tensor holds its integers."""
_CLASS_DTYPES = {
    "torch.Tensor": dtypes.float32,
    **{
        name.replace("Storage", "Tensor"): of
        for name, of in STORAGE_DTYPES.items()
        if "Untyped" not in name
    },
}
WITH_ATTRIBUTES = "torch._tensor._rebuild_from_type_v2", "torch._tensor._rebuild_from_type"


def storage_dtype(cls: Any) -> dtypes.dtype:
    name = class_name(cls)
    if (of := STORAGE_DTYPES.get(name) or _QUANTISED_DTYPES.get(name)) is None:
        raise BadFile(f"it has a storage of the unknown type {quoted(name)}")
    return of


def storage_identity(identity: Any) -> tuple[Any, ...]:
    """The fields of the persistent id by which a pickle refers to a storage."""
    match identity:
        case (str() | bytes() as tag, *fields) if text(tag) == "storage":
            return tuple(fields)
        case str() if identity.startswith("('storage'"):
            raise BadFile("it was saved with pickle_protocol=0, which PyTorch cannot load either")
    raise BadFile("its pickle refers to something outside itself that is not a storage")


class Tensors:
    def __init__(self, source: Source, place: Place, big_endian: bool = False) -> None:
        self._source = source
        self._place, self._big_endian = place, big_endian
        self._by_key: dict[str, Tensor] = {}
        self._wholes: set[int] = set()
        self._parts: dict[int, Tensor] = {}
        self._resolved: dict[tuple[int, dtypes.dtype, bool, bool], Tensor] = {}

    def functions(self) -> dict[str, Callable[..., Any]]:
        """The allow-list of PyTorch's ways to make a tensor, from version 0.1 on."""
        return {
            "torch._utils._rebuild_tensor": self.before_scalars,
            "torch._utils._rebuild_tensor_v2": self._typed,
            "torch._utils._rebuild_tensor_v3": self._untyped,
            "torch._utils._rebuild_parameter": _parameter,
            "torch._utils._rebuild_parameter_with_state": _parameter,
            "torch._utils._rebuild_device_tensor_from_cpu_tensor": _from_cpu_tensor,
            "torch._utils._rebuild_device_tensor_from_numpy": self._from_array,
            "torch._utils._rebuild_xla_tensor": self._from_array,
            "torch._utils._rebuild_meta_tensor_no_storage": _on_meta,
            "torch.autograd.variable.Variable": _variable,
            "torch.nn.parameter.Parameter": _early_parameter,
            **{name: partial(_empty, of) for name, of in _CLASS_DTYPES.items()},
        }

    def by_function(self, function: Any, arguments: Any) -> Any:
        """What one of `functions` makes; None if that is not among them."""
        build = self.functions().get(class_name(function))
        return build and build(*expect(arguments, tuple))

    def storage(
        self, key: str, of: dtypes.dtype, count: Any, location: Any, read: Callable[[int], Storage]
    ) -> Tensor:
        """`read` is given the number of bytes, the first time that a key is met."""
        (count,) = counts([count], "a storage's size")
        if key not in self._by_key:
            storage = read(count * of.itemsize)
            flat = tensor_in(storage, storage.address, row_major((count,)), HOST_TYPES[of])
            if self._big_endian and storage is not UNREAD:
                flat = self._with_values(flat)
                host_array(flat).byteswap(inplace=True)
            self._by_key[key] = flat = self._move(flat, text(location))
            self._wholes.add(id(flat))
        flat = self._by_key[key]
        if flat.dtype is of and flat._layout.numel == count:
            return flat
        if count or flat.nbytes:
            raise BadFile(f"the storage {quoted(key)} is given two different types or sizes")
        # PyTorch lets an empty storage have several dtypes.
        return tensor_in(flat._storage, flat._address, flat._layout, flat._type.siblings[of])

    def part(self, flat: Tensor, offset: Any, count: Any) -> Tensor:
        """Before version 0.4, a storage could be a part of another."""
        part = self._view(flat, flat.dtype, offset, [count], [1])
        return self._parts.setdefault(id(part), part)

    def restored(self, tensor: Tensor, state: Any) -> Tensor:
        """Before version 0.4, a tensor or a variable was made empty and then given a state."""
        match state:
            case tuple([flat, offset, shape, strides]):
                return self.before_scalars(flat, offset, shape, strides)
            case tuple([data, _, _, requires_grad, _]):
                return _flagged(expect(data, Tensor).as_subclass(type(tensor)), requires_grad)
            case tuple([requires_grad, _, _]):
                return _flagged(tensor, requires_grad)
        raise BadFile("its pickle changes a Tensor in a way that no version of PyTorch did")

    def before_scalars(self, flat: Any, offset: Any, shape: Any, strides: Any) -> Tensor:
        """Before version 0.4, a tensor without dimensions was an empty one."""
        if not expect(flat, Tensor).nbytes and not counts(shape, "a shape"):
            shape, strides = [0], [1]
        return self._view(flat, flat.dtype, offset, shape, strides)

    def _with_values(self, tensor: Tensor) -> Tensor:
        """A storage is filled later than it is made, so whatever uses its values calls this."""
        self._source.finish_reads()
        return read_tensor(tensor) if is_deferred(tensor) else tensor

    def _move(self, flat: Tensor, location: str) -> Tensor:
        move = self._place(location)
        return move(self._with_values(flat)) if move else flat

    def _typed(self, flat: Any, offset: Any, shape: Any, strides: Any, *rest: Any) -> Tensor:
        """The rest are `requires_grad`, the backward hooks, and perhaps flags."""
        view = self._view(flat, expect(flat, Tensor).dtype, offset, shape, strides, *rest[2:4])
        return _flagged(view, *rest[:1])

    def _untyped(self, flat: Any, offset: Any, shape: Any, strides: Any, *rest: Any) -> Tensor:
        """The rest are `requires_grad`, the backward hooks, the dtype, and perhaps flags."""
        view = self._view(flat, expect(rest[2], dtypes.dtype), offset, shape, strides, *rest[3:5])
        return _flagged(view, rest[0])

    def _from_array(self, array: Any, of: Any, location: Any, requires_grad: Any) -> Tensor:
        """How tensors were saved from XLA, and from the first releases for MPS."""
        if expect(array, np.ndarray).dtype not in dtypes.BY_NUMPY:
            raise BadFile("its pickle makes a tensor from an array that does not hold numbers")
        flat = convert(from_numpy(array.ravel()), HOST_TYPES[expect(of, dtypes.dtype)])
        return self._move(flat, str(expect(location, str, device))).view(array.shape)

    def _view(
        self, flat: Any, of: dtypes.dtype, offset: Any, shape: Any, strides: Any, flags: Any = None
    ) -> Tensor:
        is_whole = id(expect(flat, Tensor)) in self._wholes
        if flat.nbytes and not is_whole and (id(flat) not in self._parts or flags is not None):
            raise BadFile("its pickle has a tensor where a storage belongs")
        (offset,) = counts([offset], "a storage offset")
        layout = _layout(shape, strides)
        flags = {} if flags is None else expect(flags, dict)
        is_swapped = self._big_endian and flat.itemsize < of.itemsize
        has_values = flat.nbytes and flat._storage is not UNREAD and not flat.is_meta
        if (flags or is_swapped) and has_values:
            flat = self._resolve(flat, of, flags, is_swapped)
        if (offset + extent(layout)[1]) * of.itemsize > flat.nbytes:
            if layout.numel:
                raise BadFile(
                    f"a {of} tensor at offset {offset} with {layout} reaches outside its storage "
                    f"of {flat.nbytes} bytes"
                )
            offset = 0
        address = flat._address + offset * of.itemsize
        return tensor_in(flat._storage, address, layout, flat._type.siblings[of])

    def _resolve(
        self, flat: Tensor, of: dtypes.dtype, flags: dict[Any, Any], is_swapped: bool
    ) -> Tensor:
        """A copy of a storage, with what could not be done as it was read.

        PyTorch conjugates and negates lazily, and saves a flag in place of the result. And only
        a tensor tells how wide the big-endian elements of an untyped storage are.
        """
        if flags and (flags.keys() - {"conj", "neg"} or not of.is_signed or of in dtypes.FLOAT8):
            raise BadFile(f"a {of} tensor has flags that are not supported")
        conjugate, negate = (expect(flags.get(name, False), bool) for name in ("conj", "neg"))
        key = id(flat), of, conjugate, negate
        if key not in self._resolved:
            layout, ttype = row_major((flat.nbytes // of.itemsize,)), flat._type.siblings[of]
            whole = self._with_values(tensor_in(flat._storage, flat._address, layout, ttype))
            result = convert(whole, HOST_TYPES[of], copy=True)
            if is_swapped:
                host_array(result).byteswap(inplace=True)
            if conjugate and of.is_complex:
                np.conjugate(host_array(result), out=host_array(result))
            self._resolved[key] = convert(-result if negate else result, ttype)
        return self._resolved[key]


def _empty(of: dtypes.dtype) -> Tensor:
    return allocate(row_major((0,)), HOST_TYPES[of])


def _layout(shape: Any, strides: Any) -> Layout:
    shape, strides = counts(shape, "a shape"), counts(strides, "strides")
    if len(shape) != len(strides):
        raise BadFile(f"a tensor has the shape {list(shape)} and the strides {list(strides)}")
    try:
        return strided(shape, strides)
    except RuntimeError as error:
        raise BadFile(str(error)) from None


def _on_meta(of: Any, shape: Any, strides: Any, requires_grad: Any) -> Tensor:
    layout, ttype = _layout(shape, strides), types_on("meta")[expect(of, dtypes.dtype)]
    try:
        storage = ttype.backend.allocate(extent(layout)[1] * ttype.width)
    except RuntimeError as error:
        raise BadFile(str(error)) from None
    return _flagged(assemble(storage, storage.address, layout, ttype), requires_grad)


def _flagged(tensor: Tensor, requires_grad: Any = False) -> Tensor:
    """Early versions let integers require gradients, which no longer can."""
    is_inexact = tensor.dtype.is_floating_point or tensor.dtype.is_complex
    tensor.requires_grad = requires_grad is True and is_inexact
    return tensor


def _variable(data: Any = None, requires_grad: Any = False) -> Any:
    if type(data) is Inert:
        return data
    plain = _empty(dtypes.float32) if data is None else expect(data, Tensor).as_subclass(Tensor)
    return _flagged(plain, requires_grad)


def _early_parameter(data: Any = None, requires_grad: Any = True) -> Any:
    return _parameter(_variable(data), requires_grad, None)


def _parameter(data: Any, requires_grad: Any, hooks: Any, state: Any = None) -> Any:
    """A parameter whose data is inert is that record."""
    if type(expect(data, Tensor, Inert)) is Inert:
        return data
    parameter = with_attributes(data.as_subclass(parameter_class()), state)
    return _flagged(parameter, requires_grad)


def with_attributes(tensor: Any, state: Any) -> Any:
    """Give a tensor the attributes that a program had added to it."""
    if isinstance(tensor, Tensor) and state is not None:
        for table in state if type(state) is tuple else [state]:  # the second has the slots
            vars(tensor).update(check_attributes(tensor, {} if table is None else table))
    return tensor


def _from_cpu_tensor(data: Any, of: Any, location: Any, requires_grad: Any) -> Tensor:
    """How tensors are saved from XLA now."""
    if expect(data, Tensor).dtype is not of:
        raise Foreign(f"it holds a tensor of {data.dtype} that is to be cast as it is loaded")
    return data
