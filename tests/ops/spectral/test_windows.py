"""Windows."""

import numpy as np
import pytest

from ...forms import check_op

EXACT = {
    "hann": np.hanning,
    "hamming": np.hamming,
    "blackman": np.blackman,
    "bartlett": np.bartlett,
    "kaiser": lambda length: np.kaiser(length, 12),
}


@pytest.mark.parametrize("name", EXACT)
def test_window(name):
    check_op(f"{name}_window", 7, periodic=False, gives=EXACT[name](7).astype(np.float32))
    check_op(f"{name}_window", 4, gives=EXACT[name](5)[:4].astype(np.float32))
    check_op(f"{name}_window", 1, gives=np.float32([1]))
