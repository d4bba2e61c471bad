"""Tensors, indices and assigned values from containers that are neither lists nor plain arrays."""

import array
import collections
import ctypes
import pickle

import numpy as np
import pytest

import numbatensor as nt

from ...support import calls


class Rows:
    """It has only the two methods, and never raises IndexError."""

    def __init__(self, items):
        self.items = items

    def __len__(self):
        return len(self.items)

    def __getitem__(self, position):
        return self.items[position % len(self.items)]


class Column:
    """Like a pandas Series: its subscripts are labels, and its array is read-only."""

    def __init__(self, values):
        self.values = np.array(values)
        self.values.flags.writeable = False

    def __array__(self, dtype=None, copy=None):
        return self.values

    def __len__(self):
        return len(self.values)

    def __getitem__(self, label):
        raise KeyError(label)


class Picture:
    def __init__(self, values):
        self.values = np.array(values)
        self.__array_interface__ = self.values.__array_interface__


def packed_field(values):
    records = np.zeros(len(values), [("flag", "u1"), ("value", "i4")])
    records["value"] = values
    return records["value"]


SOURCES = {
    "sequence": (Rows([2, 0]), nt.int64),
    "deque": (collections.deque([2, 0]), nt.int64),
    "range": (range(2, -1, -2), nt.int64),
    "__array__": (Column(np.int16([2, 0])), nt.int16),
    "__array_interface__": (Picture(np.int16([2, 0])), nt.int16),
    "objects": (np.array([2, 0], object), nt.int64),
    "objects by __array__": (Column(np.array([2, 0], object)), nt.int64),
    "big-endian": (np.array([2, 0], ">i2"), nt.int16),
    "packed field": (packed_field([2, 0]), nt.int32),
    "array.array": (array.array("h", [2, 0]), nt.int64),
    "ctypes": ((ctypes.c_int16 * 2)(2, 0), nt.int64),
    "big-endian ctypes": ((ctypes.c_int16.__ctype_be__ * 2)(2, 0), nt.int64),
    "strided memoryview": (memoryview(np.int16([2, 1, 0]))[::2], nt.int64),
    "only a buffer": (pickle.PickleBuffer(np.int16([2, 0])), nt.int64),
}
every_source = pytest.mark.parametrize(("data", "dtype"), SOURCES.values(), ids=SOURCES)


@every_source
def test_every_constructor_takes_it(data, dtype):
    for make in nt.tensor, nt.as_tensor:
        assert (make(data).tolist(), make(data).dtype) == ([2, 0], dtype)
    for make in nt.asarray, nt.Tensor, nt.ByteTensor, nt.ones(1).new_tensor, nt.ones(1).new:
        assert make(data).tolist() == [2, 0]
    assert nt.as_tensor(data).add_(1).tolist() == [3, 1]
    assert nt.tensor([data, [1, 1], data]).tolist() == [[2, 0], [1, 1], [2, 0]]
    assert nt.tensor(Rows([data, data])).dtype is dtype


@every_source
def test_it_is_an_index_and_a_value(data, dtype):
    x = nt.arange(6.0).view(2, 3)
    assert (x[1][data].tolist(), x[1, data].tolist()) == ([5, 3], [5, 3])
    x[0, data] = data
    x[1, 1:] = data
    assert x.tolist() == [[0, 1, 2], [3, 2, 0]]


def test_masks_and_integers_of_other_classes_are_indices():
    class One:
        def __index__(self):
            return 1

    x = nt.arange(3)
    assert (x[Column([True, False, True])].tolist(), x[One()].tolist()) == ([0, 2], 1)
    assert nt.tensor([Column(2), ctypes.c_int(3), One()], dtype=nt.int8).tolist() == [2, 3, 1]


def test_a_buffer_is_inferred_as_a_list_is_and_rounded_only_once():
    data = memoryview(np.full((2, 1), 0.1))
    assert nt.tensor(data).dtype is nt.tensor([data]).dtype is nt.float32
    assert nt.DoubleTensor(data).tolist() == nt.DoubleTensor([data])[0].tolist() == [[0.1], [0.1]]
    with pytest.raises(ValueError, match="overflows"):
        nt.tensor(array.array("Q", [1 << 63]))


def test_a_table_stored_by_columns_becomes_contiguous():
    assert nt.as_tensor(Column(np.ones((2, 3), order="F"))).is_contiguous()


@pytest.mark.parametrize("wrap", [Column, memoryview, lambda data: [Column(data)] * 2])
def test_no_call_is_made_for_each_element(wrap):
    data = wrap(np.ones(10_000))
    assert calls(lambda: nt.tensor(data)) < 2000


def test_asarray_shares_a_buffer_and_a_capsule():
    matrix, numbers = (ctypes.c_double * 2 * 1)((1, 2)), np.arange(2)
    nt.asarray(matrix, copy=False)[0, 1] = 9
    nt.asarray(numbers.__dlpack__(), copy=False)[1] = 9
    assert (list(matrix[0]), numbers.tolist()) == ([1, 9], [0, 9])
    assert nt.asarray(array.array("h", [257]), dtype=nt.uint8).tolist() == [1, 1]
    for data in Column([1]), packed_field([1, 2]):
        with pytest.raises(ValueError, match="needs a copy"):
            nt.asarray(data, copy=False)


@pytest.mark.parametrize(
    "data",
    [
        *[b"ab", "ab", {0: 1}, collections.UserDict({0: 1}), {1}, list, Column(["a"])],
        *[Column([None]), Rows([[1], [1, 2]]), [1, Column([1])], np.zeros(1, "u1,i4")],
    ],
    ids=lambda data: type(data).__name__,
)
def test_what_holds_no_block_of_numbers_is_refused(data):
    with pytest.raises((TypeError, ValueError, RuntimeError), match=r"tensor\(\)|can't convert"):
        nt.tensor(data)
    x = nt.ones(2)
    with pytest.raises((TypeError, ValueError, RuntimeError)):
        x[:] = data
    assert x.tolist() == [1, 1]


def test_a_sequence_that_holds_itself_is_refused():
    rows = Rows([])
    rows.items.append(rows)
    with pytest.raises(ValueError, match="too many dimensions"):
        nt.tensor(rows)
