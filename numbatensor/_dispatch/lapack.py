"""Call NumPy's LAPACK within our number of threads, and without its warnings."""

from collections.abc import Callable
from typing import Any

from .._backends.cpu.runtime import blas
from .._core.arguments import Array
from .host import quietly


def by_matrices(function: Callable[..., Any], *batches: Array) -> tuple[Array, ...]:
    """Each part of what a function gives that calls LAPACK on each matrix of some batches."""
    return blas.over_matrices(lambda *arrays: quietly().run(function, *arrays), *batches)
