"""`x[key]`, with integers, slices and lists."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import assert_gives

KEYS = [1, (0, -1), np.s_[:, 1:], np.s_[..., None, ::2], np.s_[::-1, [3, 0]], [1, 0], True]


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_reading_and_writing(key):
    array = np.arange(8, dtype=np.float32).reshape(2, 4)
    x = nt.tensor(array)
    assert_gives(x[key], array[key])
    x[key] = array[key] = -1
    assert_gives(x, array)


def test_nothing_can_be_deleted():
    with pytest.raises(TypeError, match="does not support deleting"):
        del nt.ones(2)[0]
