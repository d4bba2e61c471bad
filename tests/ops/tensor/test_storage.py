import gc
import weakref

import numpy as np
import pytest

import numbatensor as nt


def test_resizing_within_the_storage_keeps_the_views(on):
    x = nt.arange(6, device=on.name)
    part = x[1:2]
    assert part.resize_(2, 2) is part
    assert part.resize_as_(nt.empty(5)).fill_(9).shape == (5,)
    assert nt.resize_as_(nt.empty(1), part).shape == (5,)
    assert x.tolist() == [0, 9, 9, 9, 9, 9]


@pytest.mark.parametrize("size", [6, 100_000])
def test_views_follow_a_tensor_that_grows(torch, size):
    x = torch.arange(size)[2:]
    view, words, storage = x[:2], x.view(torch.int32), x.untyped_storage()
    parameter = torch.nn.Parameter(x, requires_grad=False)
    assert x.resize_(3 * size)[: size - 2].tolist() == list(range(2, size))
    assert (x.storage_offset(), len(storage)) == (2, 8 * (3 * size + 2))
    x.fill_(-1)
    assert (view.tolist(), words[0], parameter[0]) == ([-1, -1], -1, -1)
    assert view.untyped_storage() is storage


@pytest.mark.parametrize("size", [6, 100_000])
@pytest.mark.parametrize(
    "export", [nt.Tensor.numpy, np.from_dlpack, lambda x: x.untyped_storage()[:]]
)
def test_what_is_no_tensor_keeps_the_old_memory(size, export):
    x = nt.ones(8 * size, dtype=nt.uint8)
    exported = export(x)
    x.resize_(24 * size).fill_(2)
    nt.full((8 * size,), 3, dtype=nt.uint8)  # it would take the old block, if that had been freed
    assert set(exported.tolist()) == {1}


@pytest.mark.filterwarnings("ignore:.*resized")
@pytest.mark.parametrize(
    "code",
    [
        "torch.add(source, 0, out=out)",
        "torch.cat([source[:4], source[4:]], out=out)",
        "torch.index_select(source, 0, torch.arange(6), out=out)",
        "torch.cumsum(source[:, None], 1, out=out)",
    ],
)
def test_views_follow_an_output_that_grows(torch, code):
    x = torch.zeros(4, dtype=torch.int64)
    out, storage = x[1:2], x.untyped_storage()
    eval(code, {"torch": torch, "source": torch.arange(1, 7), "out": out})
    assert (x.tolist(), out.flatten().tolist()) == ([0, 1, 2, 3], [1, 2, 3, 4, 5, 6])
    assert (out._base is x, out.storage_offset(), len(storage)) == (True, 1, 7 * 8)


@pytest.mark.filterwarnings("ignore:.*resized")
def test_an_output_that_grows_over_its_source_reads_that_first():
    x = nt.arange(4)
    assert nt.cat([x, x], out=x[2:]).tolist() == [0, 1, 2, 3] * 2
    assert x.tolist() == [0, 1, 0, 1]


def test_an_output_does_not_grow_if_the_op_fails():
    x = nt.arange(2)
    with pytest.raises(IndexError):
        nt.index_select(x, 0, nt.tensor([0, 1, 2]), out=x[:0])
    assert (x.tolist(), len(x.storage())) == ([0, 1], 2)


def test_an_output_that_leaves_borrowed_memory_lets_go_of_it():
    array = np.arange(2)
    out, reference = nt.from_numpy(array)[:0], weakref.ref(array)
    del array
    assert nt.add(nt.arange(3), 1, out=out).tolist() == [1, 2, 3]
    assert reference() is None


@pytest.mark.parametrize("code", ["view.data = y", "view.set_(y)", "view.set_()"])
def test_a_view_that_takes_other_memory_lets_go_of_its_base(code):
    view = nt.arange(4)[1:]
    reference = weakref.ref(view._base)
    exec(code, {"view": view, "y": nt.arange(2)})
    assert reference() is None


def test_a_view_that_the_collector_cannot_see_stays_valid():
    x = nt.ones(100_000)
    view = x[:3]
    gc.freeze()
    try:
        x.resize_(200_000).zero_()
    finally:
        gc.unfreeze()
    nt.full((100_000,), 3.0)
    assert view.tolist() == [1, 1, 1]


def test_the_heap_is_seldom_searched(monkeypatch):
    searches, search = [], gc.get_referrers
    monkeypatch.setattr(gc, "get_referrers", lambda *these: searches.append(1) or search(*these))
    nt.ones(3).resize_(9).resize_(99)
    nt.ones(4).view(2, 2).resize_(9)
    assert not searches
    x = nt.zeros(100, dtype=nt.int16)
    view = x[:1]
    for size in range(101, 1000):
        x.resize_(size)[-1] = size
    assert (x[100:].tolist(), view.data_ptr()) == (list(range(101, 1000)), x.data_ptr())
    assert len(x.untyped_storage()) == 2 * 999
    assert len(searches) <= 6


def test_any_view_stays_inside_its_storage():
    for code in "x[::-1]", "x[:0]", "x[::-1][6:]", "x[5].expand(9)", "x.as_strided([0], [1], 50)":
        x = nt.arange(6)
        view = eval(code)
        end = view.resize_(8).fill_(1).storage_offset() + 8
        assert 8 <= end <= len(x.untyped_storage()) // 8
        assert x.tolist() == [k if k < view.storage_offset() else 1 for k in range(6)]


def test_an_empty_view_of_borrowed_memory_leaves_it_to_grow():
    array = np.arange(2)
    assert nt.from_numpy(array)[:0].resize_(3).fill_(7).tolist() == [7, 7, 7]
    assert array.tolist() == [0, 1]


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

    pairs = (run(nt.arange(400_000.0)) for run in (reshuffle, nt.compile(reshuffle)))
    assert all(map(nt.equal, *pairs))


@pytest.mark.filterwarnings("ignore:.*resized")
def test_pending_views_follow_an_output():
    def grow(x):
        y = x + 1
        first, doubled = y[:5], y * 2
        nt.cat([x, x], out=y)
        return first, doubled, y

    pairs = (run(nt.arange(400_000.0)) for run in (grow, nt.compile(grow)))
    assert all(map(nt.equal, *pairs))


def test_pending_views_follow_too():
    def grow(x):
        y = x + 1
        first, doubled = y[:5], y * 2
        y.resize_(2 * len(x)).zero_()
        tripled = x * 3
        x.untyped_storage().resize_(0)
        return first, doubled, tripled

    pairs = (run(nt.arange(400_000.0)) for run in (grow, nt.compile(grow)))
    assert all(map(nt.equal, *pairs))
