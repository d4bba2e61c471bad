"""The rarer special functions are within the bounds that the manual states, against mpmath."""

import re

import mpmath as mp
import numpy as np
import pytest
import torch

import numbatensor as nt

from ..support import ROOT

BOUNDS = {
    name: {np.float32: float(single), np.float64: float(double)}
    for names, single, double in re.findall(
        r"^\| ((?:`\w+`,? )+)\| ([\d.]+) \| ([\d.]+) \|.*\|$",
        (ROOT / "docs/accuracy.md").read_text(),
        re.M,
    )
    for name in re.findall(r"\w+", names)
}
COUNT = 100


def between(low, high):
    return lambda numbers, limits: numbers.uniform(low, high, COUNT)


def sizes(low=None, high=None):
    """Spread evenly over the exponents, by default over all that the dtype has."""

    def draw(numbers, limits):
        ends = np.log([low or limits.smallest_subnormal, high or limits.max / 2], dtype=float)
        return np.exp(numbers.uniform(*ends, COUNT))

    return draw


def erfcx(x):
    return mp.erfc(x) * mp.exp(x * x) if x < 1e6 else (1 - 1 / (2 * x * x)) / mp.sqrt(mp.pi) / x


def log_ndtr(x):
    if x < 0:
        return mp.log(erfcx(-x / mp.sqrt(2)) / 2) - x * x / 2
    return mp.log1p(-mp.ncdf(-min(x, 100)))


def ndtri(p):
    if p > 0.5:
        return -ndtri(1 - p)
    return mp.findroot(lambda x: log_ndtr(x) - mp.log(p), -mp.sqrt(-2 * mp.log(2 * p)))


def hurwitz(s, q):
    """mpmath's own has only an absolute precision."""
    count = int(max(2 * s + 30 - q, 0))
    x = q + count
    series = sum(
        mp.bernoulli(2 * k) / mp.factorial(2 * k) * mp.rf(s, 2 * k - 1) / x ** (2 * k - 1)
        for k in range(1, 16)
    )
    return sum((q + k) ** -s for k in range(count)) + x**-s * (x / (s - 1) + 0.5 + series)


def incomplete(a, x, upper):
    """The smaller part is summed, and the other is its complement."""
    term = mp.exp(a * mp.log(x) - x - mp.loggamma(a + 1))
    if x > 2 * a + 100:
        small = term * a / x * mp.hyp2f0(1, 1 - a, -1 / x, force_series=True)
        return small if upper else 1 - small
    with mp.workdps(400 if upper else 40):
        term = mp.exp(a * mp.log(x) - x - mp.loggamma(a + 1))
        lower = term * mp.hyp1f1(1, a + 1, x, maxterms=10**6)
        return 1 - lower if upper else lower


def near_the_shape(numbers, limits):
    a = sizes(0.5, 3e4)(numbers, limits)
    return a, abs(a + numbers.normal(0, 4, COUNT) * np.sqrt(a))


def pairs(first, second):
    return lambda *how: (first(*how), second(*how))


WHOLE_LINE = [between(-3, 3), between(-30, 30), sizes(), lambda *how: -sizes(high=900)(*how)]
SHAPES = [near_the_shape, pairs(sizes(1e-20, 10), sizes(1e-20, 10))]
SHAPES += [pairs(between(0, 3), between(0, 4)), pairs(sizes(1, 2e3), sizes(1, 2e3))]
# The exact function, and where it is tried.
CASES = {
    "erfcx": (erfcx, WHOLE_LINE),
    "log_ndtr": (log_ndtr, [*WHOLE_LINE, lambda *how: -sizes()(*how)]),
    "ndtri": (ndtri, [between(0, 1), between(0.2, 0.3), between(0.49, 0.51), sizes(high=0.5)]),
    "entr": (lambda x: -x * mp.log(x), [between(0, 3), sizes()]),
    "xlog1py": (lambda x, y: x * mp.log1p(y), [pairs(between(-9, 9), each) for each in (between(-1, 3), sizes(1e-30))]),
    "i0e": (lambda x: mp.besseli(0, x) * mp.exp(-abs(x)), WHOLE_LINE),
    "i1e": (lambda x: mp.besseli(1, x) * mp.exp(-abs(x)), WHOLE_LINE),
    "i1": (lambda x: mp.besseli(1, x), [*WHOLE_LINE, between(700, 720), between(85, 95)]),
    "digamma": (mp.digamma, [*WHOLE_LINE[:3], between(-900, 0), between(1.46, 1.47)]),
    "zeta": (hurwitz, [pairs(s, q) for s in (between(1, 3), between(3, 60)) for q in (between(0, 40), sizes(1e-9, 1e30))]),
    "gammainc": (lambda a, x: incomplete(a, x, False), SHAPES),
    "gammaincc": (lambda a, x: incomplete(a, x, True), SHAPES),
}  # fmt: skip


