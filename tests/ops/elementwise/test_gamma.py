"""The gamma function's relatives. `tests/oracle` has their error bounds."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt

from ...forms import check_op

A = np.float32([0.5, 1, 2])
INF, NAN, ZETA_3 = math.inf, math.nan, 1.2020569031595942


def test_digamma_and_its_derivatives():
    digamma = np.float32([-2 * math.log(2), 0, 1]) - np.float32(np.euler_gamma)
    trigamma = np.float32([math.pi**2 / 2, math.pi**2 / 6, math.pi**2 / 6 - 1])
    second = np.float32([-14 * ZETA_3, -2 * ZETA_3, 2 - 2 * ZETA_3])
    for path in "digamma", "special.digamma":
        check_op(path, A, gives=digamma)
    for n, exact in enumerate([digamma, trigamma, second]):
        check_op("polygamma", n, A, gives=exact)
        check_op("special.polygamma", n, A, gives=exact)
        check_op("Tensor.polygamma", A, n, gives=exact)
        assert_allclose(nt.tensor(A).polygamma_(n), exact, rtol=1e-6)
    assert_allclose(nt.tensor([1, 2]).polygamma(2), second[1:], rtol=1e-6)


@pytest.mark.parametrize("n", range(5))
def test_the_recurrence_holds_on_both_sides_of_zero(on, n):
    x = np.float64([-1e9 - 0.25, -7.75, -0.25, 0.125, 9.5, 30])
    low, high = (on.tensor(each).polygamma(n).cpu().numpy() for each in (x, x + 1))
    assert_allclose(low + (-1) ** n * math.factorial(n) / x ** (n + 1), high, 1e-13, 1e-9)


def test_poles_and_limits(on):
    edges = on.tensor(np.float64([0, -0.0, -3, INF, NAN]))
    assert_array_equal(edges.digamma().cpu(), [-INF, INF, NAN, INF, NAN])
    for n in 1, 2, 3:
        assert_array_equal(edges.polygamma(n).cpu(), [INF * (-1) ** (n + 1)] * 3 + [0, NAN])
    assert_array_equal(nt.special.zeta(2, edges).cpu(), [INF, INF, INF, 0, NAN])
    assert_array_equal(nt.special.zeta(edges, 2).cpu(), [NAN, NAN, NAN, 0, NAN])
    assert_array_equal(edges.igamma(edges[3]).cpu(), [1, 1, NAN, NAN, NAN])
    assert_array_equal(edges[3].igammac(edges).cpu(), [1, 1, NAN, NAN, NAN])


def test_zeta():
    check_op("special.zeta", np.float32([2, 3, 3]), A, gives=[math.pi**2 / 2, ZETA_3, ZETA_3 - 1])


def test_multivariate_gamma():
    exact = [math.log(math.pi) / 2 + math.lgamma(x) + math.lgamma(x - 0.5) for x in A + 1]
    for path in "mvlgamma", "special.multigammaln":
        check_op(path, A + 1, 2, gives=np.float32(exact))


def test_incomplete_gamma():
    upper = np.float32([math.erfc(math.sqrt(2)), math.exp(-1), 1.5 * math.exp(-0.5)])
    for path in "igamma", "special.gammainc":
        check_op(path, A, A[::-1], gives=1 - upper)
    for path in "igammac", "special.gammaincc":
        check_op(path, A, A[::-1], gives=upper)


@pytest.mark.parametrize("count", [3, 40, 2000])
def test_the_upper_part_is_the_chance_of_fewer_events(on, count):
    means = count * np.float64([0.5, 0.95, 1, 1.05, 1.3])
    exact = [
        math.fsum(math.exp(k * math.log(x) - x - math.lgamma(k + 1)) for k in range(count))
        for x in means
    ]
    found = on.tensor(np.full(5, count, float)).igammac(on.tensor(means))
    assert_allclose(found.cpu(), exact, rtol=1e-10)


def test_a_huge_shape_takes_few_steps():
    shapes = nt.tensor([1e20, 1e300], dtype=nt.float64)
    assert_allclose(shapes.igamma(shapes), 0.5, rtol=1e-10)
    assert [shapes.igamma(shapes * each).tolist() for each in (0.5, 2)] == [[0, 0], [1, 1]]


def test_bad_arguments():
    for n in -1, 1001:
        with pytest.raises(RuntimeError, match=f"n must be from 0 to 1000, got {n}"):
            nt.ones(1).polygamma(n)
    with pytest.raises(RuntimeError, match="p must be at least 1"):
        nt.ones(1).mvlgamma(0)
    with pytest.raises(RuntimeError, match="igamma.*int64"):
        nt.tensor(1).igamma(nt.tensor(1))
