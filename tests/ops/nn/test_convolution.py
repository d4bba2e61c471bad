"""Convolutions."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_array_equal

import numbatensor as nt
from numbatensor._ops.nn import convolution

from ...forms import check_op


@pytest.mark.parametrize("dims", [1, 2, 3])
def test_a_difference_and_its_adjoint(dims):
    signal, taps, ones = np.float32([1, 4, 9, 16]), np.float32([-1, 1]), (None,) * (dims + 1)
    operands = signal[ones], taps[ones], np.float32([10])
    check_op(f"conv{dims}d", *operands, gives=np.float32([13, 15, 17])[ones])
    check_op(f"conv{dims}d", *operands, padding="same", gives=np.float32([13, 15, 17, -6])[ones])
    check_op(f"conv_transpose{dims}d", *operands, gives=np.float32([9, 7, 5, 3, 26])[ones])
    for name in (f"conv{dims}d", f"conv_transpose{dims}d"):
        tensors = list(map(nt.from_numpy, operands))
        assert getattr(nt.nn.functional, name)(*tensors).equal(getattr(nt, name)(*tensors))


@pytest.mark.parametrize("outs", [2, 9])
def test_channels_are_mixed(on, monkeypatch, outs):
    monkeypatch.setattr(convolution, "_MOST_COPIED", 150)  # so that the windows are cut up
    images = np.arange(80, dtype=np.float32).reshape(2, 2, 4, 5)
    weight = np.arange(outs * 8, dtype=np.float32).reshape(outs, 2, 2, 2) % 5
    expected = np.einsum("nchwij,ocij->nohw", sliding_window_view(images, (2, 2), (2, 3)), weight)
    assert_array_equal(nt.conv2d(on.tensor(images), on.tensor(weight)).cpu(), expected)


@pytest.mark.parametrize("stride", [2, 5])
def test_a_transposed_convolution_overlaps_its_filters(on, stride):
    signal, taps = np.float32([1, 2, 3]), np.arange(7, dtype=np.float32)
    spread = np.zeros(2 * stride + 1, np.float32)
    spread[::stride] = signal
    result = nt.conv_transpose1d(on.tensor(signal[None]), on.tensor(taps[None, None]), None, stride)
    assert_array_equal(result.cpu(), [np.convolve(spread, taps)])
