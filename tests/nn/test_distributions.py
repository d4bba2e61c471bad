"""`distributions`."""

import math

import pytest

# For the seed 3: two samples, and their log-probabilities.
DRAWN = {
    "Uniform(torch.tensor([0.0, 1]), 3)": (
        [0.01279, 1.21114, 0.85753, 1.05391],
        [-1.09861, -0.69315, -1.09861, -0.69315],
    ),
    "Normal(torch.tensor([0.0, 1]), 3)": (
        [2.40983, 1.5245, 0.26693, -0.84115],
        [-2.34018, -2.03283, -2.02151, -2.20588],
    ),
    "MultivariateNormal(torch.tensor([0.0, 1]), torch.tensor([[2.0, 1], [1, 3]]))": (
        [1.136, 1.84444, 0.12583, 0.09254],
        [-2.98051, -2.83488],
    ),
    "Categorical(torch.tensor([[1.0, 2, 3], [4, 0, 1]]))": (
        [0, 0, 1, 0],
        [-1.79176, -0.22314, -1.09861, -0.22314],
    ),
    "Categorical(logits=torch.tensor([1.0, 2, 0]))": ([0, 1], [-1.40761, -0.40761]),
    "Bernoulli(torch.tensor([0.2, 0.9]))": (
        [1.0, 1.0, 0.0, 1.0],
        [-1.60944, -0.10536, -0.22314, -0.10536],
    ),
    "Beta(torch.tensor([0.2, 4]), 1.5)": (
        [0.10177, 0.78192, 0.00025, 0.8071],
        [0.27528, 0.78739, 5.13426, 0.82113],
    ),
}


def near(expected):
    return pytest.approx(expected, abs=2e-5)


@pytest.mark.parametrize("code", DRAWN)
def test_a_seed_gives_pytorchs_samples(torch, code):
    distribution = eval(f"torch.distributions.{code}")
    torch.manual_seed(3)
    samples = distribution.sample((2,))
    assert samples.shape == (2, *distribution.batch_shape, *distribution.event_shape)
    assert samples.flatten().tolist() == near(DRAWN[code][0])
    assert distribution.log_prob(samples).flatten().tolist() == near(DRAWN[code][1])
    with pytest.raises(ValueError):
        distribution.log_prob(samples * math.nan)


def test_moments_and_quantiles(torch):
    of, quarter = torch.distributions, torch.tensor(0.25)
    for each, moments in [
        (of.Uniform(1, 4), [2.5, 0.75, math.log(3)]),
        (of.Normal(1, 2), [1, 4, math.log(8 * math.pi * math.e) / 2]),
        (of.Bernoulli(logits=0.0), [0.5, 0.25, math.log(2)]),
    ]:
        assert [each.mean.item(), each.stddev.item() ** 2, each.entropy().item()] == near(moments)
    for each in of.Uniform(1, 4), of.Normal(1, 2):
        assert each.cdf(each.icdf(quarter)).item() == near(0.25)
    assert [of.Beta(1.0, 3.0).mean.item(), of.Beta(1.0, 3.0).variance.item()] == near(
        [0.25, 0.0375]
    )
    even = of.Categorical(logits=torch.tensor([0, -math.inf, 0]))
    assert [*even.probs.tolist(), even.entropy().item()] == near([0.5, 0, 0.5, math.log(2)])
    assert repr(of.Normal(0, 1)) == "Normal(loc: 0.0, scale: 1.0)"


def test_three_matrices_give_one_multivariate_normal(torch):
    make, mean = torch.distributions.MultivariateNormal, torch.zeros(3, 2)
    covariance = torch.tensor([[2.0, 1], [1, 3]])
    for each in (
        make(mean, covariance),
        make(mean, precision_matrix=covariance.inverse()),
        make(mean, scale_tril=torch.linalg.cholesky(covariance)),
    ):
        assert each.covariance_matrix[2].flatten().tolist() == near([2, 1, 1, 3])
        assert each.precision_matrix[2].flatten().tolist() == near([0.6, -0.2, -0.2, 0.4])
        assert each.variance[2].tolist() == near([2, 3])
        assert each.entropy().tolist() == near([3.6426] * 3)
    for matrices in (), (-covariance,), (covariance.tril(),), (None, None, covariance):
        with pytest.raises(ValueError):
            make(mean, *matrices)


def test_impossible_parameters_raise_unless_that_is_turned_off(torch):
    of, negative = torch.distributions, torch.tensor([-1.0, 2])
    for make, given in (
        (of.Uniform, (1, 1)),
        (of.Normal, (0, 0)),
        (of.Categorical, (negative, None)),
    ):
        with pytest.raises(ValueError):
            make(*given)
        make(*given, validate_args=False)
    with pytest.raises(ValueError):
        of.Categorical()
    with pytest.raises(NotImplementedError):
        of.Distribution(validate_args=False).sample()
