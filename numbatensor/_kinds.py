"""A kind is a dtype on a device: what PyTorch calls a tensor type, such as `torch.LongTensor`."""

from functools import cache

from ._core import dtypes
from ._core.devices import DeviceLike, device
from ._core.dtypes import dtype
from ._cpu.backend import BACKEND as HOST
from ._plan.backend import Backend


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


@cache
def _kinds_of(backend: Backend) -> dict[dtype, Kind]:
    kinds: dict[dtype, Kind] = {}
    kinds.update({of: Kind(of, backend, kinds) for of in dtypes.ALL})
    return kinds


HOST_KINDS = _kinds_of(HOST)


def kinds_on(place: DeviceLike | None) -> dict[dtype, Kind]:
    """The kinds of a device, by dtype."""
    if place is None or device(place).type == "cpu":
        return HOST_KINDS
    raise RuntimeError(f"the device '{device(place)}' is not available: numbatensor has only 'cpu'")


def kind_named(name: str) -> Kind:
    """The kind with a name such as `torch.LongTensor`."""
    for kind in kinds_on("cuda" if name.startswith("torch.cuda.") else None).values():
        if kind.name == name:
            return kind
    raise ValueError(f"invalid type: {name!r}; expected a name such as 'torch.FloatTensor'")
