"""Fourier transforms, against NumPy."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose

import numbatensor as nt

from ...forms import check_op

SIGNAL = np.float32([1, 2, 0, -1, 3, 0.5, -2, 1])


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft"])
def test_every_form(name):
    check_op(f"fft.{name}", SIGNAL, gives=getattr(np.fft, name)(SIGNAL))


@pytest.mark.parametrize("norm", [None, "forward", "ortho"])
@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft"])
@pytest.mark.parametrize("private", [True, False], ids=["ufuncs", "public functions"])
def test_transforms(monkeypatch, private, name, norm):
    assert np.fft._pocketfft_umath, "without it, float32 takes three times as long"
    if not private:
        monkeypatch.delattr(np.fft, "_pocketfft_umath")
    nt.set_num_threads(3)
    array = np.random.default_rng(0).normal(size=(2, 1700, 120)).astype(np.float32)
    for points in (None, 77, 128):
        expected = getattr(np.fft, name)(array.astype(np.float64), points, norm=norm)
        found = getattr(nt.fft, name)(nt.from_numpy(array), points, norm=norm)
        assert_allclose(found, expected, atol=2e-6 * abs(expected).max())


def test_stft():
    window = np.float32([0, 0.5, 1, 0.5])
    frames = sliding_window_view(np.pad(SIGNAL, 2, "reflect"), 4)[::2] * window
    check_op("stft", SIGNAL, 4, 2, window=window, return_complex=True, gives=np.fft.rfft(frames).T)


@pytest.mark.parametrize("hop", [2, 3])
def test_istft_undoes_stft(hop):
    signal, window = np.tile(SIGNAL, 4), nt.hann_window(8)
    spectrum = nt.tensor(signal).stft(8, hop, window=window, return_complex=True)
    check_op("istft", spectrum, 8, hop, window=window, length=32, gives=signal)
