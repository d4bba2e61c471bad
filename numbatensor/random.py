"""The default generator, as in `torch.random`."""

from collections.abc import Iterator as _Iterator
from contextlib import contextmanager as _contextmanager

from . import _missing
from ._ops.random.generator import cuda_generators as _cuda_generators
from ._ops.random.generator import (
    default_generator,
    get_rng_state,
    initial_seed,
    manual_seed,
    seed,
    set_rng_state,
)

__all__ = [
    "default_generator",
    "fork_rng",
    "get_rng_state",
    "initial_seed",
    "manual_seed",
    "seed",
    "set_rng_state",
]


@_contextmanager
def fork_rng(
    devices: object = None, enabled: bool = True, *, device_type: str = "cuda"
) -> _Iterator[None]:
    """A block after which the default generators of all devices are as they were."""
    if not enabled:
        yield
        return
    cpu_state = get_rng_state()
    cuda_state = _cuda_generators.copy_state()
    try:
        yield
    finally:
        set_rng_state(cpu_state)
        _cuda_generators.state = cuda_state


if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
