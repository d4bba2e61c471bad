"""Activation functions."""

import math

import numpy as np
import pytest

import numbatensor as nt
from numbatensor.nn import functional as F

from ...forms import assert_gives, check_op

A = np.float32([[-3, -0.5, 0], [0.25, 1, 4]])


def test_of_each_element():
    check_op("nn.functional.relu", A, gives=A.clip(0))
    check_op("nn.functional.silu", A, gives=A / (1 + np.exp(-A)))
    check_op(
        "nn.functional.gelu", A, gives=A * (1 + np.vectorize(math.erf)(A / 2**0.5).astype("f")) / 2
    )
    inner = (2 / math.pi) ** 0.5 * (A + 0.044715 * A**3)
    check_op("nn.functional.gelu", A, "tanh", gives=A * (1 + np.tanh(inner)) / 2)


def test_in_place():
    for update in (F.relu_, lambda x: F.relu(x, inplace=True)):
        x = nt.tensor(A)
        assert update(x) is x
        assert_gives(x, A.clip(0))


def test_softmax():
    shares = np.exp(A) / np.exp(A).sum(0)
    check_op("nn.functional.softmax", A, 0, gives=shares)
    check_op("nn.functional.log_softmax", A, 0, gives=np.log(shares))


def test_softmin_and_gumbel_softmax():
    check_op("nn.functional.softmin", A, 0, gives=np.exp(-A) / np.exp(-A).sum(0))
    nt.manual_seed(0)
    odds = np.sqrt(np.exp(A) / nt.empty(2, 3).exponential_().numpy())
    check_op("nn.functional.gumbel_softmax", A, 2, gives=odds / odds.sum(1, keepdims=True))
    check_op("nn.functional.gumbel_softmax", A, 2, True, gives=np.eye(3, dtype="f")[odds.argmax(1)])


def test_softer_activations():
    check_op("nn.functional.leaky_relu", A, 0.5, gives=np.maximum(A, A / 2))
    x = nt.tensor([-2.0, 3])
    assert nt.nn.functional.leaky_relu_(x, 0.5) is x and x.tolist() == [-1, 3]
    check_op("nn.functional.softplus", 50 * A, 2, gives=np.logaddexp(0, 100 * A) / 2)
    check_op("nn.functional.logsigmoid", 50 * A, gives=-np.logaddexp(0, -50 * A))
    check_op("nn.functional.sigmoid", A, gives=1 / (1 + np.exp(-A)))
    check_op("nn.functional.tanh", A, gives=np.tanh(A))


def test_softmax_ignores_its_third_argument():
    assert_gives(F.softmax(nt.zeros(1, 2), 1, None), [[0.5, 0.5]])


def test_piecewise_linear_activations():
    check_op("nn.functional.hardtanh", A, -1, 0.5, gives=A.clip(-1, 0.5))
    check_op("nn.functional.relu6", 2 * A, gives=(2 * A).clip(0, 6))
    check_op("nn.functional.hardsigmoid", A, gives=(A + 3).clip(0, 6) / 6)
    check_op("nn.functional.hardswish", A, gives=A * (A + 3).clip(0, 6) / 6)
    check_op("nn.functional.softshrink", A, gives=A - A.clip(-0.5, 0.5))
    slopes = np.float32([0.5, 2, 3])
    for prefix in "nn.functional.", "":
        check_op(f"{prefix}hardshrink", A, gives=np.where(abs(A) > 0.5, A, 0))
        check_op(f"{prefix}threshold", A, 0.25, 9, gives=np.where(A > 0.25, A, 9))
        check_op(f"{prefix}prelu", A, slopes, gives=np.where(A > 0, A, A * slopes))
        check_op(f"{prefix}rrelu", A, 0.25, 0.75, gives=np.maximum(A, A / 2))


def test_smooth_activations():
    check_op("nn.functional.elu", A, 2, gives=np.where(A > 0, A, 2 * np.expm1(A)))
    check_op("nn.functional.mish", 30 * A, gives=30 * A * np.tanh(np.logaddexp(0, 30 * A)))
    check_op("nn.functional.softsign", A, gives=A / (1 + abs(A)))
    check_op("nn.functional.tanhshrink", A, gives=A - np.tanh(A))
    check_op("nn.functional.glu", A, 0, gives=A[:1] / (1 + np.exp(-A[1:])))
    for prefix in "nn.functional.", "":
        check_op(f"{prefix}celu", A, 2, gives=np.where(A > 0, A, 2 * np.expm1(A / 2)))
        check_op(f"{prefix}selu", A, gives=1.050701 * np.where(A > 0, A, 1.673263 * np.expm1(A)))


@pytest.mark.parametrize("name", ["elu", "celu", "selu", "rrelu", "hardtanh", "threshold"])
def test_the_forms_with_an_underscore_overwrite_their_input(name):
    args = (0.25, 9) if name == "threshold" else ()
    for owner in [F] if name in ("elu", "hardtanh") else [F, nt]:
        x = nt.tensor(A)
        assert getattr(owner, f"{name}_")(x, *args) is x
        assert_gives(x, getattr(F, name)(nt.tensor(A), *args).numpy())


@pytest.mark.parametrize(
    "function", [F.elu, F.selu, F.mish, F.relu6, F.hardsigmoid, F.hardshrink, F.softshrink]
)
def test_a_nan_passes_through(function):
    assert math.isnan(function(nt.tensor([math.nan])).item())


def test_rrelu_draws_a_slope_for_each_element_that_is_not_positive():
    nt.manual_seed(0)
    slopes = nt.empty(3, dtype=nt.float64).uniform_(0.25, 0.75).numpy()
    expected = np.float32([A[0] * slopes, A[1]])
    check_op("nn.functional.rrelu", A, 0.25, 0.75, True, gives=expected)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: F.glu(x), RuntimeError, "cannot be halved"),
        (lambda x: F.celu(x, 0), RuntimeError, "alpha cannot be 0"),
        (lambda x: F.hardtanh(x, 1, -1), ValueError, "must not exceed"),
        (lambda x: F.prelu(x, nt.ones(2)), RuntimeError, "1 or 3 slopes"),
        (lambda x: F.softshrink(x, -1), RuntimeError, "lambd must be from 0"),
        (lambda x: F.elu(x.long()), NotImplementedError, "elu"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call(nt.tensor(A))


def test_special_has_the_softmaxes(torch):
    x = torch.tensor([[0.0, 1], [2, 2]])
    assert torch.special.softmax(x, 1).equal(x.softmax(1))
    assert torch.special.log_softmax(x, 0, dtype=torch.float64).equal(x.double().log_softmax(0))
