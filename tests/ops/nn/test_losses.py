"""Losses on probabilities."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

LOGITS, WANTED = np.float32([[[-2, 0.5], [3, -60]], [[0, 1], [0.25, 0.75]]])


def test_cross_entropy():
    path, classes, weight = "nn.functional.cross_entropy", np.int64([0, 1]), np.float32([2, 3])
    costs = np.logaddexp.reduce(LOGITS, 1, keepdims=True) - LOGITS
    check_op(path, LOGITS, WANTED, gives=(costs * WANTED).sum(1).mean())
    check_op(path, LOGITS, classes, weight, gives=costs.diagonal() @ weight / 5)
    check_op(path, LOGITS, classes, ignore_index=1, gives=costs[0, 0])
    check_op(path, LOGITS, classes, reduction="none", label_smoothing=1, gives=costs.mean(1))
    for outside in -1, 2:
        with pytest.raises(IndexError, match="out of bounds"):
            nt.nn.functional.cross_entropy(nt.ones(1, 2), nt.tensor([outside]))


def test_binary_cross_entropy_with_logits():
    path, weight = "nn.functional.binary_cross_entropy_with_logits", np.float32([2, 3])
    ones, zeros = WANTED * np.logaddexp(0, -LOGITS), (1 - WANTED) * np.logaddexp(0, LOGITS)
    check_op(path, LOGITS, WANTED, gives=(ones + zeros).mean())
    check_op(path, LOGITS, WANTED, weight, reduction="none", gives=(ones + zeros) * weight)
    check_op(path, LOGITS, WANTED, pos_weight=weight, gives=(ones * weight + zeros).mean())
    with pytest.raises(ValueError, match="the target's shape"):
        nt.nn.functional.binary_cross_entropy_with_logits(nt.ones(2, 1), nt.ones(2))


def test_kl_div():
    path, terms = "nn.functional.kl_div", WANTED * (np.log(WANTED.clip(1e-9)) - LOGITS)
    check_op(path, LOGITS, WANTED, reduction="none", gives=terms)
    check_op(path, LOGITS, WANTED, reduction="batchmean", gives=terms.sum() / 2)
    check_op(
        path, LOGITS, WANTED, log_target=True, gives=(np.exp(WANTED) * (WANTED - LOGITS)).mean()
    )


def test_nll_loss_and_a_linear_layers_cross_entropy():
    logs, classes = -np.float32([[1, 2, 3], [4, 5, 6]]), np.int64([2, 0])
    check_op("nn.functional.nll_loss", logs, classes, np.float32([3, 0, 1]), gives=15 / 4)
    check_op("nn.functional.nll_loss", logs, classes, ignore_index=2, gives=4)
    expected = np.log(np.exp(logs).sum(1)).mean() + 3.5
    check_op(
        "nn.functional.linear_cross_entropy", np.eye(2, dtype="f"), logs.T, classes, gives=expected
    )


def test_likelihoods():
    given, seen = np.float32([0.25, 0.5, 0]), np.float32([1, 0, 1])
    each = {"reduction": "none"}
    expected = [np.log(4), np.log(2), 100]
    check_op("nn.functional.binary_cross_entropy", given, seen, **each, gives=expected)
    counts, stirling = 2 * seen, np.float32(2 * np.log(2) - 2 + np.log(4 * np.pi) / 2) * seen
    expected = np.exp(given) - counts * given
    check_op("nn.functional.poisson_nll_loss", given, counts, **each, gives=expected)
    check_op("poisson_nll_loss", given, counts, True, True, 0, 0, gives=expected + stirling)
    expected = ((given - seen) ** 2 / 4 + np.float32(np.log(8 * np.pi))) / 2
    check_op("nn.functional.gaussian_nll_loss", given, seen, 4.0, True, **each, gives=expected)


def test_numbered_reductions():
    logs, halves = np.zeros(4, np.float32), np.full(4, 0.5, np.float32)
    check_op("binary_cross_entropy_with_logits", logs, halves, gives=np.float32(np.log(2)))
    check_op("kl_div", logs, halves, 2, gives=np.float32(-2 * np.log(2)))
