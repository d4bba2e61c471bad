"""Transforms of signals with Hermitian symmetry."""

import numpy as np
import pytest

from ...forms import check_op

REAL = np.float32([[1, 4, 2, 0], [3, -1, 5, 2], [0, 2, 2, 7]])
HALF = (REAL + 1j * REAL[::-1]).astype(np.complex64)


@pytest.mark.parametrize("norm", [None, "backward", "forward", "ortho"])
def test_each_is_numpys_along_the_last_dimension(norm):
    spectrum, half = np.fft.hfft(HALF, 5, norm=norm), np.fft.ihfft(REAL, norm=norm)
    check_op("fft.hfft", HALF, 5, norm=norm, gives=spectrum)
    check_op("fft.ihfft", REAL, norm=norm, gives=half)
    spectrum = np.fft.hfft(np.fft.fft(HALF.astype(complex), axis=0, norm=norm), 4, norm=norm)
    half = np.fft.ifft(half, axis=0, norm=norm)
    for end in "2", "n":
        check_op(f"fft.hfft{end}", HALF, (3, 4), norm=norm, gives=spectrum.astype(np.float32))
        check_op(f"fft.ihfft{end}", REAL, norm=norm, gives=half)
