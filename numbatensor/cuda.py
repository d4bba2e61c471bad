"""CUDA devices and their tensor types, as in `torch.cuda`."""

import contextlib as _contextlib
import typing as _typing

from ._backends.cuda.runtime import toolkit as _toolkit
from ._backends.cuda.runtime.memory import OutOfMemoryError
from ._core import dtypes as _dtypes
from ._core.devices import DeviceLike as _DeviceLike
from ._core.devices import device as _device
from ._ops.creation.classic import ClassicType as _ClassicType
from ._ops.random.generator import Generator as _Generator
from ._ops.random.generator import cuda_generators as _generators
from ._tensor.tensor import Tensor as _Tensor

if _typing.TYPE_CHECKING:
    from ._backends.cuda.backend import CudaBackend
    from ._backends.cuda.runtime.driver import Properties

__all__ = [
    "BFloat16Tensor",
    "BoolTensor",
    "ByteTensor",
    "CharTensor",
    "DoubleTensor",
    "FloatTensor",
    "HalfTensor",
    "IntTensor",
    "LongTensor",
    "OutOfMemoryError",
    "ShortTensor",
    "Stream",
    "current_device",
    "current_stream",
    "default_stream",
    "device",
    "device_count",
    "empty_cache",
    "get_device_capability",
    "get_device_name",
    "get_device_properties",
    "get_rng_state",
    "get_rng_state_all",
    "initial_seed",
    "is_available",
    "is_bf16_supported",
    "is_initialized",
    "manual_seed",
    "manual_seed_all",
    "mem_get_info",
    "memory_allocated",
    "memory_reserved",
    "seed",
    "seed_all",
    "set_device",
    "set_rng_state",
    "set_rng_state_all",
    "stream",
    "synchronize",
]


def is_available() -> bool:
    """Whether there is a device to use. `numbatensor info` says why not."""
    return _toolkit.problem() is None


def device_count() -> int:
    """The number of devices; 0 if CUDA is not available."""
    return _toolkit.device_count()


def current_device() -> int:
    """The device that `"cuda"` means: 0, unless another was made current in this thread."""
    return _toolkit.current_device()


def is_initialized() -> bool:
    """Whether this process has used a device. Asking does not start the driver."""
    from ._backends.cuda.backend import created

    return bool(created) and is_available()  # a forked child inherits its parent's


def _backend(device: _DeviceLike | None) -> "CudaBackend":
    from ._backends.cuda.backend import backend

    place = _device("cuda" if device is None else device)
    if place.type != "cuda":
        raise ValueError(f"expected a cuda device, got '{place}'")
    return backend(place.index)


def set_device(device: _DeviceLike) -> None:
    """Make a device the current one in this thread."""
    _backend(device).driver.make_current()


class device:
    """Within the block, a device is the current one. None or a negative index changes nothing."""

    def __init__(self, device: _DeviceLike | None) -> None:
        if device is None or (isinstance(device, int) and device < 0):
            self.idx = -1
        else:
            self.idx = _backend(device).driver.index
        self.prev_idx = -1

    def __enter__(self) -> None:
        if self.idx >= 0:
            self.prev_idx = current_device()
            set_device(self.idx)

    def __exit__(self, *raised: object) -> None:
        if self.idx >= 0:
            set_device(self.prev_idx)


def get_device_properties(device: _DeviceLike | None = None) -> "Properties":
    """A device's `name`, `major`, `minor`, `total_memory` and `multi_processor_count`."""
    return _backend(device).driver.properties()


def get_device_name(device: _DeviceLike | None = None) -> str:
    """The name that the driver gives a device."""
    return get_device_properties(device).name


def get_device_capability(device: _DeviceLike | None = None) -> tuple[int, int]:
    """A device's compute capability, as its major and minor numbers."""
    properties = get_device_properties(device)
    return properties.major, properties.minor


def is_bf16_supported(including_emulation: bool = True) -> bool:
    """Whether the current device takes bfloat16. Without emulation, that needs capability 8.0."""
    return is_available() and (including_emulation or get_device_capability() >= (8, 0))


def synchronize(device: _DeviceLike | None = None) -> None:
    """Wait until a device has done all the work it was given."""
    _backend(device).driver.synchronize()


