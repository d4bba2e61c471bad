"""The allow-list: each name that a checkpoint may use, and what stands in for it here.

Every argument comes from the file, so every function checks its own.
"""

from collections import Counter, OrderedDict
from collections.abc import Callable
from functools import partial
from typing import Any

from .._core import dtypes, formats
from .._core.devices import device
from .._core.layout import Size
from .._tensor.tensor import Tensor
from .limits import BadFile, quoted
from .unpickler import Builder, check_attributes, check_key

STORAGE_NAMES = {
    of: f"torch.{of._classic_name}Storage"
    for of in dtypes.ARITHMETIC
    if of not in dtypes.WIDE_UNSIGNED
}
UNTYPED_STORAGE = "torch.storage.UntypedStorage"
STORAGE_DTYPES = {name: of for of, name in STORAGE_NAMES.items()} | {UNTYPED_STORAGE: dtypes.uint8}


def expect(value: Any, *types: type) -> Any:
    if type(value) not in types:
        raise BadFile(f"its pickle has {quoted(value)} where a {types[0].__name__} belongs")
    return value


def _encode(text: Any, encoding: Any) -> bytes:
    """How protocol 2 spells bytes. Any other encoding would import a codec."""
    if expect(encoding, str) not in ("latin1", "latin-1"):
        raise BadFile(f"its pickle asks for the encoding {quoted(encoding)}")
    return expect(text, str).encode("latin1")


def _set(cls: type, members: Any = ()) -> Any:
    return cls(map(check_key, expect(members, list, tuple)))


def _ordered_dict(pairs: Any = ()) -> OrderedDict[Any, Any]:
    return OrderedDict([(check_key(key), value) for key, value in map(_pair, _sequence(pairs))])


def _sequence(value: Any) -> Any:
    return expect(value, tuple, list)


def _pair(value: Any) -> tuple[Any, Any]:
    first, second = _sequence(value)
    return first, second


def _device(name: Any, index: Any = None) -> device:
    try:
        return device(expect(name, str), expect(index, int, type(None)))
    except RuntimeError:
        raise BadFile(f"it names the device {quoted(name)}, and there is no such here") from None


def _layout(name: Any) -> formats.layout:
    if expect(name, str) != str(formats.strided):
        raise BadFile(f"it has the layout {quoted(name)}; call .to_dense() before saving")
    return formats.strided


def _parameter(data: Any, requires_grad: Any, hooks: Any, state: Any = None) -> Tensor:
    """There is no autograd, so a parameter is its data."""
    tensor: Tensor = expect(data, Tensor)
    if state is not None:
        vars(tensor).update(check_attributes(tensor, state))
    return tensor


def _with_attributes(builder: Any, cls: Any, arguments: Any, state: Any) -> Tensor:
    if not expect(builder, Builder).name.startswith("torch._utils._rebuild_tensor"):
        raise BadFile(f"its pickle makes a tensor with {builder.name}")
    return _parameter(builder.function(*expect(arguments, tuple)), False, None, state)


_PYTHON: dict[str, Callable[..., Any]] = {
    "bytearray": lambda data=b"": bytearray(expect(data, bytes)),
    "bytes": lambda: b"",
    "complex": lambda real, imag: complex(expect(real, float), expect(imag, float)),
    "frozenset": partial(_set, frozenset),
    "set": partial(_set, set),
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{f"builtins.{name}": function for name, function in _PYTHON.items()},
    **{f"__builtin__.{name}": function for name, function in _PYTHON.items()},
    "_codecs.encode": _encode,
    "collections.Counter": lambda counts: Counter(expect(counts, dict)),
    "collections.OrderedDict": _ordered_dict,
    "torch.Size": lambda sizes: Size([expect(size, int) for size in _sequence(sizes)]),
    "torch.device": _device,
    "torch.serialization._get_layout": _layout,
    "torch._tensor._rebuild_from_type_v2": _with_attributes,
    "torch._utils._rebuild_parameter": _parameter,
    "torch._utils._rebuild_parameter_with_state": _parameter,
}
_ALLOWED: dict[str, Any] = {
    **{name: Builder(name, function) for name, function in _FUNCTIONS.items()},
    **{name: Builder(name) for name in ("torch.Tensor", *STORAGE_DTYPES)},
    **{str(of): of for of in dtypes.ALL},
}
_MISSING_DTYPES = ("float4", "complex32", "bcomplex", "bits", "int", "uint", "q")


def find(name: str) -> Any:
    if name in _ALLOWED:
        return _ALLOWED[name]
    module, _, last = name.rpartition(".")
    if module == "torch" and (last.startswith(_MISSING_DTYPES) or last.endswith("Storage")):
        raise BadFile(f"the dtype of {quoted(name)} is not supported; cast it before saving")
    raise BadFile(
        f"it refers to {quoted(name)}, which is not on the allow-list. Only dense tensors and "
        "plain data are loaded, and never code: save a state_dict() instead of an object"
    )
