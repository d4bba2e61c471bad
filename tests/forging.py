"""Checkpoints in each of PyTorch's formats, and with any names in them, written without PyTorch."""

import io
import pickle
import struct
import tarfile
from collections import OrderedDict
from typing import NamedTuple

import numpy as np

from .files import zipped

STORAGES = {"float32": "Float", "float64": "Double", "int64": "Long", "uint8": "Byte"}


class Name:
    """A class or a function, which need not exist."""

    def __init__(self, path):
        self.module, _, self.name = path.rpartition(".")

    def __call__(self, *args, state=None, items=None, entries=None):
        return Call(self, args, state, items, entries)


class Call:
    def __init__(self, function, args, state, items, entries):
        self.function, self.args, self.state = function, args, state
        self.items, self.entries = items, entries

    def __reduce__(self):
        items, entries = iter(self.items or ()), iter((self.entries or {}).items())
        return self.function, self.args, self.state, items, entries


class Storage(NamedTuple):
    array: np.ndarray
    location: str = "cpu"
    part: tuple | None = None
    """Its offset and length in the array."""

    @property
    def cls(self):
        return Name(f"torch.{STORAGES[self.array.dtype.name]}Storage")

    def with_length(self):
        return struct.pack("<q", self.array.size) + self.array.tobytes()


class Reference(NamedTuple):
    identity: object


def tensor(values, dtype="float32", location="cpu"):
    array = np.array(values, dtype)
    strides = tuple(step // array.itemsize for step in array.strides)
    return view(Storage(array, location), 0, array.shape, strides)


def view(storage, offset, shape, strides):
    return Name("torch._utils._rebuild_tensor_v2")(storage, offset, shape, strides, False, None)


def module(cls="models.Net", parameters=(), buffers=(), modules=(), **attributes):
    tables = {"_parameters": parameters, "_buffers": buffers, "_modules": modules}
    return Name(cls)(state={key: OrderedDict(each) for key, each in tables.items()} | attributes)


class Python2(bytes):
    """A `str` of Python 2."""


class _Pickler(pickle._Pickler):
    def save(self, obj, save_persistent_id=True):
        if isinstance(obj, Name):
            self.write(pickle.GLOBAL + f"{obj.module}\n{obj.name}\n".encode())
        elif isinstance(obj, Python2):
            self.write(pickle.BINSTRING + struct.pack("<i", len(obj)) + obj)
        else:
            super().save(obj, save_persistent_id)


def pickled(obj, protocol=2, identify=None):
    pickler = _Pickler(buffer := io.BytesIO(), protocol)
    pickler.persistent_id = lambda each: (
        each.identity if type(each) is Reference else identify and identify(each)
    )
    pickler.dump(obj)
    return buffer.getvalue()


def _with_storages(obj, protocol, is_legacy):
    storages = {}

    def identify(each):
        if type(each) is Storage:
            key, _ = storages.setdefault(id(each.array), (str(len(storages)), each))
            part = each.part and (f"{key}{each.part}", *each.part)
            return "storage", each.cls, key, each.location, each.array.size, *[part] * is_legacy

    return pickled(obj, protocol, identify), dict(storages.values())


def as_zip(obj, protocol=2, **members):
    data, storages = _with_storages(obj, protocol, False)
    contents = {f"data/{key}": each.array.tobytes() for key, each in storages.items()}
    return zipped({"data.pkl": data, **contents, **members})


def as_legacy(obj, protocol=2):
    data, storages = _with_storages(obj, protocol, True)
    keys = sorted(storages, reverse=True)  # not the order in which they are met
    head = [pickled(each, protocol) for each in (0x1950A86A20F9469CFC6C, 1001, {})]
    contents = [storages[key].with_length() for key in keys]
    return b"".join([*head, data, pickled(keys, protocol), *contents])


def as_tar(obj, protocol=2):
    storages, parts, views = {}, [], []

    def identify(each):
        if type(each) is Call and each.function.name == "_rebuild_tensor_v2":
            storage, offset, shape, strides, *_ = each.args
            key, _ = storages.setdefault(id(storage.array), (len(storages), storage))
            if storage.part:
                parts.append((2000 + len(parts), key, *storage.part))
                key = parts[-1][0]
            fields = len(shape), 77, *shape, *strides, offset
            description = pickled((1000 + len(views), key, Name("torch.FloatTensor")), protocol)
            views.append(description + struct.pack(f"<2i{len(fields) - 2}q", *fields))
            return str(999 + len(views))

    data = pickled(obj, protocol, identify)
    listed = [
        pickled((key, each.location, each.cls), protocol) + each.with_length()
        for key, each in storages.values()
    ]
    members = {
        "sys_info": pickled({"protocol_version": 1000}),
        "pickle": data,
        "tensors": b"".join([pickled(len(views)), *views]),
        "storages": b"".join([pickled(len(listed)), *listed, pickled(parts)]),
    }
    return tarred(members)


def tarred(members):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(data), 0.5  # a fraction calls for a pax header
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


FORMS = {"zip": as_zip, "legacy": as_legacy, "tar": as_tar}
