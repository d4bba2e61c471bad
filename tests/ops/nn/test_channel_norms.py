"""Batch, instance, group and local response norms."""

import numpy as np
import pytest

import numbatensor as nt
from numbatensor.nn import functional as F

from ...forms import assert_gives, check_op

X = np.float32(np.arange(24) ** 2 % 11).reshape(2, 4, 3)
MEAN, VAR, WEIGHT, BIAS = np.float32([[1, 2, 3, 4], [4, 1, 9, 2], [2, -1, 1, 3], [5, 6, 7, 8]])


def affine(x):
    return x * WEIGHT[:, None] + BIAS[:, None]


def standardised(x, dims):
    return (x - x.mean(dims, keepdims=True)) / np.sqrt(x.var(dims, keepdims=True) + 1e-5)


def test_by_running_statistics():
    plain = (X - MEAN[:, None]) / np.sqrt(VAR[:, None] + 1e-5)
    check_op("nn.functional.batch_norm", X, MEAN, VAR, gives=plain)
    check_op("nn.functional.batch_norm", X, MEAN, VAR, WEIGHT, BIAS, gives=affine(plain))
    for name in "batch_norm", "instance_norm":
        check_op(name, X, WEIGHT, BIAS, MEAN, VAR, False, 0.1, 1e-5, True, gives=affine(plain))


def test_training_uses_the_batch_and_moves_the_running_statistics():
    mean, var = nt.tensor(MEAN), nt.tensor(VAR)
    result = F.batch_norm(nt.tensor(X), mean, var, training=True, momentum=0.25)
    assert_gives(result, standardised(X, (0, 2)))
    assert_gives(mean, 0.75 * MEAN + 0.25 * X.mean((0, 2)))
    assert_gives(var, 0.75 * VAR + 0.25 * X.var((0, 2), ddof=1))


def test_instance_norm():
    mean, var = nt.tensor(MEAN), nt.tensor(VAR)
    assert_gives(F.instance_norm(nt.tensor(X), mean, var, momentum=1), standardised(X, 2))
    assert_gives((mean, var), (X.mean((0, 2)), X.var(2, ddof=1).mean(0)))


def test_group_norm():
    plain = standardised(X.reshape(2, 2, 6), 2).reshape(X.shape)
    check_op("nn.functional.group_norm", X, 2, WEIGHT, BIAS, gives=affine(plain))
    check_op("group_norm", X, 2, None, BIAS, gives=plain + BIAS[:, None])


def test_the_norms_of_last_dimensions_at_the_top_level():
    check_op("layer_norm", X, [3], gives=standardised(X, 2))
    check_op("rms_norm", X, [3], gives=X / np.sqrt((X * X).mean(2, keepdims=True)))


def test_a_result_is_channels_last_or_contiguous():
    mean, var = nt.tensor(MEAN), nt.tensor(VAR)
    images = nt.rand(2, 3, 5, 4).permute(0, 3, 1, 2)
    assert F.batch_norm(images, mean, var).stride() == images.stride()
    assert F.group_norm(images, 2).stride() == images.stride()
    assert F.batch_norm(images[:, :, 0], mean, var).is_contiguous()


def test_local_response_norm():
    sums = X**2 + np.pad(X**2, [(0, 0), (1, 0), (0, 0)])[:, :-1]
    check_op("nn.functional.local_response_norm", X, 2, 0.5, 2, 3, gives=X / (3 + sums / 4) ** 2)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: F.batch_norm(x, None, None), RuntimeError, "needs running_mean"),
        (lambda x: F.batch_norm(x, nt.ones(3), nt.ones(3)), RuntimeError, "must be 4 numbers"),
        (lambda x: F.batch_norm(x[:1, :, 0], None, None, training=True), ValueError, "eval"),
        (lambda x: F.group_norm(x, 3), RuntimeError, "4 channels cannot form 3"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call(nt.tensor(X))
