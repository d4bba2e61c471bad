"""Comparisons, and tests of each element."""

import operator

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

A, B = np.float32([[1, 2, 3, np.nan, np.inf], [2, 2, 2, np.nan, np.inf]])


@pytest.mark.parametrize("name", ["eq", "ne", "lt", "le", "gt", "ge"])
def test_comparisons(name):
    check_op(name, A, B, gives=getattr(operator, name)(A, B))


@pytest.mark.parametrize("name", ["isnan", "isinf", "isfinite"])
def test_special_values(name):
    check_op(name, A, gives=getattr(np, name)(A))


def test_closeness():
    check_op("isclose", A, B, gives=np.bool_([0, 1, 0, 0, 1]))
    check_op("isclose", A, B, rtol=0.4, atol=0.2, equal_nan=True, gives=np.ones(5, bool))
    check_op("allclose", A, A, gives=False)
    check_op("allclose", A[:3], A[:3] + 1e-6, gives=True)


def test_whole_tensors():
    check_op("equal", A[:3], A[:3], gives=True)
    check_op("equal", A[:3], B[:3], gives=False)
    check_op("equal", B[:3], B[:1], gives=False)
    assert [value in nt.tensor(A) for value in (3, 4)] == [True, False]


@pytest.mark.parametrize("name", ["isposinf", "isneginf", "signbit", "isreal"])
def test_signs_and_infinities(name):
    edges = np.float32([0, -0.0, -2, np.inf, -np.inf, np.nan])
    check_op(name, edges, gives=getattr(np, name)(edges))
