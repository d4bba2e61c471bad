"""Views with more dimensions, or of one common shape."""

import numpy as np
import pytest

from ...forms import check_op

ROW, COLUMN = np.int64([1, 2, 3]), np.int64([[4], [5]])


@pytest.mark.parametrize("name", ["atleast_1d", "atleast_2d", "atleast_3d"])
def test_at_least_so_many_dimensions(name):
    arrays = np.array(7), ROW, COLUMN
    check_op(name, *arrays, gives=getattr(np, name)(*arrays))
    check_op(name, ROW, gives=getattr(np, name)(ROW))


def test_a_common_shape():
    check_op("broadcast_shapes", (2, 1), 3, (4, 1, 1), gives=(4, 2, 3))
    check_op("broadcast_tensors", ROW, COLUMN, gives=np.broadcast_arrays(ROW, COLUMN))


@pytest.mark.parametrize("indexing", ["ij", "xy"])
def test_meshgrid(indexing):
    vectors = ROW, COLUMN[:, 0]
    check_op(
        "meshgrid", *vectors, indexing=indexing, gives=np.meshgrid(*vectors, indexing=indexing)
    )
