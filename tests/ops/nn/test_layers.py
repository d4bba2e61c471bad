"""Linear layers, embeddings, normalisation and pixel shuffles."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

A, WEIGHT = np.float32([[3, 0, 4], [1, 2, -2]]), np.arange(12, dtype=np.float32).reshape(4, 3)


def test_linear():
    check_op("nn.functional.linear", A, WEIGHT, WEIGHT[:, 0], gives=A @ WEIGHT.T + WEIGHT[:, 0])


def test_a_product_and_its_bias_are_rounded_once():
    x, weight = nt.ones(64).bfloat16(), nt.full((40, 64), 4.0).bfloat16()
    weight[:, 0] = 5  # the sum, 257, is no bfloat16
    assert nt.nn.functional.linear(x, weight, nt.ones(40).bfloat16()).tolist() == [258] * 40


def test_looking_up():
    index = np.int64([[3, 0], [1, 3]])
    check_op("nn.functional.embedding", index, WEIGHT, gives=WEIGHT[index])
    check_op("nn.functional.one_hot", index, gives=np.eye(4, dtype=np.int64)[index])


def test_normalisation():
    check_op("nn.functional.normalize", A, gives=A / np.float32([[5], [3]]))
    standard = (A - A.mean(1, keepdims=True)) / np.sqrt(A.var(1, keepdims=True) + 1e-5)
    check_op(
        "nn.functional.layer_norm", A, (3,), *WEIGHT[1:3], gives=standard * WEIGHT[1] + WEIGHT[2]
    )


def test_pixel_shuffles():
    planes, image = np.arange(8).reshape(4, 1, 2), np.int64([[[0, 2, 1, 3], [4, 6, 5, 7]]])
    check_op("nn.functional.pixel_shuffle", planes, 2, gives=image)
    check_op("nn.functional.pixel_unshuffle", image, 2, gives=planes)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("value", [7.7, -1e9, 3e38, 1e-30])
def test_layer_norm_of_equal_values_is_zero(on, value, dtype):
    for length in (5, 768):
        x = on.tensor(np.full((2, length), value, dtype))
        assert not nt.nn.functional.layer_norm(x, (length,), eps=1e-12).any()


@pytest.mark.parametrize(("mean", "spread"), [(1e4, 0.01), (-1e9, 500), (0, 1e25), (0, 1e-25)])
def test_layer_norm_far_from_the_usual_range(on, mean, spread):
    x = np.random.default_rng(0).normal(mean, spread, (3, 301)).astype(np.float32)
    centred = x - x.mean(1, np.float64, keepdims=True)
    found = nt.nn.functional.layer_norm(on.tensor(x), (301,), eps=0)
    np.testing.assert_allclose(found.cpu(), centred / centred.std(1, keepdims=True), atol=2e-6)
