"""The compiled front of the dispatcher keeps routes, and counts references by hand."""

import gc
import sys
import weakref

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._dispatch.native.binding import ROUTES

pytestmark = pytest.mark.portable


def test_calls_that_differ_in_one_thing_do_not_share_a_route():
    base = np.arange(1, 13, dtype=np.float32).reshape(3, 4)
    arrays = [base, base + 1, base[0], base[:, :1], base[:, ::-1], np.array(2, np.float32), 3, 0.5]
    operands = [nt.from_numpy(x) if isinstance(x, np.ndarray) else x for x in arrays]
    for _ in range(2):
        for a, x in zip(arrays[:6], operands):
            for b, y in zip(arrays, operands):
                np.testing.assert_array_equal(x - y, a - b, strict=True)
                np.testing.assert_array_equal(y - x, b - a, strict=True)
                np.testing.assert_array_equal(nt.from_numpy(base.copy()).sub_(y), base - b)


def test_more_routes_than_places():
    rows = nt.arange(2.0 * ROUTES).view(2, -1)
    for length in range(2, ROUTES, 2):
        part = rows[:, :length]
        assert (part + 1)[1, -1].item() == (part * 1)[1, -1].item() + 1 == ROUTES + length


def test_a_route_follows_the_settings():
    whole, real = nt.arange(3), nt.ones(3)
    assert ((whole / 2).dtype, (whole + real).dtype) == (nt.float32, nt.float32)
    with nt.strict_dtypes(), pytest.raises(RuntimeError, match="strict dtypes"):
        whole + real
    nt.set_default_dtype(nt.float64)
    try:
        assert (whole / 2).dtype is nt.float64
    finally:
        nt.set_default_dtype(nt.float32)


def test_a_route_takes_any_number():
    one = nt.ones(2)
    for value in (0.1, -1.0, -1, True, -0.0, 1e-46, 1e30, 1e39, np.inf, np.nan, 2**60 + 2**36 + 1):
        with np.errstate(over="ignore"):
            assert (one * value).numpy().tobytes() == np.array([value] * 2).astype("f").tobytes()
    for value in (1 << 64, 1 << 2000):
        with pytest.raises(OverflowError, match="does not fit in 64 bits"):
            one * value


@pytest.mark.parametrize("count", [10, 10_000])
def test_references_are_balanced(count):
    x, whole, number = nt.ones(count), nt.ones(count, dtype=nt.int64), float("1e30")

    def work():
        x + x, x * number, x.clone(), x.mul_(1), x + whole, x[::2] + 1, whole // whole
        for failing in (lambda: x.clamp(0, 1e300), lambda: x + x[1:], lambda: whole.add_(x)):
            with pytest.raises(RuntimeError):
                failing()

    def counts():
        for _ in range(200):
            work()
        gc.collect()
        watched = x, x._storage, x._address, x._layout, x._type, number, nt.Tensor
        return sys.getallocatedblocks(), [*map(sys.getrefcount, watched)]

    blocks, references = zip(counts(), counts(), counts())
    assert references[0] == references[1] == references[2]
    # A leak shows in every round, unlike what another thread or a filling cache allocates.
    assert min(blocks[1] - blocks[0], blocks[2] - blocks[1]) < 100
    result = weakref.ref(x + x)
    assert result() is None
