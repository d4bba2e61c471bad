"""Sample contents for files, and ways to write files that no library would."""

import io
import json
import zipfile
from argparse import Namespace
from collections import Counter, OrderedDict, defaultdict
from pathlib import Path, PureWindowsPath

import numpy as np

import numbatensor as nt
from numbatensor._core.overlap import extent

from .support import DTYPES, FLOAT8

STORED_DTYPES = [*DTYPES, "uint16", "uint32", "uint64"]
"""Those of the files in `tests/stored`."""
EVERY_DTYPE = [*STORED_DTYPES, *FLOAT8]
NUMPY_DTYPES = [name for name in EVERY_DTYPE if name not in ("bfloat16", *FLOAT8)]
SAFETENSORS_DTYPES = [name for name in EVERY_DTYPE if name != "complex128"]


def matrix(library, name):
    return library.tensor([[0, 1, 2], [3, 4, 5]]).to(getattr(library, name))


def views(x):
    """Every sort of view of a matrix that PyTorch has too."""
    return [x, x.t(), x[1], x[:, ::2], x[1, 2], x[:0], x[1:, 1:], x[0].expand(4, 3)]


def plain_data(library):
    return {
        "numbers": [0, 255, 256, -1, -(2**31), 2**63, -(10**40), 0.1, float("inf"), 1 - 2j, True],
        "text": ["", "h\xe9\u4e16\U0001f600", b"", b"\0\xff", bytearray(b"ab"), None],
        "containers": [(), (1,), (1, 2, 3, 4), {1, "a"}, set(), Counter(a=2), OrderedDict(b=1)],
        "torch": [
            library.Size([2, 3]),
            library.bfloat16,
            library.device("cuda:1"),
            library.strided,
        ],
        (1, "key"): {2: {}},
    }


def training_values():
    """What training scripts keep beside their tensors, and PyTorch's default loader refuses."""
    grid = np.arange(24, dtype=np.int16).reshape(2, 3, 4)
    record = np.dtype([("step", "u1"), ("loss", "<f4", (2,)), ("tag", "S2")], align=True)
    return {
        "scalars": [
            *(np.dtype(code).type(1) for code in "?bBhHiIlLefdFD"),
            *(np.str_(""), np.str_("\xe9"), np.bytes_(b"a"), np.datetime64("2020-02-03")),
        ],
        "arrays": [grid, grid.T, grid.transpose(1, 0, 2), grid[:, ::2], np.array(0.5)],
        "others": [
            np.array(["a", "bc"]),
            grid[:0],
            np.array([5, 7], "m8[25s]"),
            np.array([(1, (2, 3), b"ab")], record),
            np.array([[None, "a", 3], [(1, 2), {}, 2.5]], object).T,
            np.dtype(">f4"),
        ],
        "args": Namespace(lr=0.1, inner=Namespace(), out=Path("runs/a b"), __doc__="settings"),
        "paths": [Path(), Path("/a/b.c"), PureWindowsPath("C:/a")],
        "history": [defaultdict(list, a=[1]), defaultdict(int), defaultdict(None, {1: 2})],
    }


def described(tensor):
    return str(tensor.dtype), tuple(tensor.shape), tensor.tolist()


def saved(obj, library=nt):
    buffer = io.BytesIO()
    library.save(obj, buffer)
    return buffer.getvalue()


def loaded(data, library=nt, **options):
    return library.load(io.BytesIO(data), **options)


def members_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name.split("/", 1)[1]: archive.read(name) for name in archive.namelist()}


def zipped(members, compression=zipfile.ZIP_STORED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(f"x/{name}", data)
    return buffer.getvalue()


def saved_from(location, obj):
    """The checkpoint that would have been written on another device."""
    members = members_of(saved(obj))
    tag = len(location).to_bytes(4, "little") + location.encode()
    return zipped(members | {"data.pkl": members["data.pkl"].replace(b"\3\0\0\0cpu", tag)})


def with_header(header, data=b""):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


def stays_inside(tensor):
    low, high = (tensor._address + end * tensor.itemsize for end in extent(tensor._layout))
    storage = tensor._storage
    return storage.address <= low <= high <= storage.address + storage.nbytes
