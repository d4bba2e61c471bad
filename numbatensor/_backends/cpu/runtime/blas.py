"""Keep NumPy's LAPACK within `set_num_threads`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...interface import Array
from . import blas_threads
from .launcher import get_num_threads
from .threads import share

_PIECE_ELEMENTS = 4096
"""A thread's share of a batch of matrices for LAPACK must have so many elements, to repay it."""
_LAPACK_THREADS_ABOVE_SIDE = 256
"""LAPACK's own threads pay only on a matrix with a longer side than this."""


def over_matrices(function: Callable[..., Any], *batches: Array) -> tuple[Array, ...]:
    """The parts of a function's result. Threads share a batch, or LAPACK's own one large matrix."""
    first, threads = batches[0], get_num_threads()
    count = min(threads, len(first), first.size // _PIECE_ELEMENTS) if first.ndim > 2 else 1
    if count < 2 or any(each.shape[:-2] != first.shape[:-2] for each in batches):
        side = max(first.shape[-2:] + batches[-1].shape[-1:])
        limit = threads if side > _LAPACK_THREADS_ABOVE_SIDE else 1
        return _as_tuple(blas_threads.call(limit, function, *batches))
    results: list[tuple[Array, ...]] = [()] * count

    def piece(k: int) -> None:
        key = slice(k * len(first) // count, (k + 1) * len(first) // count)
        results[k] = _as_tuple(
            blas_threads.call_within(1, function, *[each[key] for each in batches])
        )

    blas_threads.call(1, share, [partial(piece, k) for k in range(count)], count)
    return tuple(map(np.concatenate, zip(*results)))


def _as_tuple(result: Any) -> tuple[Array, ...]:
    return result if isinstance(result, tuple) else (result,)
