"""The 8-bit floats move and cast on every device. `check_op` tries each op with them."""

import copy
import math
import pickle

import numpy as np
import pytest

import numbatensor as nt
from numbatensor import _warmup

from ..support import FLOAT8

every_float8 = pytest.mark.parametrize("of", [getattr(nt, name) for name in FLOAT8], ids=FLOAT8)
NAN, INF = math.nan, math.inf


def bits(tensor):
    return tensor.view(nt.uint8).tolist()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("float8_e4m3fn", [-0.0, 1.0, 1.25, 448.0, -448.0, NAN]),
        ("float8_e4m3fnuz", [0.0, 1.0, 1.25, NAN, NAN, NAN]),
        ("float8_e5m2", [-0.0, 1.0, 1.25, 1024.0, -INF, NAN]),
        ("float8_e5m2fnuz", [0.0, 1.0, 1.25, 1024.0, NAN, NAN]),
        ("float8_e8m0fnu", [2.0**-100, 1.0, 1.0, 1024.0, NAN, NAN]),
    ],
)
def test_underflow_ties_and_overflow(on, name, expected):
    numbers, of = [-1e-30, 1.0625, 1.1875, 1000.0, -INF, NAN], getattr(nt, name)
    for x in (on.tensor(np.float32(numbers)).to(of), nt.tensor(numbers, dtype=of)):
        assert str(x.tolist()) == str([each.item() for each in x]) == str(expected)


@every_float8
def test_every_pattern_comes_back(on, of):
    x = on.tensor(np.arange(256, dtype=np.uint8)).view(of)
    wide = x.float()
    assert str(wide.tolist()) == str(x.tolist()) == str(x.to(of).float().to(of).tolist())
    assert nt.finfo(of).max == max(each for each in x.tolist() if math.isfinite(each))


def test_elements_move_unchanged(on):
    raw = on.tensor(np.arange(100, 148, dtype=np.uint8).reshape(6, 8))
    mask, index = on.tensor(np.arange(8) % 3 == 0), on.tensor(np.array([5, 0, 5]))
    for move in (
        lambda x: x.t().contiguous(),
        lambda x: nt.cat([x, x.flip(0)], 1),
        lambda x: x[index][:, mask],
        lambda x: nt.where(mask, x, x[0]),
        lambda x: x.index_copy(0, index[:2], x[2:4]),
        lambda x: pickle.loads(pickle.dumps(x[::2])),
        copy.deepcopy,
    ):
        moved = move(raw.view(nt.float8_e5m2))
        assert (moved.dtype, bits(moved)) == (nt.float8_e5m2, move(raw).tolist())


@every_float8
def test_dlpack_keeps_the_dtype(of):
    x = nt.tensor([1.0, 4.0], dtype=of)
    y = nt.from_dlpack(x)
    assert (y.dtype, y.data_ptr()) == (of, x.data_ptr())


def test_casts_fuse():
    def requantise(weight, scale):
        return (weight.float() * scale).to(nt.float8_e5m2).float() + 1

    weight = nt.arange(1 << 19).byte().view(nt.float8_e4m3fn)
    found, expected = nt.compile(requantise)(weight, 300.0), requantise(weight, 300.0)
    np.testing.assert_array_equal(found.numpy(), expected.numpy())
    assert len(nt.explain(requantise, weight, 300.0).kernels) == 1
    with pytest.raises(NotImplementedError, match="float8_e4m3fn"):
        nt.compile(lambda x: x.clone() + 1)(weight)


@pytest.mark.parametrize(
    "code",
    [
        *("x + 1", "x * 0.3", "0.3 * x", "nt.mul(0.3, x)", "x < x", "x.sum()", "x.argmax()"),
        *("x.cumsum(0)", "x.sort()", "x @ x", "x.normal_()", "x.exponential_()", "x.bernoulli_()"),
        *("x.random_()", "x.uniform_()", "x.log_normal_()", "x.float().sum(dtype=x.dtype)"),
        *("x.index_put_((nt.tensor([0]),), x[0], True)", "x + x.float()", "nt.cat([x, x.half()])"),
    ],
)
def test_arithmetic_is_refused_with_the_remedy(code):
    x = nt.ones(3, dtype=nt.float8_e4m3fn)
    with pytest.raises(RuntimeError, match=r"float8_e4m3fn.*\.float\(\)"):
        eval(code, {"nt": nt, "x": x})
    assert x.tolist() == [1, 1, 1]


def test_the_warm_up_takes_them_only_when_asked():
    def named(*choice):
        kernels = _warmup.kernels("cpu", _warmup.selection(*choice))
        return {each.constants[0] for each in kernels if "float8" in each.symbol}

    assert named(None, None, False) == set()
    assert named(None, None, True) == {"copy", "eq", "ne", "isnan", "abs", "mul"}
