import copy

import numpy as np
import pytest

import numbatensor as nt


def test_views_share_a_storage(on):
    x = nt.ones(4, 3, device=on.name)
    whole, part = x.untyped_storage(), x[1:, 1].view(nt.int32).untyped_storage()
    assert len({whole, part, x.clone().untyped_storage()}) == 2
    assert (part.data_ptr(), part.device, part.element_size()) == (x.data_ptr(), x.device, 1)
    assert part.nbytes() == part.size() == len(part) == 48
    assert copy.deepcopy(part).data_ptr() not in (0, x.data_ptr())


def test_a_new_storage():
    storage = nt.UntypedStorage(10)
    assert nt.empty(0).set_(storage).shape == (2,)
    assert repr(storage) == "[torch.storage.UntypedStorage(device=cpu) of size 10]"
    assert nt.UntypedStorage().data_ptr() == 0


def test_resizing_within_the_storage_keeps_the_views(on):
    x = nt.arange(6, device=on.name)
    part = x[1:2]
    assert part.resize_(2, 2) is part
    assert part.resize_as_(nt.empty(5)).fill_(9).shape == (5,)
    assert nt.resize_as_(nt.empty(1), part).shape == (5,)
    assert x.tolist() == [0, 9, 9, 9, 9, 9]


@pytest.mark.parametrize("size", [6, 100_000])
def test_a_tensor_that_grows_leaves_its_views_valid(size):
    x = nt.arange(size)[2:]
    view, array, rows = x[:2], x.numpy(), iter(x)
    assert x.resize_(3 * size)[: size - 2].tolist() == list(range(2, size))
    assert (x.storage_offset(), len(x.untyped_storage())) == (2, 8 * (3 * size + 2))
    x.fill_(-1)
    nt.full((size,), -2)  # it would take the old block, if that had been freed
    assert (view.tolist(), array[0], next(rows)) == ([2, 3], 2, 2)


def test_any_view_stays_inside_its_storage():
    x = nt.arange(6)
    for view in (x[::-1], x[:0], x[::-1][6:], x[5].expand(9), x.as_strided([0], [1], 50)):
        end = view.resize_(8).fill_(1).storage_offset() + 8
        assert 8 <= end <= len(view.untyped_storage()) // 8
    assert x.tolist() == [0, 1, 2, 3, 4, 5]


def test_borrowed_memory_shrinks_and_does_not_grow():
    array = np.arange(4)
    array.flags.writeable = False
    x = nt.from_numpy(array)
    with pytest.raises(RuntimeError, match="not resizable"):
        x.resize_(5)
    for view in (x.resize_(2).resize_(2, 2), nt.tensor(0).set_(x.untyped_storage())):
        with pytest.raises(RuntimeError, match="read-only"):
            view.zero_()


@pytest.mark.parametrize(
    "code",
    [
        *("resize_(-1)", "resize_(2**61)", "resize_(2**62, 4)", "set_([1])", "set_(y.float())"),
        *("resize_(3, memory_format=nt.channels_last)", "set_(y, 1)", "set_(y, 1, [4])"),
        *(
            "set_(y, -1, [1])",
            "set_(y, 0, [2], [4])",
            "set_(y, 0, [2], [-1])",
            "set_(y, 0, [2], [])",
        ),
        *("set_(y.untyped_storage(), 4, [])", "set_(y[::2], 0, [1])"),
    ],
)
def test_a_bad_call_changes_nothing(code):
    x = nt.arange(3)
    with pytest.raises((RuntimeError, TypeError)):
        eval(f"x.{code}", {"nt": nt, "x": x, "y": nt.arange(4)})
    assert x.tolist() == [0, 1, 2]


def test_set():
    x, y = nt.tensor(0), nt.arange(6)
    assert x.set_(y[::2]).is_set_to(y[::2])
    assert not x.is_set_to(y)
    assert x.set_(y.untyped_storage(), 1, (2, 2), (1, 3)).tolist() == [[1, 4], [2, 5]]
    assert (x.set_().shape, len(y)) == ((0,), 6)


def test_under_compile():
    def reshuffle(x):
        y = x + 1
        doubled, first = y * 2, y[:5]
        y.resize_(len(x) + 1)[-1] = 7
        tripled = x * 3
        x.set_(y * 5)
        return doubled, first, y, tripled, x

    pairs = (run(nt.arange(200_000.0)) for run in (reshuffle, nt.compile(reshuffle)))
    assert all(map(nt.equal, *pairs))


def test_a_file_maps_as_a_storage_whose_slices_share_it(tmp_path):
    (path := tmp_path / "bytes").write_bytes(bytes([9, 1, 0, 2, 0, 9]))
    storage = nt.UntypedStorage.from_file(str(path), nbytes=5)
    words = nt.asarray(storage[1:9], dtype=nt.int16)
    assert (words.tolist(), len(storage[4:2])) == ([1, 2], 0)
    words.zero_()
    assert (storage[1], storage[0], path.read_bytes()[1]) == (0, 9, 1)
    with pytest.raises(RuntimeError, match="does not hold 7 bytes"):
        nt.UntypedStorage.from_file(str(path), nbytes=7)
