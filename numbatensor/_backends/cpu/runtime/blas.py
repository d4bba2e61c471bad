"""Keep NumPy's BLAS and LAPACK within `set_num_threads`.

Its own threads spin for milliseconds after a call, on the cores that the next kernel needs. So a
product is cut into pieces, each of which BLAS computes on one thread of ours.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ...interface import Array
from . import blas_threads
from .launcher import get_num_threads
from .threads import share

_PIECE_WORK, _READ_WORK = 1 << 22, 8
"""A piece must repay the waking of a thread. Reading an element costs so many multiplications."""
_PIECE_ELEMENTS = 4096
"""A thread's share of a batch of matrices for LAPACK must have so many elements, to repay it."""
_LAPACK_THREADS_ABOVE_SIDE = 256
"""LAPACK's own threads pay only on a matrix with a longer side than this."""


def matmul(multiply: Callable[..., object], a: Array, b: Array, out: Array) -> None:
    """Call `multiply(a, b, out)`, which works as `np.matmul` does, on pieces that cover `out`."""
    work = out.size * a.shape[-1]
    threads = min((work + _READ_WORK * (a.size + b.size)) // _PIECE_WORK, get_num_threads())
    if threads < 2 or not blas_threads.can_limit():
        blas_threads.call(1, multiply, a, b, out)
        return
    if b.ndim == 1:
        b, out = b[:, None], out[..., None]
    if a.ndim == 1:
        a, out = a[None], out[..., None, :]
    if out.ndim > 2:
        a, b = (np.broadcast_to(each, out.shape[:-2] + each.shape[-2:]) for each in (a, b))
    pieces = _pieces(a, b, out, threads)
    tasks = [partial(blas_threads.call_within, 1, multiply, *piece) for piece in pieces]
    blas_threads.call(1, share, tasks, threads)


def _pieces(a: Array, b: Array, out: Array, count: int) -> Iterator[tuple[Array, Array, Array]]:
    """Cut the batch if that is long, and otherwise the longer side, which is packed only once."""
    if count == 1 or out.size == 1:
        yield a, b, out
        return
    rows, fewer = out.ndim - 2, count // 2
    even = [dim for dim in range(rows) if out.shape[dim] % count == 0 or out.shape[dim] > 8 * count]
    dim = even[0] if even else out.shape.index(max(out.shape))
    cut = max(out.shape[dim] * fewer // count, 1)
    for part, share_of_it in ((slice(cut), fewer), (slice(cut, None), count - fewer)):
        key = (*[slice(None)] * dim, part)
        left, right = a if dim > rows else a[key], b if dim == rows else b[key]
        yield from _pieces(left, right, out[key], share_of_it)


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
