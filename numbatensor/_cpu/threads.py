"""Share out work that NumPy does on one thread, such as transforming or sorting many rows.

As in the kernels' pool, the caller works too and never waits for a thread to wake, so a busy core
costs little.
"""

import os
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import Any

from .._plan.backend import Array
from .abi import MAX_THREADS
from .runtime import get_num_threads

_PART = 1 << 16
"""Elements in a part. A thread repays its waking with two."""


@cache
def _helpers() -> Any:
    from concurrent.futures import ThreadPoolExecutor  # it takes 10 ms to import

    return ThreadPoolExecutor(MAX_THREADS, "numbatensor")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_helpers.cache_clear)


def over_rows(function: Callable[..., object], *arrays: Array) -> None:
    """Call a function on matching batches of the arrays' rows. It should release the GIL."""
    batch, most = arrays[0].shape[:-1], arrays[0].size // _PART
    size = max(batch, default=1)
    threads = min(most // 2, get_num_threads(), size)
    if threads < 2:
        function(*arrays)
        return
    count, lead = min(most, 8 * threads, size), (slice(None),) * batch.index(size)
    cuts = pairwise([k * size // count for k in range(count + 1)])
    # A step of this is atomic. Once it ends, a thread that wakes late holds no memory.
    parts = iter([[each[(*lead, slice(*ends))] for each in arrays] for ends in cuts])

    def work() -> None:
        try:
            for part in parts:
                function(*part)
        finally:
            deque(parts, 0)  # after an error, nothing is left for the others

    shares = []
    with suppress(RuntimeError):  # Python is exiting, or the system has no thread to spare
        for _ in range(threads - 1):
            shares.append(_helpers().submit(work))
    work()
    for share in shares:
        if not share.cancel():
            share.result()
