"""Inputs whose dimensions overlap in memory, as the windows of `unfold` do.

Two of their dimensions can have the same stride, which no slice or permutation has. So a plan may
see both a run and a transposition in them.
"""

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

import numbatensor as nt

from ..support import WIDTHS, guarded, random_shape
from .test_kernels import same

pytestmark = [pytest.mark.usefixtures("on"), pytest.mark.parametrize("dtype", WIDTHS)]


def overlapping(rng, dtype):
    """An array between guard pages, in which a dimension or two step less far than they should."""
    shape = random_shape(rng, rng.choice([9_000, 40_000, 200_000]), rng.randint(2, 4))
    strides, step = [0] * len(shape), 1
    order = range(len(shape))[::-1]
    for dim in order if rng.random() < 0.6 else rng.sample(order, len(shape)):
        strides[dim] = step
        step = rng.choice([step * shape[dim], step * shape[dim], step, step * rng.randint(1, 4)])
    span = 1 + sum((size - 1) * stride for size, stride in zip(shape, strides))
    base = guarded(rng, (span,), dtype)
    return as_strided(base, shape, [stride * base.itemsize for stride in strides])


def test_short_windows(rng, dtype):
    for length in 3, 4, 5, 8, 15:
        signals = guarded(rng, (300, 32 + length), dtype)
        expected = np.lib.stride_tricks.sliding_window_view(signals, length, 1)
        same(nt.from_numpy(signals).unfold(1, length, 1).contiguous().numpy(), expected)


def test_copy(rng, dtype):
    for _ in range(150):
        source = overlapping(rng, dtype)
        out = guarded(rng, source.shape, dtype)
        nt.from_numpy(out).copy_(nt.from_numpy(source))
        same(out, source, source)


def test_gather_and_cat(rng, dtype):
    for _ in range(60):
        source = overlapping(rng, dtype)
        x, dim = nt.from_numpy(source), rng.randrange(source.ndim)
        size = source.shape[dim]
        index = guarded(rng, (rng.randint(1, size + 1),), np.int64) % size
        found = x.index_select(dim, nt.from_numpy(index))
        same(found.numpy(), np.take(source, index, dim), source, index)
        same(nt.cat([x, x], dim).numpy(), np.concatenate([source, source], dim), source)
