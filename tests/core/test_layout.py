"""Sizes and memory formats."""

import pytest

import numbatensor as nt

from ..support import forget_shapes


def test_a_size_stays_a_size():
    size = nt.Size([2, 3, 4])
    assert (size, size.numel(), size[1]) == ((2, 3, 4), 24, 3)
    made = size[1:], size[:1] + (5,), (5,) + size[:1], size[:1] * 2
    assert list(map(repr, made)) == [f"torch.Size({x})" for x in ([3, 4], [2, 5], [5, 2], [2, 2])]


@pytest.mark.parametrize(
    ("format", "strides"),
    [
        (nt.contiguous_format, (60, 20, 5, 1)),
        (nt.channels_last, (60, 1, 15, 3)),
        (nt.channels_last_3d, (360, 1, 90, 18, 3)),
    ],
    ids=str,
)
def test_memory_formats(format, strides):
    x = nt.empty((2, 3, 4, 5, 6)[: len(strides)], memory_format=format)
    assert isinstance(format, nt.memory_format)
    assert x.stride() == nt.empty_like(x, memory_format=nt.preserve_format).stride() == strides
    assert x.is_contiguous(memory_format=format)


def test_a_scalar_is_still_one_after_its_layout_left_the_cache():
    old = nt.tensor(2.0, dtype=nt.float64)
    forget_shapes()
    for scalar in old, nt.tensor(2.0, dtype=nt.float64), nt.ones(3, dtype=nt.float64)[0]:
        assert (nt.ones(2) * scalar).dtype is nt.float32
