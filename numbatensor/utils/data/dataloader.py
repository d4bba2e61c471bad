"""`DataLoader`: a dataset's samples in batches."""

import itertools
import multiprocessing
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.context import BaseContext
from typing import Any, Generic

from ..._core.callers import warn
from ..._core.system import usable_cores
from ..._ops.random.generator import Generator
from ._utils.collate import default_collate, default_convert
from ._utils.iterators import (
    _BaseDataLoaderIter,
    _MultiProcessingDataLoaderIter,
    _SingleProcessDataLoaderIter,
)
from .dataset import IterableDataset, _T_co
from .sampler import BatchSampler, RandomSampler, Sampler, SequentialSampler, count_batches

__all__ = ["DataLoader"]

_FIXED = "batch_sampler", "batch_size", "dataset", "drop_last", "persistent_workers", "sampler"
"""The attributes from which others were derived."""


class _InfiniteConstantSampler(Sampler[None]):
    """An iterable dataset takes no indices, and ends by itself."""

    def __iter__(self) -> Iterator[None]:
        return itertools.repeat(None)


class DataLoader(Generic[_T_co]):
    """An iterable over a dataset's batches, which `num_workers` processes can make ahead of need.

    `batch_size=None` gives single samples. `pin_memory` is remembered, and pins nothing.
    """

    __initialized = False  # packages switch it off by this name, to change a fixed attribute

    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None,
        batch_sampler: Iterable[list[Any]] | None = None,
        num_workers: int = 0,
        collate_fn: Callable[[Any], Any] | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Callable[[int], object] | None = None,
        multiprocessing_context: BaseContext | str | None = None,
        generator: Generator | None = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
        pin_memory_device: str = "",
        in_order: bool = True,
    ) -> None:
        counts = {
            "num_workers": num_workers,
            "timeout": timeout,
            "prefetch_factor": prefetch_factor,
        }
        for name, count in counts.items():
            if count is not None and count < 0:
                raise ValueError(f"DataLoader(): {name} must not be negative, got {count}")
        if not num_workers:
            _exclude(
                "num_workers=0",
                prefetch_factor=prefetch_factor is not None,
                persistent_workers=persistent_workers,
            )
        elif prefetch_factor is None:
            prefetch_factor = 2

        ordering = {"shuffle": shuffle, "sampler": sampler is not None}
        if batch_sampler is not None:
            _exclude("batch_sampler", batch_size=batch_size != 1, drop_last=drop_last, **ordering)
            batch_size = None
        elif batch_size is None:
            _exclude("batch_size=None", drop_last=drop_last)
        if isinstance(dataset, IterableDataset):
            _exclude("an IterableDataset", batch_sampler=batch_sampler is not None, **ordering)
            sampler = _InfiniteConstantSampler()
        elif sampler is not None:
            _exclude("sampler", shuffle=shuffle)
        elif shuffle:
            sampler = RandomSampler(dataset, generator=generator)
        else:
            sampler = SequentialSampler(dataset)
        if batch_size is not None:
            batch_sampler = BatchSampler(sampler, batch_size, drop_last)
        if collate_fn is None:
            collate_fn = default_convert if batch_sampler is None else default_collate

        self.dataset, self.collate_fn, self.generator = dataset, collate_fn, generator
        self.sampler, self.batch_sampler = sampler, batch_sampler
        self.batch_size, self.drop_last = batch_size, drop_last
        self.num_workers, self.worker_init_fn = num_workers, worker_init_fn
        self.prefetch_factor, self.persistent_workers = prefetch_factor, persistent_workers
        self.timeout, self.in_order = timeout, in_order
        self.pin_memory, self.pin_memory_device = pin_memory, pin_memory_device
        self.multiprocessing_context = multiprocessing_context
        self._iterator: Any = None
        self.__initialized = True
        self.check_worker_number_rationality()

    @property
    def multiprocessing_context(self) -> BaseContext | None:
        """What starts the workers. It can be set by a start method's name, such as "spawn"."""
        return self._context

    @multiprocessing_context.setter
    def multiprocessing_context(self, context: BaseContext | str | None) -> None:
        if not self.num_workers:
            _exclude("num_workers=0", multiprocessing_context=context is not None)
        if isinstance(context, str):
            if context not in (methods := multiprocessing.get_all_start_methods()):
                raise ValueError(f"DataLoader(): the start methods are {methods}, got {context!r}")
            context = multiprocessing.get_context(context)
        if not isinstance(context, BaseContext | None):
            raise TypeError(
                "DataLoader(): multiprocessing_context must be a context or a start method's name, "
                f"got {context!r}"
            )
        self._context = context

    @property
    def _auto_collation(self) -> bool:
        return self.batch_sampler is not None

    @property
    def _index_sampler(self) -> Any:
        return self.batch_sampler if self._auto_collation else self.sampler

    def __setattr__(self, name: str, value: Any) -> None:
        if self.__initialized and name in _FIXED:
            raise ValueError(f"DataLoader: {name} cannot be changed; make another loader")
        super().__setattr__(name, value)

    def __iter__(self) -> _BaseDataLoaderIter:
        if not (self.persistent_workers and self.num_workers):
            return self._get_iterator()
        if self._iterator is not None and self._iterator._pool.is_open:
            self._iterator._start_epoch()
        else:
            self._iterator = self._get_iterator()
        return self._iterator

    def _get_iterator(self) -> _BaseDataLoaderIter:
        if self.num_workers:
            return _MultiProcessingDataLoaderIter(self)
        return _SingleProcessDataLoaderIter(self)

    def __len__(self) -> int:
        if not isinstance(self.dataset, IterableDataset):
            return len(self._index_sampler)
        samples = len(self.dataset)  # type: ignore[arg-type]
        return count_batches(samples, self.batch_size or 1, self.drop_last)

    def check_worker_number_rationality(self) -> None:
        """Warn if there are more workers than CPUs for them."""
        if self.num_workers > 1 and self.num_workers > (cpus := usable_cores()):
            warn(f"DataLoader: {self.num_workers} workers will compete for {cpus} CPUs; use fewer")


def _exclude(choice: str, **is_given: object) -> None:
    """Refuse the arguments that have no meaning beside a choice."""
    if names := [name for name, given in is_given.items() if given]:
        raise ValueError(f"DataLoader(): {' and '.join(names)} cannot be given with {choice}")
