"""Losses with a margin."""

import numpy as np
import pytest

import numbatensor as nt
from numbatensor.nn import functional as F

from ...forms import check_op

A, B = np.float32([[3, 4, 0], [1, 0, 0]]), np.float32([[0, 4, 3], [2, 0, 0]])
SIGNS = np.float32([1, -1])


@pytest.mark.parametrize(("prefix", "each"), [("nn.functional.", "none"), ("", 0)])
def test_pairs_and_triplets(prefix, each):
    def check(name, *args, gives, **options):
        check_op(prefix + name, *args, reduction=each, gives=gives, **options)

    check("margin_ranking_loss", A[:, 0], B[:, 0], SIGNS, 2, gives=[0, 1])
    check("hinge_embedding_loss", A[:, 0], SIGNS, 1.5, gives=[3, 0.5])
    check("cosine_embedding_loss", A, B, SIGNS, 0.25, gives=[0.36, 0.75])
    check("triplet_margin_loss", A, B, 0 * A, 2, 1, 0, gives=[1, 2])
    check("triplet_margin_loss", A, B, B, 2, 1, 0, True, gives=[8, 3])


def test_triplets_by_any_distance():
    options = {"distance_function": lambda a, b: (a - b).abs().amax(1), "margin": 2}
    check_op("nn.functional.triplet_margin_with_distance_loss", A, B, 0 * A, gives=1.5, **options)


def test_soft_margins():
    terms = np.logaddexp(0, -A * SIGNS[:, None])
    check_op("nn.functional.soft_margin_loss", A, SIGNS[:, None], gives=terms.mean())
    labels = np.float32([[1, 1, 1], [0, 0, 0]])
    check_op("nn.functional.multilabel_soft_margin_loss", A, labels, gives=terms.mean())


def test_classes():
    weight, each = np.float32([3, 6, 9]), {"reduction": "none"}
    check_op(
        "nn.functional.multi_margin_loss", A, np.int64([0, 2]), 2, 1, weight, **each, gives=[4, 15]
    )
    lists = np.int64([[0, -1, 1], [1, 2, -1]])
    check_op("nn.functional.multilabel_margin_loss", A, lists, **each, gives=[2 / 3, 4 / 3])
    with pytest.raises(RuntimeError, match="2 targets from 0 to 2"):
        F.multi_margin_loss(nt.tensor(A), nt.tensor([0, 3]))
