"""What runs in a loader's worker process.

The main thread makes batches, and replies once to each index, in order. Other threads receive and
send, so that neither process ever waits on a full pipe, and one more watches the parent.
"""

import ctypes
import multiprocessing
import os
import pickle
import queue
import random
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum, auto
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler
from typing import Any, NamedTuple

import numpy as np

from ...._backends.cpu.runtime.launcher import set_num_threads
from ...._ops.random.generator import manual_seed
from ..dataset import IterableDataset
from .fetch import Fetch, Fetcher

POLL_SECONDS = 0.25
"""How often each process checks that the other lives, for when a third holds their pipe open."""
_PR_SET_PDEATHSIG = 1


class WorkerInfo(NamedTuple):
    """Which worker this process is. `dataset` is its own copy."""

    id: int
    num_workers: int
    seed: int
    dataset: Any


class Signal(Enum):
    """The messages that are neither an index nor a batch."""

    NEW_EPOCH = auto()
    EXHAUSTED = auto()
    """A reply: this worker's copy of an iterable dataset has ended."""


class Failure(NamedTuple):
    """A reply: an error, to be raised in the parent."""

    pickled_error: bytes


_worker_info: WorkerInfo | None = None


def get_worker_info() -> WorkerInfo | None:
    """In a loader's worker, its `id`, `num_workers`, `seed` and `dataset`. Elsewhere None."""
    return _worker_info


def serve(
    info: WorkerInfo,
    fetcher: Fetcher,
    init_fn: Callable[[int], object] | None,
    connection: Connection,
    from_main_thread: bool,
) -> None:
    """Reply to the parent's messages, until it says stop."""
    global _worker_info
    _worker_info = info
    _follow_parent(from_main_thread)
    set_num_threads(1)
    _seed(info)
    mailbox = _Mailbox(connection)
    fetch: Fetch | Failure
    for message in mailbox:
        if message is not Signal.NEW_EPOCH:
            mailbox.send(_reply(fetch, message, info))  # noqa: F821 (an epoch comes first)
            continue
        try:
            if init_fn is not None:
                init_fn(info.id)
                init_fn = None
            fetch = fetcher.start_epoch()
        except Exception as error:
            fetch = _failure(error, info)


def _reply(fetch: Fetch | Failure, index: Any, info: WorkerInfo) -> memoryview:
    """The pickle of a batch, or of the reason why there is none."""
    try:
        return _pickled(fetch if isinstance(fetch, Failure) else fetch(index))
    except Exception as error:
        has_ended = isinstance(error, StopIteration) and isinstance(info.dataset, IterableDataset)
        return _pickled(Signal.EXHAUSTED if has_ended else _failure(error, info))


def _pickled(value: Any) -> memoryview:
    """In protocol 5, a tensor keeps the memory into which it is unpickled."""
    return ForkingPickler.dumps(value, 5)


class _Verbatim(str):
    """A message that `KeyError`, which shows a `repr`, leaves on its many lines."""

    def __repr__(self) -> str:
        return str(self)


def _failure(error: Exception, info: WorkerInfo) -> Failure:
    """An error with the traceback in its message, of the nearest class that can be sent so."""
    story = "".join(traceback.format_exception(error))
    message = _Verbatim(f"{type(error).__name__} in DataLoader worker {info.id}:\n{story}")
    for cls in type(error).__mro__:
        if cls is Exception and cls is not type(error):
            break
        with suppress(Exception):
            made = cls(message)
            if message not in str(made):
                made.add_note(message)
            pickle.loads(pickled := pickle.dumps(made))
            return Failure(pickled)
    return Failure(pickle.dumps(RuntimeError(message)))


def _seed(info: WorkerInfo) -> None:
    """Seed our generator, Python's and NumPy's, each with what PyTorch gives it."""
    manual_seed(info.seed)
    random.seed(info.seed)
    high, low = divmod(info.seed - info.id, 1 << 32)
    np.random.seed(np.random.SeedSequence([info.id, low, high, 0]).generate_state(4))


class _Mailbox:
    """The worker's end of the connection, with a queue in each direction."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._outbox: queue.SimpleQueue[memoryview] = queue.SimpleQueue()
        self._is_stopped = False
        for loop in self._keep_receiving, self._keep_sending:
            threading.Thread(target=loop, daemon=True).start()

    def __iter__(self) -> Iterator[Any]:
        """The parent's messages. Its order to stop overtakes those that are waiting."""
        while (message := self._inbox.get()) and not self._is_stopped:
            yield pickle.loads(message)

    def send(self, reply: memoryview) -> None:
        self._outbox.put(reply)

    def _keep_receiving(self) -> None:
        with suppress(EOFError, OSError):
            while message := self._connection.recv_bytes():  # an empty one says stop
                self._inbox.put(message)
        self._is_stopped = True
        self._inbox.put(b"")

    def _keep_sending(self) -> None:
        with suppress(OSError):  # the parent has hung up
            while True:
                self._connection.send_bytes(self._outbox.get())


def _follow_parent(from_main_thread: bool) -> None:
    """Leave Ctrl-C to the parent, and end when the parent does, however that happens."""
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork brings the program's handler along
    if sys.platform == "linux" and from_main_thread:
        # This needs no GIL, but Linux takes the end of the starting thread for the parent's.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    threading.Thread(target=_exit_when_orphaned, args=(os.getppid(),), daemon=True).start()


def _exit_when_orphaned(first_ppid: int) -> None:
    parent = multiprocessing.parent_process()
    while parent and parent.is_alive() and os.getppid() == first_ppid:
        parent.join(POLL_SECONDS)
    os._exit(1)
