"""From a sampler's index to a batch, in a loader's own process or in a worker."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..dataset import IterableDataset, samples_at

Fetch = Callable[[Any], Any]
"""It raises `StopIteration` once an iterable dataset has ended."""


class _Fused(Iterator[Any]):
    """An iterator that stays ended. Many a dataset is its own iterator, and would start again if
    it were given to `iter` twice, or asked for more after its end."""

    def __init__(self, samples: Iterator[Any]) -> None:
        self._samples = samples

    def __next__(self) -> Any:
        try:
            return next(self._samples)
        except StopIteration:
            self._samples = iter(())
            raise


class Fetcher(NamedTuple):
    """All that a process needs to make batches."""

    dataset: Any
    collate_fn: Callable[[Any], Any]
    is_batched: bool
    """Whether the sampler gives lists of indices."""
    drop_last: bool

    def start_epoch(self) -> Fetch:
        """The function that gives the batch for an index."""
        dataset, collate = self.dataset, self.collate_fn
        if not isinstance(dataset, IterableDataset):
            if self.is_batched:
                return lambda indices: collate(samples_at(dataset, indices))
            return lambda index: collate(dataset[index])

        samples = _Fused(iter(dataset))
        if not self.is_batched:
            return lambda _: collate(next(samples))

        def next_batch(places: list[None]) -> Any:
            batch = list(itertools.islice(samples, len(places)))
            if not batch or (self.drop_last and len(batch) < len(places)):
                raise StopIteration
            return collate(batch)

        return next_batch
