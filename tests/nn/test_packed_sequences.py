"""Packing and unpacking of sequences."""

import pickle

import pytest

import numbatensor as nt
from numbatensor.nn.utils import rnn

LISTS = [[1], [2, 3, 4], [5, 6]]
PADDED = nt.tensor([[1, 0, 0], [2, 3, 4], [5, 6, 0]])


def test_packing_sorts_and_padding_restores():
    packed = rnn.pack_padded_sequence(PADDED, [1, 3, 2], batch_first=True, enforce_sorted=False)
    assert [each.tolist() for each in packed] == [
        [2, 5, 1, 3, 6, 4],
        [3, 2, 1],
        [1, 2, 0],
        [2, 0, 1],
    ]
    padded, lengths = rnn.pad_packed_sequence(packed, True, -1, total_length=4)
    assert padded.tolist() == [[1, -1, -1, -1], [2, 3, 4, -1], [5, 6, -1, -1]]
    assert lengths.tolist() == [1, 3, 2]
    assert rnn.invert_permutation(packed.unsorted_indices).equal(packed.sorted_indices)


def test_lists_go_there_and_back():
    for lists, is_sorted in (LISTS, False), (LISTS[1:], True):
        packed = rnn.pack_sequence(list(map(nt.tensor, lists)), is_sorted)
        assert (packed.sorted_indices is None) == is_sorted
        assert [each.tolist() for each in rnn.unpack_sequence(packed)] == lists
    assert [x.tolist() for x in rnn.unpad_sequence(PADDED, nt.tensor([1, 3, 2]), True)] == LISTS


def test_a_packed_sequence_converts_only_its_data():
    packed = rnn.PackedSequence(nt.ones(3), nt.tensor([2, 1]), nt.tensor([1, 0]))
    assert packed.float() is packed.cpu() is packed and not packed.is_cuda
    assert (packed.long().data.dtype, packed.double().sorted_indices.dtype) == (nt.int64, nt.int64)
    assert [each.device.type for each in packed.to("meta")] == ["meta", "cpu", "meta", "meta"]
    for copy in pickle.loads(pickle.dumps(packed)), type(packed)(each for each in packed):
        assert type(copy) is rnn.PackedSequence and all(map(nt.equal, copy, packed))


def test_bad_lengths():
    for lengths, message in [
        ([3, 2], "a length for each"),
        ([3, 2, 0], "in 1..3"),
        ([4, 2, 1], "in 1..3"),
        ([1, 2, 3], "enforce_sorted=False"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            rnn.pack_padded_sequence(PADDED, lengths)
    with pytest.raises(ValueError, match="total_length is 2"):
        rnn.pad_packed_sequence(rnn.pack_padded_sequence(PADDED, [3, 1, 1]), total_length=2)
    with pytest.raises(RuntimeError, match="add up to"):
        rnn.pad_packed_sequence(rnn.PackedSequence(nt.ones(4), nt.tensor([2, 1])))
