import copy
import io
import pickle
import sys
import weakref

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._tensor.tensor import byte_range


def test_views_share_a_storage(on):
    x = nt.ones(4, 3, device=on.name)
    whole, part = x.untyped_storage(), x[1:, 1].view(nt.int32).untyped_storage()
    assert whole is part is x.storage().untyped() is not x.clone().untyped_storage()
    assert (part.data_ptr(), part.device, part.element_size()) == (x.data_ptr(), x.device, 1)
    assert part.nbytes() == part.size() == len(part) == 48
    assert x.storage()._cdata == x[1].storage()._cdata != whole.clone()._cdata
    assert sys.getsizeof(whole) > 48


def test_a_storage_lives_no_longer_than_its_holders():
    x = nt.ones(100_000)
    references = weakref.ref(x.untyped_storage()), weakref.ref(x._storage)
    assert references[0]() is None
    storage = x.untyped_storage()
    del x
    assert storage[3] == 63
    del storage
    assert references[1]() is None


def test_elements(torch):
    x = torch.arange(6, dtype=torch.int16).view(2, 3).t()
    typed, raw = x.storage(), x.untyped_storage()
    assert typed.tolist() == list(typed) == [0, 1, 2, 3, 4, 5]
    assert (typed[-1], typed.size(), typed.nbytes(), typed.element_size()) == (5, 6, 12, 2)
    typed[1], raw[5] = -7, 257
    typed[4:] = 9
    assert x.tolist() == [[0, 3], [-7, 9], [258, 9]]
    assert raw[2:6].tolist() == [249, 255, 2, 1]
    raw[:4].fill_(0)
    assert (typed[1], len(raw[4:2])) == (0, 0)
    assert typed.fill_(2) is typed
    assert x.sum() == 12
    assert torch.is_storage(raw)
    assert torch.is_storage(typed)
    assert not torch.is_storage(x)


def test_printing(torch):
    assert repr(torch.UntypedStorage([1, 300])) == (
        " 1\n 44\n[torch.storage.UntypedStorage(device=cpu) of size 2]"
    )
    assert str(torch.tensor([0.5]).storage()) == (
        " 0.5\n[torch.storage.TypedStorage(dtype=torch.float32, device=cpu) of size 1]"
    )
    assert repr(torch.UntypedStorage(3, device="meta")).startswith("...\n[")
    assert repr(torch.FloatStorage) == "<class 'torch.FloatStorage'>"


@pytest.mark.parametrize(
    "kind",
    [
        "BFloat16",
        "Bool",
        "Byte",
        "Char",
        "ComplexDouble",
        "ComplexFloat",
        "Double",
        "Float",
        "Half",
        "Int",
        "Long",
        "Short",
    ],
)
def test_classic_types(torch, kind):
    cls = getattr(torch, f"{kind}Storage")
    storage = cls([1, 0])
    assert (type(storage), storage.type()) == (torch.TypedStorage, f"torch.{kind}Storage")
    assert (storage.dtype, storage.tolist(), len(cls(3)), len(cls())) == (cls.dtype, [1, 0], 3, 0)
    assert isinstance(storage, cls)
    assert isinstance(torch.Storage(1), cls) == (kind == "Float")
    assert torch.ones(1, dtype=cls.dtype).storage_type() is cls
    assert torch.IntStorage([1, 0]).complex_double().tolist() == storage.tolist()


def test_copies(torch):
    storage = torch.TypedStorage([-1, 2], dtype=torch.int32)
    for twin in storage.clone(), copy.copy(storage), pickle.loads(pickle.dumps(storage)):
        assert (twin.dtype, twin.tolist()) == (torch.int32, [-1, 2])
        assert twin.data_ptr() != storage.data_ptr()
    assert (storage.byte().tolist(), storage.half().dtype) == ([255, 2], torch.half)
    assert torch.UntypedStorage(8).copy_(storage.untyped()).tolist() == [255] * 4 + [2, 0, 0, 0]
    assert storage.cpu().data_ptr() == storage.data_ptr()


def test_more_copies():
    raw = nt.UntypedStorage([1, 2, 3])
    for twin in pickle.loads(pickle.dumps(raw)), raw.pin_memory(), copy.deepcopy(raw):
        assert (type(twin), twin.tolist(), twin.is_pinned()) == (
            nt.UntypedStorage,
            [1, 2, 3],
            False,
        )
    raw[1:].copy_(raw[:2])
    assert raw.tolist() == [1, 1, 2]
    assert (len(raw.new()), raw.to(device="meta").nbytes(), raw.get_device()) == (0, 3, None)


def test_a_deep_copy_keeps_tensors_on_their_storage(torch):
    x = torch.zeros(3)
    storage, view = copy.deepcopy([x.storage(), x[1:]])
    view += 1
    assert (storage.tolist(), x.tolist()) == ([0, 1, 1], [0, 0, 0])


def test_tensors_from_storages(torch):
    x = torch.arange(4.0)
    typed, raw = x.storage(), x.untyped_storage()
    made = [torch.Tensor(typed), torch.FloatTensor(raw), x.new(typed), torch.asarray(typed)]
    made += torch.tensor(raw, dtype=x.dtype), torch.as_tensor(typed), torch.empty(0).set_(typed)
    assert all(each.is_set_to(x) for each in made)
    assert torch.empty(0).set_(torch.UntypedStorage(10)).shape == (2,)
    for make in torch.IntTensor, torch.tensor(0).set_:
        with pytest.raises(RuntimeError, match="Expected a Storage of type"):
            make(typed)


