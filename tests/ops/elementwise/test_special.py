"""Special functions."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt

from ...forms import check_op
from .test_transcendental import arguments

A, B = np.float32([[0.001, 0.25, 0.5, 0.9], [3, 0.5, 7, 0.9]])
EXACT = {
    "erfc": np.vectorize(math.erfc),
    "lgamma": np.vectorize(math.lgamma),
    "i0": np.i0,
    "sinc": np.sinc,
    "logit": lambda x: np.log(x / (1 - x)),
    "special.erf": np.vectorize(math.erf),
    "special.expit": lambda x: 1 / (1 + np.exp(-x)),
    "special.gammaln": np.vectorize(math.lgamma),
    "special.ndtr": np.vectorize(lambda x: math.erfc(-x / math.sqrt(2)) / 2),
}
EXACT |= {f"special.{name}": EXACT[name] for name in ("erfc", "i0", "sinc", "logit")}


@pytest.mark.parametrize("name", EXACT)
def test_one_operand(name):
    check_op(name, A, gives=EXACT[name](A.astype(float)).astype(np.float32))


def test_two_operands():
    check_op("logaddexp", A, B, gives=np.logaddexp(A, B))
    check_op("logaddexp2", A, B, gives=np.logaddexp2(A, B))
    for name in "xlogy", "special.xlogy":
        check_op(name, A, B, gives=A * np.log(B))


def test_edges(on):
    edges = on.tensor(np.float32([-np.inf, 0, np.inf, np.nan]))
    assert_array_equal(
        edges.logaddexp(edges).cpu(), np.float32([-np.inf, math.log(2), np.inf, np.nan])
    )
    assert_array_equal(nt.xlogy(0, edges).cpu(), [0, 0, 0, np.nan])
    assert_array_equal(edges.erfc().cpu(), [2, 1, 0, np.nan])
    assert_allclose(edges[:3].logit(0.25).cpu(), np.log([1 / 3, 1 / 3, 3]), rtol=1e-6)


@pytest.mark.parametrize(
    ("name", "reach", "bound"),
    [("erfc", 11, 4.5), ("erfinv", 1, 3), ("i0", 93, 1), ("lgamma", 9, 1)],
)
def test_float32_is_within_some_ulp_of_float64(on, name, reach, bound):
    """The two share no code."""
    edges = np.float32([0, -0.0, 1, -1, 2, -2, 1 - 2**-24, 1 + 2**-23, 2 - 2**-23, np.nan])
    evenly = np.linspace(-reach, reach, on.large, dtype=np.float32)
    points = np.concatenate([edges, evenly, arguments(0, on.large, np.float32)])
    with np.errstate(all="ignore"):
        exact = getattr(nt.from_numpy(points.astype(float)), name)().numpy()
        found, rounded = getattr(on.tensor(points), name)().cpu().numpy(), exact.astype("f")
        finite = np.isfinite(rounded)
        assert_array_equal(found[~finite], rounded[~finite])
        assert (abs(found - exact) / np.spacing(abs(rounded)))[finite].max() <= bound


def test_erfinv_undoes_erf(on):
    for name in "erfinv", "special.erfinv":
        check_op(name, EXACT["special.erf"](A).astype(np.float32), gives=A)
    small = np.geomspace(1e-300, 0.5, 300)
    found = on.tensor(-small).erfinv().cpu().numpy()
    assert_allclose(EXACT["special.erf"](found), -small, rtol=1e-15)
    large = 1 - np.geomspace(2e-16, 0.5, 300)
    found = on.tensor(large).erfinv().cpu().numpy()
    assert_allclose(EXACT["erfc"](found), 1 - large, rtol=1e-13)
    assert_array_equal(on.tensor(np.float64([1, -1, 2])).erfinv().cpu(), [np.inf, -np.inf, np.nan])


def test_i0_of_large_arguments():
    points = np.linspace(-700, 700, 57)
    assert_allclose(nt.tensor(points).i0(), np.i0(points), rtol=1e-13)


def test_other_names_in_special():
    for name, exact in {"exp2": np.exp2, "expm1": np.expm1, "log1p": np.log1p}.items():
        check_op(f"special.{name}", A, gives=exact(A))
    check_op("special.round", A, decimals=1, gives=A.round(1))
    check_op("special.logsumexp", A, 0, gives=np.logaddexp.reduce(A))
