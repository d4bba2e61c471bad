"""`unfold` and `fold`."""

import numpy as np
from numpy.testing import assert_array_equal

import numbatensor as nt

from ...forms import check_op

IMAGE = np.float32([[[1, 2, 3], [4, 5, 6]]])
COLUMNS = np.float32([[1, 2], [2, 3], [4, 5], [5, 6]])


def test_blocks_become_columns_and_are_summed_back():
    check_op("nn.functional.unfold", IMAGE, 2, gives=COLUMNS)
    check_op("nn.functional.fold", COLUMNS, (2, 3), 2, gives=IMAGE * np.float32([1, 2, 1]))


def test_blocks_that_tile_an_image_restore_it(on):
    F, how = (
        nt.nn.functional,
        {"kernel_size": 2, "padding": 1, "stride": (2, 1), "dilation": (1, 3)},
    )
    image = on.tensor(IMAGE)
    assert_array_equal(F.fold(F.unfold(image, **how), (2, 3), **how).cpu(), IMAGE * [1, 0, 1])
