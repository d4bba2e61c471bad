"""Chains for `compile`, of 4 to 200 MiB. Each is written for PyTorch's API and for JAX."""

import random
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .case import Input, chances, data, label


class Chain(NamedTuple):
    name: str
    inputs: Sequence[Input]
    torch: Callable[..., Any]
    """It takes the library, then the inputs as its tensors."""
    jax: Callable[..., Any]
    """It takes the module `jax`, then the inputs as its arrays."""
    tolerance: float = 1e-4


def _normalise(torch: Any, image: Any, mean: Any, std: Any) -> Any:
    return ((image.permute(0, 3, 1, 2).float() / 255 - mean) / std).contiguous()


def _denormalise(torch: Any, batch: Any, mean: Any, std: Any) -> Any:
    pixels = ((batch * std + mean) * 16).clamp(0, 255).round()
    return pixels.permute(0, 2, 3, 1).to(torch.uint8).contiguous()


def _denormalise_in_jax(jax: Any, batch: Any, mean: Any, std: Any) -> Any:
    return ((batch * std + mean) * 16).clip(0, 255).round().transpose(0, 2, 3, 1).astype("uint8")


def _decode_boxes(library: Any, deltas: Any, anchors: Any) -> Any:
    centres = anchors[..., :2] + deltas[..., :2] * 0.1 * anchors[..., 2:]
    halves = anchors[..., 2:] * library.exp(deltas[..., 2:] * 0.2) / 2
    return library.concatenate([centres - halves, centres + halves], -1)


def _rotate(library: Any, x: Any, cos: Any, sin: Any) -> Any:
    half = x.shape[-1] // 2
    return x * cos + library.concatenate([-x[..., half:], x[..., :half]], -1) * sin


def _dequantise(torch: Any, weights: Any, scales: Any, zeros: Any) -> Any:
    return ((weights.float() - zeros) * scales).half()


def _edges(library: Any, image: Any) -> Any:
    top, middle, bottom = image[:, :-2], image[:, 1:-1], image[:, 2:]
    sides = slice(None, -2), slice(2, None)
    left, right = (top[..., k] + 2 * middle[..., k] + bottom[..., k] for k in sides)
    above, below = (row[..., :-2] + 2 * row[..., 1:-1] + row[..., 2:] for row in (top, bottom))
    return library.sqrt((right - left) ** 2 + (below - above) ** 2)


def _either(name: str, inputs: Sequence[Input], function: Callable[..., Any]) -> Chain:
    return Chain(name, inputs, function, lambda jax, *arrays: function(jax.numpy, *arrays))


_CHANNELS = data(3, 1, 1), data(3, 1, 1, seed=1)

CHAINS = [
    Chain(
        "normalise 32x224x224x3 uint8",
        [data(32, 224, 224, 3, dtype="uint8"), *_CHANNELS],
        _normalise,
        lambda jax, image, mean, std: (image.transpose(0, 3, 1, 2) / 255 - mean) / std,
    ),
    Chain(
        "denormalise 32x3x224x224",
        [data(32, 3, 224, 224), *_CHANNELS],
        _denormalise,
        _denormalise_in_jax,
        1,
    ),
    _either("decode 32x25200x4 boxes", [data(32, 25200, 4), data(25200, 4, seed=1)], _decode_boxes),
    _either(
        "rotary embedding 4x32x1024x128",
        [data(4, 32, 1024, 128), data(1024, 128, seed=1), data(1024, 128, seed=2)],
        _rotate,
    ),
    _either(
        "masked scaling 8x12x512x512",
        [data(8, 12, 512, 512), chances(8, 1, 512, 512, true=0.5)],
        lambda library, scores, mask: library.where(mask, scores / 8, -1e9),
    ),
    Chain(
        "gated activation 2048x8192",
        [data(2048, 8192)],
        lambda torch, x: torch.nn.functional.silu(x[:, :4096]) * x[:, 4096:],
        lambda jax, x: jax.nn.silu(x[:, :4096]) * x[:, 4096:],
    ),
    Chain(
        "dequantise 4096x4096 int8",
        [data(4096, 4096, dtype="int8"), data(4096, 1), data(4096, 1, seed=1)],
        _dequantise,
        lambda jax, weights, scales, zeros: ((weights - zeros) * scales).astype("float16"),
        2e-3,
    ),
    _either("(a + a.T) / 2, 1024x1024", [data(1024, 1024)], lambda _, a: (a + a.T) / 2),
    _either("a + a.T, 7000x7000", [data(7000, 7000)], lambda _, a: a + a.T),
    _either(
        "squared error by row 4096x4096",
        [data(4096, 4096), data(4096, 4096, seed=1)],
        lambda _, a, b: ((a - b) ** 2).mean(1),
    ),
    _either("Sobel edges 6x841x1280", [data(6, 841, 1280)], _edges),
]


def _project_points(library: Any, points: Any) -> Any:
    x, y = points[..., 0], points[..., 1]
    depth = 0.01 * x + 0.02 * y + 1
    return library.stack([(0.9 * x + 0.1 * y + 4) / depth, (1.1 * y - 0.2 * x - 3) / depth], -1)


def _guided_step(library: Any, latents: Any, plain: Any, prompted: Any) -> Any:
    noise = plain + 7.5 * (prompted - plain)
    return 0.9 * library.clip((latents - 0.6 * noise) / 0.8, -3, 3) + 0.43 * noise


def _multiply_quaternions(library: Any, p: Any, q: Any) -> Any:
    (a, b, c, d), (w, x, y, z) = ([each[:, k] for k in range(4)] for each in (p, q))
    parts = [
        a * w - b * x - c * y - d * z,
        a * x + b * w + c * z - d * y,
        a * y - b * z + c * w + d * x,
        a * z + b * y - c * x + d * w,
    ]
    return library.stack(parts, -1)


def _quantise_rows(library: Any, x: Any) -> Any:
    scales = library.amax(abs(x), -1)[:, None] / 127
    return library.asarray(library.round(x / scales), dtype=library.int8)


def _decibels(library: Any, pairs: Any) -> Any:
    return 10 * library.log10(pairs[..., 0] ** 2 + pairs[..., 1] ** 2 + 1e-10)


def _drawn(
    name: str, function: Callable[..., Any], inputs: int, *sizes: range, tolerance: float = 1e-3
) -> Chain:
    """A chain of so many inputs of one shape, which is drawn with the name as its seed."""
    shape = list(map(random.Random(name).choice, sizes))
    given = [data(*shape, seed=seed) for seed in range(inputs)]
    return _either(f"{name} {label(shape)}", given, function)._replace(tolerance=tolerance)


HELD_OUT = [
    _drawn("homography", _project_points, 1, range(8, 33), range(40_000, 120_000), range(2, 3)),
    _drawn(
        "guided diffusion step", _guided_step, 3, range(8, 33), range(4, 17), range(9000, 17000)
    ),
    _drawn("quaternion product", _multiply_quaternions, 2, range(300_000, 900_000), range(4, 5)),
    _drawn("quantise rows", _quantise_rows, 1, range(2000, 5000), range(700, 2100), tolerance=1),
    _drawn("decibels", _decibels, 1, range(8, 33), range(200, 600), range(300, 900), range(2, 3)),
    _drawn(
        "divergence by row",
        lambda library, p, q: (p * (library.log(p) - library.log(q))).sum(-1),
        2,
        range(2000, 6000),
        range(300, 1500),
    ),
]
"""Chains that were written after the kernels were tuned, on shapes that nobody chose."""
