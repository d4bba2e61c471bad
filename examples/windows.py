"""The shifted windows of a Swin transformer block: partition, attention mask, and the reverse."""

import numbatensor as torch

WINDOW, SHIFT = 7, 3


def inputs(count=32):
    torch.manual_seed(0)
    return (torch.rand(count, 56, 56, 96),)


def partition(x):
    batch, height, width, channels = x.shape
    x = x.view(batch, height // WINDOW, WINDOW, width // WINDOW, WINDOW, channels)
    return x.permute(0, 1, 3, 2, 4, 5).contiguous().view(-1, WINDOW * WINDOW, channels)


def reverse(windows, height, width):
    channels = windows.shape[-1]
    x = windows.view(-1, height // WINDOW, width // WINDOW, WINDOW, WINDOW, channels)
    return x.permute(0, 1, 3, 2, 4, 5).contiguous().view(-1, height, width, channels)


def attention_mask(height, width):
    """The shift brings distant regions into one window; they must not attend to each other."""
    regions = torch.zeros(1, height, width, 1)
    bands = slice(0, -WINDOW), slice(-WINDOW, -SHIFT), slice(-SHIFT, None)
    for row, rows in enumerate(bands):
        for column, columns in enumerate(bands):
            regions[:, rows, columns] = 3 * row + column
    labels = partition(regions).squeeze(-1)
    apart = labels.unsqueeze(1) - labels.unsqueeze(2)
    return apart.masked_fill(apart != 0, -100.0)


def run(x):
    height, width = x.shape[1:3]
    windows = partition(torch.roll(x, (-SHIFT, -SHIFT), (1, 2)))
    mask = attention_mask(height, width)
    return windows, mask, torch.roll(reverse(windows, height, width), (SHIFT, SHIFT), (1, 2))


if __name__ == "__main__":
    (features,) = inputs()
    windows, mask, restored = run(features)
    print(windows.shape, mask.shape, torch.equal(restored, features))
