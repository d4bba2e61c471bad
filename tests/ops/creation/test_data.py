"""Tensors from numbers, lists, arrays and buffers."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op
from ...support import calls


def test_tensor_copies_and_infers_the_dtype():
    check_op("tensor", [[1, 2], [3, 4]], gives=np.int64([[1, 2], [3, 4]]))
    check_op("tensor", [True, 2.5], gives=np.float32([1, 2.5]))
    check_op("Tensor.new_tensor", np.zeros(1, np.float32), [1, 2], gives=np.float32([1, 2]))
    array = np.zeros(2)
    assert not np.shares_memory(nt.tensor(array).numpy(), array)


@pytest.mark.parametrize(
    "share",
    [
        lambda array: nt.as_tensor(array),
        lambda array: nt.from_numpy(array),
        lambda array: nt.frombuffer(array.data, dtype=nt.int64),
    ],
)
def test_memory_is_shared(share):
    array = np.int64([1, 2, 3])
    share(array)[1] = 9
    assert array.tolist() == [1, 9, 3]


def test_part_of_a_buffer():
    assert nt.frombuffer(bytes(range(8)), dtype=nt.uint8, count=2, offset=3).tolist() == [3, 4]


@pytest.mark.parametrize(
    "work",
    [
        lambda array: nt.tensor([[array] * 2] * 2),
        lambda array: nt.tensor([array] * 2, dtype=nt.int16),
    ],
)
def test_no_call_is_made_for_each_row(work):
    array = nt.rand(10_000, 4).numpy() + 1
    assert calls(lambda: work(array)) < 2000


@pytest.mark.parametrize("dtype", [None, nt.bool, nt.uint8, nt.int64, nt.bfloat16, nt.cfloat])
@pytest.mark.parametrize("kinds", ["ff", "ee", "?B", "qf", ("i4", ">f8"), "FF"], ids=str)
@pytest.mark.parametrize("scale", [1, -1, 1000, np.nan])
def test_a_list_of_arrays_is_the_list_of_their_numbers(kinds, dtype, scale):
    def outcome(data):
        try:
            return repr(nt.tensor(data, dtype=dtype))
        except (TypeError, ValueError, RuntimeError) as error:
            return type(error)

    with np.errstate(all="ignore"):
        arrays = [(np.arange(6).reshape(3, 2).T * 1.5 * scale).astype(kind) for kind in kinds]
    assert outcome([arrays]) == outcome([[[list(row) for row in each] for each in arrays]])


def test_arrays_of_different_shapes_are_ragged():
    with pytest.raises(ValueError, match="length 3 at dim 2"):
        nt.tensor([np.ones((2, 3)), np.ones((2, 4))])


def test_asarray_shares_unless_it_must_copy():
    array, raw = np.float32([1, 2]), bytearray([3, 4])
    shared, copied = nt.asarray(array, copy=False), nt.asarray(array, copy=True)
    buffered = nt.asarray(raw, dtype=nt.uint8)
    array[0] = raw[0] = 9
    assert [x.tolist() for x in (shared, copied, buffered)] == [[9, 2], [1, 2], [9, 4]]
    for data, dtype in (array, nt.float64), ([1], None):
        with pytest.raises(ValueError, match="needs a copy"):
            nt.asarray(data, dtype=dtype, copy=False)


def test_unreadable_data_raises_what_pytorch_does():
    class Unreadable:
        def __len__(self):
            return 1

        def __getitem__(self, index):
            raise KeyError(index)

    with pytest.raises(ValueError, match="could not read a Unreadable by position"):
        nt.tensor(Unreadable())
    with pytest.raises(ValueError, match="a list does not have the buffer protocol"):
        nt.frombuffer([1], dtype=nt.uint8)
    with pytest.raises(RuntimeError, match="needs a copy"):
        nt.asarray(np.float64(1), copy=False)
    for construct in nt.Tensor, nt.ones(1).new:
        with pytest.raises(RuntimeError, match="takes no device"):
            construct(nt.ones(1), device="cpu")
