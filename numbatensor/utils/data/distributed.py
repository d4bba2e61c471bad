"""One process's share of a dataset."""

import itertools
from collections.abc import Iterator, Sequence, Sized
from typing import Any

from ..._ops.random.generator import Generator
from ._utils.draws import draw_permutation
from .sampler import Sampler, _T_co, count_batches

__all__ = ["DistributedSampler"]


class DistributedSampler(Sampler[_T_co]):
    """Every `num_replicas`-th index, from `rank` on, of an order that all replicas share.

    To make the shares equal, the first indices are repeated, or with `drop_last` the last are left
    out. There is no process group to ask, so `num_replicas` and `rank` must be given.
    """

    def __init__(
        self,
        dataset: Sized,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = True,
        seed: int = 0,
        drop_last: bool = False,
    ) -> None:
        if num_replicas is None or rank is None:
            raise ValueError(
                "DistributedSampler(): there are no process groups; give num_replicas and rank"
            )
        if not 0 <= rank < num_replicas:
            raise ValueError(
                f"DistributedSampler(): rank must be from 0 to {num_replicas - 1}, got {rank}"
            )
        self.dataset, self.num_replicas, self.rank = dataset, num_replicas, rank
        self.shuffle, self.seed, self.drop_last = shuffle, seed, drop_last
        self.epoch = 0
        self.num_samples = count_batches(len(dataset), num_replicas, drop_last)
        self.total_size = self.num_samples * num_replicas

    def set_epoch(self, epoch: int) -> None:
        """Choose the shuffle. Without this, every epoch has the same order."""
        self.epoch = epoch

    def __iter__(self) -> Iterator[_T_co]:
        order: Sequence[Any] = range(len(self.dataset))
        if self.shuffle:
            order = draw_permutation(len(order), Generator().manual_seed(self.seed + self.epoch))
        repeated = itertools.cycle(order)
        return itertools.islice(repeated, self.rank, self.total_size, self.num_replicas)

    def __len__(self) -> int:
        return self.num_samples
