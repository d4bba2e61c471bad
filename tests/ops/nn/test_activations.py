"""Activation functions."""

import math

import numpy as np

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
