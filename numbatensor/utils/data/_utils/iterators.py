"""One pass over a loader, in its own process or by workers.

The default generator is drawn from exactly when PyTorch's is, so one seed gives the same batches.
"""

import multiprocessing
import pickle
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from .draws import draw_seed
from .fetch import Fetcher
from .pool import WorkerPool
from .worker import Failure, Signal

if TYPE_CHECKING:
    from ..dataloader import DataLoader

_END = object()


class _BaseDataLoaderIter(Iterator[Any]):
    """It keeps no reference to its loader, so that dropping either takes effect at once."""

    def __init__(self, loader: "DataLoader[Any]") -> None:
        self._dataset = loader.dataset
        self._fetcher = Fetcher(
            loader.dataset, loader.collate_fn, loader._auto_collation, loader.drop_last
        )
        self._index_sampler = loader._index_sampler
        self._sampler_iter = iter(self._index_sampler)
        self._base_seed = draw_seed(loader.generator)

    def __len__(self) -> int:
        return len(self._index_sampler)


class _SingleProcessDataLoaderIter(_BaseDataLoaderIter):
    def __init__(self, loader: "DataLoader[Any]") -> None:
        if loader.timeout:
            raise AssertionError(f"DataLoader: timeout={loader.timeout} needs num_workers > 0")
        super().__init__(loader)
        self._fetch = self._fetcher.start_epoch()

    def __next__(self) -> Any:
        return self._fetch(next(self._sampler_iter))


class _MultiProcessingDataLoaderIter(_BaseDataLoaderIter):
    """Workers are sent indices ahead of need, and one more for each batch that is taken.

    Each replies in order, so batches come in the sampler's order if the workers are listened to in
    the order in which they were asked.
    """

    def __init__(self, loader: "DataLoader[Any]") -> None:
        if not loader.prefetch_factor:
            raise AssertionError("DataLoader: workers need a prefetch_factor of 1 or more")
        super().__init__(loader)
        self._timeout, self._in_order = loader.timeout, loader.in_order
        self._is_persistent = loader.persistent_workers
        self._prefetched = loader.prefetch_factor * loader.num_workers
        self._asked: deque[int] = deque()
        """For each reply that is owed, oldest first, the worker that owes it."""
        self._turns: deque[int] = deque()
        """The workers that have batches left, starting with the next to be asked."""
        self._pool = WorkerPool(
            loader.multiprocessing_context or multiprocessing.get_context(),
            loader.num_workers,
            self._base_seed,
            self._fetcher,
            loader.worker_init_fn,
        )
        self._workers = self._pool.processes
        self._start_epoch()

    def _start_epoch(self) -> None:
        with self._closing_on_error():
            while self._asked:  # the last epoch was cut short
                if self._receive() is None:
                    raise self._timed_out()
            self._sampler_iter = iter(self._index_sampler)
            self._turns = deque(range(len(self._workers)))
            for worker in self._turns:
                self._pool.send(worker, Signal.NEW_EPOCH)
            for _ in range(self._prefetched):
                self._ask()

    def __next__(self) -> Any:
        while self._asked:
            if not self._pool.is_open:
                raise RuntimeError("DataLoader: this epoch's workers were stopped; start another")
            with self._closing_on_error():
                if (received := self._receive()) is not None:
                    worker, reply = received[0], pickle.loads(received[1])
                    if reply is Signal.EXHAUSTED and worker in self._turns:
                        self._turns.remove(worker)
                    self._ask()
            if received is None:
                raise self._timed_out()
            if isinstance(reply, Failure):
                raise pickle.loads(reply.pickled_error)
            if reply is not Signal.EXHAUSTED:
                return reply
        if not self._is_persistent:
            self._shutdown_workers()
        raise StopIteration

    def _shutdown_workers(self) -> None:
        """Packages call this by its name in PyTorch."""
        self._pool.close()

    @contextmanager
    def _closing_on_error(self) -> Iterator[None]:
        """After an interrupt or a death, half a message may be in a pipe, or a batch be lost."""
        try:
            yield
        except BaseException:
            self._asked.append(0)  # so that the epoch cannot pass for complete
            self._pool.close()
            raise

    def _ask(self) -> None:
        """Send the sampler's next index, if there is one and a worker to take it."""
        if self._turns and (index := next(self._sampler_iter, _END)) is not _END:
            worker = self._turns[0] if self._in_order else min(self._turns, key=self._asked.count)
            self._turns.rotate(-1)
            self._pool.send(worker, index)
            self._asked.append(worker)

    def _receive(self) -> tuple[int, bytes] | None:
        awaited = [self._asked[0]] if self._in_order else dict.fromkeys(self._asked)
        if (received := self._pool.receive(awaited, self._timeout)) is not None:
            self._asked.remove(received[0])
        return received

    def _timed_out(self) -> RuntimeError:
        return RuntimeError(f"DataLoader timed out after {self._timeout} seconds without a batch")