class Stream:
    """A name for a device's one stream. All work runs there, in the order in which it was given."""

    cuda_stream = 0
    """The driver's handle of the default stream."""

    def __init__(self, device: _DeviceLike | None = None, priority: int = 0) -> None:
        self.device = _backend(device).device
        self.priority = priority
        self._entered: list[int] = []

    def synchronize(self) -> None:
        """Wait until the device has done all the work it was given."""
        synchronize(self.device)

    def wait_stream(self, stream: "Stream") -> None:
        """Have later work follow a stream's work so far, as on one device it does anyway."""
        if stream.device != self.device:
            stream.synchronize()

    def __enter__(self) -> "Stream":
        self._entered.append(current_device())
        set_device(self.device)
        return self

    def __exit__(self, *raised: object) -> None:
        set_device(self._entered.pop())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stream) and self.device == other.device

    def __hash__(self) -> int:
        return hash(self.device)

    def __repr__(self) -> str:
        return f"<torch.cuda.Stream device={self.device} cuda_stream={self.cuda_stream:#x}>"


def default_stream(device: _DeviceLike | None = None) -> Stream:
    """The stream on which all of a device's work runs."""
    return Stream(device)


def current_stream(device: _DeviceLike | None = None) -> Stream:
    """Always the default stream."""
    return Stream(device)


def stream(stream: Stream | None) -> _contextlib.AbstractContextManager[object]:
    """Within the block, a stream's device is the current one. None changes nothing."""
    return device(None if stream is None else stream.device)


def mem_get_info(device: _DeviceLike | None = None) -> tuple[int, int]:
    """The bytes that the driver has free on a device, and in all."""
    return _backend(device).driver.free_and_total_memory()


def memory_reserved(device: _DeviceLike | None = None) -> int:
    """The bytes that this process has from the driver on a device, cached blocks included."""
    return _backend(device).allocator.reserved() if is_available() else 0


def memory_allocated(device: _DeviceLike | None = None) -> int:
    """The bytes that tensors hold on a device, each rounded up to its block's size."""
    return _backend(device).held_by_tensors() if is_available() else 0


def empty_cache() -> None:
    """Give the memory that no tensor uses back to the driver, on every device."""
    from ._backends.cuda.backend import created

    if is_initialized():
        for each in created.copy().values():
            each.constant.cache_clear()
            each.allocator.release()


def _generator(device: _DeviceLike = "cuda") -> _Generator:
    """A device's default generator. It needs no GPU, since programs seed one just in case."""
    place = _device(device)
    if place.type != "cuda":
        raise ValueError(f"expected a cuda device, got '{place}'")
    if place.index is not None:
        return _generators[place.index]
    # Asking would start the driver, after which a forked child could not use it.
    return _generators[current_device() if is_initialized() else 0]


def manual_seed(seed: int) -> None:
    """Seed the current device's random numbers. The CPU's go on as they were."""
    _generator().manual_seed(int(seed))


def manual_seed_all(seed: int) -> None:
    """Seed the random numbers of every GPU."""
    checked = _Generator().manual_seed(int(seed)).initial_seed()
    _generators.seed_all(checked)


def seed() -> None:
    """Seed the current device with a number that the system chooses."""
    _generator().seed()


def seed_all() -> None:
    """Seed every GPU with one number that the system chooses."""
    _generators.seed_all(_Generator().seed())


def initial_seed() -> int:
    """The seed from which the current device's random numbers started."""
    return _generator().initial_seed()


def get_rng_state(device: _DeviceLike = "cuda") -> _Tensor:
    """Where a device's random numbers stand, in the format of the CPU's generator."""
    return _generator(device).get_state()


def set_rng_state(new_state: _Tensor, device: _DeviceLike = "cuda") -> None:
    """Have a device's random numbers go on from what `get_rng_state` gave."""
    _generator(device).set_state(new_state)


def get_rng_state_all() -> list[_Tensor]:
    """`get_rng_state` for each GPU."""
    return [get_rng_state(index) for index in range(device_count())]


def set_rng_state_all(new_states: _typing.Iterable[_Tensor]) -> None:
    """`set_rng_state` for each GPU."""
    for index, state in enumerate(new_states):
        set_rng_state(state, index)


class FloatTensor(_ClassicType, dtype=_dtypes.float32, is_cuda=True): ...


class DoubleTensor(_ClassicType, dtype=_dtypes.float64, is_cuda=True): ...


class HalfTensor(_ClassicType, dtype=_dtypes.float16, is_cuda=True): ...


class BFloat16Tensor(_ClassicType, dtype=_dtypes.bfloat16, is_cuda=True): ...


class ByteTensor(_ClassicType, dtype=_dtypes.uint8, is_cuda=True): ...


class CharTensor(_ClassicType, dtype=_dtypes.int8, is_cuda=True): ...


class ShortTensor(_ClassicType, dtype=_dtypes.int16, is_cuda=True): ...


class IntTensor(_ClassicType, dtype=_dtypes.int32, is_cuda=True): ...


class LongTensor(_ClassicType, dtype=_dtypes.int64, is_cuda=True): ...


class BoolTensor(_ClassicType, dtype=_dtypes.bool_, is_cuda=True): ...
