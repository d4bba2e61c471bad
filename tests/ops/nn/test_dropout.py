"""Dropouts."""

import numpy as np
import pytest

import numbatensor as nt
from numbatensor.nn import functional as F

from ...forms import assert_gives, check_op

X = np.arange(1, 25, dtype=np.float32).reshape(2, 4, 3)


def kept(*shape):
    nt.manual_seed(0)
    return nt.empty(shape).bernoulli_(0.5).numpy()


def alpha_dropped(mask):
    floor = -1.7580993
    return (np.where(mask, X, floor) - floor / 2) / (0.5 + floor**2 / 4) ** 0.5


def test_elements():
    check_op("nn.functional.dropout", X, gives=2 * X * kept(2, 4, 3))
    check_op("nn.functional.dropout", X, 1, gives=0 * X)
    check_op("nn.functional.alpha_dropout", X, 0.5, True, gives=alpha_dropped(kept(2, 4, 3)))


def test_channels():
    expected = 2 * X * kept(2, 4, 1)
    check_op("nn.functional.dropout1d", X, gives=expected)
    check_op("nn.functional.dropout1d", X[0], gives=expected[0])
    check_op("nn.functional.dropout2d", X[..., None], gives=expected[..., None])
    check_op("nn.functional.dropout3d", X[0, ..., None, None], gives=expected[0, ..., None, None])
    shifted = alpha_dropped(kept(2, 4, 1))
    check_op("nn.functional.feature_alpha_dropout", X, 0.5, True, gives=shifted)


@pytest.mark.parametrize("kind", ["", "feature_", "alpha_", "feature_alpha_"])
def test_at_the_top_level(kind):
    mask = kept(2, 4, 1 if "feature" in kind else 3)
    expected = alpha_dropped(mask) if "alpha" in kind else 2 * X * mask
    check_op(f"{kind}dropout", X, 0.5, True, gives=expected)
    x = nt.tensor(X)
    nt.manual_seed(0)
    assert getattr(nt, f"{kind}dropout_")(x, 0.5, True) is x
    assert_gives(x, expected)


@pytest.mark.parametrize("function", [F.dropout, F.dropout1d, F.dropout2d, F.alpha_dropout])
def test_unless_training_the_input_comes_back_and_nothing_is_drawn(function):
    x, state = nt.tensor(X), nt.get_rng_state()
    assert function(x, 0.5, False) is x
    assert nt.equal(nt.get_rng_state(), state)
    with pytest.raises(ValueError, match="from 0 to 1, got 2"):
        function(x, 2, False)
