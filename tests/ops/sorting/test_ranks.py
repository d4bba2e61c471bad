"""Values chosen by their place in the order."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

A = np.float32([[3, 1, 3, 2, 1], [0, np.nan, -1, 4, 4]])


def test_places():
    check_op("kthvalue", A, 3, 1, True, gives=([[2], [4]], [[3], [3]]))
    check_op("mode", A, 1, True, gives=([[1], [4]], [[4], [4]]))
    check_op("nanmedian", A, 1, True, gives=([[2], [0]], [[3], [0]]))
    assert nt.tensor(A).nanmedian() == 2


@pytest.mark.parametrize("how", ["linear", "lower", "higher", "midpoint", "nearest"])
@pytest.mark.parametrize("name", ["quantile", "nanquantile"])
def test_quantiles(name, how):
    shares = np.float32([0, 0.3, 1])
    expected = getattr(np, name)(A, shares, 1, method=how, keepdims=True)
    check_op(name, A, shares, 1, True, interpolation=how, gives=expected.astype(np.float32))


@pytest.mark.parametrize("name", ["median", "nanmedian"])
def test_the_median_of_nothing(name):
    assert getattr(nt.empty(0), name)().isnan()
    for dtype in (nt.int32, nt.uint8, nt.int64):
        with pytest.raises(RuntimeError, match="empty"):
            getattr(nt.empty(0, dtype=dtype), name)()