def worst_error(found, exact, unit=lambda size: size):
    """In units of the last place. A result that must be infinite has to be just that."""
    limits, worst = np.finfo(found.dtype), 0
    for mine, right in zip(found.tolist(), exact):
        if abs(right) > float(limits.max):
            assert mine == np.inf * float(mp.sign(right))
        else:
            assert np.isfinite(mine), right
            spacing = float(np.spacing(limits.dtype.type(unit(abs(right)))))
            worst = max(worst, float(abs(mine - right) / spacing))
    return worst


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", CASES)
def test_error_in_ulp(name, dtype):
    function, regions = CASES[name]
    numbers = np.random.default_rng(0)
    operands = np.hstack([np.atleast_2d(each(numbers, np.finfo(dtype))) for each in regions])
    operands = operands.astype(dtype)
    found = getattr(nt.special, name)(*map(nt.from_numpy, operands)).numpy()

    def unit(size):
        if name.startswith("gammainc") and dtype is np.float64:
            return size * max(1, -mp.log(size))
        return max(size, 1) if name == "digamma" else size

    with mp.workdps(40):
        exact = [function(*map(mp.mpf, each)) for each in operands.T.tolist()]
        assert worst_error(found, exact, unit) <= BOUNDS[name][dtype]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("n", [1, 2, 3, 6, 25, 200])
def test_polygamma(n, dtype):
    numbers = np.random.default_rng(n)
    regions = [between(0, 40), sizes(1e-9, 1e30), between(n / 4, 2 * n)]
    regions += [between(-30, 0)] * (n % 2)  # for an even order, those terms cancel
    x = np.hstack([each(numbers, np.finfo(dtype))[:40] for each in regions]).astype(dtype)
    with mp.workdps(40):
        factor = (-1) ** (n + 1) * mp.factorial(n)
        exact = [factor * hurwitz(mp.mpf(n + 1), mp.mpf(each)) for each in x.tolist()]
        error = worst_error(nt.polygamma(n, nt.from_numpy(x)).numpy(), exact)
    assert error <= BOUNDS["polygamma"][dtype] * (max(1, n / 6) if dtype is np.float64 else 1)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", CASES)
def test_special_values_give_what_pytorchs_do(name, dtype):
    """`tests/ops` has the cases in which PyTorch gives NaN for a limit, or a number for NaN."""
    points = np.array([0, -0.0, 1, -1, 2, -2.5, 0.5, np.inf, -np.inf, np.nan], dtype)
    has_two = name in ("xlog1py", "zeta", "gammainc", "gammaincc")
    operands = [each.ravel() for each in np.meshgrid(points, points)] if has_two else [points]
    if name in ("zeta", "gammainc", "gammaincc", "i1"):
        is_kept = (np.isfinite(operands) if name in ("zeta", "i1") else ~np.isnan(operands)).all(0)
        operands = [each[is_kept] for each in operands]
    ours, theirs = (
        getattr(library.special, name)(*map(library.from_numpy, operands)).numpy()
        for library in (nt, torch)
    )
    np.testing.assert_allclose(ours, theirs, rtol=20 * np.finfo(dtype).eps)
