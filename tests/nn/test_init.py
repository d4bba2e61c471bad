"""`nn.init`. The oracle suite compares its draws with PyTorch's."""

import math

import pytest

import numbatensor as nt

DRAWS = {
    "uniform_": ({"a": -3, "b": 3}, math.sqrt(3)),
    "normal_": ({"std": 2}, 2),
    "trunc_normal_": ({"a": -1, "b": 1}, 0.54),
    "xavier_uniform_": ({"gain": 2}, 2 * math.sqrt(2 / 200)),
    "xavier_normal_": ({}, math.sqrt(2 / 200)),
    "kaiming_uniform_": ({"a": 1}, math.sqrt(1 / 160)),
    "kaiming_normal_": ({"mode": "fan_out", "nonlinearity": "relu"}, math.sqrt(2 / 40)),
    "orthogonal_": ({"gain": 3}, 3 / math.sqrt(160)),
}
"""For each function: some arguments, and the standard deviation for the shape (10, 40, 4)."""


@pytest.mark.parametrize("name", DRAWS)
def test_draws_have_their_spread_and_come_from_the_given_generator(torch, name):
    (arguments, std), weight = DRAWS[name], torch.empty(10, 40, 4)
    state, generator = torch.get_rng_state(), torch.Generator().manual_seed(0)
    assert getattr(torch.nn.init, name)(weight, **arguments, generator=generator) is weight
    assert weight.std().item() == pytest.approx(std, rel=0.07)
    getattr(torch.nn.init, name)(weight.to("meta"), **arguments)
    assert torch.get_rng_state().equal(state)


def test_a_truncated_normal_stays_within_a_narrow_tail(torch):
    torch.manual_seed(0)
    draws = torch.nn.init.trunc_normal_(torch.empty(500), a=1, b=3)
    assert 1 <= draws.min() < draws.max() <= 3
    assert draws.mean().item() == pytest.approx(1.51, abs=0.06)
    with pytest.warns(UserWarning, match="more than 2 std"):
        torch.nn.init.trunc_normal_(draws, mean=4.5)


def test_patterns(torch):
    init, matrix = torch.nn.init, torch.empty(2, 3)
    assert init.constant_(matrix, 7).sum() == 7 * init.ones_(matrix).sum() == 42
    assert not init.zeros_(matrix).any()
    assert init.eye_(matrix).tolist() == [[1, 0, 0], [0, 1, 0]]
    filters = init.dirac_(torch.empty(4, 3, 3), groups=2)
    assert filters.nonzero().tolist() == [[0, 0, 1], [1, 1, 1], [2, 0, 1], [3, 1, 1]]
    assert (init.sparse_(torch.empty(10, 2), 0.25) == 0).sum(0).tolist() == [3, 3]
    assert (init.orthogonal_(matrix) @ matrix.T).allclose(torch.eye(2), atol=1e-6)
    assert (init.calculate_gain("tanh"), init.calculate_gain("leaky_relu", 1)) == (5 / 3, 1)


@pytest.mark.parametrize("name", [x for x in nt.nn.init.__all__ if f"{x}_" in nt.nn.init.__all__])
def test_a_name_without_its_underscore_warns(torch, name):
    arguments = [0.5] if name in ("constant", "sparse") else []
    old, new = torch.empty(2, 2, 2, 3) if name == "dirac" else torch.empty(2, 2, 3)
    torch.manual_seed(0)
    with pytest.warns(FutureWarning, match=f"{name}_"):
        getattr(torch.nn.init, name)(old, *arguments)
    torch.manual_seed(0)
    assert getattr(torch.nn.init, f"{name}_")(new, *arguments).equal(old)


def test_bad_arguments(torch):
    init, vector = torch.nn.init, torch.empty(3)
    for bad in (
        lambda: init.calculate_gain("swish"),
        lambda: init.calculate_gain("leaky_relu", "steep"),
        lambda: init.kaiming_normal_(torch.empty(2, 2), mode="fan"),
        lambda: init.xavier_normal_(vector),
        lambda: init.eye_(vector),
        lambda: init.dirac_(vector),
        lambda: init.dirac_(torch.empty(3, 1, 1), groups=2),
        lambda: init.orthogonal_(vector),
        lambda: init.sparse_(vector, 0.5),
    ):
        with pytest.raises(ValueError):
            bad()
