"""The default generator, as in `torch.random`."""

from collections.abc import Iterator as _Iterator
from contextlib import contextmanager as _contextmanager

from . import _missing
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
    """A block after which the default generator is as it was. That one serves every device."""
    state = get_rng_state() if enabled else None
    try:
        yield
    finally:
        if state is not None:
            set_rng_state(state)


if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
