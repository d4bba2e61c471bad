"""What linear algebra needs to know of the host: LAPACK's threads, and a status's memory."""

from collections.abc import Callable
from typing import Any

from .._backends.cpu.runtime import blas
from .._backends.cpu.runtime.memory import InlineStorage
from .._core.arguments import Array
from .._tensor.tensor import Tensor
from .host import quietly, readable


def by_matrices(function: Callable[..., Any], *batches: Array) -> tuple[Array, ...]:
    """Each part of what a function gives that calls LAPACK on each matrix of some batches."""
    return blas.over_matrices(lambda *arrays: quietly().run(function, *arrays), *batches)


def has_failures(status: Tensor) -> bool:
    """Whether any status is other than 0. NumPy takes longer to say than a small kernel to run."""
    storage = status._storage
    if type(storage) is InlineStorage and storage == bytearray(len(storage)):
        return False
    return status.device.type != "meta" and bool(readable(status).any())
