"""`pad`."""

import numpy as np
import pytest

from ...forms import check_op

A = np.arange(12, dtype=np.float32).reshape(1, 3, 4)


@pytest.mark.parametrize(
    ("mode", "theirs"),
    {"constant": "constant", "reflect": "reflect", "replicate": "edge", "circular": "wrap"}.items(),
)
def test_modes(mode, theirs):
    check_op(
        "nn.functional.pad",
        A,
        (1, 3, 2, 0),
        mode,
        gives=np.pad(A, [(0, 0), (2, 0), (1, 3)], theirs),
    )


def test_a_negative_amount_cuts():
    check_op("nn.functional.pad", A[0, 0], (-2, 1), value=9, gives=np.float32([2, 3, 9]))
