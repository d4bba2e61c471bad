"""What the names in a call stand for, at a size and a seed."""

import math
import random
from functools import cache, cached_property

import numpy as np

from numbatensor._bench.case import aligned

SIZES = 1_000, 16_000, 250_000, 4_000_000
_DRAWS = {
    "normal": lambda numbers, count: numbers.standard_normal(count, np.float32),
    "uniform": lambda numbers, count: numbers.random(count, np.float32) * 0.96 + 0.02,
}


@cache
def _stock(distribution, stream):
    """Drawing takes longer than most calls, so each operand is a copy of a stock's beginning."""
    return _DRAWS[distribution](np.random.default_rng(stream), SIZES[-1] * 5 // 4)


def _placed(values):
    array = aligned(values.shape, values.dtype)
    array[...] = values
    return array


def _operand(make):
    return cached_property(lambda self: _placed(make(self)))


class Operands:
    """Arrays of about `size` elements. The last dimension is log-uniform, from 3 to 1,000."""

    def __init__(self, size, seed):
        draw = random.Random(f"{size} {seed}")

        def between(low, high):
            return round(math.exp(draw.uniform(math.log(low), math.log(max(low, high)))))

        self.columns = between(3, min(1000, size // 8))
        self.middle = between(2, min(1000, size // self.columns // 2))
        self.batch = max(2, size // (self.middle * self.columns))
        self.rows = self.batch * self.middle
        self.shape, self.count = (self.rows, self.columns), self.rows * self.columns
        self.side = math.isqrt(size)
        self.order = between(3, min(128, self.side))
        self.channels = between(2, min(32, size // 256))
        plane = size // self.channels
        self.width = 2 * between(4, min(500, math.isqrt(plane) // 2))
        self.height = 2 * between(
            max(4, self.width // 4), min(self.width, plane // self.width // 2)
        )
        self.images = max(1, plane // (self.width * self.height))
        self._numbers = np.random.default_rng(draw.getrandbits(64))

    def _floats(self, *shape, distribution="normal", stream=0):
        return np.resize(_stock(distribution, stream)[: math.prod(shape)], shape)

    def _integers(self, below, *shape):
        return self._numbers.integers(0, below, shape)

    # Matrices of `shape`. Calls write only to `z`.
    x = _operand(lambda s: s._floats(*s.shape))
    y = _operand(lambda s: s._floats(*s.shape, stream=1))
    z = _operand(lambda s: s._floats(*s.shape, stream=2))
    p = _operand(lambda s: s._floats(*s.shape, distribution="uniform", stream=3))
    q = _operand(lambda s: s._floats(*s.shape, distribution="uniform", stream=4))
    above_one = _operand(lambda s: 1 / s.p)
    near_one = _operand(lambda s: 1 + s.x / 4096)
    waves = _operand(lambda s: s.x + 1j * s.y)
    mask = _operand(lambda s: s.y > 0)
    other_mask = _operand(lambda s: s.x > 0)
    i = _operand(lambda s: (s.p * 1000).astype(np.int32))
    j = _operand(lambda s: (s.q * 15 + 1).astype(np.int32))
    levels = _operand(lambda s: np.floor(s.p * 100))
    turned = _operand(lambda s: s._floats(s.columns, s.rows, stream=1))

    # Vectors.
    flat = _operand(lambda s: s._floats(s.count))
    other_flat = _operand(lambda s: s._floats(s.count, stream=1))
    row = _operand(lambda s: s._floats(s.columns, stream=2))
    other_row = _operand(lambda s: s._floats(s.columns, stream=1))
    column = _operand(lambda s: s._floats(s.rows, stream=2))
    edges = _operand(lambda s: np.sort(s.row))
    line = _operand(lambda s: s._floats(s.side))

    # Indices: of rows, of columns for each element, and of elements.
    picks = _operand(lambda s: s._integers(s.rows, s.rows))
    shuffle = _operand(lambda s: s._numbers.permutation(s.rows))
    column_picks = _operand(lambda s: s._integers(s.columns, s.columns))
    classes = _operand(lambda s: s._integers(s.columns, s.rows))
    places = _operand(lambda s: s._integers(s.columns, *s.shape))
    shuffles = _operand(lambda s: (s.classes[:, None] - np.arange(s.columns)) % s.columns)
    labels = _operand(lambda s: s._integers(s.columns, s.count))
    spots = _operand(lambda s: s._integers(s.count, s.count))

    # Batches of matrices, and right-hand sides that keep a product near the size of its operand.
    cube = _operand(lambda s: s._floats(s.batch, s.middle, s.columns))
    other_cube = _operand(lambda s: s._floats(s.batch, s.middle, s.columns, stream=1))
    weight = _operand(lambda s: s._floats(min(s.columns, 64), s.columns, stream=1))
    bias = _operand(lambda s: s._floats(min(s.columns, 64)))
    triples = _operand(lambda s: s._floats(s.count // 3, 3))
    a = _operand(lambda s: s._floats(max(1, s.count // s.order**2), s.order, s.order))
    b = _operand(lambda s: s._floats(*s.a.shape, stream=1))
    # PyTorch multiplies groups only if their rows are multiples of 16 bytes.
    experts = _operand(lambda s: s._floats(len(s.a), *[max(s.order & -4, 4)] * 2))
    regular = _operand(lambda s: s.a / (4 * s.order**0.5) + np.eye(s.order, dtype=np.float32))
    positive = _operand(lambda s: (s.regular + s.regular.swapaxes(1, 2)) / 2)
    lower = _operand(lambda s: np.tril(s.regular))
    pivots = _operand(lambda s: np.tile(np.arange(1, s.order + 1, dtype="i4"), (len(s.a), 1)))
    square = _operand(lambda s: s._floats(s.side, s.side))

    # Images, in NCHW, and their filters.
    image = _operand(lambda s: s._floats(s.images, s.channels, s.height, s.width))
    signal = _operand(lambda s: s.image.reshape(s.images, s.channels, -1))
    volume = _operand(lambda s: s.image.reshape(s.images, s.channels, 2, -1, s.width))
    patches = _operand(lambda s: s.image.reshape(s.images, 4 * s.channels, -1))
    grid = _operand(lambda s: s._floats(s.images, s.height, s.width, 2, stream=1) / 3)
    affine = _operand(lambda s: s._floats(s.images * s.channels, 2, 3))
    filters1 = _operand(lambda s: s._floats(s.channels, s.channels, 3))
    filters2 = _operand(lambda s: s._floats(s.channels, s.channels, 3, 3))
    filters3 = _operand(lambda s: s._floats(s.channels, s.channels, 2, 3, 3))
    depthwise = _operand(lambda s: s._floats(s.channels, 1, 3, 3))
    means = _operand(lambda s: s._floats(s.channels, stream=1))
    variances = _operand(lambda s: s._floats(s.channels, distribution="uniform"))
    window = _operand(lambda s: np.hanning(128).astype(np.float32))
    frames = _operand(lambda s: s.waves.ravel()[: s.count // 65 * 65].reshape(65, -1))
    halves = _operand(lambda s: (s.x.view(np.int32) >> 16).astype(np.int16))
    half_weight = _operand(lambda s: (s.weight.view(np.int32) >> 16).astype(np.int16))
