"""Each distribution takes PyTorch's words from the stream, and makes its numbers of them."""

import pytest
import torch

import numbatensor as nt

COUNTS = 1, 2, 15, 16, 17, 511, 512, 528, 1251, 40_003
EXACT = [
    "t.rand(n, dtype=of)",
    "t.randint(-3, 97, (n,), dtype=of)",
    "t.bernoulli(t.linspace(0, 1, n, dtype=t.float64).to(of))",
    "t.empty(n, 2, dtype=of).T.random_(5)",
    "t.empty(n, 2, dtype=of).T.geometric_(0.2)",
    "t.poisson(t.arange(2 * n).remainder(61).square().div(8).to(of).view(n, 2).T)",
]
ROUNDED = [
    "t.randn(n, dtype=of)",
    "t.empty(n, dtype=of).normal_(2, 3)",
    "t.empty(n, 2, dtype=of)[:, 0].normal_()",
    "t.empty(n, dtype=of).uniform_(-2, 3)",
    "t.empty(n, dtype=of).exponential_(3)",
    "t.empty(n, dtype=of).log_normal_(0, 0.5)",
    "t.empty(n, dtype=of).cauchy_(1, 2)",
    "t.testing.make_tensor(n, 2, dtype=of, device='cpu', noncontiguous=True)",
]
WHOLE = [
    "t.randperm(n)",
    "t.testing.make_tensor(n, dtype=t.int8, device='cpu', exclude_zero=True)",
    *[f"t.randint({span}, (n,))" for span in (1, 2, 3, 49, 2**28 - 1, 2**28, 2**63 - 1)],
    "t.empty(n, dtype=t.int32).random_()",
    "t.empty(n, dtype=t.int64).random_(-2**63, None)",
]


def check(code, dtype, tolerance):
    nt.manual_seed(5), torch.manual_seed(5)
    for n in COUNTS:
        ours, theirs = (eval(code, {"t": t, "n": n, "of": getattr(t, dtype)}) for t in (nt, torch))
        torch.testing.assert_close(torch.from_dlpack(ours), theirs, rtol=tolerance, atol=tolerance)
        assert nt.get_rng_state().tolist() == torch.get_rng_state().tolist()


@pytest.mark.parametrize("dtype", ["float32", "float64", "bfloat16"])
@pytest.mark.parametrize("code", EXACT + ROUNDED)
def test_floats(code, dtype):
    check(code, dtype, 16 * nt.finfo(getattr(nt, dtype)).eps * (code in ROUNDED))


@pytest.mark.parametrize("code", WHOLE)
def test_integers(code):
    check(code, "int64", 0)