def test_buffers_and_the_order_of_bytes(torch):
    data = bytes([0, 1, 2, 3, 4])
    assert torch.ShortStorage.from_buffer(data, "big", offset=1).tolist() == [258, 772]
    assert torch.ShortStorage.from_buffer(data, "little", count=1).tolist() == [256]
    assert torch.BoolStorage.from_buffer(data, "big").untyped().tolist() == [0, 1, 1, 1, 1]
    raw = torch.UntypedStorage(range(8))
    raw.byteswap(torch.complex64)
    assert raw.tolist() == [3, 2, 1, 0, 7, 6, 5, 4]


def test_the_meta_device():
    x = nt.empty(2, 3, device="meta")
    storage = x.storage().resize_(9)
    assert (storage.size(), storage.data_ptr(), x.untyped_storage().nbytes()) == (9, 0, 36)
    for read in storage.tolist, storage.cpu, lambda: storage[0], lambda: storage.untyped()[:1]:
        with pytest.raises(NotImplementedError):
            read()


@pytest.mark.parametrize("size", [6, 100_000])
def test_a_storage_is_emptied_and_filled_again(torch, size):
    x = torch.arange(size).view(2, -1)
    row, saved = x[1], x.untyped_storage().clone()
    x.untyped_storage().resize_(0)
    assert (x.untyped_storage().nbytes(), x.shape) == (0, (2, size // 2))
    x.untyped_storage().resize_(len(saved)).copy_(saved)
    assert row.tolist() == list(range(size // 2, size))


def test_a_storage_without_tensors_gives_its_memory_up():
    storage = nt.arange(100_000).storage()
    old = weakref.ref(storage._anchor._storage)
    assert storage.resize_(2).tolist() == [0, 1]
    assert (old(), storage._anchor._storage.nbytes) == (None, 16)


def test_no_sequence_of_moves_leaves_a_tensor_outside_its_memory(rng):
    for _ in range(10):
        tensors = [nt.arange(rng.choice([5, 3000]))]
        storage = tensors[0].untyped_storage()
        for _ in range(6):
            x, size = rng.choice(tensors), rng.choice([0, 3, 41, 9000])
            match rng.randrange(4):
                case 0:
                    tensors.append(x[size % 7 :: rng.choice([-1, 2])])
                case 1:
                    x.resize_(size)
                case 2:
                    storage.resize_(size)
                case 3:
                    tensors.append(x.new_empty(0).set_(storage))
            for each in [*tensors, *copy.deepcopy(tensors)]:
                low, high = (end - each._storage.address for end in byte_range(each))
                room = getattr(each._storage, "memory", each._storage).nbytes
                assert not len(each) or 0 <= low < high <= each._storage.nbytes <= room
            assert all(each.untyped_storage() is storage for each in tensors)


def test_an_iterator_keeps_room_for_all_its_rows():
    x = nt.ones(3, 10_000)
    rows, storage = iter(x), x.untyped_storage()
    x.set_()
    storage.resize_(0)
    *_, last = rows
    assert byte_range(last)[1] <= last._storage.address + last._storage.nbytes


def test_a_tensor_that_was_cut_off_can_still_be_saved():
    x = nt.arange(6)
    x.storage().resize_(2)
    nt.save(x, file := io.BytesIO())
    assert nt.load(io.BytesIO(file.getvalue()))[:2].tolist() == [0, 1]


def test_read_only_memory_stays_so():
    array = np.frombuffer(bytes([1, 2]), np.uint8)
    storage = nt.from_numpy(array).untyped_storage()
    for each in storage, storage[:], nt.from_numpy(array).untyped_storage().share_memory_():
        for write in "s.fill_(0)", "s[0] = 0", "s.copy_(s.clone())", "s.byteswap(nt.int16)":
            with pytest.raises(RuntimeError, match="read-only"):
                exec(write, {"s": each, "nt": nt})
        with pytest.raises(RuntimeError, match="not resizable"):
            each.resize_(3)
        assert (each.tolist(), each.resizable()) == ([1, 2], False)


@pytest.mark.parametrize(
    "code",
    [
        *("s[3]", "s[-4] = 0", "s[0.5]", "s[:2]", "s[::2] = 0", "s[0] = 'a'", "s[0] = 2**70"),
        *("s.fill_(s)", "s.copy_(nt.LongStorage(2))", "s.copy_(x)", "s.resize_(-1)"),
        *("s.resize_(2**61)", "s.resize_(2**59)", "s.resize_(1.5)", "u[24]", "u[::2]"),
        *("u.fill_(1.5)", "u[:3].byteswap(nt.int16)", "nt.UntypedStorage(-1)"),
        *("nt.UntypedStorage([[1]])", "nt.UntypedStorage(x)", "nt.FloatStorage('a')"),
        *("nt.FloatStorage(1, 2)", "nt.FloatStorage(dtype=nt.int8)", "nt.FloatStorage([[1]])"),
        *("nt.TypedStorage(wrap_storage=u)", "nt.TypedStorage(wrap_storage=s, dtype=s.dtype)"),
        *("nt.IntStorage.from_buffer(bytes(4))", "nt.IntStorage.from_buffer(bytes(5), 'big')"),
        *("nt.ByteStorage.from_buffer(bytes(4), count=5)", "x.set_(s, 1, [3])"),
    ],
)
def test_a_bad_call_changes_nothing(code):
    x = nt.arange(3)
    with pytest.raises((RuntimeError, TypeError, IndexError, ValueError, OverflowError)):
        exec(code, {"nt": nt, "x": x, "s": x.storage(), "u": x.untyped_storage()})
    assert x.tolist() == x.storage().tolist() == [0, 1, 2]
