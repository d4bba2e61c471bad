"""The name of the place where a tensor's memory lives."""

import builtins
import re

_ONLY_NAMED = "hip|hpu|ipu|lazy|maia|meta|mps|mtia|privateuseone|vulkan|xla|xpu"
_NAME = re.compile(f"(cpu|cuda|{_ONLY_NAMED})(?::(0|[1-9][0-9]*))?")


class device:
    """A device type, `cpu` or `cuda`, with an optional index: `device("cuda:1")`.

    PyTorch's others, such as `mps` and `meta`, can be named and compared, but hold no tensor.
    """

    __slots__ = ("_index", "_type")

    def __init__(self, type: "str | int | device", index: int | None = None) -> None:
        if not isinstance(type, str | int | device) or isinstance(type, bool):
            raise TypeError(f"device(): expected a name such as 'cpu', got {type!r}")
        name = f"cuda:{type}" if isinstance(type, int) else str(type)
        name = name if index is None else f"{name}:{index}"
        match = _NAME.fullmatch(name)
        if match is None:
            raise RuntimeError(f"device(): expected 'cpu', 'cuda' or 'cuda:N', got {name!r}")
        self._type: str = match[1]
        self._index = None if match[2] is None else int(match[2])

    @property
    def type(self) -> str:
        """Such as `"cpu"`."""
        return self._type

    @property
    def index(self) -> int | None:
        """Which device of its type, or None for the current one."""
        return self._index

    def __enter__(self) -> "device":
        if self._type != "cpu":
            raise NotImplementedError("the default device is always the CPU; pass device=")
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    def __eq__(self, other: object) -> bool:
        return isinstance(other, device) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        return self._type if self._index is None else f"{self._type}:{self._index}"

    def __repr__(self) -> str:
        index = "" if self._index is None else f", index={self._index}"
        return f"device(type={self._type!r}{index})"

    def __reduce__(self) -> tuple[builtins.type["device"], tuple[str]]:
        return device, (str(self),)


device.__module__ = "numbatensor"

DeviceLike = str | int | device
CPU = device("cpu")


def require_usable(place: DeviceLike) -> None:
    if device(place).type not in ("cpu", "cuda"):
        raise RuntimeError(f"no tensor can be on the device '{place}'; use 'cpu' or 'cuda'")


def get_default_device() -> device:
    """Always the CPU."""
    return CPU
