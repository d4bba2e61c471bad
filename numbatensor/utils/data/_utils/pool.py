"""The parent's side of a loader's worker processes."""

import importlib
import math
import os
import signal
import sys
import threading
import time
import weakref
from collections.abc import Callable, Collection
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from ...._tensor.tensor import Tensor
from .fetch import Fetcher
from .worker import POLL_SECONDS, WorkerInfo, serve

GRACE_SECONDS = 2.0
"""How long workers that are told to stop may take to finish a batch, before they are killed."""


class WorkerPool:
    """Worker processes, known by their ids. They stop when the pool is closed or dropped."""

    def __init__(
        self,
        context: Any,
        count: int,
        base_seed: int,
        fetcher: Fetcher,
        init_fn: Callable[[int], object] | None,
    ) -> None:
        self.processes: list[Any] = []
        self._connections: list[Connection] = []
        # Only Python code can wait for processes, so this callback is Python, although a Ctrl-C
        # that lands in it is lost. The workers are killed even then.
        self.close = weakref.finalize(self, _stop, os.getpid(), self.processes, self._connections)
        from_main_thread = threading.current_thread() is threading.main_thread()
        try:
            for id in range(count):
                ours, theirs = context.Pipe()
                self._connections.append(ours)
                with theirs:  # only the worker may hold it, or its death would go unnoticed
                    info = WorkerInfo(id, count, base_seed + id, fetcher.dataset)
                    arguments = _StandIn(), info, fetcher, init_fn, theirs, from_main_thread
                    process = context.Process(target=_main, args=arguments, daemon=True)
                    process.start()
                    self.processes.append(process)
        except BaseException:
            self.close()
            raise

    @property
    def is_open(self) -> bool:
        return self.close.alive

    def send(self, id: int, message: Any) -> None:
        """A worker that has died is reported when its reply is awaited."""
        with suppress(ConnectionError):
            self._connections[id].send(message)

    def receive(self, ids: Collection[int], timeout: float) -> tuple[int, bytes] | None:
        """A reply from the first of these workers that has one. None after a timeout, unless 0."""
        deadline = time.monotonic() + (timeout or math.inf)
        awaited = [self._connections[id] for id in ids]
        while not (ready := wait(awaited, min(POLL_SECONDS, deadline - time.monotonic()))):
            for id, process in enumerate(self.processes):
                if not process.is_alive():
                    raise self._death(id)
            if time.monotonic() >= deadline:
                return None
        id = next(id for id in ids if self._connections[id] in ready)
        try:
            return id, self._connections[id].recv_bytes()
        except (EOFError, OSError):
            raise self._death(id) from None

    def _death(self, id: int) -> RuntimeError:
        process = self.processes[id]
        process.join(GRACE_SECONDS)
        code = process.exitcode
        if code is not None and code < 0:
            fate = f"was killed by signal {-code} ({signal.strsignal(-code)})"
        else:
            fate = f"exited unexpectedly with code {code}"
        return RuntimeError(
            f"DataLoader worker {id} (pid {process.pid}) {fate}; it may have run out of memory or "
            "crashed. Run with num_workers=0 to see its error here"
        )


def _stop(owner_pid: int, processes: list[Any], connections: list[Connection]) -> None:
    if os.getpid() != owner_pid:  # this is a fork's copy of the pool
        return
    try:
        for connection in connections:
            with suppress(OSError), connection:
                connection.send_bytes(b"")
        deadline = time.monotonic() + GRACE_SECONDS
        for process in processes:
            process.join(max(0, deadline - time.monotonic()))
    finally:
        for process in processes:
            process.kill()
        for process in processes:
            process.join()


class _StandIn:
    """Unpickled ahead of the dataset, it gives a spawned worker its parent's stand-in."""

    def __reduce__(self) -> tuple[Any, ...]:
        is_standing_in = getattr(sys.modules.get("torch"), "Tensor", None) is Tensor
        install = importlib.import_module("numbatensor").install_as_torch
        return install if is_standing_in else _StandIn, ()


def _main(stand_in: object, *arguments: Any) -> None:
    serve(*arguments)
