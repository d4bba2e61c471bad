"""Datasets, samplers and collation."""

import collections

import numpy as np
import pytest

import numbatensor as nt
from numbatensor.utils import data


def test_datasets_combine(torch):
    data = torch.utils.data

    class Stream(data.IterableDataset):
        def __iter__(self):
            return iter("ab")

        def __len__(self):
            return 2

    pairs = data.TensorDataset(torch.tensor([1.0, 2.0]), torch.tensor([[3], [4]]))
    assert (len(pairs), [each.tolist() for each in pairs[1]]) == (2, [2.0, [4]])
    assert len(pairs + pairs) == 4
    joined = data.ConcatDataset(["ab", "", "cde"])
    assert (list(joined), joined[-4], joined.cumulative_sizes) == (list("abcde"), "b", [2, 2, 5])
    assert data.StackDataset("ab", [1, 2])[1] == ("b", 2)
    named = data.StackDataset(x="ab", y=data.Subset([5, 6, 7], [2, 0]))
    assert named.__getitems__([1, 0]) == [{"x": "b", "y": 5}, {"x": "a", "y": 7}]
    assert data.Subset(torch.tensor([5, 6, 7]), [2, 0])[[1, 0]].tolist() == [5, 7]
    chained = data.ChainDataset([Stream(), Stream() + Stream()])
    assert ("".join(chained), len(chained)) == ("ababab", 6)


def test_a_subclass_sees_every_sample_of_a_batch():
    class Doubled(data.Subset):
        def __getitem__(self, index):
            return 2 * super().__getitem__(index)

    class Summed(data.StackDataset):
        def __getitem__(self, index):
            return sum(super().__getitem__(index))

    for dataset in Doubled([1, 2, 3], [2, 0]), Summed([5, 1], [1, 1]):
        assert next(iter(data.DataLoader(dataset, 2))).tolist() == [6, 2]


def test_random_split(torch):
    def split(module, lengths):
        parts = module.random_split(range(11), lengths, torch.Generator().manual_seed(1))
        return [list(part) for part in parts]

    parts = split(torch.utils.data, [0.3, 0.3, 0.4])
    assert parts == split(torch.utils.data.dataset, [4, 3, 4])
    order = torch.randperm(11, generator=torch.Generator().manual_seed(1)).tolist()
    assert parts == [order[:4], order[4:7], order[7:]]
    with pytest.warns(UserWarning, match="empty"):
        assert split(torch.utils.data, [0.99, 0.01])[1] == []


def test_samplers(torch):
    data = torch.utils.data

    def seeded():
        return torch.Generator().manual_seed(1)

    assert list(data.SequentialSampler("abc")) == [0, 1, 2]
    twice_over = data.RandomSampler(range(5), num_samples=12, generator=seeded())
    assert (len(twice_over), list(twice_over)) == (12, [0, 4, 2, 3, 1, 3, 2, 4, 1, 0, 4, 1])
    drawn = list(data.RandomSampler(range(5), True, 70, seeded()))
    assert drawn == torch.randint(5, (70,), generator=seeded()).tolist()
    assert list(data.SubsetRandomSampler("abcde", seeded())) == list("aecdb")
    assert sorted(data.WeightedRandomSampler([1, 0, 5], 2, False)) == [0, 2]
    for drop_last, batches in (False, [[0, 1], [2]]), (True, [[0, 1]]):
        sampler = data.BatchSampler(range(3), 2, drop_last)
        assert (list(sampler), len(sampler)) == (batches, len(batches))


def test_distributed_shares(torch):
    def shares(length, epoch=0, **options):
        ranks = [
            torch.utils.data.DistributedSampler(range(length), 3, k, **options) for k in (0, 2)
        ]
        for each in ranks:
            each.set_epoch(epoch)
        return [list(each) for each in ranks]

    assert shares(7, seed=4) == shares(7, seed=1, epoch=3) == [[3, 4, 6], [0, 5, 1]]
    assert shares(7, seed=4, drop_last=True) == [[3, 4], [0, 5]]
    assert shares(1, shuffle=False) == [[0], [0]]
    assert shares(2, drop_last=True) == [[], []]


def test_collation_keeps_the_structure(torch):
    Pair = collections.namedtuple("Pair", "array rest")
    sample = Pair(np.ones(2, "f4"), {"count": 3, "score": 0.5, "names": ("a", np.array(["b"]))})
    single = torch.utils.data.default_convert(sample)
    assert (type(single.array), single.rest["count"]) == (torch.Tensor, 3)
    assert [type(each) for each in single.rest["names"]] == [str, np.ndarray]
    sample.rest["names"] = "a", b"b"
    batch = torch.utils.data.default_collate([sample] * 3)
    assert (batch.array.shape, batch.rest["count"].tolist()) == ((3, 2), [3] * 3)
    assert batch.rest["score"].dtype == torch.float64
    assert batch.rest["names"] == [("a",) * 3, (b"b",) * 3]


REFUSED = {
    "Dataset()[0]": NotImplementedError,
    "iter(Sampler())": NotImplementedError,
    "IterableDataset()": TypeError,
    "TensorDataset(torch.ones(1), torch.ones(2))": AssertionError,
    "StackDataset()": ValueError,
    "StackDataset([1], a=[1])": ValueError,
    "StackDataset([1], [1, 2])": ValueError,
    "ConcatDataset([])": AssertionError,
    "ConcatDataset([stream])": AssertionError,
    "ConcatDataset([[1]])[-2]": ValueError,
    "list(ChainDataset([[1]]))": AssertionError,
    "random_split([1, 2], [1, 2])": ValueError,
    "random_split([1, 2], [1.5, -0.5])": ValueError,
    "RandomSampler([])": ValueError,
    "RandomSampler([1], 1)": TypeError,
    "WeightedRandomSampler([[1]], 1)": ValueError,
    "BatchSampler([1], True, False)": ValueError,
    "DistributedSampler([1])": ValueError,
    "DistributedSampler([1], 2, 2)": ValueError,
    "default_collate([None])": TypeError,
    "default_collate([[1], [1, 2]])": RuntimeError,
    "DataLoader([1], num_workers=-1)": ValueError,
    "DataLoader([1], prefetch_factor=2)": ValueError,
    "DataLoader([1], persistent_workers=True)": ValueError,
    "DataLoader([1], sampler=[0], shuffle=True)": ValueError,
    "DataLoader([1], 2, batch_sampler=[[0]])": ValueError,
    "DataLoader([1], None, drop_last=True)": ValueError,
    "DataLoader(stream, shuffle=True)": ValueError,
    "DataLoader([1], multiprocessing_context='spawn')": ValueError,
    "DataLoader([1], num_workers=1, multiprocessing_context='clone')": ValueError,
    "DataLoader([1], num_workers=1, multiprocessing_context=1)": TypeError,
    "iter(DataLoader([1], timeout=1))": AssertionError,
    "setattr(DataLoader([1]), 'batch_size', 2)": ValueError,
}


@pytest.mark.parametrize(("code", "error"), REFUSED.items())
def test_bad_arguments_are_refused(torch, code, error):
    names = {**vars(torch.utils.data), "torch": torch, "stream": torch.utils.data.ChainDataset([])}
    with pytest.raises(error):
        eval(code, names)


def test_orders_are_drawn_on_the_cpu_whatever_the_default_device():
    with nt.device("meta"):
        assert sorted(data.DataLoader("abc", None, shuffle=True)) == list("abc")
