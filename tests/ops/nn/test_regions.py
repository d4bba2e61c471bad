"""`roi_align`, against its definition."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import numbatensor as nt
from numbatensor._ops.nn.regions import roi_align


def sample(image, y, x):
    height, width = image.shape[1:]
    if not (-1 <= y <= height and -1 <= x <= width):
        return np.zeros(len(image))
    rows = np.maximum(1 - abs(np.arange(height) - np.clip(y, 0, height - 1)), 0)
    columns = np.maximum(1 - abs(np.arange(width) - np.clip(x, 0, width - 1)), 0)
    return image @ columns @ rows


def pooled(images, roi, ratio, aligned):
    start = roi[2:0:-1] / 2 - aligned / 2
    size = (roi[:2:-1] - roi[2:0:-1]) / 2
    bin_size = (size if aligned else np.maximum(size, 1)) / (2, 3)
    counts = [ratio or math.ceil(each) for each in bin_size]
    result = np.zeros((images.shape[1], 2, 3))
    for row, column, *within in np.ndindex(2, 3, *counts):
        point = start + bin_size * ((row, column) + (np.array(within) + 0.5) / counts)
        result[:, row, column] += sample(images[int(roi[0])], *point) / math.prod(counts)
    return result


@pytest.mark.parametrize(("ratio", "aligned"), [(2, False), (0, True), (0, False)])
def test_regions_within_and_beyond_an_image(ratio, aligned):
    images = np.random.default_rng(0).random((2, 3, 9, 11), np.float32)
    rois = np.float32([[0, 1, 2, 15, 13], [1, -9.3, -5, 31, 8], [1, 4, 4, 4, 4], [0, 2, 2, 16, 13]])
    found = roi_align(nt.from_numpy(images), nt.from_numpy(rois), 0.5, 2, 3, ratio, aligned)
    assert_allclose(found, [pooled(images, each, ratio, aligned) for each in rois], atol=1e-5)


def test_no_regions_and_a_wrong_image():
    images = nt.ones(1, 2, 4, 4)
    assert roi_align(images, nt.ones(0, 5), 1, 3, 3, 2, False).shape == (0, 2, 3, 3)
    with pytest.raises(RuntimeError, match="region 0 is in image 1 of 1"):
        roi_align(images, nt.ones(1, 5), 1, 3, 3, 2, False)
