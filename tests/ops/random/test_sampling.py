"""Random numbers, against PyTorch's way from the Mersenne Twister's words to each distribution."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt

from ...forms import check_op
from ...support import calls

WORDS = np.frombuffer(np.random.RandomState(0).bytes(64), "<u4").astype(np.int64)
UNIFORM = (WORDS[:6] % 2**24 / 2**24).astype(np.float32)
NORMAL = np.float32([1.5409961, -0.2934289, -2.1787894, 0.5684313])
"""The first of PyTorch's with the seed 0."""


def test_uniform_numbers():
    check_op("rand", 2, 3, gives=UNIFORM.reshape(2, 3))
    check_op("rand_like", UNIFORM * 0, gives=UNIFORM)
    check_op("Tensor.uniform_", UNIFORM * 0, 2, 6, gives=2 + 4 * UNIFORM)


def test_normal_numbers():
    check_op("randn", 4, gives=NORMAL)
    check_op("randn_like", NORMAL * 0, gives=NORMAL)
    check_op("normal", 1, 2, (4,), gives=1 + 2 * NORMAL)
    nt.manual_seed(0)
    from_tensors = nt.normal(nt.tensor(1.0), nt.tensor(2), (4,), device="cpu")
    assert from_tensors.equal(nt.normal(1, 2, (4,), generator=nt.Generator().manual_seed(0)))
    check_op("normal", UNIFORM[:4], 2, gives=UNIFORM[:4] + 2 * NORMAL)
    check_op("Tensor.normal_", NORMAL * 0, 1, 2, gives=1 + 2 * NORMAL)


def test_integers():
    check_op("randint", 3, 10, (16,), gives=3 + WORDS % 7)
    check_op("randint_like", WORDS * 0, 7, gives=WORDS % 7)
    order = np.arange(9)
    for k, other in enumerate(np.arange(8) + WORDS[:8] % np.arange(9, 1, -1)):
        order[[k, other]] = order[[other, k]]
    check_op("randperm", 9, gives=order)


def test_bernoulli():
    chances = np.float32([0.5, 0.5, 0, 1, 0.25, 0.75])
    tosses = (chances > UNIFORM).astype(np.float32)
    check_op("bernoulli", chances, gives=tosses)
    check_op("Tensor.bernoulli_", chances * 0, chances, gives=tosses)


def test_multinomial_draws_the_only_weight():
    check_op("multinomial", np.float32([[0, 3, 0], [0, 0, 1]]), 2, True, gives=[[1, 1], [2, 2]])


@pytest.mark.portable
def test_random_numbers_are_pytorchs():
    nt.manual_seed(3)
    assert repr(nt.rand(3)) == "tensor([0.0043, 0.1056, 0.2858])"
    nt.manual_seed(3)
    assert repr(nt.randn(3)) == "tensor([0.8033, 0.1748, 0.0890])"
    nt.manual_seed(3)
    assert repr(nt.randn(20)[-3:]) == "tensor([0.2052, 0.3384, 1.3528])"
    assert nt.randint(2**28, (2,), generator=nt.Generator().manual_seed(3)).tolist() == [
        35325592,
        117892739,
    ]


@pytest.mark.parametrize("arguments", [(3, True), (2,)])
def test_no_call_is_made_for_each_row(arguments):
    x = nt.rand(10_000, 4) + 1
    assert calls(lambda: nt.multinomial(x, *arguments)) < 2000


@pytest.mark.parametrize("dtype", [nt.float16, nt.bfloat16], ids=str)
def test_multinomial_draws_16_bit_weights_as_float32(dtype):
    for arguments in (10_000, True), (1,), (100,):
        draws = [
            nt.multinomial(nt.ones(50_000, dtype=of), *arguments, generator=nt.manual_seed(0))
            for of in (dtype, nt.float32)
        ]
        assert nt.equal(*draws)
    weights = nt.zeros(50_000, dtype=dtype)
    weights[5] = 1
    assert nt.multinomial(weights, 1, generator=nt.manual_seed(20)).tolist() == [5]


@pytest.mark.parametrize("weight", [1e-45, 1, 3e38])
@pytest.mark.parametrize("arguments", [(1,), (2,), (3, True)])
def test_multinomial_is_fair_at_any_scale_and_never_draws_a_weight_of_0(weight, arguments):
    weights = nt.tensor([0.0, weight, 0, weight, 0]).expand(2000, -1)
    draws = nt.multinomial(weights, *arguments, generator=nt.manual_seed(0))[:, 0]
    assert draws.unique().tolist() == [1, 3]
    assert 900 < (draws == 1).sum() < 1100
    with pytest.raises(RuntimeError, match="needs 3 weights above zero, got 2"):
        nt.multinomial(weights, 3)


def test_other_fills():
    nt.manual_seed(0)
    assert_array_equal(nt.empty(4, dtype=nt.int64).random_(3, 10), WORDS[:4] % 7 + 3)
    assert_array_equal(nt.empty(4, dtype=nt.int32).random_(), WORDS[4:8] % 2**31)
    assert set(nt.empty(100, dtype=nt.int8).random_(126, None).tolist()) == {126, 127}
    assert nt.empty(100, dtype=nt.bool).random_().unique().tolist() == [False, True]
    assert nt.empty(10_000).exponential_(4).mean().item() == pytest.approx(0.25, rel=0.05)
    logarithms = nt.empty(10_000).log_normal_(2, 0.5).log()
    assert tuple(map(float, nt.std_mean(logarithms))) == pytest.approx((0.5, 2), rel=0.05)
