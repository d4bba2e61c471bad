"""Distances and losses."""

import numpy as np
import pytest

from ...forms import check_op

A, B = np.float32([[[3, 4], [0, 0]], [[4, 3], [1, 0]]])


@pytest.mark.parametrize("prefix", ["", "nn.functional."])
def test_distances(prefix):
    check_op(f"{prefix}cosine_similarity", A, B, gives=np.float32([0.96, 0]))
    check_op(f"{prefix}pairwise_distance", A, B, 1, 0, gives=np.float32([2, 1]))


@pytest.mark.parametrize(("name", "power"), [("mse_loss", 2), ("l1_loss", 1)])
def test_losses(name, power):
    path, losses = f"nn.functional.{name}", abs(2 * A - B) ** power
    for how, expected in ("none", losses), ("sum", losses.sum()), ("mean", losses.mean()):
        check_op(path, 2 * A, B, reduction=how, gives=expected)
    check_op(path, 2 * A, B, weight=B, gives=(losses * B).sum() / B.sum())


def test_losses_that_are_quadratic_near_zero():
    gaps, zeros = np.float32([1, -4]), np.zeros(2, np.float32)
    check_op("nn.functional.huber_loss", gaps, zeros, "none", 2, gives=[0.5, 6])
    check_op("nn.functional.smooth_l1_loss", gaps, zeros, beta=2, gives=1.625)
    check_op("nn.functional.smooth_l1_loss", gaps, zeros, beta=0, gives=2.5)


def test_pdist():
    for prefix in "nn.functional.", "":
        check_op(f"{prefix}pdist", np.float32([[0, 0], [3, 4], [0, 4]]), gives=[5, 4, 3])
