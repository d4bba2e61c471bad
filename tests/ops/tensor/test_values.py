"""A tensor's values as NumPy's and Python's own."""

import gc
import operator

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op


def test_as_python_numbers():
    x = nt.tensor([[2.5]])
    assert (x.item(), float(x), int(x), complex(x), x.tolist()) == (2.5, 2.5, 2, 2.5 + 0j, [[2.5]])
    assert (bool(x), bool(nt.tensor(0)), "abc"[nt.tensor(1)]) == (True, False, "b")


@pytest.mark.parametrize(
    ("convert", "error"), [(bool, RuntimeError), (float, ValueError), (operator.index, TypeError)]
)
def test_several_elements_are_no_number(convert, error):
    with pytest.raises(error, match=r"one value|one element|single element"):
        convert(nt.tensor([1, 2]))


def test_arrays_share_the_memory():
    x = nt.zeros(3)
    x.numpy()[0], np.asarray(x)[1], np.array(x)[2] = 1, 2, 3
    assert x.tolist() == [1, 2, 0]


@pytest.mark.parametrize("size", [4, 100_000])
def test_an_array_keeps_its_tensors_memory(size):
    array = nt.full((size,), 7.0).numpy()
    gc.collect()
    others = [nt.full((size,), 1.0) for _ in range(4)]
    assert (array == 7).all()
    assert array.ctypes.data not in [other.data_ptr() for other in others]


def test_is_nonzero():
    check_op("is_nonzero", np.array([[0.5]]), gives=True)
    with pytest.raises(RuntimeError, match="ambiguous"):
        nt.ones(2).is_nonzero()


def test_apply():
    x = nt.arange(4).view(2, 2).T
    assert x.apply_(lambda value: value * value) is x
    with pytest.raises(TypeError, match="apply_"):
        x.apply_(lambda value: value or None)
    assert x.tolist() == [[0, 4], [1, 9]]


def test_map(torch):
    x, row = torch.arange(6.0).view(2, 3), torch.tensor([1.0, 2, 3])
    assert x.map_(row, lambda a, b: a * b) is x
    assert x.map2_(row, row[:1], lambda a, b, c: a - b + c).tolist() == [[0, 1, 4], [3, 7, 13]]
    with pytest.raises(RuntimeError):
        x.map_(torch.ones(4), max)
