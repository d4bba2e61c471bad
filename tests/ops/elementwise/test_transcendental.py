"""Each function's error is within the bound that the manual states."""

import math
import re

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op
from ...support import ROOT

BOUNDS = {
    name: {np.float32: float(single), np.float64: float(double)}
    for name, single, double in re.findall(
        r"^\| `(\w+)` \| ([\d.]+) \| ([\d.]+) \|$", (ROOT / "docs/accuracy.md").read_text(), re.M
    )
}

EXACT = {
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "atan2": np.arctan2,
    "pow": np.power,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "erf": np.vectorize(math.erf),  # in float64 only, so its own error counts against that bound
}


def arity_of(name):
    return 2 if name in ("atan2", "hypot", "pow") else 1


def arguments(seed, count, dtype):
    """Any bits at all, and then the ranges where functions are most used and least easy."""
    numbers, share = np.random.default_rng(seed), count // 5
    parts = [numbers.integers(0, 256, share * np.dtype(dtype).itemsize, np.uint8).view(dtype)]
    parts += [numbers.uniform(-limit, limit, share).astype(dtype) for limit in (1, 4, 100, 750)]
    return np.concatenate(parts)


def worst_error(name, result, *operands):
    """In units of the last place. A result that must be infinite or NaN has to be just that."""
    with np.errstate(all="ignore"):
        wide = np.float64 if result.dtype == np.float32 or name == "erf" else np.longdouble
        exact = (EXACT.get(name) or getattr(np, name))(*[each.astype(wide) for each in operands])
        rounded = exact.astype(result.dtype)
        if name == "sigmoid":  # as in PyTorch, it is 0 once exp(-x) overflows
            rounded[abs(rounded) < np.finfo(result.dtype).tiny] = np.nan
            result = np.where(np.isnan(rounded), np.nan, result)
        finite = np.isfinite(rounded)
        np.testing.assert_array_equal(result[~finite], rounded[~finite])
        return (abs(result - exact) / np.spacing(abs(rounded)))[finite].max()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", BOUNDS)
def test_error_in_ulp(on, name, dtype):
    operands = [arguments(seed, on.large, dtype) for seed in range(arity_of(name))]
    result = getattr(nt, name)(*map(on.tensor, operands)).cpu().numpy()
    assert worst_error(name, result, *operands) <= BOUNDS[name][dtype]


@pytest.mark.portable
def test_values_that_must_be_exact(on):
    assert len(BOUNDS) == 26
    for dtype in (np.float32, np.float64):
        powers = np.arange(11, dtype=dtype)
        assert on.tensor(10**powers).log10().tolist() == powers.tolist()
        assert on.tensor(2**powers).log2().tolist() == powers.tolist()
        assert on.tensor(powers).exp2().tolist() == (2**powers).tolist()
        zero = on.tensor(np.zeros(1, dtype))
        assert (zero.exp().item(), zero.cos().item(), (zero + 1).log().item()) == (1, 1, 0)


def test_a_result_does_not_depend_on_its_neighbours(on):
    """One huge operand takes a whole stretch off the vectorised short cut."""
    array = arguments(0, on.large, np.float32)[on.large // 5 :]
    mixed = array.copy()
    mixed[::50] = 1e30
    for function in (nt.sin, nt.tan, lambda x: x % 0.37):
        alone, beside = (function(on.tensor(each)).cpu().numpy() for each in (array, mixed))
        np.testing.assert_array_equal(alone[mixed == array], beside[mixed == array])


@pytest.mark.parametrize("name", sorted({*BOUNDS, "sqrt", "reciprocal"}))
def test_every_form(name):
    operands = np.float32([[0.125, 0.5, 0.9], [2, -1, 0.5]])[: arity_of(name)] + (name == "acosh")
    check_op(name, *operands, gives=(EXACT.get(name) or getattr(np, name))(*operands).astype("f"))


@pytest.mark.parametrize("name", ["deg2rad", "rad2deg"])
def test_angles(name):
    angles = np.float32([0, -1, 180])
    check_op(name, angles, gives=getattr(np, name)(angles))
