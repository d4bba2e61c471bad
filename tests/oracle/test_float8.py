"""The 8-bit floats: every pattern, every rounding, and every op's samples."""

import copy
import itertools
import re

import numpy as np
import pytest
import torch

import numbatensor as nt
from numbatensor._core.numbers import PACKERS

from ..support import DTYPES, FLOAT8
from . import op_db
from .compare import check, check_code

every_float8 = pytest.mark.parametrize("name", FLOAT8)


def patterns(library, name):
    return library.arange(256, dtype=library.uint8).view(getattr(library, name))


def near_ties(name):
    """Every value, every midpoint, and their neighbours in float32."""
    sizes = np.unique(patterns(torch, name).double().nan_to_num(0, 0, 0).abs().numpy())
    sizes = np.append(sizes, 2 * sizes[-1] - sizes[-2])
    points = np.concatenate([sizes, (sizes[1:] + sizes[:-1]) / 2]).astype(np.float32)
    points = np.concatenate([points, np.nextafter(points, 0), np.nextafter(points, np.inf)])
    return np.concatenate([points, -points, np.float32([np.inf, -np.inf, np.nan])])


@every_float8
def test_every_pattern(name):
    check(lambda lib: patterns(lib, name).float())
    check(lambda lib: str(patterns(lib, name).tolist()))
    check(lambda lib: str([each.item() for each in patterns(lib, name)]))
    check(lambda lib: [repr(each) for each in patterns(lib, name).view(16, 16)[:-1]])
    check(lambda lib: (patterns(lib, name).type(), getattr(lib, name).is_signed))


@every_float8
def test_rounding(name):
    """Each pattern of 16 high bits, with low bits of each kind: by the kernel, NumPy and Python."""
    high = np.arange(1 << 16, dtype=np.uint32)[:, None] << 16
    singles = (high | np.uint32([0, 1, 0x8000, 0xFFFF])).view(np.float32).ravel()
    for array in (singles, near_ties(name)):
        check(lambda lib, a=array: lib.from_numpy(a).to(getattr(lib, name)).view(lib.uint8))
        numbers = array.tolist()
        check(lambda lib, a=numbers: lib.tensor(a, dtype=getattr(lib, name)).view(lib.uint8))
    expected = torch.tensor(numbers, dtype=getattr(torch, name)).view(torch.uint8).tolist()
    assert [PACKERS[getattr(nt, name)](each)[0] for each in numbers] == expected
    doubles = near_ties(name).astype(float) * [[1 - 1e-12], [1 + 1e-12], [1e200], [1e-200]]
    check(lambda lib: lib.from_numpy(doubles).to(getattr(lib, name)).view(lib.uint8))


@every_float8
def test_casts(request, name):
    others = [*DTYPES, "uint16", "uint32", "uint64", *FLOAT8]
    step = 1 if request.config.getoption("--every-dtype") else len(FLOAT8)
    for other in others[FLOAT8.index(name) % step :: step]:

        def outward(lib, other=other):
            x = patterns(lib, name)
            if "int" in other:  # PyTorch leaves floats beyond an integer's range undefined
                lowest = 0 if other.startswith("u") else -128
                x = x[[k for k, value in enumerate(x.tolist()) if lowest <= value < 128]]
            return x.to(getattr(lib, other))

        def inward(lib, other=other):
            of, numbers = getattr(lib, other), np.random.default_rng(0)
            raw = numbers.integers(0, 2 if other == "bool" else 256, (4096, of.itemsize), np.uint8)
            raw[::2, 1:] *= "int" not in other
            return lib.from_numpy(raw).view(of).to(getattr(lib, name))

        check(outward, other)
        check(inward, other)


@every_float8
def test_limits(name):
    ours, theirs = (vars_of(lib.finfo(getattr(lib, name))) for lib in (nt, torch))
    values = patterns(torch, name).float()
    theirs["eps"] = values[values > 1].min().item() - 1  # PyTorch gives half that for e5m2fnuz
    assert ours == theirs


def vars_of(limits):
    names = "bits", "dtype", "eps", "max", "min", "resolution", "smallest_normal", "tiny"
    return {name: getattr(limits, name) for name in names}


