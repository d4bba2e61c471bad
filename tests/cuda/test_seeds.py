"""A GPU's random numbers have a stream of their own."""

import pytest

import numbatensor as nt

DRAWS = """
    nt.rand(4, device=x.device); nt.randn_like(x); nt.randperm(9, device=x.device)
    x.clone().normal_(); nt.normal(x, 1.0); x.bernoulli(); x.multinomial(2); x.clone().random_(99)
"""


@pytest.mark.parametrize("code", DRAWS.strip().replace("\n", ";").split(";"))
def test_a_seed_repeats_the_draws_and_leaves_the_cpus_alone(on, code):
    def draw(device):
        return eval(code, {"nt": nt, "x": nt.full((4,), 0.5, device=device)}).tolist()

    nt.manual_seed(5)
    expected = draw("cpu")
    host = nt.manual_seed(0).get_state()
    nt.cuda.manual_seed(5)
    assert draw("cuda") == pytest.approx(expected)
    assert nt.get_rng_state().equal(host)
