"""Share out work that NumPy does on one thread, such as transforming many rows.

As in the kernels' pool, the caller works too and never waits for a thread to wake, so a busy core
costs little. The threads, locks and queues are those written in C: a Ctrl-C inside `threading` or
`concurrent.futures` can leave a lock held for ever.
"""

import os
from _thread import RLock, start_new_thread
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import pairwise
from queue import SimpleQueue

from ...interface import Array
from .launcher import get_num_threads

Task = Callable[[], object]

_PART = 1 << 16
"""Elements in a part. A thread repays its waking with two."""

_requests: SimpleQueue[Task]
_helpers: list[int]


def _forget_helpers() -> None:
    global _requests, _helpers
    _requests, _helpers = SimpleQueue(), []


_forget_helpers()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_helpers)


def _serve() -> None:
    while True:
        _requests.get()()


def share(tasks: Iterable[Task], threads: int) -> None:
    """Run each task once, the first on this thread. None is running when this returns or raises."""
    todo = deque(tasks)  # its `popleft` is atomic without the GIL; an iterator's step is not
    first = todo.popleft()
    working = [RLock() for _ in range(threads - 1)]
    errors: list[BaseException] = []

    def work() -> None:
        while True:
            try:
                task = todo.popleft()
            except IndexError:
                return
            task()

    def assist(lock: RLock) -> None:
        if lock.acquire(blocking=False):  # or else the caller has finished without this helper
            try:
                work()
            except BaseException as error:
                errors.append(error)
                todo.clear()
            lock.release()

    def wait() -> None:
        """It can be repeated after a Ctrl-C, which on Python 3.14 can get past a `with` block."""
        todo.clear()  # a helper that wakes late holds no memory
        for lock in working:
            lock.acquire()

    with suppress(RuntimeError):  # Python is exiting, or the system has no thread to spare
        while len(_helpers) < len(working):
            _helpers.append(start_new_thread(_serve, ()))
    try:
        for lock in working[: len(_helpers)]:
            _requests.put(partial(assist, lock))
        first()
        work()
        wait()
    except BaseException:  # not `finally`: the wait itself may be what Ctrl-C cut short
        wait()
        raise
    if errors:
        raise errors.pop()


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
    keys = [(*lead, slice(*ends)) for ends in cuts]
    share([partial(function, *[each[key] for each in arrays]) for key in keys], threads)
