"""Writes that overlap, and calls that must be refused without changing anything."""

import numpy as np
import pytest

import numbatensor as nt


def test_a_source_that_overlaps_is_read_first():
    a = nt.tensor([[1, 2], [5, 7]])
    assert a.add_(a.T).tolist() == [[2, 7], [7, 14]]
    a = nt.tensor([[1, 2, 3], [4, 5, 6]])
    a[:, :2] = a[:, :2].T
    assert a.tolist() == [[1, 4, 3], [2, 5, 6]]
    a = nt.arange(1, 9).view(2, 4)
    a[:, 1:] = a[:, :-1]
    assert a.tolist() == [[1, 1, 2, 3], [5, 5, 6, 7]]


def test_overlap_in_out_arguments():
    a = nt.arange(4)
    assert nt.cat([a[2:], a[:2]], out=a).tolist() == [2, 3, 0, 1]
    assert nt.gather(a, 0, a, out=a).tolist() == [0, 1, 2, 3]
    assert nt.where(a > 0, a[::-1], a[1], out=a).tolist() == [1, 2, 1, 0]
    assert a.sub_(a[0]).tolist() == [0, 1, 0, -1]


def test_overlap_between_dtypes_and_between_arrays():
    array = np.arange(5000, dtype=np.int32)
    nt.from_numpy(array)[1:].copy_(nt.from_numpy(array[:-1]))
    assert array.tolist() == [0, *range(4999)]
    wide = nt.arange(5000)
    wide.copy_(wide.view(nt.int32)[:5000])
    assert wide[::2].tolist() == list(range(2500))


def test_a_wider_source_that_reaches_into_the_destination():
    longs = nt.zeros(5000, dtype=nt.int64)
    floats = longs.view(nt.float32)[5000:].fill_(1)
    expected = floats + longs.clone()
    assert nt.equal(floats.add_(longs), expected)


def test_a_destination_that_overlaps_itself():
    base = nt.tensor([4.0, 4.0, 4.0, 4.0])
    for view in (base[:1].expand(3), base.unfold(0, 2, 1), base.as_strided((2, 2), (1, 1))):
        with pytest.raises(RuntimeError, match="more than one element"):
            view.add_(1)
    assert base.unfold(0, 2, 1).fill_(2).zero_().tolist() == [[0, 0]] * 3
    woven = nt.zeros(8).as_strided((3, 2), (2, 3))  # offsets 0 3 2 5 4 7: all distinct
    assert woven.add_(1).tolist() == [[1, 1]] * 3
    with pytest.raises(RuntimeError, match="more than one element"):
        nt.zeros(40).as_strided((4, 3), (4, 6)).add_(1)


WRITES = [
    lambda x: x.fill_(1),
    lambda x: x.add_(1),
    lambda x: x.mul_(nt.ones(3)),
    lambda x: x.copy_(nt.ones(3)),
    lambda x: x[1:].__setitem__(0, 1),
    lambda x: nt.neg(nt.ones(3), out=x),
    lambda x: nt.cat([nt.ones(3)], out=x),
    lambda x: nt.ones(2, out=x[:0]),
    lambda x: nt.index_select(nt.ones(3), 0, nt.arange(3), out=x),
]


@pytest.mark.parametrize("write", WRITES)
def test_read_only_memory_stays_so(write):
    x = nt.from_numpy(np.frombuffer(bytes(12), np.float32))
    with pytest.raises(RuntimeError, match="read-only"):
        write(x)
    assert x.tolist() == [0, 0, 0]
    assert not x.numpy().flags.writeable


def test_out_is_resized():
    out = nt.empty(0)
    assert nt.add(nt.ones(2, 3), 1, out=out) is out
    assert out.tolist() == [[2] * 3] * 2
    with pytest.warns(UserWarning, match="resized"):
        assert nt.cat([nt.ones(1)] * 2, out=out).tolist() == [1, 1]


def holding_itself():
    data = []
    data += [data, data]
    return data


