"""No op sums or draws in 16 bits, and any byte but 0 is True."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt
from numbatensor.nn import functional as F

halves = pytest.mark.parametrize("half", [nt.float16, nt.bfloat16], ids=str)
MANY = 2304
"""A float16 sum of ones stalls at 2048, and a bfloat16 one at 256. Both hold this exactly."""


def zeros(x, *shape, dtype=None):
    return x.new_zeros(shape, dtype=dtype)


def places(x):
    return zeros(x, len(x), dtype=nt.int64)


SUMS = {
    "sum": lambda x: x.sum(),
    "sum across": lambda x: x.sum(0),
    "mean": lambda x: x.mean(0),
    "cumsum": lambda x: x.cumsum(0),
    "prod": lambda x: (x[:500] + 1 / 128).prod(0),
    "cumprod": lambda x: (x[:500] + 1 / 128).cumprod(0),
    "var": lambda x: x.tril().var(0),
    "norm": lambda x: nt.stack([x.norm(p, 0) for p in (0, 1, 2, 3)]),
    "logsumexp": lambda x: x.logsumexp(0),
    "softmax": lambda x: nt.stack([x.softmax(0), x.log_softmax(0)]),
    "layer_norm": lambda x: F.layer_norm(x.tril().T, [MANY]),
    "interpolate": lambda x: F.interpolate(x[None, None], (1, 1), mode="bilinear", antialias=True),
    "bincount": lambda x: nt.bincount(places(x), x[:, 0]).to(x.dtype),
    "index_add": lambda x: zeros(x, 3, 2).index_add_(0, places(x), x),
    "index_add to a large target": lambda x: zeros(x, 2, 3000).index_add_(-1, places(x) + 7, x.T),
    "index_add to a view": lambda x: zeros(x, 3, 4)[:, ::2].index_add_(0, places(x), x),
    "scatter_add": lambda x: zeros(x, 3, 4).scatter_add_(0, places(x)[:, None].expand(-1, 2), x),
    "scatter_add to 0-d": lambda x: zeros(x).scatter_add_(0, places(x), x[:, 0]),
    "scatter a number": lambda x: zeros(x, 2).scatter_(0, places(x), 1, reduce="add"),
    "scatter products": lambda x: x[0].scatter(0, places(x)[:500], 1 + 1 / 128, reduce="multiply"),
    "index_put": lambda x: zeros(x, 3, 2).index_put_((places(x) - 1,), x, True),
    "index_put apart": lambda x: zeros(x, 3, 2, 3).index_put_(
        (places(x) + 1, None, places(x)), x, True
    ),
}


@halves
@pytest.mark.parametrize("name", SUMS)
def test_a_16_bit_result_is_the_float32_one_rounded(on, name, half):
    x = on.tensor(np.ones((MANY, 2), np.float32))
    nt.testing.assert_close(SUMS[name](x.to(half)), SUMS[name](x).to(half))


BYTES = np.array([255, 0, 1, 2, 0, 128, 255, 1], np.uint8)
MASKING = {
    "casts": lambda m: [m.to(of) for of in (nt.uint8, nt.int8, nt.int64, nt.half, nt.float32)],
    "logic": lambda m: [~m, m & m.flip(1), m | m.flip(1), m ^ m.flip(1), m.logical_not()],
    "comparisons": lambda m: [m == m.flip(1), m < m.flip(1), m == 1, m.maximum(m.flip(1))],
    "arithmetic": lambda m: [m + m, m * m.flip(1), m + 1, m * 0.5],
    "reductions": lambda m: [m.sum(), m.sum(0), m.prod(1), m.cumsum(1), m.count_nonzero(1)],
    "extremes": lambda m: [*m.max(1), *m.min(1), *m.max(0), m.amax(1), m.all(0), m.any(1)],
    "selection": lambda m: [
        m.nonzero(),
        m.long()[m],
        m.where(m, False),
        m.long().masked_fill(m, 7),
    ],
    "scatter": lambda m: [m.index_add(0, zeros(m, 2, dtype=nt.int64), m)],
    "values": lambda m: [nt.tensor([m[0, 3].item(), int(m[0, 5]), nt.equal(m, m != 0)])],
    "order": lambda m: [*m.cpu().sort(), m.cpu().argsort(1, True), *m.cpu().topk(3)],
    "median": lambda m: [m.cpu().median(), *m.cpu().median(1)],
    "unique": lambda m: [*m.cpu().unique(True, True, True), *m.cpu().unique(True, True, True, 1)],
    "search": lambda m: [nt.searchsorted(m.cpu().sort().values, m.cpu(), right=True)],
}


@pytest.mark.parametrize("repeats", [1, 40])
@pytest.mark.parametrize("name", MASKING)
def test_any_byte_but_0_is_true(on, name, repeats):
    raw = np.tile([BYTES, np.roll(BYTES, 3)], repeats)
    odd, usual = on.tensor(raw.view(bool)), on.tensor(raw != 0)
    assert repr(odd) == repr(usual)
    for found, expected in zip(MASKING[name](odd), MASKING[name](usual), strict=True):
        assert_array_equal(found.tolist(), expected.tolist())
