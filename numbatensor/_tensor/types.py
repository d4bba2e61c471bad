"""A tensor type is a dtype on a device, such as `torch.LongTensor`."""

from collections.abc import Iterable

from .._backends.cpu.backend import CpuBackend
from .._backends.interface import Backend
from .._core import dtypes
from .._core.devices import DeviceLike, device, require_usable
from .._core.dtypes import dtype

HOST: Backend = CpuBackend()


class TensorType:
    """There is one object for each pair, so that one `is` compares both dtype and device."""

    __slots__ = ("backend", "dtype", "inline_bytes", "siblings", "width")

    def __init__(self, of: dtype, backend: Backend, siblings: dict[dtype, "TensorType"]) -> None:
        self.dtype = of
        self.width = of.itemsize
        self.backend = backend
        self.inline_bytes = backend.inline_bytes
        self.siblings = siblings

    @property
    def name(self) -> str:
        place = self.backend.device.type
        return f"torch.{'' if place == 'cpu' else place + '.'}{self.dtype._classic_name}Tensor"

    def __repr__(self) -> str:
        return self.name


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


def same_device(op: str, ttypes: Iterable[TensorType]) -> None:
    first = None
    for ttype in ttypes:
        first = first or ttype.backend
        if ttype.backend is not first and ttype.backend.device != first.device:
            raise RuntimeError(
                f"{op}(): Expected all tensors to be on the same device, but found at least two "
                f"devices, {first.device} and {ttype.backend.device}! Move one with .to(device)"
            )


def same_dtype(op: str, first: TensorType, *others: TensorType) -> None:
    for other in others:
        if other.dtype is not first.dtype:
            raise RuntimeError(
                f"{op}(): expected tensors of one dtype, got {first.dtype} and {other.dtype}; "
                "convert one with .to(dtype)"
            )


def type_named(name: str) -> TensorType:
    """The tensor type with a name such as `torch.LongTensor`."""
    for ttype in types_on("cuda" if name.startswith("torch.cuda.") else None).values():
        if ttype.name == name:
            return ttype
    raise ValueError(f"invalid type: {name!r}; expected a name such as 'torch.FloatTensor'")
