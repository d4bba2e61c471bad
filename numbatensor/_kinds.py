"""A kind is a dtype on a device: what PyTorch calls a tensor type, such as `torch.LongTensor`."""

from collections.abc import Iterable

from ._core import dtypes
from ._core.devices import DeviceLike, device
from ._core.dtypes import dtype
from ._cpu.backend import CpuBackend
from ._plan.backend import Backend

HOST: Backend = CpuBackend()


class Kind:
    """There is one object for each pair, so that one `is` compares both dtype and device."""

    __slots__ = ("backend", "dtype", "inline_bytes", "siblings", "width")

    def __init__(self, of: dtype, backend: Backend, siblings: dict[dtype, "Kind"]) -> None:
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


_KINDS: dict[Backend, dict[dtype, Kind]] = {}


def _kinds_of(backend: Backend) -> dict[dtype, Kind]:
    if backend not in _KINDS:
        kinds: dict[dtype, Kind] = {}
        kinds.update({of: Kind(of, backend, kinds) for of in dtypes.ALL})
        _KINDS.setdefault(backend, kinds)  # of two threads, the first wins
    return _KINDS[backend]


HOST_KINDS = _kinds_of(HOST)


def kinds_on(place: DeviceLike | None) -> dict[dtype, Kind]:
    """The kinds of a device, by dtype."""
    if place is None or device(place).type == "cpu":
        return HOST_KINDS
    from ._cuda.backend import backend

    return _kinds_of(backend(device(place).index))


def same_device(op: str, kinds: Iterable[Kind]) -> None:
    places = list(dict.fromkeys([kind.backend.device for kind in kinds]))
    if len(places) > 1:
        raise RuntimeError(
            f"{op}(): Expected all tensors to be on the same device, but found at least two "
            f"devices, {places[0]} and {places[1]}! Move one with .to(device)"
        )


def kind_named(name: str) -> Kind:
    """The kind with a name such as `torch.LongTensor`."""
    for kind in kinds_on("cuda" if name.startswith("torch.cuda.") else None).values():
        if kind.name == name:
            return kind
    raise ValueError(f"invalid type: {name!r}; expected a name such as 'torch.FloatTensor'")
