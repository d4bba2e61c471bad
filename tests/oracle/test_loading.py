"""`DataLoader`'s draws for a seed, and whole modules in checkpoints, beside PyTorch's."""

import io
import random

import numpy as np
import pytest
import torch

import numbatensor as nt

pytestmark = pytest.mark.filterwarnings(
    "ignore:.*workers will compete", "ignore:This DataLoader will create", "ignore:.*use of fork"
)
LOADERS = [
    "DataLoader(draws, 2, True)",
    "DataLoader(draws, 3, True, drop_last=True, generator=generator)",
    "DataLoader(draws, 2, True, **workers)",
    "DataLoader(draws, 2, True, generator=generator, persistent_workers=True, **workers)",
    "DataLoader(draws, 2, True, persistent_workers=True, prefetch_factor=1, **workers)",
    "DataLoader(draws, None, sampler=Eager(), **workers)",
    "DataLoader(draws, None, sampler=Eager(), persistent_workers=True, **workers)",
    "DataLoader(draws, None, sampler=Eager())",
    "DataLoader(draws, 4, sampler=RandomSampler(draws, True, 40, generator), generator=generator)",
    "DataLoader(draws, 4, sampler=RandomSampler(draws, False, 10, generator))",
    "DataLoader(draws, 2, sampler=SubsetRandomSampler([1, 3, 4, 6]))",
    "DataLoader(draws, 2, sampler=WeightedRandomSampler([1, 2, 3, 4], 5))",
    "DataLoader(draws, 2, sampler=WeightedRandomSampler([1, 2, 3, 4], 3, False, generator))",
    "DataLoader(random_split(draws, [0.5, 0.5])[0], 2)",
    "DataLoader(Stream(), 2, **workers)",
    "DataLoader(Stream(), 2, drop_last=True, **workers)",
    "DataLoader(Stream(), None, prefetch_factor=1, **workers)",
]


def epochs(library, code):
    """Three epochs, of which the second is cut short, and then where the generators stand."""
    data = library.utils.data

    class Draws(data.Dataset):
        def __getitem__(self, index):
            seed = getattr(data.get_worker_info(), "seed", 0)
            return index, seed, library.rand(1).item(), random.random(), np.random.rand()

        def __len__(self):
            return 7

    class Eager:
        def __iter__(self):
            return iter(library.randperm(7).tolist())

    class Stream(data.IterableDataset):
        def __iter__(self):
            return (Draws()[index] for index in range(1 + 6 * data.get_worker_info().id))

    for seed in library.manual_seed, random.seed, np.random.seed:
        seed(3)
    generator = library.Generator().manual_seed(4)
    workers = {"num_workers": 2, "multiprocessing_context": "fork"}
    loader = eval(code, {**vars(data), **locals(), "draws": Draws()})
    loader.collate_fn = lambda batch: batch
    batches = [list(loader), next(iter(loader)), list(loader)]
    return batches, library.rand(1).item(), library.rand(1, generator=generator).item()


@pytest.mark.parametrize("code", LOADERS)
def test_one_seed_gives_the_same_epochs(code):
    assert epochs(nt, code) == epochs(torch, code)


def network(nn):
    encoder = nn.TransformerEncoderLayer(4, 2, 8, activation="gelu", batch_first=True)
    layers = [nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.SiLU(), nn.MaxPool2d(2), nn.Flatten(2)]
    return nn.Sequential(*layers, encoder, nn.Linear(4, 3), nn.LSTM(3, 2)).eval()


@pytest.mark.parametrize(("writer", "reader"), [(torch, nt), (nt, torch)], ids=["in", "out"])
def test_a_whole_module_crosses_over_once_its_classes_are_allowed(writer, reader):
    def output(library, net):
        library.manual_seed(0)
        return net(library.rand(2, 3, 6, 6))[0].tolist()

    writer.save(net := network(writer.nn), buffer := io.BytesIO())
    data, nn = buffer.getvalue(), reader.nn
    names = [
        each.serialization.get_unsafe_globals_in_checkpoint(io.BytesIO(data))
        for each in (nt, torch)
    ]
    assert names[0] == sorted(names[1])
    found = reader.load(io.BytesIO(data), weights_only=False)
    if reader is nt:
        classes = [type(each) for each in network(nn).modules()]
        with nt.serialization.safe_globals([*classes, nn.functional.gelu]):
            found = nt.load(io.BytesIO(data))
    np.testing.assert_allclose(output(reader, found), output(writer, net), atol=1e-5)
    assert (repr(found), list(found.state_dict())) == (repr(net), list(net.state_dict()))
    assert all(type(each) is nn.Parameter and each.requires_grad for each in found.parameters())


def test_every_layer_has_pytorchs_name_in_a_file():
    classes = [name for name in nt.nn.__all__ if isinstance(getattr(nt.nn, name), type)]
    torch.save([getattr(torch.nn, name) for name in classes], buffer := io.BytesIO())
    buffer.seek(0)
    with nt.serialization.safe_globals([getattr(nt.nn, name) for name in classes]):
        assert nt.serialization.get_unsafe_globals_in_checkpoint(buffer) == []


@pytest.mark.parametrize(("writer", "reader"), [(torch, nt), (nt, torch)], ids=["in", "out"])
def test_flags_and_meta_tensors_cross_over(writer, reader):
    noted = writer.nn.Parameter(writer.ones(2), requires_grad=False)
    noted.note = 1
    tensors = [
        noted,
        writer.ones(2).requires_grad_(),
        writer.nn.Parameter(writer.empty(2, 3, device="meta").t()),
    ]
    writer.save(tensors, buffer := io.BytesIO())
    buffer.seek(0)
    found = reader.load(buffer)
    described = [
        [(type(x).__name__, x.requires_grad, x.is_meta, x.stride(), vars(x)) for x in each]
        for each in (found, tensors)
    ]
    assert described[0] == described[1]
