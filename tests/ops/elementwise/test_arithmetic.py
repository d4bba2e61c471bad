"""Sums, products, quotients and powers."""

import math
import operator

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt

from ...forms import assert_gives, check_op

A, B, C = np.float32([[7, -7, 2.5, 0], [2, 2, -4, 3], [1, 0.5, -1, 2]])


def test_copysign(on):
    a, b = np.float32([[1, -2, 3, -4], [-5, 0, -0.0, np.inf]])
    check_op("copysign", on.tensor(a), on.tensor(b), gives=np.float32([-1, 2, -3, 4]))


@pytest.mark.parametrize(
    ("name", "theirs"),
    {"neg": np.negative, "abs": np.abs, "sign": np.sign, "square": np.square}.items(),
)
def test_of_one_operand(name, theirs):
    check_op(name, A, gives=theirs(A))


BINARY = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "true_divide": np.divide,
    "floor_divide": np.floor_divide,
    "remainder": np.remainder,
    "fmod": np.fmod,
    "hypot": np.hypot,
    "pow": np.power,
}


@pytest.mark.parametrize("name", BINARY)
def test_of_two_operands(name):
    check_op(name, A, B, gives=BINARY[name](A, B))


def test_with_factors():
    check_op("add", A, B, alpha=2, gives=A + 2 * B)
    check_op("sub", A, B, alpha=2, gives=A - 2 * B)
    check_op("lerp", A, B, 0.25, gives=A + (B - A) / 4)
    check_op("lerp", A, B, C, gives=A + (B - A) * C)
    check_op("addcmul", A, B, C, value=3, gives=A + 3 * B * C)
    check_op("addcdiv", A, B, C, value=3, gives=A + 3 * B / C)


def test_a_number_on_the_left():
    x = nt.tensor(B)
    assert_gives(
        (1 + x, 1 - x, 3 * x, 6 / x, 7 // x, 7 % x, 2**x),
        (1 + B, 1 - B, 3 * B, 6 / B, 7 // B, 7 % B, 2**B),
    )
    assert +x is x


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


def test_signs_and_steps():
    check_op("absolute", A, gives=abs(A))
    check_op("positive", A, gives=A)
    check_op("rsub", A, B, alpha=2, gives=B - 2 * A)
    check_op("sgn", A, gives=np.sign(A))
    check_op("sgn", np.complex64([3 - 4j, 0]), gives=np.complex64([0.6 - 0.8j, 0]))
    check_op("heaviside", A, B, gives=np.heaviside(A, B))


def test_powers_of_two_and_wide_powers():
    check_op("float_power", A.astype(float), B, gives=np.float_power(A, B))
    check_op("ldexp", A, B, gives=A * 2**B)
    extremes = nt.tensor([1e-300, 1e300], dtype=nt.float64).ldexp(nt.tensor([1500, -1500]))
    assert extremes.tolist() == [math.ldexp(1e-300, 1500), math.ldexp(1e300, -1500)]


@pytest.mark.parametrize("name", ["gcd", "lcm"])
def test_divisors(name):
    a, b = np.int64([[12, -18, 0, 7, 0], [8, 12, 5, -1, 0]])
    check_op(name, a, b, gives=getattr(np, name)(a, b))


def test_nextafter():
    check_op("nextafter", A, B, gives=np.nextafter(A, B))
    edges = np.float16([0, -0.0, 1, -1, 6e-8, -6e-8, 65504, np.inf, -np.inf, np.nan])
    with np.errstate(all="ignore"):
        expected = np.nextafter(edges[:, None], edges)
    assert_array_equal(nt.tensor(edges)[:, None].nextafter(nt.tensor(edges)), expected)


@pytest.mark.parametrize(("name", "expected"), [("addcmul", 25), ("addcdiv", 7)])
def test_a_factor_may_come_before_the_other_operands(name, expected):
    operands = nt.tensor(4.0), nt.tensor(2.0)
    for function in getattr(nt, name), getattr(nt.Tensor, f"{name}_"):
        with pytest.warns(UserWarning, match="deprecated; pass value="):
            assert function(nt.tensor(1.0), 3, *operands).item() == expected
        with pytest.raises(TypeError, match="both by position and by name"):
            function(nt.tensor(1.0), 3, *operands, value=2)
