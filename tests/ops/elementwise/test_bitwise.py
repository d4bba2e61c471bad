"""Logic, on whole elements and on their bits."""

import numpy as np
import pytest

from ...forms import check_op

A, B = np.int64([[12, -7, 0, 0, 5], [10, 3, 2, 0, 0]])


@pytest.mark.parametrize("name", ["logical_not", "bitwise_not"])
def test_of_one_operand(name):
    check_op(name, A, gives=getattr(np, name)(A))


@pytest.mark.parametrize(
    "name",
    [
        *("logical_and", "logical_or", "logical_xor", "bitwise_and", "bitwise_or", "bitwise_xor"),
        *("bitwise_left_shift", "bitwise_right_shift"),
    ],
)
def test_of_two_operands(name):
    check_op(name, A, B, gives=getattr(np, name)(A, B))
