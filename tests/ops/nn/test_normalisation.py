"""Normalisations."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

A, WEIGHT = np.float32([[3, 0, 4], [1, 2, -2]]), np.arange(12, dtype=np.float32).reshape(4, 3)


def test_normalisation():
    check_op("nn.functional.normalize", A, gives=A / np.float32([[5], [3]]))
    standard = (A - A.mean(1, keepdims=True)) / np.sqrt(A.var(1, keepdims=True) + 1e-5)
    check_op(
        "nn.functional.layer_norm", A, (3,), *WEIGHT[1:3], gives=standard * WEIGHT[1] + WEIGHT[2]
    )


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


def test_rms_norm():
    scaled = A / np.sqrt(np.float32([[25 / 3], [3]]) + 0.5)
    check_op("nn.functional.rms_norm", A, (3,), WEIGHT[1], 0.5, gives=scaled * WEIGHT[1])


@pytest.mark.parametrize("size", [1e-30, 1e25])
def test_rms_norm_of_squares_beyond_float32(size):
    found = nt.nn.functional.rms_norm(nt.tensor([[3.0, -4.0], [1.0, 1.0]]) * size, (2,), eps=0)
    np.testing.assert_allclose(found, [[0.6 * 2**0.5, -0.8 * 2**0.5], [1, 1]], 1e-6)


@pytest.mark.filterwarnings("ignore:Mismatch dtype")
def test_rms_norm_keeps_the_dtype_and_the_format(torch):
    rms_norm = torch.nn.functional.rms_norm
    images = torch.full((2, 3, 4, 5), 1e-4).to(memory_format=torch.channels_last)
    assert rms_norm(images, (4, 5)).stride() == images.stride()
    assert rms_norm(images.transpose(2, 3), (4,)).is_contiguous()
    for of, expected in (torch.float16, 0.278), (torch.float64, 1), (torch.complex64, 0.278):
        found = rms_norm(images.to(of), (5,), torch.ones(5))
        assert (found.dtype, found[1, 2, 3, 4].item()) == (of, pytest.approx(expected, 1e-2))


def test_rms_norm_refuses(torch):
    x = torch.ones(2, 3)
    for error, *arguments in [
        (RuntimeError, x, (2,)),
        (RuntimeError, x, ()),
        (RuntimeError, x, (3,), torch.ones(2)),
        (ValueError, x, (1, 2, 3)),
        (NotImplementedError, x.long(), (3,)),
    ]:
        with pytest.raises(error):
            torch.nn.functional.rms_norm(*arguments)


@pytest.mark.parametrize("name", ["layer_norm", "rms_norm"])
def test_eps_may_be_a_tensor_that_changes(name):
    norm, x, eps = getattr(nt.nn.functional, name), nt.tensor([[1.0, 2, 4]]), nt.tensor(1.0)
    assert nt.equal(norm(x, (3,), eps=eps), norm(x, (3,), eps=1.0))
    assert nt.equal(norm(x, (3,), eps=eps.fill_(100)), norm(x, (3,), eps=100))
    with pytest.raises(TypeError, match=name):
        norm(x, (3,), eps="small")
