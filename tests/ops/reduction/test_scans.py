"""Running sums and products, and softmax."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt

from ...forms import check_op
from .test_reductions import operand

A = np.float32([[1, 2, 3], [-1, 0.5, 4]])


@pytest.mark.parametrize("dim", [0, 1])
def test_along_a_dimension(dim):
    shares = np.exp(A) / np.exp(A).sum(dim, keepdims=True)
    check_op("cumsum", A, dim, gives=A.cumsum(dim))
    check_op("cumprod", A, dim, gives=A.cumprod(dim))
    check_op("softmax", A, dim, gives=shares)
    check_op("log_softmax", A, dim, gives=np.log(shares))


def test_scans_and_softmax(rng, on):
    for _ in on.rounds(50):
        array, _ = operand(rng, on, np.float32)
        array /= 256
        tensor, dim, exact = on.tensor(array), rng.randrange(array.ndim), array.astype(np.float64)
        assert_allclose(tensor.cumsum(dim).cpu(), exact.cumsum(dim), 2e-7)
        logarithms = exact - np.log(np.exp(exact).sum(dim, keepdims=True))
        assert_allclose(tensor.softmax(dim).cpu(), np.exp(logarithms), 2e-4)
        assert_allclose(tensor.log_softmax(dim).cpu(), logarithms, 1e-5, 2e-4)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_softmax_on_lines_of_every_length(dtype):
    """Each length takes its own share of the scratch memory, until it takes several passes."""
    for length in np.geomspace(500, 70_000, 40).astype(int):
        x = nt.from_numpy(np.zeros((length, 20), dtype))
        for lines, dim in ((x, 0), (x[:, :4], 0), (x[::-1, 0], 0), (x.view(-1, length)[:2], 1)):
            assert_allclose(lines.softmax(dim).amin(), 1 / length, 1e-2)


def test_running_extremes(on):
    line = np.float32([2, 1, 2, 5, np.nan, 9])
    check_op("cummax", line, 0, gives=([2, 2, 2, 5, np.nan, np.nan], [0, 0, 2, 3, 4, 4]))
    check_op("cummin", line, 0, gives=([2, 1, 1, 1, np.nan, np.nan], [0, 1, 1, 1, 4, 4]))
    walk = np.random.default_rng(0).normal(size=(40, 50)).astype(np.float32).cumsum(0)
    for dim in 0, 1:
        values, indices = on.tensor(walk).cummax(dim)
        assert_array_equal(values.cpu(), np.maximum.accumulate(walk, dim))
        assert_array_equal(values.cpu(), np.take_along_axis(walk, indices.cpu().numpy(), dim))


def test_logcumsumexp():
    check_op("logcumsumexp", 100 * A, 1, gives=np.logaddexp.accumulate(100 * A, 1))
