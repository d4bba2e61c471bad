"""Random numbers for samplers. They are drawn on the generator's device, whatever the default."""

from ...._core import dtypes
from ...._core.devices import DeviceLike
from ...._generated import functions
from ...._ops.random.generator import Generator


def _device_of(generator: Generator | None) -> DeviceLike:
    return "cpu" if generator is None else generator.device


def draw_seed(generator: Generator | None) -> int:
    """A seed of 63 bits."""
    seed = functions.empty((), dtype=dtypes.int64, device=_device_of(generator))
    return int(seed.random_(generator=generator))


def draw_permutation(length: int, generator: Generator | None) -> list[int]:
    """The indices below `length`, shuffled."""
    return functions.randperm(length, generator=generator, device=_device_of(generator)).tolist()


def draw_indices(length: int, count: int, generator: Generator | None) -> list[int]:
    """`count` indices below `length`, with replacement."""
    device = _device_of(generator)
    return functions.randint(length, (count,), generator=generator, device=device).tolist()
