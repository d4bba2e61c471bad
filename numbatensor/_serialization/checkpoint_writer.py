"""Write PyTorch's zip checkpoint, with what is on our allow-list, and whole modules.

The pickle is spelled out here because `pickle` would insist on importing each name from torch.
"""

import itertools
import pickle
import struct
from argparse import Namespace
from collections import Counter, OrderedDict, defaultdict
from typing import Any, NamedTuple

import numpy as np

from .._core import caches, dtypes, formats
from .._core.devices import device
from .._core.layout import Layout, Size, row_major
from .._core.overlap import extent
from .._core.torch_version import TorchVersion
from .._ops.sparse.barrier import refuse_sparse
from .._ops.storage.base import StorageBase
from .._tensor.tensor import Tensor, assemble
from . import chosen
from .allowed import FACTORIES, PATHS
from .arrays import is_readable
from .checks import check_attributes, check_key
from .inert import Inert
from .limits import MAX_HEADER_BYTES, MAX_INSTRUCTIONS, MAX_NESTING, BadFile
from .reducing import Reduction, reduction_of
from .sink import created, pieces
from .tensors import STORAGE_NAMES, UNTYPED_STORAGE
from .zip_writer import ZipWriter

_CONSTANTS = {None: pickle.NONE, True: pickle.NEWTRUE, False: pickle.NEWFALSE}
_LONGEST_INTEGER = 255


def write(obj: object, f: Any) -> None:
    pickler = _Pickler()
    data = pickler.dumps(obj)
    with created("save", f, durable=True) as put:
        archive = ZipWriter(put)
        archive.add("archive/data.pkl", len(data), [data])
        archive.add("archive/byteorder", 6, [b"little"])
        for key, contents in enumerate(pickler.members):
            archive.add(f"archive/data/{key}", contents.nbytes, pieces(contents))
        archive.add("archive/version", 2, [b"3\n"])
        archive.finish()


class _Code(bytes):
    """Instructions that go into the pickle as they are."""


class _Call(NamedTuple):
    name: str
    arguments: tuple[Any, ...]
    state: Any = None


class _Member(NamedTuple):
    """A storage in the archive. It is typed, as PyTorch prefers, or else `dtype` is None."""

    dtype: dtypes.dtype | None
    reference: _Code


@caches.small
def _global(name: str) -> _Code:
    module, _, last = name.rpartition(".")
    return _Code(pickle.GLOBAL + f"{module}\n{last}\n".encode())


def _string(text: str) -> bytes:
    data = text.encode("utf-8", "surrogatepass")
    return pickle.BINUNICODE + struct.pack("<I", len(data)) + data


def _integer(value: int) -> bytes:
    if 0 <= value < 256:
        return pickle.BININT1 + bytes([value])
    nbytes = value.bit_length() // 8 + 1
    if nbytes > _LONGEST_INTEGER:
        raise ValueError(f"save(): an integer of {nbytes} bytes is too long; save it as a string")
    return pickle.LONG1 + bytes([nbytes]) + value.to_bytes(nbytes, "little", signed=True)


def _tuple(*items: bytes) -> _Code:
    return _Code(pickle.MARK + b"".join(items) + pickle.TUPLE)


@caches.small
def _shape_and_strides(layout: Layout) -> bytes:
    """A stride here is negative only where the size is 1, so its sign means nothing."""
    return _tuple(*map(_integer, layout.shape)) + _tuple(*map(_integer, map(abs, layout.strides)))


_ORDERED_DICT = _Code(_global("collections.OrderedDict") + pickle.EMPTY_TUPLE + pickle.REDUCE)
_END_OF_CALL = pickle.TUPLE + pickle.REDUCE
_REBUILD_TYPED = "torch._utils._rebuild_tensor_v2"
_REBUILD_UNTYPED = "torch._utils._rebuild_tensor_v3"
_REBUILD_META = "torch._utils._rebuild_meta_tensor_no_storage"
_REBUILD_WITH_STATE = "torch._tensor._rebuild_from_type_v2"


