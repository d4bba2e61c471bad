"""`interpolate`."""

import math
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt

from ...forms import check_op
from ...support import strided

F = nt.nn.functional


def test_doubling():
    image = np.float32([[[[0, 4], [8, 12]]]])
    check_op(
        "nn.functional.interpolate", image, scale_factor=2, gives=image.repeat(2, 2).repeat(2, 3)
    )
    check_op(
        "nn.functional.interpolate",
        image,
        (2, 4),
        mode="bilinear",
        gives=[[[[0, 1, 3, 4], [8, 9, 11, 12]]]],
    )


def test_a_ramp_stays_a_ramp_when_resampled(rng, on):
    for _ in on.rounds(30):
        side = int(on.numel(rng) ** 0.5 / 2) + 2
        shape = (
            rng.randint(1, 2),
            rng.choice([1, 3, 4]),
            rng.randint(2, side),
            rng.randint(2, side),
        )
        array, _ = strided(rng, shape, np.float32, unaligned=on.unaligned)
        array[...] = np.linspace(0, 1, shape[2])[:, None] + np.linspace(0, 8, shape[3])
        size = rng.randint(2, 2 * side), rng.randint(2, 2 * side)
        result = nt.nn.functional.interpolate(on.tensor(array), size, None, "bilinear", True)
        expected = np.linspace(0, 1, size[0])[:, None] + np.linspace(0, 8, size[1])
        assert_allclose(result.cpu(), np.broadcast_to(expected, result.shape), atol=1e-4)


def test_signals_and_volumes(on):
    signal = on.tensor(np.float32([[[0, 4, 8, 2]]]))
    interpolate = nt.nn.functional.interpolate
    assert_allclose(interpolate(signal, 3, mode="area").cpu(), [[[2, 6, 5]]])
    assert_allclose(interpolate(signal, 2, mode="linear").cpu(), [[[2, 5]]])
    volume = interpolate(signal.view(1, 1, 2, 2, 1), (1, 1, 2), mode="trilinear")
    assert_allclose(volume.cpu(), [[[[[3.5, 3.5]]]]])


def test_lanczos_keeps_a_flat_image():
    image = np.full((1, 1, 9, 9), 200, np.uint8)
    how = {"mode": "lanczos", "antialias": True}
    check_op("nn.functional.interpolate", image, 4, **how, gives=image[..., :4, :4])


def test_an_infinity_does_not_reach_the_last_element(on):
    result = F.interpolate(on.tensor(np.float32([[[1, 2, np.inf, 4]]])), 8, mode="linear")
    assert result.tolist() == [[[1, 1.25, 1.75, np.inf, np.inf, np.inf, np.inf, 4]]]


def dependence(old, new, reach, aligned, antialias):
    """Whether each output has a weight other than 0 for each input, in exact arithmetic."""
    matrix, half = np.zeros((new, old), bool), Fraction(1, 2)
    scale = Fraction(old - 1, max(new - 1, 1)) if aligned else Fraction(old, new)
    stretch = max(scale, 1) if antialias else 1
    for k in range(new):
        centre = scale * k if aligned else scale * (k + half) - half
        centre = max(centre, 0) if reach == 1 and not antialias else centre
        for source in range(old) if antialias else range(-reach, math.floor(centre) + reach + 1):
            distance = abs(source - centre) / stretch
            if distance == 0 or (distance < reach and distance.denominator > 1):
                matrix[k, min(max(source, 0), old - 1)] = True
    return matrix


@pytest.mark.parametrize(
    ("mode", "dims", "reach", "antialias"),
    [
        ("linear", 1, 1, False),
        ("bilinear", 2, 1, False),
        ("bilinear", 2, 1, True),
        ("bicubic", 2, 2, False),
        ("bicubic", 2, 2, True),
        ("lanczos", 2, 3, True),
        ("trilinear", 3, 1, False),
    ],
)
def test_nan_reaches_exactly_the_outputs_that_use_it(rng, on, mode, dims, reach, antialias):
    for _ in on.rounds(30):
        dtype = rng.choice([np.float16, np.float32, np.float64])
        # In a large image, the rounded coordinates of float32 can give a pixel a true weight.
        is_large = dtype is np.float64 and dims < 3 and on.large > 1000
        sides = [1, 2, 3, 5, 6, 9] + [15, 21, 45] * is_large
        old, new = ([rng.choice(sides) for _ in range(dims)] for _ in "on")
        shape = 1, rng.choice([1, 3, 20] if on.large > 1000 else [1, 3]), *old
        array = np.ones(shape, dtype)
        if rng.random() < 0.5:  # channels last
            array = np.moveaxis(np.moveaxis(array, 1, -1).copy(), -1, 1)
        if rng.random() < 0.3:
            array = array[..., ::-1]
        for _ in range(3):
            array[tuple(map(rng.randrange, shape))] = np.nan
        aligned = not antialias and rng.random() < 0.5
        expected = np.isnan(array)
        for sizes in zip(old, new):
            expected = np.tensordot(expected, dependence(*sizes, reach, aligned, antialias), (2, 1))
        result = F.interpolate(on.tensor(array), new, None, mode, aligned, antialias=antialias)
        assert_allclose(result.cpu(), np.where(expected, np.nan, 1), 3e-3)


@pytest.mark.parametrize(
    ("dtype", "mode", "old", "new", "output", "sources"),
    [
        ("float64", "nearest", 480, 224, 119, [255, 255, 255]),
        ("float32", "nearest", 480, 224, 119, [254, 254, 254]),
        ("float32", "nearest-exact", 2, 41, 20, [1, 0, 1]),  # a small image has a kernel of its own
        ("uint8", "nearest-exact", 2, 41, 20, [1, 0, 1]),
    ],
)
def test_the_nearest_pixel_at_a_tie(torch, dtype, mode, old, new, output, sources):
    for dims, source in enumerate(sources, 1):
        ramp = torch.arange(old).to(getattr(torch, dtype))[(None,) * (dims + 1)]
        result = torch.nn.functional.interpolate(ramp, (*[1] * (dims - 1), new), mode=mode)
        assert result.flatten()[output] == source


@pytest.mark.parametrize(("mode", "half"), [("nearest", 0), ("nearest-exact", 1)])
def test_the_nearest_pixel_of_float64_is_exact(rng, mode, half):
    for _ in range(300):
        old, new = rng.randint(1, 130), rng.randint(1, 130)
        result = F.interpolate(nt.arange(old, dtype=nt.float64)[None, None], new, mode=mode)
        assert_array_equal(result[0, 0], (2 * np.arange(new) + half) * old // (2 * new))


@pytest.mark.parametrize("mode", ["area", "bilinear", "bicubic"])
@pytest.mark.parametrize("shape", [(1, 300_000), (300_000, 1), (20, 30_000), (30_000, 20)])
def test_a_flat_image_stays_flat_however_far_it_shrinks(mode, shape):
    size = [length if length <= 20 else 2 for length in shape]
    result = F.interpolate(nt.full((1, 1, *shape), 0.1), size, mode=mode, antialias=mode != "area")
    assert_allclose(result, 0.1, 1e-6)
