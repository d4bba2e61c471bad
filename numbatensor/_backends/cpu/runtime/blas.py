"""Keep NumPy's BLAS and LAPACK within `set_num_threads`.

Its own threads spin for milliseconds after a call, on the cores that the next kernel needs. So a
product is cut into pieces, each of which BLAS computes on one thread of ours.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np

from ...interface import Array
from .launcher import get_num_threads
from .threads import share

_Result = TypeVar("_Result")
_UNTHREADED = 1 << 13
"""No BLAS starts threads for so few multiplications."""
_PIECE_WORK, _READ_WORK = 1 << 22, 8
"""A piece must repay the waking of a thread. Reading an element costs so many multiplications."""
_PIECE_ELEMENTS, _SMALL_SIDE, _LARGE_SIDE = 4096, 32, 256
"""The same for LAPACK. It starts no threads for a small matrix, and they pay for a large one."""


@cache
def _libraries() -> list[Any]:
    """Empty where BLAS cannot be told, as with Apple's."""
    from .threadpools import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


def limited(threads: int, function: Callable[..., _Result], *args: Any) -> _Result:
    """Call a function while BLAS has at most so many threads.

    Only a call that lowers the count restores it, so calls on several threads need no lock.
    """
    lowered = [
        (each, had) for each in _libraries() if (had := each.get_num_threads() or 0) > threads
    ]
    try:
        for library, _ in lowered:
            library.set_num_threads(threads)
        return function(*args)
    finally:
        for library, had in lowered:
            library.set_num_threads(had)


def matmul(multiply: Callable[..., object], a: Array, b: Array, out: Array) -> None:
    """Call `multiply(a, b, out)`, which works as `np.matmul` does, on pieces that cover `out`."""
    work = out.size * a.shape[-1]
    if work < _UNTHREADED or not _libraries():
        multiply(a, b, out)
        return
    threads = min((work + _READ_WORK * (a.size + b.size)) // _PIECE_WORK, get_num_threads())
    if threads < 2:
        limited(1, multiply, a, b, out)
        return
    if b.ndim == 1:
        b, out = b[:, None], out[..., None]
    if a.ndim == 1:
        a, out = a[None], out[..., None, :]
    if out.ndim > 2:
        a, b = (np.broadcast_to(each, out.shape[:-2] + each.shape[-2:]) for each in (a, b))
    # With OpenMP, the count is each thread's own.
    tasks = [partial(limited, 1, multiply, *piece) for piece in _pieces(a, b, out, threads)]
    limited(1, share, tasks, threads)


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
        return _parts(threads, function, *batches)
    results: list[tuple[Array, ...]] = [()] * count

    def piece(k: int) -> None:
        key = slice(k * len(first) // count, (k + 1) * len(first) // count)
        results[k] = _parts(1, function, *[each[key] for each in batches])

    limited(1, share, [partial(piece, k) for k in range(count)], count)
    return tuple(map(np.concatenate, zip(*results)))


def _parts(threads: int, function: Callable[..., Any], *batches: Array) -> tuple[Array, ...]:
    side = max(batches[0].shape[-2:] + batches[-1].shape[-1:])
    if side < _SMALL_SIDE:
        found = function(*batches)
    else:
        found = limited(threads if side > _LARGE_SIDE else 1, function, *batches)
    return found if isinstance(found, tuple) else (found,)
