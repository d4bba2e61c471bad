"""`grid_sample` and `affine_grid`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import numbatensor as nt

from ...forms import check_op

F = nt.nn.functional


@pytest.mark.parametrize(("padding", "beyond"), [("zeros", 0), ("border", 8), ("reflection", 4)])
def test_points_between_and_beyond_the_pixels(padding, beyond):
    row, grid = np.float32([[[[2, 4, 8]]]]), np.float32([[[[-0.5, 0], [1, 0], [2, 0]]]])
    check_op(
        "nn.functional.grid_sample",
        row,
        grid,
        "bilinear",
        padding,
        True,
        gives=[[[[3, 8, beyond]]]],
    )


@pytest.mark.parametrize("mode", ["nearest", "bilinear", "bicubic"])
def test_a_quarter_turn(mode):
    images = nt.rand(2, 3, 20, 20)
    grid = F.affine_grid(nt.tensor([[[0.0, -1, 0], [1, 0, 0]]]), (1, 3, 20, 20)).expand(
        2, -1, -1, -1
    )
    assert_allclose(F.grid_sample(images, grid, mode), images.rot90(1, (2, 3)), atol=1e-5)


def test_a_nan_pixel_does_not_leak_into_the_padding():
    image, grid = nt.full((1, 1, 2, 2), nt.nan), nt.tensor([[[[3.0, 0], [0, -3]]]])
    assert F.grid_sample(image, grid).tolist() == [[[[0, 0]]]]


def test_an_affine_grid(on):
    theta, expected = np.float32([[[2, 0, 1], [0, 1, 5]]]), [[[[0, 5], [2, 5]]]]
    check_op("nn.functional.affine_grid", theta, (1, 1, 1, 2), gives=expected)
    assert_allclose(F.affine_grid(on.tensor(theta), (1, 1, 1, 2)).cpu(), expected)


@pytest.mark.parametrize(("mode", "dims"), [("bilinear", 2), ("bicubic", 2), ("bilinear", 3)])
@pytest.mark.parametrize("padding", ["zeros", "border", "reflection"])
def test_a_point_on_a_pixel_takes_nothing_from_its_neighbours(mode, dims, padding):
    image = nt.rand(1, 2, *[9] * dims)
    image.view(-1)[::7], image.view(-1)[::11] = nt.nan, nt.inf
    grid = F.affine_grid(nt.eye(dims, dims + 1)[None], image.shape, True)
    assert_allclose(F.grid_sample(image, grid, mode, padding, True), image)
