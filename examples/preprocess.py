"""Prepare a batch of camera frames for a detector: resize, pad, BGR to RGB, normalise, float16."""

import numbatensor as torch
import numbatensor.nn.functional as F

SIDE = 640
MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]


def inputs(count=8):
    torch.manual_seed(0)
    return (torch.randint(256, (count, 720, 1280, 3), dtype=torch.uint8),)


def run(frames):
    """From N x H x W x BGR bytes to N x RGB x 640 x 640, with grey bars that keep the aspect."""
    images = frames.permute(0, 3, 1, 2).float()
    scale = SIDE / max(images.shape[2:])
    height, width = (round(length * scale) for length in images.shape[2:])
    images = F.interpolate(images, (height, width), mode="bilinear", align_corners=False)
    left, top = (SIDE - width) // 2, (SIDE - height) // 2
    images = F.pad(images, (left, SIDE - width - left, top, SIDE - height - top), value=114)
    images = images.flip(1).contiguous()
    mean, std = torch.tensor(MEAN).view(3, 1, 1), torch.tensor(STD).view(3, 1, 1)
    return ((images / 255 - mean) / std).half()


if __name__ == "__main__":
    batch = run(*inputs())
    print(batch.shape, batch.dtype)
