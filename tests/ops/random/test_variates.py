"""The rarer distributions. `tests/oracle` compares their draws with PyTorch's."""

import math

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

COUNT = 20_000


def test_half_of_cauchys_draws_are_within_sigma():
    nt.manual_seed(0)
    quartiles = np.quantile(nt.empty(COUNT).cauchy_(3, 2).numpy(), [0.25, 0.5, 0.75])
    np.testing.assert_allclose(quartiles, [1, 3, 5], atol=0.15)


def test_geometric_counts_trials():
    nt.manual_seed(0)
    trials = nt.empty(COUNT, dtype=nt.int64).geometric_(0.25)
    np.testing.assert_allclose(trials.bincount()[:3] / COUNT, [0, 0.25, 0.1875], rtol=0.05)


@pytest.mark.parametrize("mean", [0.5, 9.9, 10, 1e4, 1e12])
def test_poissons_variance_is_its_mean(mean):
    nt.manual_seed(0)
    counts = nt.poisson(nt.full((COUNT,), mean, dtype=nt.float64)).numpy()
    assert (counts == counts.round()).all()
    assert abs(counts.mean() - mean) < 4 * math.sqrt(mean / COUNT)
    assert counts.var() == pytest.approx(mean, rel=0.06)


def test_poisson_at_the_extremes():
    check_op("poisson", np.zeros((2, 3), np.float32), gives=np.zeros((2, 3), np.float32))
    assert nt.poisson(nt.tensor(2.0**120)).item() == 2.0**120
    assert nt.poisson(nt.empty(0, 2)).shape == (0, 2)


@pytest.mark.parametrize(
    "call",
    [
        lambda x: x.cauchy_(0, 0),
        lambda x: x.long().cauchy_(),
        lambda x: x.geometric_(1),
        lambda x: x.bool().geometric_(0.5),
        lambda x: x.expand(2, 2).geometric_(0.5),
        lambda x: nt.poisson(-x),
        lambda x: nt.poisson(x * math.inf),
        lambda x: nt.poisson(x * math.nan),
        lambda x: nt.poisson(x.long()),
    ],
)
def test_a_refusal_changes_neither_the_tensor_nor_the_stream(call):
    x, state = nt.ones(2), nt.get_rng_state()
    with pytest.raises(RuntimeError):
        call(x)
    assert x.tolist() == [1, 1]
    assert nt.get_rng_state().equal(state)


def test_a_range_with_gaps_gives_a_warning():
    nt.empty(2, dtype=nt.float16).random_(-2048, 2049)
    with pytest.warns(UserWarning, match="lacks some integers from 0 to 4999"):
        nt.empty(2, dtype=nt.float16).random_(5000)
