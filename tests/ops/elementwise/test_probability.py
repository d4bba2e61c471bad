"""Normal tails, entropies and scaled Bessel functions. `tests/oracle` has their error bounds."""

import math
from statistics import NormalDist

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt

from ...forms import check_op

A = np.float32([0.001, 0.25, 0.5, 0.9])
INF, NAN = math.inf, math.nan


def bessel(order, x):
    """By its integral, on which the midpoint rule converges at once."""
    angles = (np.arange(200) + 0.5) * math.pi / 200
    return np.mean(np.exp(x * np.cos(angles)) * np.cos(order * angles))


EXACT = {
    "erfcx": lambda x: math.exp(x * x) * math.erfc(x),
    "log_ndtr": lambda x: math.log(math.erfc(-x / math.sqrt(2)) / 2),
    "i0e": lambda x: bessel(0, x) * math.exp(-abs(x)),
    "i1e": lambda x: bessel(1, x) * math.exp(-abs(x)),
    "i1": lambda x: bessel(1, x),
    "ndtri": NormalDist().inv_cdf,
    "entr": lambda x: -x * math.log(x),
}


@pytest.mark.parametrize("name", EXACT)
def test_one_operand(name):
    check_op(f"special.{name}", A, gives=np.float32([EXACT[name](x) for x in A.tolist()]))


@pytest.mark.parametrize("name", EXACT)
def test_each_range_in_float64(on, name):
    is_share = name in ("ndtri", "entr")
    points = [1e-300, 1e-9, 0.2, 0.3, 0.75, 1 - 1e-9] if is_share else [-26, -3, 0.5, 2, 21, 26]
    found = getattr(nt.special, name)(on.tensor(np.float64(points))).cpu()
    assert_allclose(
        found, [EXACT[name](x) for x in points], rtol=1e-12, atol=1e-90 * (not is_share)
    )


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("name", "limits"),
    [
        ("erfcx", [INF, 1, 0]),
        ("log_ndtr", [-INF, math.log(0.5), 0]),
        ("ndtri", [NAN, -INF, NAN]),
        ("entr", [-INF, 0, -INF]),
        ("i0e", [0, 1, 0]),
        ("i1e", [0, 0, 0]),
        ("i1", [-INF, 0, INF]),
    ],
)
def test_limits(on, name, limits, dtype):
    found = getattr(nt.special, name)(on.tensor(dtype([-INF, 0, INF, NAN]))).cpu()
    assert_allclose(found, [*limits, NAN], rtol=1e-7)


def test_xlog1py(on):
    check_op("special.xlog1py", A, A[::-1], gives=A * np.log1p(A[::-1]))
    edges = on.tensor(np.float32([-2, -1, INF, NAN]))
    assert_array_equal(nt.special.xlog1py(0, edges).cpu(), [0, 0, 0, NAN])
