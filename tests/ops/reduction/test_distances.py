"""Distances and covariances."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import numbatensor as nt

from ...forms import check_op

A = np.float32([[1, 4, 9, 16], [0, -1, 5, 2], [3, 3, 0, 1]])


@pytest.mark.parametrize("p", [1, 2, math.inf])
def test_distances(p):
    check_op("dist", A[0], A[1], p, gives=np.linalg.norm(A[0] - A[1], p))
    check_op("cdist", A, A[:2], p, gives=np.linalg.norm(A[:, None] - A[:2], p, 2))


def test_many_points_are_taken_a_few_rows_at_a_time():
    points = np.random.default_rng(0).random((300, 16), np.float32)
    check_op("cdist", points, points, 1, gives=abs(points[:, None] - points).sum(2))


def test_near_points_keep_their_distance():
    points = nt.full((30, 3), 1000.0) + nt.arange(30)[:, None] / 1024
    assert_allclose(nt.cdist(points, points)[0], np.arange(30) / 1024 * math.sqrt(3), rtol=1e-6)


def test_covariances():
    counts, weights = np.int64([1, 2, 1, 3]), np.float32([0.5, 1, 2, 1])
    expected = np.cov(A, fweights=counts, aweights=weights).astype(np.float32)
    check_op("cov", A, fweights=counts, aweights=weights, gives=expected)
    check_op("corrcoef", A, gives=np.corrcoef(A).astype(np.float32))
