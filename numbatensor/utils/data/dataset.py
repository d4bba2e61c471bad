"""Datasets, and the ways to combine and split them."""

import bisect
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from ..._core.callers import warn
from ..._ops.random.generator import Generator, default_generator
from ..._tensor.tensor import Tensor
from ._utils.draws import draw_permutation

__all__ = [
    "ChainDataset", "ConcatDataset", "Dataset", "IterableDataset", "StackDataset", "Subset",
    "TensorDataset", "random_split",
]  # fmt: skip

_T_co = TypeVar("_T_co", covariant=True)


class Dataset(Generic[_T_co]):
    """Samples by index. A subclass defines `__getitem__`, and usually `__len__`.

    If it also defines `__getitems__`, a loader asks that for all the samples of a batch at once.
    """

    def __getitem__(self, index: Any) -> _T_co:
        raise NotImplementedError(f"{type(self).__name__} must define __getitem__")

    def __add__(self, other: "Dataset[_T_co]") -> "Dataset[_T_co]":
        return ConcatDataset([self, other])


class IterableDataset(Dataset[_T_co], Iterable[_T_co]):
    """A stream of samples. A subclass defines `__iter__`.

    Each worker of a loader iterates over a copy of its own, so `__iter__` should take that
    worker's share by `get_worker_info()`.
    """

    def __add__(self, other: Dataset[_T_co]) -> Dataset[_T_co]:
        return ChainDataset([self, other])


def samples_at(dataset: Any, indices: Any) -> Any:
    """A dataset's samples, by one call if it has `__getitems__`."""
    if getitems := getattr(dataset, "__getitems__", None):
        return getitems(indices)
    return [dataset[index] for index in indices]


class TensorDataset(Dataset[tuple[Tensor, ...]]):
    """A sample is a tuple with one row of each tensor."""

    def __init__(self, *tensors: Tensor) -> None:
        lengths = [each.size(0) for each in tensors]
        if len(set(lengths)) > 1:
            raise AssertionError(f"TensorDataset(): the tensors differ in length: {lengths}")
        self.tensors = tensors

    def __getitem__(self, index: Any) -> tuple[Tensor, ...]:
        return tuple(each[index] for each in self.tensors)

    def __len__(self) -> int:
        return self.tensors[0].size(0)


