"""`pad_sequence`."""

import pytest


def test_sequences_are_filled_up_to_the_longest(torch):
    pad, rows = torch.nn.utils.rnn.pad_sequence, [torch.tensor([1, 2, 3]), torch.tensor([4])]
    assert pad(rows).tolist() == [[1, 4], [2, 0], [3, 0]]
    assert pad(rows, True, -1, "left").tolist() == [[1, 2, 3], [-1, -1, 4]]
    wide = pad([torch.ones(0, 2), torch.ones(1, 2)])
    assert (wide.tolist(), wide.is_contiguous()) == ([[[0, 0], [1, 1]]], True)
    for bad in [[]], [[torch.ones(1, 2), torch.ones(1, 3)]], [rows, True, 0, "middle"]:
        with pytest.raises(RuntimeError):
            pad(*bad)
