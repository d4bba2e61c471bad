"""Making indices."""

import numpy as np
import pytest

from ...forms import check_op


@pytest.mark.parametrize("name", ["tril_indices", "triu_indices"])
def test_triangles(name):
    check_op(name, 3, 4, 1, gives=np.stack(getattr(np, name)(3, 1, 4)))


def test_unravel_index():
    flat = np.int64([0, 7, 23])
    check_op("unravel_index", flat, (2, 3, 4), gives=np.unravel_index(flat, (2, 3, 4)))


def test_choices():
    a, b = np.int64([1, 2, 3]), np.int64([8, 9])
    check_op("cartesian_prod", a[:2], b, gives=[[1, 8], [1, 9], [2, 8], [2, 9]])
    check_op("combinations", a, gives=[[1, 2], [1, 3], [2, 3]])
    check_op("combinations", b, 2, True, gives=[[8, 8], [8, 9], [9, 9]])
