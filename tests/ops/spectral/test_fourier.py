"""Fourier transforms, against NumPy."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose

import numbatensor as nt

from ...forms import check_op
from ...support import guarded, random_shape, strided

NAMES = "fft", "ifft", "rfft", "irfft"
SIGNAL = np.float32([1, 2, 0, -1, 3, 0.5, -2, 1])


@pytest.mark.parametrize("name", NAMES)
def test_every_form(name):
    check_op(f"fft.{name}", SIGNAL, gives=getattr(np.fft, name)(SIGNAL))


def assert_transforms(name, array, *arguments):
    found = getattr(nt.fft, name)(nt.from_numpy(array), *arguments)
    expected = getattr(np.fft, name)(array.astype(np.result_type(array, np.float64)), *arguments)
    tolerance = 8 * np.finfo(array.dtype).eps * abs(expected).max()
    assert_allclose(found, expected, 0, tolerance, err_msg=f"{array.shape} {arguments}")


@pytest.mark.parametrize("name", NAMES)
def test_every_length(rng, name):
    for points in [*range(1, 140), 202, 254, 262, 400, 509, 997, 1024, 1331, 1994, 4096]:
        lines = guarded(rng, (9, points), np.float32 if name == "rfft" else np.complex64)
        assert_transforms(name, lines - 1000, points)


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64, np.complex128])
def test_transforms_of_any_layout(rng, dtype):
    nt.set_num_threads(3)
    for _ in range(250):
        shape = random_shape(rng, rng.choice([30, 1000, 60_000]))
        array, base = strided(rng, shape, dtype, broadcast=True, unaligned=True)
        base[...] = base - 1000 + (0 if base.dtype.kind == "f" else 1j * (base.real % 97))
        name = rng.choice([each for each in NAMES if each != "rfft" or base.dtype.kind == "f"])
        dim, norm = rng.randrange(len(shape)), rng.choice([None, "forward", "ortho"])
        points = rng.choice([shape[dim], shape[dim], rng.randint(1, 2 * shape[dim] + 1)])
        assert_transforms(name, np.broadcast_to(array, shape), points, dim, norm)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("points", [8191, 10_007 * 2, 3**10, 48_000, 1 << 17])
def test_long_transforms(rng, name, points):
    for length, norm in ((points, None), (points // 3, "ortho"), (points + 5, "forward")):
        lines = guarded(rng, (length, 2), np.float32) - 1000
        assert_transforms(
            name, lines if name == "rfft" else lines + 1j * lines[::-1], points, 0, norm
        )


@pytest.mark.parametrize("points", [8, 9, 262, 997])
def test_lines_do_not_meet(points):
    lines = nt.zeros(16, points)
    lines[0], lines[2], lines[5] = nt.nan, 1e30, nt.inf
    assert not nt.fft.rfft(lines)[[1, 3, 4, *range(6, 16)]].any()


@pytest.mark.parametrize("points", [8, 9, 262, 997])
def test_the_mean_of_real_numbers_is_real(points):
    assert not nt.fft.rfft(nt.rand(3, points))[:, 0].imag.any()


def test_stft():
    window = np.float32([0, 0.5, 1, 0.5])
    frames = sliding_window_view(np.pad(SIGNAL, 2, "reflect"), 4)[::2] * window
    check_op("stft", SIGNAL, 4, 2, window=window, return_complex=True, gives=np.fft.rfft(frames).T)


@pytest.mark.parametrize("hop", [2, 3])
def test_istft_undoes_stft(hop):
    signal, window = np.tile(SIGNAL, 4), nt.hann_window(8)
    spectrum = nt.tensor(signal).stft(8, hop, window=window, return_complex=True)
    check_op("istft", spectrum, 8, hop, window=window, length=32, gives=signal)


@pytest.mark.parametrize("points", [8, 97, 1001, 16_384, 20_011, 3**10])
def test_irfft_ignores_the_imaginary_parts_that_must_be_zero(points):
    spectrum = np.ones(points // 2 + 1, np.complex64)
    spectrum.imag[0] = np.nan
    spectrum.imag[-1] = 0 if points % 2 else np.inf
    found = nt.fft.irfft(nt.from_numpy(spectrum), points)
    np.testing.assert_allclose(found, np.eye(1, points)[0], atol=1e-5)
    assert np.isnan(spectrum.imag[0])
