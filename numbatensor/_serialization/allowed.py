"""The allow-list of plain values: each name that a checkpoint may use, and what builds it here.

Every argument comes from the file, so every function checks its own.
"""

import os
import re
from argparse import Namespace
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import Any

from .._core import dtypes, formats
from .._core.devices import device
from .._core.layout import Size
from .._core.torch_version import TorchVersion
from .checks import Foreign, check_key, expect, sequence, text
from .inert import Inert
from .limits import BadFile, quoted

_MODULES_NOW = {
    "__builtin__": "builtins",
    "copy_reg": "copyreg",
    "dill.dill": "dill._dill",
    "numpy.core.multiarray": "numpy._core.multiarray",
    "numpy.core.numeric": "numpy._core.numeric",
    "pathlib._local": "pathlib",
    "torch.tensor": "torch._tensor",
}
_BUILTINS_NOW = {"long": "int", "unicode": "str", "xrange": "range"}


def qualified(module: str, name: str) -> str:
    """The one name that we use for what Python, NumPy or PyTorch have moved."""
    if module == "__builtin__":
        name = _BUILTINS_NOW.get(name, name)
    return f"{_MODULES_NOW.get(module, module)}.{name}"


def _encode(characters: Any, encoding: Any) -> bytes:
    """How protocol 2 spells bytes. Any other encoding would import a codec."""
    if text(encoding) not in ("latin1", "latin-1"):
        raise BadFile(f"its pickle asks for the encoding {quoted(encoding)}")
    return expect(characters, str).encode("latin1")


def _bytearray(data: Any = b"", encoding: Any = None) -> bytearray:
    return bytearray(expect(data, bytes) if encoding is None else _encode(data, encoding))


def _set(cls: type, members: Any = ()) -> Any:
    return cls(map(check_key, sequence(members)))


def _ordered_dict(pairs: Any = ()) -> OrderedDict[Any, Any]:
    return OrderedDict([(check_key(key), value) for key, value in map(sequence, sequence(pairs))])


FACTORIES = {
    f"{cls.__module__}.{cls.__name__}": cls
    for cls in (bool, bytes, complex, dict, float, int, list, set, str, tuple, Counter, OrderedDict)
}
"""What a `defaultdict` may call for a missing key."""


def _default_dict(factory: Any = None) -> defaultdict[Any, Any]:
    if expect(factory, Inert, type(None)) is not None and factory.pickled_args is None:
        factory = FACTORIES.get(factory.pickled_name, factory)
    return defaultdict(factory)


def _path(cls: type[PurePath], *parts: Any) -> PurePath:
    return cls(*[expect(part, str) for part in parts])


PATHS: dict[str, type[PurePath]] = {
    "pathlib.Path": Path,
    "pathlib.PosixPath": PurePosixPath if os.name == "nt" else Path,
    "pathlib.WindowsPath": Path if os.name == "nt" else PureWindowsPath,
    "pathlib.PurePosixPath": PurePosixPath,
    "pathlib.PureWindowsPath": PureWindowsPath,
}
"""The path of another system can only be a pure one."""


def _device(name: Any, index: Any = None) -> device:
    try:
        return device(text(name), expect(index, int, type(None)))
    except RuntimeError:
        raise Foreign(
            f"it names the device {quoted(name)}, which is not one of PyTorch's"
        ) from None


def _layout(name: Any) -> formats.layout:
    if text(name) != str(formats.strided):
        raise Foreign(f"it names the layout {quoted(name)}, and there are only dense tensors here")
    return formats.strided


CONSTANTS = {str(of): of for of in dtypes.ALL}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "_codecs.encode": _encode,
    "argparse.Namespace": lambda: Namespace(),
    "builtins.bytearray": _bytearray,
    "builtins.bytes": lambda: b"",
    "builtins.complex": lambda real, imag: complex(expect(real, float), expect(imag, float)),
    "builtins.frozenset": partial(_set, frozenset),
    "builtins.set": partial(_set, set),
    "collections.Counter": lambda counts: Counter(expect(counts, dict)),
    "collections.OrderedDict": _ordered_dict,
    "collections.defaultdict": _default_dict,
    # This is how dill, which some training scripts save with, names `set` and its like.
    "dill._dill._load_type": lambda name: Inert(f"builtins.{text(name)}"),
    **{name: partial(_path, cls) for name, cls in PATHS.items()},
    "torch.Size": lambda sizes: Size([expect(size, int) for size in sequence(sizes)]),
    "torch.device": _device,
    "torch.serialization._get_layout": _layout,
    "torch.torch_version.TorchVersion": lambda version: TorchVersion(expect(version, str)),
    # TorchScript tags its lists and dicts with their types.
    **{
        f"torch.jit._pickle.build_{kind}list": lambda items: expect(items, list)
        for kind in ("bool", "double", "int", "tensor")
    },
    "torch.jit._pickle.restore_type_tag": lambda value, tag: value,
}

_UNSUPPORTED = {
    r"_utils\._rebuild_sparse\w+": "a sparse tensor",
    r"_utils\._rebuild_qtensor|Q\w+Storage|qu?int\w+|per_(tensor|channel)_\w+": "quantised tensors",
    r"_utils\._rebuild_nested_tensor|_utils\._rebuild_njt|nested\..+": "a nested tensor",
    r"_utils\._rebuild_wrapper_subclass": "a subclass of Tensor that wraps other tensors",
    r"(float\d|b?complex\d|bits\d|u?int\d)\w*": "a dtype that numbatensor lacks",
    r"nn\.modules\..+": "a whole module, where a state_dict() is usual",
}


def cause(name: str) -> str:
    """Why a name that is not on the allow-list cannot be loaded as itself."""
    for pattern, what in _UNSUPPORTED.items():
        if re.fullmatch(rf"torch\.({pattern})", name):
            return f"it holds {what} ({quoted(name)})"
    return f"it refers to {quoted(name)}, which is not on the allow-list"
