"""Rounding, and holding values within limits."""

import numpy as np
import pytest

from ...forms import check_op
from .test_transcendental import arguments

A, B = np.float32([[-2.5, -0.75, 0.5, 1.5, 27.125], [0, -1, 3, np.nan, 4]])


@pytest.mark.parametrize("name", ["floor", "ceil", "trunc", "round"])
def test_to_whole_numbers(name):
    check_op(name, A, gives=getattr(np, name)(A))


def test_fractions():
    check_op("frac", A, gives=np.float32([-0.5, -0.75, 0.5, 0.5, 0.125]))
    check_op("round", A, decimals=1, gives=np.float32([-2.5, -0.8, 0.5, 1.5, 27.1]))
    check_op("round", A, decimals=-1, gives=np.float32([0, 0, 0, 0, 30]))


def test_limits():
    check_op("maximum", A, B, gives=np.maximum(A, B))
    check_op("minimum", A, B, gives=np.minimum(A, B))
    check_op("relu", A, gives=A.clip(0))
    check_op("clamp", A, -1, 1, gives=A.clip(-1, 1))
    check_op("clamp_min", A, -1, gives=A.clip(-1))
    check_op("clamp_max", A, 1, gives=A.clip(None, 1))


def test_nan_to_num():
    odd = np.float32([np.nan, np.inf, -np.inf, 2])
    check_op("nan_to_num", odd, gives=np.nan_to_num(odd))
    check_op("nan_to_num", odd, 5, 6, 7, gives=np.float32([5, 6, 7, 2]))


@pytest.mark.parametrize("name", ["fmax", "fmin"])
def test_a_nan_gives_way(name):
    check_op(name, A, B, gives=getattr(np, name)(A, B))
    check_op(name, B, A, gives=getattr(np, name)(A, B))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_frexp_and_ldexp_of_any_bits(on, dtype):
    edges = np.array([0, -0.0, 1, -0.5, np.inf, np.nan, np.finfo(dtype).smallest_subnormal], dtype)
    array = np.concatenate([edges, arguments(0, on.large, dtype)])
    powers = np.random.default_rng(0).integers(-320, 320, len(array), np.int32)
    with np.errstate(all="ignore"):
        for found, expected in zip(on.tensor(array).frexp(), np.frexp(array), strict=True):
            np.testing.assert_array_equal(found.cpu().numpy(), expected, strict=True)
        found = on.tensor(array).ldexp(on.tensor(powers)).cpu().numpy()
        np.testing.assert_array_equal(found, np.ldexp(array, powers), strict=True)


def test_frexp():
    x = np.float32([0, -3, 1e-40, np.inf])
    check_op("frexp", x, gives=np.frexp(x))
