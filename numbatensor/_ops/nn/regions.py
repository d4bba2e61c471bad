"""Pool regions of interest, as torchvision's operator `roi_align` does for the R-CNN detectors."""

from collections import defaultdict

from ..._core import dtypes
from ..._tensor.tensor import Tensor, check_tensor
from ..creation.data import as_tensor
from ..creation.ranges import counting
from .warping import grid_sample

_SAMPLES_AT_ONCE = 1 << 21
"""Regions are pooled in batches of about so many samples, which stay in the cache."""


def roi_align(
    input: Tensor,
    rois: Tensor,
    spatial_scale: float,
    pooled_height: int,
    pooled_width: int,
    sampling_ratio: int,
    aligned: bool,
) -> Tensor:
    """The mean of a grid of bilinear samples in each bin of each region (image, x1, y1, x2, y2).

    A bin has `sampling_ratio` samples a side or, if that is not positive, about one for each pixel.
    """
    check_tensor(input, "roi_align", "input")
    if input.ndim != 4 or check_tensor(rois, "roi_align", "rois").shape[1:] != (5,):
        raise RuntimeError(
            "roi_align(): expected a batch of images, and regions of shape [K, 5]; "
            f"got {list(input.shape)} and {list(rois.shape)}"
        )
    images = input.to(input.dtype._opmath)
    corners = rois[:, 1:].to(images.dtype) * spatial_scale - 0.5 * aligned
    starts, sizes = corners[:, :2], corners[:, 2:] - corners[:, :2]
    bins = as_tensor([pooled_width, pooled_height], images.dtype, input.device)
    bin_sizes = (sizes if aligned else sizes.clamp(min=1)) / bins
    counts = (
        bin_sizes.ceil() if sampling_ratio <= 0 else sizes.new_full(sizes.shape, sampling_ratio)
    )

    alike: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for index, (image, sides) in enumerate(zip(rois[:, 0].long().tolist(), counts.long().tolist())):
        if not 0 <= image < len(input):
            raise RuntimeError(f"roi_align(): region {index} is in image {image} of {len(input)}")
        if min(sides) > 0:
            alike[image, *sides].append(index)

    result = images.new_zeros(len(rois), input.shape[1], pooled_height, pooled_width)
    for (image, across, down), indices in alike.items():
        samples = max(result[0].numel() * across * down, 1)
        members = as_tensor(indices, dtypes.int64, input.device)
        for batch in members.split(max(_SAMPLES_AT_ONCE // samples, 1)):
            x = _points(starts[batch, 0], bin_sizes[batch, 0], pooled_width, across)
            y = _points(starts[batch, 1], bin_sizes[batch, 1], pooled_height, down)
            result[batch] = _mean_of_samples(images[image], x, y).transpose(0, 1)
    return result.to(input.dtype)


def _points(starts: Tensor, bin_sizes: Tensor, bins: int, samples: int) -> Tensor:
    """Where the samples lie along one axis, as samples x regions x bins."""
    within = (counting(samples, starts._type) + 0.5) / samples
    return starts[:, None] + bin_sizes[:, None] * (
        counting(bins, starts._type) + within[:, None, None]
    )


def _mean_of_samples(image: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """Channels x regions x rows x columns. A sample over a pixel outside the image is 0."""
    channels, height, width = image.shape
    x, y = x[None, :, :, None, :], y[:, None, :, :, None]
    is_inside = (x >= -1) & (x <= width) & (y >= -1) & (y <= height)
    grid = image.new_empty(*is_inside.shape, 2)
    grid[..., 0] = (2 * x + 1) / width - 1
    grid[..., 1] = (2 * y + 1) / height - 1
    samples = grid_sample(image[None], grid.view(1, 1, -1, 2), "bilinear", "border", False)
    return samples.view(channels, *is_inside.shape).where(is_inside, 0).mean((1, 2))
