"""Matrices that take each route: a kernel, NumPy for complex numbers, and NumPy for large sizes."""

import numpy as np
import pytest

each_route = pytest.mark.parametrize(
    ("order", "dtype"), [(5, np.float32), (12, np.float64), (40, np.complex128), (270, np.float64)]
)


def normal(rng, dtype, *shape):
    real, imaginary = np.random.default_rng(rng.getrandbits(32)).standard_normal((2, *shape))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def definite(rng, dtype, *batch, order):
    """Hermitian matrices whose eigenvalues are all near 1."""
    a = normal(rng, dtype, *batch, order, order) / (8 * order)
    return a + a.conj().mT + np.eye(order, dtype=dtype)


def assert_near(found, expected):
    """Within some hundreds of roundings of the largest element."""
    found = np.asarray(found)
    assert found.shape == expected.shape
    tolerance = 500 * np.finfo(found.dtype).eps * abs(expected).max(initial=1)
    np.testing.assert_allclose(found, expected, 0, tolerance)
