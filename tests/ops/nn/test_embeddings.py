"""Looking up rows, one by one and in bags."""

import numpy as np
import pytest

import numbatensor as nt
from numbatensor.nn import functional as F

from ...forms import assert_gives, check_op

TABLE = np.float32([[3, 4], [0, 1], [-6, 8], [2, -2]])
INDEX, OFFSETS = np.int64([0, 2, 1, 3, 3]), np.int64([0, 2, 2])


def test_embedding():
    index = INDEX[:4].reshape(2, 2)
    check_op("nn.functional.embedding", index, TABLE, gives=TABLE[index])
    check_op("embedding", TABLE, index, gives=TABLE[index])


def test_max_norm_shortens_only_the_rows_that_are_named():
    table = nt.tensor(TABLE)
    assert_gives(F.embedding(nt.tensor([0, 1]), table, max_norm=2.5), [[1.5, 2], [0, 1]])
    assert_gives(table, [[1.5, 2], [0, 1], [-6, 8], [2, -2]])
    assert nt.embedding_renorm_(table, nt.tensor([2, 2]), 7, 1)[2].tolist() == [-3, 4]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"mode": "sum"}, [[-3, 12], [0, 0], [4, -3]]),
        ({"mode": "max"}, [[3, 8], [0, 0], [2, 1]]),
        ({"padding_idx": -3}, [[-1.5, 6], [0, 0], [2, -2]]),
        ({"include_last_offset": True}, [[-1.5, 6], [0, 0]]),
        ({"mode": "sum", "per_sample_weights": INDEX.astype("f")}, [[-12, 16], [0, 0], [12, -11]]),
    ],
)
def test_bags(options, expected):
    check_op("nn.functional.embedding_bag", INDEX, TABLE, OFFSETS, gives=expected, **options)


def test_each_row_of_a_matrix_is_a_bag():
    index = INDEX[:4].reshape(2, 2)
    check_op("nn.functional.embedding_bag", index, TABLE, gives=TABLE[index].mean(1))


@pytest.mark.parametrize("offsets", [[1, 2], [0, 3, 2], [0, 6]])
def test_bad_offsets(offsets):
    with pytest.raises(RuntimeError, match="offsets must rise from 0 to at most 5"):
        F.embedding_bag(nt.tensor(INDEX), nt.tensor(TABLE), nt.tensor(offsets))


def test_an_index_out_of_range_is_reported_by_the_op_that_was_called():
    with pytest.raises(IndexError, match=r"^embedding\(\): index 3 is out of bounds"):
        nt.nn.functional.embedding(nt.tensor([[0, 3]]), nt.ones(3, 2))
