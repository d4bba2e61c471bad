"""Every dtype and pair of dtypes: casts, promotion, arithmetic, random numbers and printing."""

import itertools
import math

import numpy as np
import pytest

from ..support import DTYPES
from .compare import check, check_code

every_dtype = pytest.mark.parametrize("name", DTYPES)
FLOATS = ["float16", "bfloat16", "float32", "float64"]
SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.1, -3.7, 2.5, 7.0, 1e-7, 260.0, 65519.0, 1e30]
NOT_FINITE = [math.inf, -math.inf, math.nan]


def samples(library, name, wild=True):
    """Ordinary and extreme values of a dtype."""
    dtype = getattr(library, name)
    if name == "bool":
        return library.tensor([False, True])
    if dtype.is_floating_point:
        return library.tensor(SPECIAL + NOT_FINITE if wild else SPECIAL[:-2], dtype=dtype)
    if dtype.is_complex:
        return library.tensor([1, -2.5j, 3 + 4j, -0.1 + 7j], dtype=dtype)
    info = library.iinfo(dtype)
    values = [0, 1, 2, 7, 100, info.max, info.max - 1, info.min + 1]
    return library.tensor(values + [-1, -7] * dtype.is_signed, dtype=dtype)


@every_dtype
def test_casts(name):
    for to in DTYPES:
        wild = "int" not in to  # PyTorch leaves floats beyond an integer's range undefined
        check(lambda lib, to=to, wild=wild: samples(lib, name, wild).to(getattr(lib, to)), to)


@pytest.mark.parametrize("half", ["float16", "bfloat16"])
def test_rounding_to_and_from_16_bits(half):
    patterns = np.arange(1 << 16).astype(np.int16)
    check(lambda lib: lib.from_numpy(patterns).view(getattr(lib, half)).float())
    numbers = np.random.default_rng(0)
    singles = numbers.integers(0, 1 << 32, 1 << 20, np.uint32).view(np.float32)
    near_ties = (
        1 + numbers.integers(0, 4096, 10_000) / 2048 + numbers.choice([-1e-12, 1e-12], 10_000)
    )
    integers = numbers.integers(-(1 << 62), 1 << 62, 10_000) >> numbers.integers(0, 62, 10_000)
    for array in (singles, near_ties, integers):
        check(lambda lib, array=array: lib.from_numpy(array).to(getattr(lib, half)))


def test_promotion():
    forms = ["torch.ones(2, dtype=torch.{})", "torch.ones((), dtype=torch.{})"]
    operands = [form.format(name) for form in forms for name in DTYPES] + ["True", "2", "2.", "2j"]
    for a, b in itertools.product(operands, repeat=2):
        if not (".float16" in a + b and ("complex" in a + b or "j" in a + b)):  # no complex32 here
            check_code(f"torch.result_type({a}, {b})")
    for a, b in itertools.product(DTYPES, repeat=2):
        check_code(
            f"torch.promote_types(torch.{a}, torch.{b}), torch.can_cast(torch.{a}, torch.{b})"
        )


OPS = {
    **{op: lambda lib, a, b, op=op: getattr(lib, op)(a, b) for op in ["add", "sub", "mul", "div"]},
    **{
        op: lambda lib, a, b, op=op: getattr(lib, op)(a, b)
        for op in ["eq", "ne", "lt", "le", "gt", "ge"]
    },
    "neg": lambda lib, a, b: -a,
    "rsub": lambda lib, a, b: b - a,
    "rdiv": lambda lib, a, b: b / a,
    "alpha": lambda lib, a, b: lib.sub(a, b, alpha=3),
    "floor": lambda lib, a, b: lib.div(a, b, rounding_mode="floor"),
    "trunc": lambda lib, a, b: lib.div(a, b, rounding_mode="trunc"),
}


@every_dtype
@pytest.mark.parametrize("op", OPS)
def test_arithmetic(op, name):
    # In these, PyTorch's own rounding depends on whether an element falls in a vector or a tail.
    rtol = 1e-6 if "complex" in name or (op == "alpha" and name in FLOATS) else 0
    if op == "alpha" and name in FLOATS[:2]:
        rtol = 2e-2
    wild = not rtol

    def pairs(lib):
        x = samples(lib, name, wild)
        divisor = x[1:] if op in ("floor", "trunc") and "int" in name else x
        return OPS[op](lib, x[:, None], divisor)

    check(pairs, rtol=rtol)
    for number in [True, 3, -300, 0.1, 0]:
        check(lambda lib, n=number: OPS[op](lib, samples(lib, name, wild), n), number, rtol=rtol)


@every_dtype
def test_mixed_dtypes(name):
    for other in DTYPES:
        for op in ("add", "mul", "ge"):
            if {name, other} != {"float16", "complex64"}:
                a, b = (f"torch.tensor([0, 1, 100], dtype=torch.{of})" for of in (name, other))
                check_code(f"torch.{op}({a}, {b}), {a}.{op}_({b})")


@pytest.mark.parametrize("name", [*FLOATS, "complex64", "complex128"])
@pytest.mark.parametrize("size", [0, 1, 7, 15, 16, 17, 1000, 40_001])
def test_random_floats(name, size):
    def twice(function):
        def run(lib):
            lib.manual_seed(size - 5)
            return [getattr(lib, function)(size, dtype=getattr(lib, name)) for _ in "ab"]

        return run

    check(twice("rand"))
    check(twice("randn"), rtol={"float16": 1e-3, "bfloat16": 8e-3}.get(name, 3e-6))


@pytest.mark.parametrize(
    "args",
    [
        "10, (50,)",
        "-5, 5, (7, 9), dtype=torch.int8",
        "2, (9,), dtype=torch.bool",
        "2**28 - 1, (9,)",
        "2**28, (9,)",
        "-2**63, 2**63 - 1, (9,)",
        "low=3, high=200, size=(40_000,), dtype=torch.float32",
        "2**30, (9,), dtype=torch.float32",
        "-1003, 1000, (99,), dtype=torch.bfloat16",
        "3, 3, (1,)",
        "300, (1,), dtype=torch.uint8",
    ],
)
def test_random_integers(args):
    check_code(f"torch.manual_seed(7) and (torch.randint({args}), torch.rand(2))")


@every_dtype
def test_printing(rng, name):
    for _ in range(120):
        shape = rng.choice([(), (0,), (2, 0), (5,), (40,), (3, 13), (2, 3, 4), (1200,), (8, 2, 90)])
        numbers = np.random.default_rng(rng.getrandbits(32))
        array = np.asarray(numbers.normal(size=shape) * 10.0 ** rng.randint(-6, 10))
        if "int" in name or rng.random() < 0.3:
            array = np.asarray(np.round(array % rng.choice([2, 100])))
        if "complex" in name:
            array = np.asarray(array + 1j * numbers.normal(size=shape))
        elif name in FLOATS and array.size and rng.random() < 0.3:
            array.flat[0] = rng.choice([0, *NOT_FINITE])
        check(lambda lib, array=array: repr(lib.from_numpy(array).to(getattr(lib, name))))
