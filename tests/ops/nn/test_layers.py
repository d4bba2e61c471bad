"""Linear layers, one-hot vectors and shuffles."""

import numpy as np

import numbatensor as nt

from ...forms import check_op

A, WEIGHT = np.float32([[3, 0, 4], [1, 2, -2]]), np.arange(12, dtype=np.float32).reshape(4, 3)


def test_linear():
    check_op("nn.functional.linear", A, WEIGHT, WEIGHT[:, 0], gives=A @ WEIGHT.T + WEIGHT[:, 0])


def test_a_product_and_its_bias_are_rounded_once():
    x, weight = nt.ones(64).bfloat16(), nt.full((40, 64), 4.0).bfloat16()
    weight[:, 0] = 5  # the sum, 257, is no bfloat16
    assert nt.nn.functional.linear(x, weight, nt.ones(40).bfloat16()).tolist() == [258] * 40


def test_one_hot():
    index = np.int64([[3, 0], [1, 3]])
    check_op("nn.functional.one_hot", index, gives=np.eye(4, dtype=np.int64)[index])


def test_pixel_shuffles():
    planes, image = np.arange(8).reshape(4, 1, 2), np.int64([[[0, 2, 1, 3], [4, 6, 5, 7]]])
    for prefix in "nn.functional.", "":
        check_op(f"{prefix}pixel_shuffle", planes, 2, gives=image)
        check_op(f"{prefix}pixel_unshuffle", image, 2, gives=planes)


def test_channel_shuffle():
    x = np.arange(12).reshape(1, 6, 2)
    for prefix in "nn.functional.", "":
        check_op(f"{prefix}channel_shuffle", x, 2, gives=x[:, [0, 3, 1, 4, 2, 5]])


def test_bilinear():
    weight, bias = WEIGHT.reshape(2, 3, 2), A[:, 0]
    expected = np.einsum("ni,kij,nj->nk", A, weight, A[:, 1:]) + bias
    for prefix in "nn.functional.", "":
        check_op(f"{prefix}bilinear", A, A[:, 1:], weight, bias, gives=expected)
