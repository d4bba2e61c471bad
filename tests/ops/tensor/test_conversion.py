"""Casts and arithmetic, element by element. `tests/cuda` runs the same tests."""

import math
import operator

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt

from ...support import DTYPES


@pytest.mark.filterwarnings("ignore:Casting complex")
@pytest.mark.parametrize("source", DTYPES)
def test_every_cast(on, source):
    numbers = [0, 1, 1, 0] if source == "bool" else [0, 1, 100, 27]
    x = nt.tensor(numbers * 25, dtype=getattr(nt, source), device=on.name)
    for target in DTYPES:
        expected = [bool(n) for n in numbers] if target == "bool" else numbers
        assert x.to(getattr(nt, target)).tolist() == expected * 25, target


def check_sixteen_bit_floats(on):
    """Every pattern widens exactly, and every tie and its two neighbours round the right way."""
    bits = np.arange(1 << 16).astype(np.uint16)
    exact = {
        nt.float16: bits.view(np.float16).astype(np.float32),
        nt.bfloat16: (bits.astype(np.uint32) << 16).view(np.float32),
    }
    for dtype, values in exact.items():
        wide = on.tensor(bits.view(np.int16)).view(dtype).float()
        assert_array_equal(wide.cpu().numpy(), values)
        assert_array_equal(np.signbit(wide.cpu().numpy()), np.signbit(values))
        assert_array_equal(wide.to(dtype).float().cpu().numpy(), values)

        finite = np.isfinite(values[: 1 << 15]).sum()
        low = values[:finite].astype(np.float64)
        gaps = np.diff(low, append=2 * low[-1] - low[-2])
        ties, codes = (low + gaps / 2).astype(np.float32), np.arange(finite)
        for sign, sign_bit in ((1, 0), (-1, 0x8000)):
            for numbers, expected in (
                (np.nextafter(ties, np.float32(0)), codes),
                (ties, codes + codes % 2),
                (np.nextafter(ties, np.float32(np.inf)), codes + 1),
            ):
                rounded = on.tensor(sign * numbers).to(dtype).view(nt.int16).cpu().numpy()
                assert_array_equal(rounded.view(np.uint16), expected + sign_bit)


@pytest.mark.portable
@pytest.mark.filterwarnings("ignore:invalid value")
def test_sixteen_bit_floats(on):
    if on.large < 1 << 16:
        pytest.skip("too many for the simulator; the same kernels take them compiled")
    check_sixteen_bit_floats(on)


@pytest.mark.parametrize(
    ("value", "dtype", "expected"),
    [
        (2.0**-25, nt.float16, 0),
        (2.0**-25 * (1 + 2.0**-23), nt.float16, 2.0**-24),
        (65519.0, nt.float16, 65504),
        (65520.0, nt.float16, math.inf),
        (1 + 2.0**-11 + 2.0**-40, nt.float16, 1),  # float32 comes between, and makes it a tie
        (1 + 2.0**-8, nt.bfloat16, 1),
        (1 + 3 * 2.0**-8, nt.bfloat16, 1.015625),
    ],
)
def test_kernels_factories_and_numbers_round_alike(on, value, dtype, expected):
    assert (
        nt.full((40,), value, dtype=nt.float64, device=on.name).to(dtype).tolist()
        == [expected] * 40
    )
    assert nt.tensor([value], dtype=dtype).item() == expected
    assert (nt.zeros(1, dtype=dtype, device=on.name) + value).item() == expected


@pytest.mark.portable
def test_floats_that_an_integer_cannot_hold(on):
    x = nt.tensor([-3.7, 260.0, math.nan, math.inf, -1e30] * 9, device=on.name)
    assert x.byte().tolist() == [253, 4, 0, 0, 0] * 9
    assert x.int().tolist() == [-3, 260, *[-(2**31)] * 3] * 9
    assert x.long().tolist() == [-3, 260, *[-(2**63)] * 3] * 9


def test_any_nonzero_byte_is_true(on):
    mask = nt.tensor([0, 2, 255], dtype=nt.uint8, device=on.name).view(nt.bool)
    assert mask.int().tolist() == nt.where(mask, 1, 0).tolist() == [0, 1, 1]


def test_division(on):
    a = nt.tensor([7, -7, -(2**63)], device=on.name)
    assert a.div(nt.tensor([2, 2, -1]).to(a), rounding_mode="floor").tolist() == [3, -4, -(2**63)]
    assert a.div(nt.tensor([2, 2, -1]).to(a), rounding_mode="trunc").tolist() == [3, -3, -(2**63)]
    for zero in (0, nt.tensor([1, 0, 1]).to(a)):
        with pytest.raises(RuntimeError, match="ZeroDivisionError"):
            a.div_(zero, rounding_mode="floor")
    assert a.tolist() == [7, -7, -(2**63)]


OPERATIONS = {
    **{name: (getattr(operator, name),) * 2 for name in ("add", "sub", "mul", "truediv")},
    **{name: (getattr(operator, name),) * 2 for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    "neg": (lambda a, b: -a,) * 2,
    "number": (lambda a, b: 3 - a * 2,) * 2,
    "alpha": (lambda a, b: a.add(b, alpha=2), lambda a, b: a + 2 * b),
    "floor": (lambda a, b: a.div(b, rounding_mode="floor"), np.floor_divide),
    "trunc": (lambda a, b: a.div(b, rounding_mode="trunc"), lambda a, b: np.trunc(a / b)),
}


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.float64, np.complex64])
def test_the_op_table(on, dtype):
    a, b = np.array([-100, -7, 0, 7, 100, 3], dtype), np.array([-3, 2, 5, -2, 100, 3], dtype)
    for name, (ours, theirs) in OPERATIONS.items():
        if dtype is np.complex64 and name in ("lt", "le", "gt", "ge", "floor", "trunc"):
            with pytest.raises(NotImplementedError):
                ours(on.tensor(a), on.tensor(b))
        else:
            result = ours(on.tensor(a), on.tensor(b)).cpu().numpy()
            assert_allclose(result, theirs(a, b), rtol=1e-6, err_msg=name)


def test_factories(on):
    device = on.name
    assert nt.arange(3, 40, 3, device=device).tolist() == list(range(3, 40, 3))
    assert nt.arange(0, 1, 0.25, dtype=nt.half, device=device).tolist() == [0, 0.25, 0.5, 0.75]
    x = nt.full((2, 3), 2.5, device=device)
    made = (
        nt.zeros_like(x),
        nt.ones_like(x.t()),
        nt.empty(0, device=device),
        nt.rand(0, device=device),
    )
    assert [each.device.type for each in made] == [device] * 4
    assert (x.tolist(), made[0].tolist(), made[1].tolist()) == (
        [[2.5] * 3] * 2,
        [[0] * 3] * 2,
        [[1] * 2] * 3,
    )
    drawn = [
        nt.randn(5, generator=nt.Generator().manual_seed(1), device=place)
        for place in (device, "cpu")
    ]
    assert drawn[0].tolist() == drawn[1].tolist()