class StackDataset(Dataset[_T_co]):
    """A sample has one sample of each dataset: a tuple, or a dict if they are given by keyword."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if bool(args) == bool(kwargs):
            raise ValueError("StackDataset(): give datasets either by position or by keyword")
        self.datasets: Any = args or kwargs
        lengths = [len(each) for each in self._parts()]
        if len(set(lengths)) > 1:
            raise ValueError(f"StackDataset(): the datasets differ in length: {lengths}")
        self._length = lengths[0]

    def _parts(self) -> Iterable[Any]:
        return self.datasets.values() if isinstance(self.datasets, dict) else self.datasets

    def _sample(self, values: Iterable[Any]) -> Any:
        is_named = isinstance(self.datasets, dict)
        return dict(zip(self.datasets, values)) if is_named else tuple(values)

    def __getitem__(self, index: Any) -> _T_co:
        return self._sample([each[index] for each in self._parts()])

    def __getitems__(self, indices: list[Any]) -> list[_T_co]:
        if type(self).__getitem__ is not StackDataset.__getitem__:  # it must see every sample
            return [self[index] for index in indices]
        columns = [samples_at(each, indices) for each in self._parts()]
        if any(len(column) != len(indices) for column in columns):
            raise ValueError(
                f"StackDataset: asked for {len(indices)} samples, its datasets' __getitems__ gave "
                f"{[len(column) for column in columns]}"
            )
        return [self._sample(row) for row in zip(*columns)]

    def __len__(self) -> int:
        return self._length


class ConcatDataset(Dataset[_T_co]):
    """Datasets with indices, one after another."""

    def __init__(self, datasets: Iterable[Dataset[_T_co]]) -> None:
        super().__init__()
        self.datasets = list(datasets)
        if not self.datasets:
            raise AssertionError("ConcatDataset(): expected at least one dataset")
        if any(isinstance(each, IterableDataset) for each in self.datasets):
            raise AssertionError("ConcatDataset(): join IterableDatasets with ChainDataset")
        self.cumulative_sizes = self.cumsum(self.datasets)

    @staticmethod
    def cumsum(sequence: Iterable[Any]) -> list[int]:
        """The index at which each dataset ends."""
        return list(itertools.accumulate(map(len, sequence)))

    def __getitem__(self, idx: int) -> _T_co:
        if not -len(self) <= idx < len(self):
            error = ValueError if idx < 0 else IndexError
            raise error(f"ConcatDataset: index {idx} is out of range for {len(self)} samples")
        index = idx % len(self)
        which = bisect.bisect_right(self.cumulative_sizes, index)
        start = self.cumulative_sizes[which - 1] if which else 0
        return self.datasets[which][index - start]

    def __len__(self) -> int:
        return self.cumulative_sizes[-1]


class ChainDataset(IterableDataset[Any]):
    """Streams of samples, one after another."""

    def __init__(self, datasets: Iterable[Dataset[Any]]) -> None:
        super().__init__()
        self.datasets = datasets

    def _streams(self) -> Iterator[Any]:
        for each in self.datasets:
            if not isinstance(each, IterableDataset):
                raise AssertionError(
                    f"ChainDataset: {type(each).__name__} is not an IterableDataset; join datasets "
                    "with indices by ConcatDataset"
                )
            yield each

    def __iter__(self) -> Iterator[Any]:
        return itertools.chain.from_iterable(self._streams())

    def __len__(self) -> int:
        return sum(map(len, self._streams()))


class Subset(Dataset[_T_co]):
    """A dataset's samples at these indices."""

    def __init__(self, dataset: Dataset[_T_co], indices: Sequence[int]) -> None:
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, idx: Any) -> _T_co:
        if isinstance(idx, list):
            return self.dataset[[self.indices[each] for each in idx]]
        return self.dataset[self.indices[idx]]

    def __getitems__(self, indices: list[int]) -> list[_T_co]:
        if type(self).__getitem__ is not Subset.__getitem__:  # it must see every sample
            return [self[index] for index in indices]
        return samples_at(self.dataset, [self.indices[index] for index in indices])

    def __len__(self) -> int:
        return len(self.indices)


def random_split(
    dataset: Any, lengths: Sequence[Any], generator: Generator | None = default_generator
) -> list[Subset[Any]]:
    """Deal a dataset into random subsets, of these lengths or of these fractions of the whole."""
    total = len(dataset)
    if math.isclose(sum(lengths), 1) and sum(lengths) <= 1:
        lengths = _lengths_of_fractions(lengths, total)
    if sum(lengths) != total or min(lengths, default=0) < 0:
        raise ValueError(
            f"random_split(): expected lengths that sum to the dataset's {total}, or fractions "
            f"that sum to 1; got {list(lengths)}"
        )
    order = iter(draw_permutation(total, generator))
    return [Subset(dataset, list(itertools.islice(order, int(each)))) for each in lengths]


def _lengths_of_fractions(fractions: Sequence[float], total: int) -> list[int]:
    """Each is rounded down, and the first ones share what is left over."""
    if not all(0 <= each <= 1 for each in fractions):
        raise ValueError(f"random_split(): fractions must be from 0 to 1, got {list(fractions)}")
    lengths = [math.floor(total * each) for each in fractions]
    for extra in range(total - sum(lengths)):
        lengths[extra % len(lengths)] += 1
    if 0 in lengths:
        warn(f"random_split(): a subset is empty; the lengths are {lengths}")
    return lengths
