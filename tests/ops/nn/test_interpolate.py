"""`interpolate`."""

import numpy as np
from numpy.testing import assert_allclose

import numbatensor as nt

from ...forms import check_op
from ...support import strided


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
