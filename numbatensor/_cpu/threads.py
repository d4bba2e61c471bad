"""Share out work that NumPy does on one thread, such as transforming or sorting many rows.

As in the kernels' pool, the caller works too and never waits for a thread to start, so a busy core
costs little. No thread outlives its call, so a fork has none to lose.
"""

from _thread import allocate_lock, start_new_thread
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from typing import Any

from .._plan.backend import Array
from .runtime import get_num_threads

_PART = 1 << 16
"""Elements in a part. A thread repays its start with two."""


def over_rows(function: Callable[..., object], *arrays: Array) -> None:
    """Call a function on matching batches of the arrays' rows. It should release the GIL."""
    batch = arrays[0].shape[:-1]
    size = max(batch, default=1)
    threads = min(arrays[0].size // (2 * _PART), get_num_threads(), size)
    if threads < 2:
        function(*arrays)
        return
    count, lead = (
        min(arrays[0].size // _PART, 8 * threads, size),
        (slice(None),) * batch.index(size),
    )
    cuts = [k * size // count for k in range(count + 1)]
    parts = iter([(*lead, slice(*ends)) for ends in pairwise(cuts)])  # a step of it is atomic
    errors: list[BaseException] = []

    def work(busy: Any) -> None:
        with busy:
            try:
                for part in parts:
                    function(*[each[part] for each in arrays])
            except BaseException as error:
                errors.append(error)
                deque(parts, 0)  # leave nothing for the others

    own, *locks = (allocate_lock() for _ in range(threads))
    with suppress(RuntimeError):  # Python is exiting, or the system has no thread to spare
        for lock in locks:
            start_new_thread(work, (lock,))
    work(own)
    for lock in locks:
        with lock:
            pass
    if errors:
        raise errors.pop()
