import copy
import multiprocessing
import os
import pickle
from multiprocessing.reduction import ForkingPickler

import pytest

import numbatensor as nt

on_posix = pytest.mark.only_on("linux", "darwin")


def test_a_file_maps_as_a_storage_whose_slices_share_it(tmp_path):
    (path := tmp_path / "bytes").write_bytes(bytes([9, 1, 0, 2, 0, 9]))
    storage = nt.UntypedStorage.from_file(str(path), nbytes=5)
    words = nt.asarray(storage[1:9], dtype=nt.int16)
    assert (words.tolist(), storage.is_shared(), storage.filename) == ([1, 2], False, None)
    words.zero_()
    assert (storage[1], storage[0], path.read_bytes()[1]) == (0, 9, 1)
    with pytest.raises(RuntimeError, match="does not hold 7 bytes"):
        nt.UntypedStorage.from_file(str(path), nbytes=7)


@pytest.mark.portable
def test_writes_reach_a_shared_file(torch, tmp_path):
    path = tmp_path / "words"
    x = torch.from_file(str(path), True, 2, dtype=torch.int16)
    longer = torch.ShortStorage.from_file(str(path), True, 3)
    x += 258
    assert (longer.tolist(), path.read_bytes()) == ([258, 258, 0], bytes([2, 1, 2, 1, 0, 0]))
    assert (x.is_shared(), x.untyped_storage().filename) == (True, str(path))
    assert torch.from_file(str(path), size=1, dtype=torch.int16).tolist() == [258]
    assert torch.from_file(str(path)).shape == (0,)


@pytest.mark.parametrize("options", [{"size": -1}, {"size": 2**70}, {"size": 1, "device": "meta"}])
def test_a_bad_mapping_leaves_the_file(tmp_path, options):
    (path := tmp_path / "bytes").write_bytes(bytes(4))
    with pytest.raises(RuntimeError, match="from_file"):
        nt.from_file(path, True, **options)
    assert path.read_bytes() == bytes(4)


@pytest.mark.portable
def test_views_follow_into_shared_memory(torch):
    x = torch.arange(6)
    view, storage = x[2:], x.untyped_storage()
    assert not x.is_shared()
    assert x.share_memory_() is x
    address = x.data_ptr()
    view.share_memory_().neg_()
    assert (x.tolist(), x.data_ptr()) == ([0, 1, -2, -3, -4, -5], address)
    assert (storage.is_shared(), storage is view.untyped_storage()) == (True, True)
    assert torch.empty(0).share_memory_().is_shared()
    with pytest.raises(RuntimeError):
        torch.empty(1, device="meta").share_memory_()


@pytest.mark.parametrize("protocol", [2, 5])
def test_copies_and_pickles_are_private(protocol):
    x = nt.arange(6).view(2, 3).share_memory_()[:, ::2]
    for twin in x.clone(), copy.deepcopy(x), pickle.loads(pickle.dumps(x, protocol)):
        assert (twin.add_(1).tolist(), twin.is_shared()) == ([[1, 3], [4, 6]], False)
    assert x.tolist() == [[0, 2], [3, 5]]


@on_posix
def test_multiprocessing_sends_the_memory_itself():
    x = nt.nn.Parameter(nt.zeros(4)).share_memory_()
    sent = [x, x[::-2], x.storage()]
    whole, view, storage = pickle.loads(ForkingPickler.dumps(sent))
    view += 1
    assert x.tolist() == storage.tolist() == [0, 1, 0, 1]
    assert (type(whole), whole.requires_grad) == (nt.nn.Parameter, True)
    assert whole.untyped_storage() is view.untyped_storage()


def _add_one(module, queue):
    for tensor in module.weight, queue.get():
        tensor.numpy()[...] += 1


@on_posix
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_another_process_writes(method):
    context = multiprocessing.get_context(method)
    module = nt.nn.LayerNorm(3)
    state = module.state_dict()
    child = context.Process(target=_add_one, args=(module.share_memory(), queue := context.Queue()))
    child.start()
    queue.put((later := nt.zeros(4).share_memory_())[1:3])
    child.join(120)
    assert (state["weight"].tolist(), later.tolist()) == ([2, 2, 2], [0, 1, 1, 0])


@on_posix
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_loader_passes_shared_rows_on():
    table = nt.arange(6).view(3, 2).share_memory_()
    rows = list(nt.utils.data.DataLoader(table, batch_size=None, num_workers=1))
    rows[2].zero_()
    assert [row.tolist() for row in rows] == table.tolist() == [[0, 1], [2, 3], [0, 0]]


@pytest.mark.only_on("linux")
def test_a_module_takes_one_file_and_gives_it_back():
    def open_files():
        return sum("memfd:" in os.path.realpath(each) for each in os.scandir("/proc/self/fd"))

    before = open_files()
    module = nt.nn.Sequential(*[nt.nn.LayerNorm(3) for _ in range(50)]).share_memory()
    assert all(each.is_shared() for each in module.parameters())
    assert open_files() <= before + 2
    del module
    assert open_files() <= before
