"""Variances, norms and `logsumexp`."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ...forms import check_op
from .test_reductions import operand, some_dims

A = np.float32([[3, 0, -4], [1, 2, 2]])


@pytest.mark.parametrize("name", ["var", "std"])
def test_spread(name):
    check_op(name, A, 1, keepdim=True, gives=getattr(A, name)(1, ddof=1, keepdims=True))
    check_op(name, A, correction=0, gives=getattr(A, name)())


@pytest.mark.parametrize("p", [0, 1, 2, 3, math.inf])
def test_norm(p):
    check_op("norm", A, p, 1, gives=np.linalg.norm(A, p, 1))


def test_logsumexp_does_not_overflow():
    expected = np.logaddexp.reduce(A * 100, 1, keepdims=True)
    check_op("logsumexp", A * 100, 1, True, gives=expected)
    check_op("logsumexp", A, 0, gives=np.logaddexp(*A))


def test_reductions_of_an_op(rng, on):
    for _ in on.rounds(30):
        array, tensor = operand(rng, on, np.float32)
        dims, exact = some_dims(rng, array.ndim), array.astype(np.float64)
        assert_allclose(tensor.var(dims, correction=0).cpu(), exact.var(dims), 1e-6)
        assert_allclose(tensor.norm(2, dims).cpu(), np.sqrt((exact**2).sum(dims)), 1e-6)
        assert_array_equal(tensor.count_nonzero(dims).cpu(), np.count_nonzero(array, dims))


def test_a_small_spread_around_a_large_mean(on):
    array = (10_000 + np.arange(100) / 1024).astype(np.float32)
    assert_allclose(on.tensor(array).std().item(), array.astype(np.float64).std(ddof=1), 1e-6)


@pytest.mark.parametrize("name", ["var", "std"])
def test_with_the_mean(name):
    spread, mean = getattr(A, name)(1, ddof=1, keepdims=True), A.mean(1, keepdims=True)
    check_op(f"{name}_mean", A, 1, keepdim=True, gives=(spread, mean))
