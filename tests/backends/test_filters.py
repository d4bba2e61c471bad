"""Random layouts through the CPU's filters, against NumPy. Their operands touch guard pages."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt
from numbatensor._dispatch.planning import prefer_decompositions

from ..support import guarded, strided

F = nt.nn.functional
every_float = pytest.mark.parametrize("dtype", [np.float32, np.float64])


def images(rng, dtype, least=1):
    """Rows of every length that the vector loops tell apart, and some enough for threads."""
    sides = [least + rng.choice([0, 1, 6, 8, 15, 31, 33, 64, 100, 200, 500]) for _ in range(2)]
    shape = rng.randint(1, 2), rng.choice([1, 3, 4, 9]), *sides
    if rng.random() < 0.3:
        return guarded(rng, (shape[0], *sides, shape[1]), dtype, True).transpose(0, 3, 1, 2)
    return strided(rng, shape, dtype, unaligned=True)[0]


@every_float
def test_pooling_and_depthwise_convolution(rng, dtype):
    for _ in range(40):
        array, (size, stride) = (
            images(rng, dtype, 5),
            ([rng.randint(1, 5) for _ in "hw"] for _ in "ks"),
        )
        blocks = sliding_window_view(array, size, (2, 3))[:, :, :: stride[0], :: stride[1]]
        tensor, channels = nt.from_numpy(array), array.shape[1]
        assert_array_equal(F.max_pool2d(tensor, size, stride), blocks.max((4, 5)))
        assert_allclose(F.avg_pool2d(tensor, size, stride), blocks.mean((4, 5)), 1e-6)
        weight, _ = strided(rng, (channels, 1, *size), dtype, unaligned=True)
        found = F.conv2d(tensor, nt.from_numpy(weight), None, stride, groups=channels)
        assert_allclose(found, np.einsum("nchwij,cij->nchw", blocks, weight[:, 0]), 1e-5)


@every_float
def test_resizing_pixels_is_resizing_their_planes(rng, dtype):
    for _ in range(40):
        shape = rng.randint(1, 2), rng.randint(2, 9), rng.choice([2, 7, 33, 300]), rng.randint(2, 8)
        array = guarded(rng, shape, dtype, True)[:, :, rng.randint(0, 1) :].transpose(0, 3, 1, 2)
        pixels, size = nt.from_numpy(array), [rng.choice([1, 5, 23, 70]) for _ in "hw"]
        mode = rng.choice(["nearest", "area", "bilinear", "bicubic"])
        options = {"mode": mode, "antialias": mode.startswith("bi") and rng.random() < 0.5}
        expected = F.interpolate(pixels.contiguous(), size, **options)
        assert_allclose(F.interpolate(pixels, size, **options), expected, 1e-5, 1e-4)


@every_float
def test_separable_windows(rng, dtype):
    """Padded, dilated and uneven ones, narrow and wide, on rows that are cropped or run upward."""
    for _ in range(60):
        shape = rng.randint(1, 3), rng.randint(1, 9), rng.choice([2, 7, 15, 17, 40, 70, 300, 2000])
        array = guarded(rng, shape, dtype, True)[:, :: rng.choice([1, -1]), rng.randint(0, 1) :]
        array[rng.randrange(shape[0]), 0, -1] = rng.choice([np.nan, np.inf, 0])
        tensor, size = nt.from_numpy(array), [rng.choice([1, 2, 5, 8, 23]) for _ in "hw"]
        maxima = means = array
        for dim, new in enumerate(size, 1):
            old = array.shape[dim]
            spans = [range(k * old // new, -(-(k + 1) * old // new)) for k in range(new)]
            maxima = np.stack([maxima.take(span, dim).max(dim) for span in spans], dim)
            means = np.stack([means.take(span, dim).mean(dim) for span in spans], dim)
        assert_array_equal(F.adaptive_max_pool2d(tensor, size), maxima)
        assert_allclose(F.adaptive_avg_pool2d(tensor, size), means, 1e-5)

        taps, stride, gap = rng.choice([1, 3, 5, 41]), rng.choice([1, 2, 3, 19]), rng.randint(1, 2)
        padded = np.pad(array, [(0, 0), (0, 0), (taps // 2,) * 2], constant_values=-np.inf)
        if (reach := (taps - 1) * gap + 1) <= padded.shape[2]:
            expected = sliding_window_view(padded, reach, 2)[:, :, ::stride, ::gap].max(3)
            assert_array_equal(F.max_pool1d(tensor, taps, stride, taps // 2, gap), expected)


@every_float
def test_convolution_and_its_transpose(rng, dtype):
    for _ in range(50):
        array, outs = images(rng, dtype, 5)[..., :40, :], rng.choice([1, 2, 4, 5, 9, 67])
        stride, pad, gap = ([rng.randint(low, 2) for _ in "hw"] for low in (1, 0, 1))
        stride[1] = rng.choice([*stride, 3, 7])
        weight, _ = strided(rng, (outs, array.shape[1], 2, 3), dtype, unaligned=True)
        bias = guarded(rng, (outs,), dtype, True)
        padded = np.pad(array, [(0, 0), (0, 0), *zip(pad, pad)]).astype(float)
        blocks = sliding_window_view(padded, (gap[0] + 1, 2 * gap[1] + 1), (2, 3), writeable=True)
        blocks = blocks[:, :, :: stride[0], :: stride[1], :: gap[0], :: gap[1]]
        found = F.conv2d(*map(nt.from_numpy, (array, weight, bias)), stride, pad, gap)
        expected = np.einsum("nchwij,ocij->nohw", blocks, weight, optimize=True)
        assert_allclose(found, expected + bias[:, None, None], 1e-5)

        spread, padded[...] = guarded(rng, found.shape, dtype, True), 0
        for i, j in np.ndindex(2, 3):
            blocks[..., i, j] += np.einsum(
                "nohw,oc->nchw", spread, weight[..., i, j], optimize=True
            )
        if min(reached := np.array(found.shape[2:]) - 1) > 4:
            height, width = reached * stride + [gap[0] + 1, 2 * gap[1] + 1] - pad
            operands = nt.from_numpy(spread), nt.from_numpy(weight)
            found = F.conv_transpose2d(*operands, None, stride, pad, dilation=gap)
            assert_allclose(found, padded[..., pad[0] : height, pad[1] : width], 1e-5)


@every_float
@pytest.mark.parametrize("mode", ["nearest", "bilinear", "bicubic"])
def test_warp(rng, dtype, mode):
    wild = [np.nan, np.inf, -np.inf, 1e30, -1e30, 2.0**31, -(2.0**32), 1, -1]
    for _ in range(60):
        array = images(rng, dtype)
        if mode != "bicubic" and rng.random() < 0.3:
            array = strided(rng, (2, 2, *[rng.randint(1, 6) for _ in "dhw"]), dtype)[0]
        dims, padding = array.ndim - 2, rng.choice(["zeros", "border", "reflection"])
        # The points are pixels' centres, where every mode gives that pixel; some are then spoilt.
        shape = len(array), *[1] * (dims - 1), rng.choice([1, 7, 300, 3000]), dims
        grid, sides = guarded(rng, shape, dtype, True), np.array(array.shape[:1:-1])
        pixels = grid.astype(int) % sides
        grid[...] = (2 * pixels + 1) / sides - 1
        spoilt = [rng.randrange(shape[-2]) for _ in range(shape[-2] // 7)]
        for point in spoilt:
            grid[..., point, rng.randrange(dims)] = rng.choice([*wild, rng.uniform(-1.5, 1.5)])
        found = F.grid_sample(nt.from_numpy(array), nt.from_numpy(grid), mode, padding).numpy()
        expected = [image[(..., *np.moveaxis(at, -1, 0)[::-1])] for image, at in zip(array, pixels)]
        assert_allclose(*[np.delete(each, spoilt, -1) for each in (found, expected)], atol=0.2)


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
@pytest.mark.parametrize("antialias", [False, True])
def test_resampling(rng, dtype, antialias):
    def weights(old, new):
        """The triangle filter, as a matrix."""
        centres, reach = (np.arange(new)[:, None] + 0.5) * old / new, max(old / new * antialias, 1)
        matrix = np.maximum(1 - abs(np.arange(old) + 0.5 - centres) / reach, 0)
        return matrix / matrix.sum(1, keepdims=True)

    for _ in range(80):
        array, size = images(rng, dtype), [rng.choice([1, 2, 7, 16, 33, 70, 130]) for _ in "hw"]
        found = F.interpolate(nt.from_numpy(array), size, mode="bilinear", antialias=antialias)
        down, across = map(weights, array.shape[2:], size)
        assert_allclose(found, down @ array @ across.T, atol=1.1 if dtype is np.uint8 else 0.1)


def assert_kernel_matches_decomposition(function, *args, tolerance=0.0, **options):
    preferred = prefer_decompositions(False)
    try:
        found = function(*args, **options)
        prefer_decompositions(True)
        expected = function(*args, **options)
    finally:
        prefer_decompositions(preferred)
    limits = {"rtol": tolerance, "atol": tolerance}
    nt.testing.assert_close(found, expected, equal_nan=True, check_stride=True, **limits)


def with_special_values(rng, shape, dtype):
    """A few distinct values, so that maxima tie, in either order of the channels."""
    array = guarded(rng, (shape[0], *shape[2:], shape[1]), np.float32, True)
    array[...] = np.random.default_rng(rng.randrange(99)).integers(9, size=array.shape)
    for value in (np.nan, np.nan, np.inf, -np.inf) * (
        dtype.is_floating_point and rng.randint(0, 1)
    ):
        array[tuple(map(rng.randrange, array.shape))] = value
    tensor = nt.from_numpy(array).movedim(-1, 1).to(dtype)
    return tensor if rng.random() < 0.6 else tensor.contiguous()


@pytest.mark.parametrize("dtype", [nt.float16, nt.float32, nt.int64], ids=str)
def test_pooling_is_its_decomposition(rng, dtype):
    check = assert_kernel_matches_decomposition
    for _ in range(60):
        sides = rng.choice([4, 7, 20]), rng.choice([4, 9, 33, 70])
        image = with_special_values(rng, (2, rng.choice([1, 2, 3, 4, 9]), *sides), dtype)
        image = image[0] if rng.random() < 0.2 else image
        size = [rng.choice([2, 3, 3, 9, 15]) for _ in "hw"]
        window = size, rng.randint(1, 3), [each // 2 for each in size]
        ceil_mode = rng.random() < 0.5
        dilation = 1 if max(size) > 3 else rng.randint(1, 2)
        check(F.max_pool2d, image, *window, dilation, ceil_mode, rng.random() < 0.5)
        divisor = rng.choice([None, None, -3])
        check(F.avg_pool2d, image, *window, ceil_mode, rng.random() < 0.5, divisor, tolerance=1e-3)
        if dtype.is_floating_point:
            output_size = rng.choice([1, 3, 11]), rng.choice([2, 5, 40])
            check(F.adaptive_avg_pool2d, image, output_size, tolerance=1e-3)
            check(F.adaptive_max_pool2d, image, output_size, rng.random() < 0.5)


@pytest.mark.parametrize("output_size", [7_001, 29_999, 45_007])
def test_uneven_windows_along_a_row_of_many_segments(rng, output_size):
    signal = nt.from_numpy(guarded(rng, (1, 30_000), np.float32, True))
    assert_kernel_matches_decomposition(F.adaptive_avg_pool1d, signal, output_size, tolerance=1e-5)
    assert_kernel_matches_decomposition(F.adaptive_max_pool1d, signal, output_size, True)


@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(nt.uint8, 0), (nt.float16, 2e-3), (nt.float32, 1e-5)], ids=str
)
def test_resizing_is_its_decomposition(rng, dtype, tolerance):
    for _ in range(60):
        shape = 2, rng.choice([1, 3, 17]), rng.choice([2, 7, 40]), rng.choice([3, 20, 70])
        mode = rng.choice(["nearest", "nearest-exact", "bilinear", "bicubic"])
        assert_kernel_matches_decomposition(
            F.interpolate,
            with_special_values(rng, shape, dtype),
            [rng.choice([1, 7, 33, 70]) for _ in "hw"],
            mode=mode,
            antialias=mode.startswith("bi") and rng.random() < 0.5,
            tolerance=tolerance,
        )


@pytest.mark.parametrize("padding", ["zeros", "border", "reflection"])
@pytest.mark.parametrize("mode", ["nearest", "bilinear", "bicubic"])
def test_grid_sample_is_its_decomposition(rng, mode, padding):
    for _ in range(20):
        dims = 2 if mode == "bicubic" else rng.randint(2, 3)
        sides = [rng.choice([1, 2, 5, 9]) for _ in range(dims)]
        image = with_special_values(rng, (2, 2, *sides), nt.float32)
        places = [np.nan, np.inf, -np.inf, *[k / 8 for k in range(-20, 21)]]
        grid = nt.tensor(rng.choices(places, k=100 * dims)).view(2, *[1] * (dims - 1), -1, dims)
        options = {"mode": mode, "padding_mode": padding, "align_corners": rng.random() < 0.5}
        assert_kernel_matches_decomposition(F.grid_sample, image, grid, **options, tolerance=1e-5)
