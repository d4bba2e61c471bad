"""`Generator`, and the default ones of the CPU and of each GPU."""

import os
from typing import Any

from ... import _missing
from ..._core import devices, dtypes
from ..._core.arguments import type_name
from ..._core.devices import DeviceLike
from ..._core.layout import row_major
from ..._core.stream import Stream
from ..._core.tensor_types import TensorType
from ..._dispatch.copying import from_bytes
from ..._dispatch.host import values
from ..._tensor.tensor import Tensor


class Generator(Stream):
    """A stream of random numbers. It is the CPU's stream, whatever the device."""

    def __init__(self, device: DeviceLike = "cpu") -> None:
        self.device = devices.device(device)
        super().__init__()

    def get_state(self) -> Tensor:
        """Where the stream stands, as bytes that PyTorch's CPU generator takes too."""
        state = self._pack()
        return from_bytes(state, row_major((len(state),)), dtypes.uint8)

    def set_state(self, new_state: Tensor) -> "Generator":
        """Go on from what `get_state` gave, here or in PyTorch on the CPU."""
        if not isinstance(new_state, Tensor) or new_state.dtype is not dtypes.uint8:
            given = new_state.dtype if isinstance(new_state, Tensor) else type_name(new_state)
            raise TypeError(f"set_state(): expected a uint8 Tensor from get_state(), got {given}")
        self._unpack(values(new_state).tobytes())
        return self

    def clone_state(self) -> "Generator":
        """Another generator, which will give the same numbers."""
        return Generator(self.device).set_state(self.get_state())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self.device),), self._pack()

    def __setstate__(self, state: bytes) -> None:
        self._unpack(state)

    if not _missing.TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            raise _missing.error("'Generator' object", name, self)


Generator.__module__ = "numbatensor"


class CudaGenerators:
    """Each GPU's default generator, made when first needed.

    As in PyTorch they are apart from the CPU's, so that seeding or drawing from one moves no other.
    """

    def __init__(self) -> None:
        self.seed_all(int.from_bytes(os.urandom(8)))

    def seed_all(self, seed: int) -> None:
        # One assignment, so that another thread never pairs the new seed with an old generator.
        self.state: tuple[int, dict[int, Generator]] = seed, {}

    def __getitem__(self, index: int) -> Generator:
        seed, made = self.state
        if index not in made:
            made.setdefault(index, Generator(f"cuda:{index}").manual_seed(seed))
        return made[index]

    def copy_state(self) -> tuple[int, dict[int, Generator]]:
        """A value for `state` that later draws and seeds leave as it is."""
        seed, made = self.state
        return seed, {index: each.clone_state() for index, each in made.copy().items()}


default_generator = Generator()
cuda_generators = CudaGenerators()


def stream_for(generator: Generator | None, ttype: TensorType) -> Generator:
    """The generator that was given, or else the default one of the result's device."""
    if generator is None:
        place = ttype.backend.device
        return cuda_generators[place.index or 0] if place.type == "cuda" else default_generator
    if not isinstance(generator, Generator):
        raise TypeError(f"generator must be a Generator, got {type(generator).__name__}")
    return generator


def manual_seed(seed: int) -> Generator:
    """Seed every device. The numbers that follow are PyTorch's, as on its CPU."""
    default_generator.manual_seed(int(seed))
    cuda_generators.seed_all(int(seed))
    return default_generator


def seed() -> int:
    """Seed every device with a number that the system chooses, and return that."""
    chosen = default_generator.seed()
    cuda_generators.seed_all(chosen)
    return chosen


def initial_seed() -> int:
    """The seed from which the default generator started."""
    return default_generator.initial_seed()


def get_rng_state() -> Tensor:
    """Where the default generator stands, as bytes that PyTorch's takes too."""
    return default_generator.get_state()


def set_rng_state(new_state: Tensor) -> None:
    """Have the default generator go on from what `get_rng_state` gave, here or in PyTorch."""
    default_generator.set_state(new_state)
