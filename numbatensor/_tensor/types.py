"""The tensor types of each device."""

from .._backends.cpu.backend import CpuBackend
from .._backends.interface import Backend
from .._core import dtypes
from .._core.devices import DeviceLike, device, require_usable
from .._core.dtypes import dtype
from .._core.tensor_types import TensorType

HOST: Backend = CpuBackend()


_TYPES: dict[Backend, dict[dtype, TensorType]] = {}


def _types_of(backend: Backend) -> dict[dtype, TensorType]:
    if backend not in _TYPES:
        ttypes: dict[dtype, TensorType] = {}
        ttypes.update({of: TensorType(of, backend, ttypes) for of in dtypes.ALL})
        _TYPES.setdefault(backend, ttypes)  # of two threads, the first wins
    return _TYPES[backend]


HOST_TYPES = _types_of(HOST)


def types_on(place: DeviceLike | None) -> dict[dtype, TensorType]:
    """The tensor types of a device, by dtype."""
    if place is None or device(place).type == "cpu":
        return HOST_TYPES
    require_usable(place)
    from .._backends.cuda.backend import backend

    return _types_of(backend(device(place).index))


def type_named(name: str) -> TensorType:
    """The tensor type with a name such as `torch.LongTensor`."""
    for ttype in types_on("cuda" if name.startswith("torch.cuda.") else None).values():
        if ttype.name == name:
            return ttype
    raise ValueError(f"invalid type: {name!r}; expected a name such as 'torch.FloatTensor'")
