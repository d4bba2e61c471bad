"""The order of frequencies."""

import numpy as np
import pytest

from ...forms import check_op


@pytest.mark.parametrize("name", ["fftshift", "ifftshift"])
def test_shifts(name):
    grid = np.arange(12, dtype=np.float32).reshape(3, 4)
    check_op(f"fft.{name}", grid, gives=getattr(np.fft, name)(grid))
    check_op(f"fft.{name}", grid, 0, gives=getattr(np.fft, name)(grid, 0))


@pytest.mark.parametrize("count", [4, 5])
@pytest.mark.parametrize("name", ["fftfreq", "rfftfreq"])
def test_frequencies(name, count):
    check_op(f"fft.{name}", count, 0.1, gives=getattr(np.fft, name)(count, 0.1).astype(np.float32))
