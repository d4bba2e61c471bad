"""The name of the place where a tensor's memory lives."""

import builtins
import re
import threading

_ONLY_NAMED = "hip|hpu|ipu|lazy|maia|mps|mtia|privateuseone|vulkan|xla|xpu"
_NAME = re.compile(f"(cpu|cuda|meta|{_ONLY_NAMED})(?::(0|[1-9][0-9]*))?")


class device:
    """A device type, `cpu`, `cuda` or `meta`, with an optional index: `device("cuda:1")`.

    Within `with device(...)`, this thread's factories make their tensors there. PyTorch's other
    types, such as `mps`, can be named and compared, but hold no tensor.
    """

    __slots__ = ("_index", "_type")

    def __init__(self, type: "str | int | device", index: int | None = None) -> None:
        if not isinstance(type, str | int | device) or isinstance(type, bool):
            raise TypeError(f"device(): expected a name such as 'cpu', got {type!r}")
        name = f"cuda:{type}" if isinstance(type, int) else str(type)
        name = name if index is None else f"{name}:{index}"
        match = _NAME.fullmatch(name)
        if match is None:
            # array-api-compat finds the list between "Expected one of " and " device type".
            raise RuntimeError(
                "device(): Expected one of cpu, cuda, meta device types, with an optional index "
                f"as in 'cuda:0'; got {name!r}"
            )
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
        ever_chosen.add(True)
        _thread.blocks.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        del _thread.blocks[-1:]  # a generator can open a block on one thread and end on another

    def __eq__(self, other: object) -> bool:
        return isinstance(other, device) and (self._type, self._index) == (
            other._type,
            other._index,
        )

    def __hash__(self) -> int:
        return hash((self._type, self._index))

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
META = device("meta")


class _Defaults(threading.local):
    def __init__(self) -> None:
        self.outside_blocks: device | None = None
        self.blocks: list[device] = []


_thread = _Defaults()
ever_chosen: set[bool] = set()
"""It is empty until some thread chooses a default device, which is all that a factory asks."""


def chosen_device() -> device | None:
    """This thread's default device, if the program has named one."""
    return _thread.blocks[-1] if _thread.blocks else _thread.outside_blocks


def get_default_device() -> device:
    """Where this thread's factories make a tensor, unless they are told. At first it is the CPU."""
    chosen = chosen_device() or CPU
    return device("cuda", 0) if str(chosen) == "cuda" else chosen


def set_default_device(place: DeviceLike | None, /) -> None:
    """Choose this thread's default device, for outside any `with device(...)`. None undoes it."""
    ever_chosen.add(True)
    _thread.outside_blocks = None if place is None else device(place)