@every_float8
def test_factories(name):
    for size, value in itertools.product((1, 3), (0, -1, 0.3, 1e9, "torch.inf", "torch.nan", "1j")):
        check_code(f"torch.full(({size},), {value}, dtype=torch.{name})")
    for call in ("zeros(2, 3", "ones(20_000", "eye(2", "tensor([[1, 2.2]]", "arange(3", "rand(3"):
        check_code(f"torch.{call}, dtype=torch.{name})")
    for call in ("linspace(0, 1, 3", "randint(3, (2,)", "randperm(3", "hann_window(4"):
        check_code(f"torch.{call}, dtype=torch.{name})")
    check_code(f"torch.set_default_dtype(torch.{name})")


@every_float8
def test_promotion(name):
    forms = ["torch.ones(2, dtype=torch.{})", "torch.ones((), dtype=torch.{})"]
    operands = [form.format(each) for form in forms for each in DTYPES + FLOAT8]
    for form, other in itertools.product(forms, [*operands, "True", "2", "2.", "2j"]):
        check_code(f"torch.result_type({form.format(name)}, {other})")


@every_float8
def test_what_is_computed(name):
    x = f"torch.tensor([0.3, -1.5, 0, 20, torch.nan], dtype=torch.{name})"
    for code in ("x == x", "x != 0.3", "x.isnan()", "x * x", "x * 3", "x + x", "x + x.float()"):
        check_code(f"(lambda x: {code})({x})")
    for code in ("x.sum(dtype=torch.float32)", "x.any()", "x.where(x == x, 2)", "x.sum()", "-x"):
        check_code(f"(lambda x: {code})({x}[:4])", rtol=1e-6)
    check_code(f"torch.ones(5) * {x}[1], torch.add(torch.ones(5), 2, out={x})")


ALSO_COMPUTED = re.compile(
    r"flip|rot90|tri[lu]|gather|take.*|scatter|put|index_(fill|copy)|masked_(fill|scatter)|nonzero"
    r"|argwhere|count_nonzero|unique_consecutive|nn.functional.(pad|pixel.*)|mul|__rmul__|inner"
    r"|nn.functional.(channel_shuffle|.*dropout.*)|nonzero_static|to_sparse"
)
"""PyTorch lacks some of their float8 kernels. These only move elements, or share a kernel."""
ROUNDED_ONCE = "addmm", "addbmm"
"""PyTorch rounds their parts."""


def converted(sample, source, to):
    def convert(value):
        if isinstance(value, torch.Tensor) and value.dtype is source:
            return value.to(to)
        return to if value is source else value

    return copy.copy(sample).transform(convert)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("op", op_db.OPS, ids=op_db.label)
def test_samples(op):
    """PyTorch's result, a refusal with the remedy, or the rounded result of float32."""
    float8 = torch.float8_e4m3fn
    for given in itertools.islice(op_db.samples(op, "float32"), 0, 60, 4):
        sample = converted(given, torch.float32, float8)
        ours, theirs = op_db.outcomes(op, sample)
        if isinstance(ours, Exception):
            assert not type(ours).__module__.startswith("numba."), ours
            if isinstance(theirs, Exception):
                assert isinstance(ours, RuntimeError if "loat8" in str(theirs) else type(theirs))
            else:  # with nothing to compute, PyTorch does not notice the dtype
                assert ".float()" in str(ours)
        elif isinstance(theirs, Exception) or op.name in ROUNDED_ONCE:
            assert ALSO_COMPUTED.fullmatch(op.name) or op.name in ROUNDED_ONCE, theirs
            wide = op_db.outcomes(op, converted(sample, float8, torch.float32))[1]
            for mine, other in zip(*map(op_db.flattened, (op_db.as_torch(ours), wide))):
                if mine.is_sparse:  # PyTorch cannot make one of float8 dense
                    assert mine._indices().tolist() == other._indices().tolist()
                    mine, other = mine._values(), other._values()
                assert mine.tolist() == other.to(mine.dtype).tolist()
        else:
            assert not op_db.disagreement(op, sample)
