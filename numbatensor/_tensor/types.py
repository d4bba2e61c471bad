"""The tensor types of each device."""

from .._backends.cpu.backend import CpuBackend
from .._backends.interface import Backend
from .._core import dtypes
from .._core.devices import CPU, DeviceLike, device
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
    if place is None or place is CPU:
        return HOST_TYPES
    place = place if type(place) is device else device(place)
    if place.type == "cpu":
        return HOST_TYPES
    if place.type == "meta":
        from .._backends.meta.backend import BACKEND

        return _types_of(BACKEND)
    if place.type != "cuda":
        raise RuntimeError(f"no tensor can be on the device '{place}'; use 'cpu', 'cuda' or 'meta'")
    from .._backends.cuda.backend import backend

    return _types_of(backend(place.index))


def type_named(name: str) -> TensorType:
    """The tensor type with a name such as `torch.LongTensor`."""
    for ttype in types_on("cuda" if name.startswith("torch.cuda.") else None).values():
        if ttype.name == name:
            return ttype
    raise ValueError(f"invalid type: {name!r}; expected a name such as 'torch.FloatTensor'")
