"""Variances, norms and `logsumexp`."""

import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt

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


@pytest.mark.parametrize("dtype", [nt.float32, nt.float64, nt.complex128])
def test_equal_values_have_no_spread(dtype):
    for value, count in itertools.product((7.7, -1e9, 0.1), (5, 768, 5001)):
        x = nt.full((2, count), value, dtype=dtype)
        assert not (x.var(1).any() or x.std().any() or x.cov().any())


EXTREMES = [(nt.float32, 1e20), (nt.float32, 1e-30), (nt.float64, 1e200), (nt.float64, 1e-200)]


@pytest.mark.parametrize(("dtype", "unit"), EXTREMES)
def test_no_norm_overflows_or_vanishes_before_its_result(on, dtype, unit):
    x = (nt.tensor([3, 4], dtype=dtype) * unit).to(on.name)
    columns, zeros = x.expand(40, 2).T.contiguous(), nt.zeros_like(x)
    for found, expected in [
        (x.norm(), 5),
        (columns.norm(dim=0), 5),
        (nt.complex(x[:1], x[1:]).norm(), 5),
        (nt.dist(x, zeros), 5),
        (nt.cdist(x[None], zeros.expand(8, 2)), 5),
        (x.norm(3), 91 ** (1 / 3)),
        (x.norm(-2), 2.4),
        (x.std(), 0.5**0.5),
    ]:
        np.testing.assert_allclose(found.cpu().numpy(), expected * unit, rtol=1e-6)


@pytest.mark.parametrize("order", [2, 3, -1.5])
def test_rescaled_norms_of_zeros_and_of_what_is_not_finite(order):
    x = np.array([[0, 0], [0, 2], [np.inf, 2], [np.nan, 2]])
    expected = [0, 2, np.inf, np.nan] if order > 0 else [0, 0, 2, np.nan]
    np.testing.assert_allclose(nt.from_numpy(x).norm(order, 1).numpy(), expected)


def test_the_norm_of_large_bfloat16():
    assert nt.tensor([3 * 2.0**70, 4 * 2.0**70]).bfloat16().norm().item() == 5 * 2.0**70