class _Pickler:
    def __init__(self) -> None:
        self.members: list[Tensor] = []
        """The contents of each storage, by its key."""
        self._out: list[bytes] = [pickle.PROTO + b"\2"]
        self._shared: dict[int, _Member] = {}
        self._memo: dict[int, tuple[bytes, object]] = {}
        """An object is kept beside its index, so that nothing else can take its id."""
        self._indices = itertools.count()
        self._unfinished: set[int] = set()
        """The lists and dicts being written, within the innermost instance."""
        self._allowed = {id(each) for each in chosen.by_name().values()}
        self._within_instance = False

    def dumps(self, obj: object) -> bytes:
        try:
            self._put(obj, 0)
        except BadFile as error:
            raise ValueError(f"save(): the file could not be loaded again: {error}") from None
        data = b"".join(self._out) + pickle.STOP
        if len(data) > MAX_HEADER_BYTES or len(self._out) > MAX_INSTRUCTIONS // 2:
            raise ValueError(
                f"save(): there is too much besides the tensors ({len(data)} bytes) to be loaded "
                "again; put long lists and bytes in tensors"
            )
        return data

    def _put(self, value: Any, depth: int) -> None:
        cls, emit = type(value), self._out.append
        if depth > MAX_NESTING or id(value) in self._unfinished:
            raise BadFile(f"the data is nested more than {MAX_NESTING} deep, or contains itself")
        if cls is _Code:
            emit(value)
        elif cls is str or cls is TorchVersion:
            emit(_string(value))
        elif cls is int:
            emit(_integer(value))
        elif cls is float:
            emit(pickle.BINFLOAT + struct.pack(">d", value))
        elif cls is bool or value is None:
            emit(_CONSTANTS[value])
        elif cls is dtypes.dtype:
            emit(_global(str(value)))
        elif id(value) in self._memo:
            emit(pickle.LONG_BINGET + self._memo[id(value)][0])
        else:
            self._put_object(value, depth)
            if id(value) not in self._memo:
                self._remember(value)

    def _remember(self, value: Any) -> None:
        """Give the value on top of the stack an index, by which to refer to it again."""
        index = struct.pack("<I", next(self._indices))
        self._memo[id(value)] = index, value
        self._out.append(pickle.LONG_BINPUT + index)

    def _put_object(self, value: Any, depth: int) -> None:
        cls = type(value)
        if cls is tuple:
            self._put_marked(b"", value, pickle.TUPLE, depth + 1)
        elif cls is list:
            self._put_container(value, pickle.EMPTY_LIST, value, pickle.APPENDS, depth)
        elif cls is dict or cls is OrderedDict or cls is defaultdict:
            items = [each for key, item in value.items() for each in (check_key(key), item)]
            self._put_container(value, _empty_dict(value), items, pickle.SETITEMS, depth)
            if cls is OrderedDict and vars(value):
                self._put_state(check_attributes(value, dict(vars(value))), depth)
        elif chosen.is_of_nn(value, "Module", "UninitializedParameter", "UninitializedBuffer"):
            self._put_instance(value, depth)
        elif isinstance(value, StorageBase):
            raise TypeError(
                "save(): a bare storage cannot go in a checkpoint; save a tensor that views it, "
                "such as torch.empty(0, dtype=torch.uint8).set_(storage.untyped())"
            )
        elif call := self._tensor(value) if isinstance(value, Tensor) else _reduce(value):
            self._put_marked(_global(call.name), call.arguments, _END_OF_CALL, depth)
            if call.state is not None:
                self._put_state(call.state, depth)
        elif cls is not Inert and self._may_name(value):
            self._put_instance(value, depth)
        else:
            raise _unsavable(value)

    def _may_name(self, value: Any) -> bool:
        """Whether a value's class, or the value itself if it is code, can go in the file."""
        return self._within_instance or not self._allowed.isdisjoint([id(value), id(type(value))])

    def _put_container(self, value: Any, empty: bytes, items: Any, fill: bytes, depth: int) -> None:
        """An instance among the items may refer back to it, but it may not hold itself."""
        self._out.append(empty)
        self._remember(value)
        self._unfinished.add(id(value))
        self._put_marked(b"", items, fill, depth + 1)
        self._unfinished.remove(id(value))

    def _put_instance(self, value: Any, depth: int) -> None:
        """A module or something allowed, with all that it holds."""
        if isinstance(reduction := reduction_of(value), str):
            self._out.append(_global(reduction))
            return
        outside = self._unfinished, self._within_instance
        self._unfinished, self._within_instance = set(), True
        self._put_reduced(value, reduction, depth)
        self._unfinished, self._within_instance = outside

    def _put_reduced(self, value: Any, reduction: Reduction, depth: int) -> None:
        function, *arguments = (reduction.function, *reduction.arguments)[reduction.is_new :]
        self._put(function, depth)
        make = pickle.NEWOBJ if reduction.is_new else pickle.REDUCE
        self._put_marked(b"", arguments, pickle.TUPLE + make, depth + 1)
        if id(value) in self._memo:  # an argument referred back to it, and so it is written
            self._out.append(pickle.POP + pickle.LONG_BINGET + self._memo[id(value)][0])
            return
        self._remember(value)
        if items := list(reduction.items or ()):
            self._put_marked(b"", items, pickle.APPENDS, depth + 1)
        if pairs := [each for pair in reduction.pairs or () for each in pair]:
            self._put_marked(b"", pairs, pickle.SETITEMS, depth + 1)
        if reduction.state is not None:
            self._put_state(reduction.state, depth)

    def _put_state(self, state: Any, depth: int) -> None:
        self._put(state, depth)
        self._out.append(pickle.BUILD)

    def _put_marked(self, before: bytes, items: Any, after: bytes, depth: int) -> None:
        self._out.append(before + pickle.MARK)
        for item in items:
            self._put(item, depth)
        self._out.append(after)

    def _tensor(self, tensor: Tensor) -> _Call:
        """A subclass is saved as a plain tensor or parameter, unless its class may be named."""
        if tensor.is_sparse:
            refuse_sparse("save")
        is_parameter = chosen.is_of_nn(tensor, "Parameter")
        plain = chosen.parameter_class() if is_parameter else Tensor
        keeps_class = type(tensor) is not plain and self._may_name(tensor)
        is_parameter &= not keeps_class
        name, arguments = self._elements(tensor, tensor.requires_grad and not is_parameter)
        state = check_attributes(tensor.as_subclass(Tensor), _attributes(tensor))
        if is_parameter:
            data = _Code(_global(name) + _tuple(arguments) + pickle.REDUCE)
            parts = data, tensor.requires_grad, _ORDERED_DICT
            if state:
                return _Call("torch._utils._rebuild_parameter_with_state", (*parts, state))
            return _Call("torch._utils._rebuild_parameter", parts)
        cls: Any = _global("torch.Tensor")
        if keeps_class:
            cls, state = type(tensor), tensor.__getstate__() or {}
        elif not state:
            return _Call(name, (arguments,))
        return _Call(_REBUILD_WITH_STATE, (_global(name), cls, _tuple(arguments), state))

    def _elements(self, tensor: Tensor, requires_grad: bool) -> tuple[str, _Code]:
        """The function that makes a plain tensor, and its arguments."""
        layout, storage, of = tensor._layout, tensor._storage, tensor.dtype
        flag = _CONSTANTS[requires_grad]
        if tensor.is_meta:
            return _REBUILD_META, _Code(_global(str(of)) + _shape_and_strides(layout) + flag)
        offset, misplaced = divmod(tensor._address - storage.address, of.itemsize)
        reverses = extent(layout)[0] < 0
        if reverses or misplaced or not layout.numel:  # PyTorch has no such view, or needs no data
            member, offset, layout = self._add(tensor, of), 0, row_major(layout.shape)
        elif (known := self._shared.get(id(storage))) is not None:
            member = known
        else:
            raw = row_major((storage.nbytes,)), tensor._type.siblings[dtypes.uint8]
            member = self._add(assemble(storage, storage.address, *raw), of)
            self._shared[id(storage)] = member

        view = member.reference + _integer(offset) + _shape_and_strides(layout)
        view += flag + _ORDERED_DICT
        if member.dtype is of:
            return _REBUILD_TYPED, _Code(view)
        return _REBUILD_UNTYPED, _Code(view + _global(str(of)))

    def _add(self, contents: Tensor, of: dtypes.dtype) -> _Member:
        typed = of in STORAGE_NAMES and not contents.nbytes % of.itemsize
        cls, width = (STORAGE_NAMES[of], of.itemsize) if typed else (UNTYPED_STORAGE, 1)
        key, location = _string(str(len(self.members))), _string(str(contents.device))
        count = _integer(contents.nbytes // width)
        identity = _tuple(_string("storage"), _global(cls), key, location, count)
        self.members.append(contents)
        return _Member(of if typed else None, _Code(identity + pickle.BINPERSID))


def _empty_dict(like: dict[Any, Any]) -> bytes:
    if not isinstance(like, defaultdict):
        return pickle.EMPTY_DICT if type(like) is dict else _ORDERED_DICT
    factory = [_global(name) for name, cls in FACTORIES.items() if cls is like.default_factory]
    if not factory and like.default_factory is not None:
        raise TypeError(
            f"save(): the factory of a defaultdict must be a type such as list or int, and "
            f"{like.default_factory!r} is code; convert it with dict()"
        )
    return _global("collections.defaultdict") + _tuple(*factory) + pickle.REDUCE


def _reduce(value: Any) -> _Call | None:
    """The call that makes a value of the allow-list."""
    cls = type(value)
    if cls is bytes:
        return _Call("_codecs.encode", (value.decode("latin1"), "latin1"))
    if cls is bytearray:
        return _Call("builtins.bytearray", (bytes(value),))
    if cls is complex:
        return _Call("builtins.complex", (value.real, value.imag))
    if cls is set:
        return _Call("builtins.set", ([*map(check_key, value)],))
    if cls is Counter:
        return _Call("collections.Counter", (dict(value),))
    if cls is Size:
        return _Call("torch.Size", (tuple(value),))
    if cls is device:
        return _Call("torch.device", (str(value),))
    if value is formats.strided:
        return _Call("torch.serialization._get_layout", (str(value),))
    if cls is Namespace:
        return _Call("argparse.Namespace", (), check_attributes(value, vars(value)))
    if cls.__module__.startswith("pathlib") and f"pathlib.{cls.__name__}" in PATHS:
        return _Call(f"pathlib.{cls.__name__}", (str(value),))
    if is_readable(value):
        function, arguments, *state = value.__reduce__()
        if cls is np.ndarray:
            arguments = _global("numpy.ndarray"), *arguments[1:]
        return _Call(f"{function.__module__}.{function.__name__}", arguments, *state)
    return None


def _unsavable(value: Any) -> TypeError:
    cls = type(value)
    name = f"inert {value.pickled_name}" if cls is Inert else f"{cls.__module__}.{cls.__qualname__}"
    return TypeError(
        f"save(): this {name} cannot go in a weights-only checkpoint; "
        "convert it to tensors, arrays, dicts, lists, numbers or strings, or allow its class with "
        "serialization.add_safe_globals"
    )


def _attributes(tensor: Tensor) -> dict[str, Any]:
    """What the program added to a tensor, whether in its `__dict__` or in a subclass's slots."""
    state = Tensor.__getstate__(tensor)
    attributes, slots = state if isinstance(state, tuple) else (state, None)
    return {**(attributes or {}), **(slots or {})}