REFUSED = [
    (RuntimeError, "expanded size", lambda x: nt.ones(2).expand(-3, 2)),
    (RuntimeError, "mismatch in length", lambda x: x.as_strided((2, 2), (1,))),
    (RuntimeError, "out of bounds", lambda x: x.as_strided((2, 2), (5, 1))),
    (RuntimeError, "out of bounds", lambda x: x.as_strided((2,), (2**63 - 1,))),
    (RuntimeError, "ambiguous", lambda x: nt.zeros(0, 5).view(-1, 0)),
    (RuntimeError, "invalid for input of size 6", lambda x: x.view(2**63 + 3, 2)),
    (RuntimeError, "at most 64 dimensions", lambda x: x[(None,) * 63]),
    (RuntimeError, "overflow", lambda x: nt.empty(2**61, dtype=nt.float64)),
    (RuntimeError, "overflow", lambda x: x[0, 0].expand(2**40, 2**40)),
    (MemoryError, "not enough memory", lambda x: x[0, 0].expand(2**55).contiguous()),
    (IndexError, "Dimension out of range", lambda x: x.transpose(0, 2)),
    (TypeError, "expected an integer", lambda x: (x.transpose(0, 1), x.transpose(0, 1.0))),
    (TypeError, "expected an integer", lambda x: (x.view((1, 6)), x.view((True, 6)))),
    (TypeError, "must be Tensor", lambda x: nt.transpose([1], 0, 0)),
    (IndexError, "out of bounds", lambda x: x.__setitem__((0, 3), 1)),
    (RuntimeError, "must match", lambda x: x.add_(nt.ones(2))),
    (RuntimeError, "doesn't match", lambda x: x.add_(nt.ones(2, 2, 3))),
    (RuntimeError, "must match", lambda x: x.copy_(nt.ones(3, 3))),
    (RuntimeError, "can't be cast", lambda x: x.mul_(1j)),
    (RuntimeError, "overflow", lambda x: x.fill_(1e40)),
    (RuntimeError, "overflow", lambda x: nt.where(x > 0, x.byte(), 300)),
    (RuntimeError, "must match", lambda x: nt.cat([x[:1], x[1:, :2]], out=x)),
    (TypeError, "element 1", lambda x: nt.cat([x, None])),
    (IndexError, "index 2 is out", lambda x: nt.index_select(-x, 0, nt.tensor([1, 2]), out=x)),
    (RuntimeError, "index 5 is out", lambda x: nt.gather(-x, 1, x.long(), out=x)),
    (RuntimeError, "index 0 is out", lambda x: x[:0].gather(0, nt.zeros(1, 1).long())),
    (ValueError, "hold itself", lambda x: nt.tensor(holding_itself())),
    (ValueError, "expected sequence of length 1", lambda x: nt.tensor([[1], [1, 2]])),
    (RuntimeError, "does not train", lambda x: setattr(x, "grad", x)),
]


@pytest.mark.parametrize(("error", "message", "call"), REFUSED)
def test_a_refused_call_says_why_and_changes_nothing(error, message, call):
    x = nt.arange(6.0).view(2, 3)
    with pytest.raises(error, match=message):
        call(x)
    assert x.tolist() == [[0, 1, 2], [3, 4, 5]]


def test_empty_and_zero_dim_operands():
    for shape in [(), (0,), (3, 0, 2)]:
        x = nt.ones(shape)
        results = x.clone(), x.half(), x + x, x * 2, nt.where(x > 0, x, 0), x.copy_(x), x.zero_()
        assert {result.shape for result in results} == {shape}
        assert nt.stack([x, x]).shape == (2, *shape)


def test_numbers_alone_resize_the_output():
    with pytest.warns(UserWarning, match="resized"):
        assert nt.add(1, 2, out=nt.zeros(3)).tolist() == 3
    assert nt.mul(3, 2, out=nt.zeros(())).tolist() == 6
