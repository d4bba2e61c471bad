"""Power pools, fractional pools, unpooling, and the other spellings of pools and resizes."""

import math

import numpy as np
import pytest

import numbatensor as nt
from numbatensor.nn import functional as F

from ...forms import check_op

ROW = np.float32([3, 4, 12, 5])


def spread(values, dims, dtype=np.float32):
    """One channel, whose only long dimension is the last."""
    return np.array(values, dtype).reshape(*[1] * dims, -1)


@pytest.mark.parametrize("dims", [1, 2, 3])
def test_pools_and_unpools(dims):
    x, window = spread(ROW, dims), (*[1] * (dims - 1), 2)
    found = spread([4, 12], dims), spread([1, 2], dims, np.int64)
    check_op(f"nn.functional.lp_pool{dims}d", x, 2, window, gives=spread([5, 13], dims))
    check_op(f"nn.functional.lp_pool{dims}d", -x, math.inf, window, gives=found[0])
    check_op(f"max_pool{dims}d", x, window, gives=found[0])
    check_op(f"nn.functional.max_pool{dims}d_with_indices", x, window, gives=found)
    check_op(f"nn.functional.adaptive_max_pool{dims}d_with_indices", x, window, gives=found)
    check_op(f"nn.functional.max_unpool{dims}d", *found, window, gives=spread([0, 4, 12, 0], dims))


def test_signals_at_the_top_level():
    found = np.float32([[4, 12]]), np.int64([[1, 2]])
    for name in "max_pool1d_with_indices", "adaptive_max_pool1d":
        check_op(name, ROW[None], 2, gives=found)
    for name in "avg_pool1d", "adaptive_avg_pool1d":
        check_op(name, ROW[None], 2, gives=[[3.5, 8.5]])


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize(("phase", "indices"), [(0.25, [1, 2, 4]), (0.5, [1, 3, 4])])
def test_the_phase_places_the_fractional_windows(dims, phase, indices):
    x, lead = spread(range(5), dims), [1] * (dims - 1)
    sizes, phases = ((*lead, 2), (*lead, 3)), np.full((1, 1, dims), phase, np.float32)
    name, maxima = f"nn.functional.fractional_max_pool{dims}d", spread(indices, dims)
    check_op(name, x, *sizes, _random_samples=phases, gives=maxima)
    both = maxima, maxima.astype(np.int64)
    check_op(f"{name}_with_indices", x, *sizes, _random_samples=phases, gives=both)


def test_unpooling_checks_its_size_and_its_indices():
    maxima, indices = nt.ones(1, 2), nt.tensor([[0, 4]])
    assert F.max_unpool1d(maxima, indices, 2, output_size=[5]).tolist() == [[1, 0, 0, 0, 1]]
    with pytest.raises(RuntimeError, match="index is outside"):
        F.max_unpool1d(maxima, indices, 2)
    with pytest.raises(ValueError, match="less than a stride"):
        F.max_unpool1d(maxima, indices, 2, output_size=[6])


def test_the_old_names_of_interpolate():
    x = spread([0, 3], 3)
    for name in "upsample", "upsample_nearest":
        check_op(f"nn.functional.{name}", x, (1, 4), gives=spread([0, 0, 3, 3], 3))
    check_op("nn.functional.upsample_bilinear", x, (1, 4), gives=spread([0, 1, 2, 3], 3))


def test_convolutions_and_padding_at_the_top_level():
    x, taps, bias = spread(ROW, 2), spread([1, -1], 2), np.float32([10])
    check_op("convolution", x, taps, bias, [2], [0], [1], False, [0], 1, gives=[[[9, 17]]])
    check_op("convolution", x, taps, None, [1], [0], [1], True, [0], 1, gives=[[[3, 1, 8, -7, -5]]])
    for prefix in "nn.functional.", "":
        check_op(f"{prefix}conv_tbc", x.T, taps.T, bias, gives=[[[9]], [[2]], [[17]]])
    check_op("constant_pad_nd", ROW, [1, -2], 7, gives=[7, 3, 4])
