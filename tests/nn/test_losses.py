"""Each loss hands its settings to its function."""

import pytest

import numbatensor as nt
from numbatensor import nn
from numbatensor.nn import functional as F

A, B, C = nt.linspace(0.05, 0.95, 18).roll(7).view(3, 3, 2).permute(1, 2, 0)
CLASSES, SIGNS, WEIGHT = nt.tensor([2, 0]), nt.tensor([1.0, -1.0]), nt.tensor([1.0, 2.0, 3.0])
LISTS = nt.tensor([[0, 2, -1], [1, -1, 0]])


@pytest.mark.parametrize(
    ("name", "function", "inputs", "settings"),
    [
        ("L1", F.l1_loss, (A, B), {}),
        ("MSE", F.mse_loss, (A, B), {}),
        ("SmoothL1", F.smooth_l1_loss, (A, B), {"beta": 0.1}),
        ("Huber", F.huber_loss, (A, B), {"delta": 0.1}),
        ("NLL", F.nll_loss, (A, CLASSES), {"weight": WEIGHT, "ignore_index": 0}),
        ("CrossEntropy", F.cross_entropy, (A, CLASSES), {"weight": WEIGHT, "label_smoothing": 0.5}),
        ("BCE", F.binary_cross_entropy, (A, B), {"weight": WEIGHT}),
        ("BCEWithLogits", F.binary_cross_entropy_with_logits, (A, B), {"pos_weight": WEIGHT}),
        ("KLDiv", F.kl_div, (A, B), {"log_target": True}),
        ("PoissonNLL", F.poisson_nll_loss, (A, 4 * B), {"log_input": False, "full": True}),
        ("GaussianNLL", F.gaussian_nll_loss, (A, B, C), {"full": True, "eps": 0.5}),
        ("CTC", F.ctc_loss, (A, CLASSES[:1], [2], [1]), {"blank": 1}),
        ("MarginRanking", F.margin_ranking_loss, (A.T, B.T, SIGNS[None]), {"margin": 0.5}),
        ("CosineEmbedding", F.cosine_embedding_loss, (A, B, SIGNS), {"margin": 0.5}),
        ("HingeEmbedding", F.hinge_embedding_loss, (A.T, SIGNS), {"margin": 0.5}),
        ("SoftMargin", F.soft_margin_loss, (A.T, SIGNS), {}),
        ("MultiLabelSoftMargin", F.multilabel_soft_margin_loss, (A, B), {"weight": WEIGHT}),
        ("MultiMargin", F.multi_margin_loss, (A, CLASSES), {"p": 2, "margin": 2, "weight": WEIGHT}),
        ("MultiLabelMargin", F.multilabel_margin_loss, (A, LISTS), {}),
        ("TripletMargin", F.triplet_margin_loss, (A, B, C), {"margin": 2, "p": 1, "swap": True}),
        ("TripletMarginWithDistance", F.triplet_margin_loss, (A, B, C), {"margin": 2}),
    ],
)
def test_a_loss_is_its_function(name, function, inputs, settings):
    for reduction in "none", "sum":
        loss = getattr(nn, f"{name}Loss")(reduction=reduction, **settings)
        assert nt.equal(loss(*inputs), function(*inputs, reduction=reduction, **settings))


def test_the_old_flags_choose_the_reduction():
    with pytest.warns(UserWarning, match="deprecated"):
        assert nn.NLLLoss2d(size_average=False)(A, CLASSES) == -A[0, 2] - A[1, 0]
    assert nn._reduction.legacy_get_enum(None, False, emit_warning=False) == 0


def test_linear_cross_entropy():
    loss = nn.LinearCrossEntropyLoss(3, 4, bias=True)
    assert nt.equal(loss(A, CLASSES), F.cross_entropy(loss.linear(A), CLASSES))


def test_the_adaptive_softmax_is_one_distribution():
    nt.manual_seed(0)
    layer, x = nn.AdaptiveLogSoftmaxWithLoss(8, 7, [2, 3], div_value=2), nt.randn(7, 8) * 3
    logs, (output, loss) = layer.log_prob(x), layer(x, nt.arange(7))
    nt.testing.assert_close(logs.exp().sum(1), nt.ones(7))
    nt.testing.assert_close((output, loss), (logs.diagonal(), -logs.diagonal().mean()))
    assert layer.predict(x).tolist() == logs.argmax(1).tolist()
