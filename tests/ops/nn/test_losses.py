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
