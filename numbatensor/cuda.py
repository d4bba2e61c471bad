"""CUDA devices and their tensor types, as in `torch.cuda`."""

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
    "current_device",
    "device_count",
    "empty_cache",
    "get_rng_state",
    "get_rng_state_all",
    "initial_seed",
    "is_available",
    "manual_seed",
    "manual_seed_all",
    "memory_allocated",
    "seed",
    "seed_all",
    "set_device",
    "set_rng_state",
    "set_rng_state_all",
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


def _backend(device: _DeviceLike | None) -> "CudaBackend":
    from ._backends.cuda.backend import backend

    place = _device("cuda" if device is None else device)
    if place.type != "cuda":
        raise ValueError(f"expected a cuda device, got '{place}'")
    return backend(place.index)


def set_device(device: _DeviceLike) -> None:
    """Make a device the current one in this thread."""
    _backend(device).driver.make_current()


def synchronize(device: _DeviceLike | None = None) -> None:
    """Wait until a device has done all the work it was given."""
    _backend(device).driver.synchronize()


def memory_allocated(device: _DeviceLike | None = None) -> int:
    """The bytes that tensors hold on a device, each rounded up to its block's size."""
    return _backend(device).held_by_tensors() if is_available() else 0


def empty_cache() -> None:
    """Give the memory that no tensor uses back to the driver, on every device."""
    from ._backends.cuda.backend import created

    if created and is_available():  # a forked child inherits its parent's
        for each in created.copy().values():
            each.constant.cache_clear()
            each.allocator.release()


def _generator(device: _DeviceLike = "cuda") -> _Generator:
    """A device's default generator. It needs no GPU, since programs seed one just in case."""
    from ._backends.cuda.backend import created

    place = _device(device)
    if place.type != "cuda":
        raise ValueError(f"expected a cuda device, got '{place}'")
    if place.index is not None:
        return _generators[place.index]
    # Asking would start the driver, after which a forked child could not use it.
    return _generators[current_device() if created and is_available() else 0]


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
