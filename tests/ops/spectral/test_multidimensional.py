"""Transforms over several dimensions."""

import numpy as np
import pytest

from ...forms import check_op

A = np.arange(24, dtype=np.float64).reshape(2, 3, 4) ** 2 % 7


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft"])
def test_as_in_numpy(name):
    check_op(f"fft.{name}2", A, gives=getattr(np.fft, f"{name}2")(A))
    arguments = A, (3, 5), (2, 0), "ortho"
    check_op(f"fft.{name}n", *arguments, gives=getattr(np.fft, f"{name}n")(*arguments))
