"""Everyday code on bytes, int64, masks and float32, of which nothing should have to compile."""

import numpy as np

import numbatensor as torch
import numbatensor.nn.functional as F


def any_dtype(x):
    """`x` has the shape (height, width, 3)."""
    rows, mask = torch.tensor([2, 0, 1]), x > 0
    planes = x.permute(2, 0, 1).contiguous()
    planes.permute(1, 2, 0).contiguous(), x.flip(-1), x.flip(1), x.roll(1, 0), x[::2, 1::3].clone()
    planes.transpose(1, 2).contiguous(), x[..., 0].t().contiguous(), x.repeat(2, 1, 1)
    torch.cat([x, x]), torch.cat([x, x[..., :1]], -1), torch.stack(planes.unbind(), -1)
    F.pad(planes, (1, 1, 2, 2)), planes.tril(), x.repeat_interleave(2, 0), torch.ones_like(x)
    x[rows], x[:, rows], x[..., [2, 1, 0]], x[rows, rows], x[mask], x.index_select(1, rows)
    x.gather(2, mask.long()), x.nonzero(), torch.where(mask, x, x.flip(0)), x.masked_fill(mask, 1)
    y = x.clone()
    y[mask], y[rows], y[:, 0] = 0, 1, x[:, 1]
    y.scatter_(2, mask.long(), x)
    x.bool(), x.byte(), x.long(), x.float(), x.int(), x == y, x != 0, torch.equal(x, y)
    x.sum(), x.sum(0), x.sum(-1), mask.any(), mask.all(-1), x.max(), x.count_nonzero()
    x * 0.5, x * y, x.float().mean()


def numbers(x):
    x + 1, x - x, x * 2, x / 255, x // 2, x % 3, x**2, -x, x.abs(), x < 1, x <= 1, x >= 1
    x.clamp(0, 9), x.clamp(min=1), x.clamp(max=9), torch.maximum(x, x), torch.minimum(x, x)
    x.min(), x.amax(1), x.unique(), x.sort(1), x.flatten().topk(5)


def ordered(x):
    x.argmax(-1), x.max(0), x.cumsum(1)


def integers(x):
    x & 15, x | 1, x ^ x, x >> 1, x << 1, x.flatten().bincount()


def tokens(ids):
    F.one_hot(ids, 256), F.embedding(ids, torch.randn(256, 8)), ids.unique(return_counts=True)
    torch.isin(ids, ids[0, :3]), torch.searchsorted(torch.arange(9), ids), torch.randperm(50)
    torch.zeros(256).scatter_add_(0, ids[0], ids[0].float()), torch.arange(ids.numel()) < ids.max()
    torch.zeros(256).index_add_(0, ids[0], ids[0].float()), ids.div(2, rounding_mode="floor")


def masks(m):
    m.cumsum(1), m.amin(0)
    m & m, m | m, m ^ m, ~m, torch.logical_and(m, m), torch.logical_or(m, m), m.logical_not()


def floats(x):
    """`x` has the shape (batch, 3, height, width)."""
    x.exp(), x.log(), x.log2(), x.log10(), x.log1p(), x.sqrt(), x.rsqrt(), x.sin(), x.cos(), 2**x
    x.tanh(), x.sigmoid(), x.relu(), F.gelu(x), F.silu(x), x.round(), x.floor(), x.ceil(), x.sign()
    x**1.5, 1 / x, x.isnan(), x.isinf(), x.isfinite(), x.nan_to_num(), torch.allclose(x, x)
    x.lerp(x, 0.5), x.add(x, alpha=2), torch.atan2(x, x), x.half().float(), x.bfloat16().float()
    x.mean((2, 3)), x.std(), x.var(1), x.norm(dim=-1), x.argmin(1), x.median()
    x.softmax(1), x.log_softmax(-1), x.logsumexp(-1), F.normalize(x), F.layer_norm(x, x.shape[-1:])
    F.rms_norm(x, x.shape[-1:])
    x @ x.mT, x[0, 0] @ x[0, 0, 0], torch.einsum("bchw,bchw->bc", x, x), x.double().float()
    for mode in ("nearest", "bilinear", "bicubic", "area"):
        F.interpolate(x, (20, 30), mode=mode)
    F.interpolate(x, (20, 30), mode="bilinear", antialias=True), F.pad(x, (1, 1, 1, 1), "reflect")
    F.avg_pool2d(x, 2), F.max_pool2d(x, 3, 1, 1), F.conv2d(x, torch.ones(3, 1, 3, 3), groups=3)
    torch.fft.rfft(x).abs(), torch.linspace(0, 1, x.numel()), torch.randn_like(x), torch.randn(3)
    torch.multinomial(x[0, 0], 1), torch.empty_like(x).uniform_(-1, 1), torch.hann_window(64)


for height, width in (8, 12), (300, 400):
    image = torch.randint(0, 256, (height, width, 3), dtype=torch.uint8)
    ids, batch = torch.randint(0, 256, (height, width)), torch.rand(2, 3, height, width)
    any_dtype(image > 99), masks(image > 99), tokens(ids), floats(batch)
    for each in image, image.long(), image.float():
        any_dtype(each), numbers(each)
    integers(image), integers(image.long()), ordered(image.long()), ordered(image.float())
    torch.from_numpy(np.ones((height, width))).float()
    F.interpolate(image.permute(2, 0, 1)[None], (20, 30), mode="bilinear", antialias=True)
