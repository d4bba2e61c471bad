"""`testing.make_tensor`."""

import math

import pytest

import numbatensor as nt


def make(*shape, dtype=nt.float32, **options):
    nt.manual_seed(0)
    return nt.testing.make_tensor(*shape, dtype=dtype, device="cpu", **options)


@pytest.mark.parametrize(
    ("dtype", "options", "ends"),
    [
        (nt.bool, {}, [0, 1]),
        (nt.uint8, {}, [0, 9]),
        (nt.int64, {}, [-9, 9]),
        (nt.int64, {"low": 0.5, "high": 3.5}, [1, 3]),
        (nt.uint8, {"low": 250, "high": math.inf}, [250, 255]),
        (nt.uint8, {"exclude_zero": True}, [1, 9]),
        (nt.float32, {}, [-9, 9]),
        (nt.float16, {"low": -math.inf, "high": math.inf}, [-65504, 65504]),
    ],
)
def test_the_range_is_cut_to_the_dtype(dtype, options, ends):
    found = make(2000, dtype=dtype, **options)
    assert found.dtype is dtype
    assert [min(found.tolist()), max(found.tolist())] == pytest.approx(ends, rel=0.02)


def test_shapes_and_strides():
    assert [make(*given).shape for given in [(), (2, 3), ([2, 3],)]] == [(), (2, 3), (2, 3)]
    assert make(2, 3, noncontiguous=True).stride() == (6, 2)
    assert make(1, 2, 3, 4, memory_format=nt.channels_last).stride() == (24, 1, 8, 2)
    assert make(2, dtype=nt.complex64, requires_grad=True).requires_grad


@pytest.mark.parametrize(
    "options",
    [
        {"low": 2, "high": 1},
        {"low": math.nan},
        {"dtype": nt.uint8, "low": -5, "high": -1},
        {"dtype": nt.int64, "low": 1, "high": 1},
        {"dtype": nt.int64, "requires_grad": True},
        {"noncontiguous": True, "memory_format": nt.contiguous_format},
    ],
)
def test_bad_options(options):
    with pytest.raises(ValueError, match="make_tensor"):
        make(2, **options)
