"""The CPU's loops for chains, beside eager code, on memory that touches guard pages."""

import random

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._backends.cpu.backend import CpuBackend
from numbatensor._backends.cpu.chains import tile_plan
from numbatensor._backends.cpu.runtime import abi, launcher
from numbatensor._core import caches
from numbatensor._fusion import banding, values

from ..support import guarded, strided

F = nt.nn.functional


@pytest.fixture(autouse=True)
def forms(monkeypatch):
    """The form of each loop that is planned. Small tensors fuse, and NumPy's are read in place."""
    monkeypatch.setattr(CpuBackend, "fuse_from", 8)
    monkeypatch.setattr(values, "is_shared", lambda storage: False)
    planned, kernel_for = [], tile_plan.kernel_for
    monkeypatch.setattr(tile_plan, "kernel_for", lambda x: planned.append(x) or kernel_for(x))
    caches.forget_plans()
    yield planned
    caches.forget_plans()


def at_a_guard(rng, *shape, dtype=np.float32):
    return nt.from_numpy(guarded(rng, shape, dtype, unaligned=rng.random() < 0.2))


def bits(x):
    return x.dtype, x.shape, x.stride(), x.double().nan_to_num(7.0).numpy().tobytes()


def check(function, *tensors):
    assert bits(nt.compile(function)(*tensors)) == bits(function(*tensors))


def rotate_halves(x, cos, sin):
    first, second = x.chunk(2, -1)
    return x * cos + nt.cat([-second, first], -1) * sin


def rotate_pairs(x, cos, sin):
    even, odd, cos, sin = x[..., ::2], x[..., 1::2], cos[:, ::2], sin[:, 1::2]
    return nt.stack([even * cos - odd * sin, odd * cos + even * sin], -1).flatten(-2)


def rotate_a_part(x, cos, sin):
    return nt.cat([rotate_halves(x[..., :16], cos[:, :16], sin[:, :16]), x[..., 16:]], -1)


@pytest.mark.parametrize(
    ("rotate", "head", "strands"),
    [(rotate_halves, 10, 2), (rotate_halves, 80, 2), (rotate_pairs, 70, 2), (rotate_a_part, 48, 6)],
)
def test_the_pieces_of_a_cat_share_one_loop(rng, forms, rotate, head, strands):
    for _ in range(8):
        heads, length = rng.randint(2, 9), rng.choice([5, 33, rng.randint(300, 900)])
        x = at_a_guard(rng, 2, heads, length, head)
        if rng.random() < 0.5:
            x = at_a_guard(rng, 2, length, heads, head).transpose(1, 2)
        check(rotate, x, at_a_guard(rng, length, head), at_a_guard(rng, length, head))
    assert {len(form.strands) for form in forms} == {strands}


@pytest.mark.parametrize(
    ("code", "channels", "dtype"),
    [
        ("(x.float() / 255 - c) / (c + 1)", 3, np.uint8),
        ("((x.flip(-1) - c) * 2).T.contiguous()", 3, np.float32),
        ("(x[::-1] * c + 1).to(nt.uint8)", 4, np.float64),
        ("x[:, :3] * (1 - x[:, 3:]) + c[1:]", 4, np.float16),
        ("nt.stack([x[:, 2] - x[:, 0], x[:, 0] * 2, x[:, 2] + 1], -1)", 4, np.int16),
        ("nt.cat([x[:, :4] * 2, x[:, 4:5].sigmoid(), x[:, 5:]], -1)", 6, np.float32),
        ("nt.cat([x[:, :2] * 2 + 1, x[:, 2:] - 1], -1)", 21, np.float32),
        ("nt.stack([(x[:, 0] * 900).sin(), (x[:, 1] ** 3).cos()], -1)", 2, np.float32),
        ("nt.stack([x[:, 0] & 15, x[:, 0] >> 4], -1) * 3 > 20", 1, np.uint8),
        ("(x[:, 1] * 2**40 + 5) // (x[:, 6] + 1) % 7", 7, np.int64),
        ("(x[:, 4].bfloat16() * 3 + x[:, 1].bfloat16()).to(nt.float8_e5m2)", 5, np.float32),
    ],
)
def test_channels_are_shuffled_in_registers(rng, forms, code, channels, dtype):
    function = eval(f"lambda x, c: {code}")
    for pixels in (rng.randint(64, 127), rng.randint(128, 300), rng.randint(9000, 40_000)):
        x = at_a_guard(rng, pixels, channels, dtype=dtype)
        check(function, x, at_a_guard(rng, channels, dtype=dtype))
    assert forms


def test_any_strides_of_the_inputs_and_of_a_destination(rng, forms):
    for _ in range(40):
        shape = [rng.choice([1, 2, 3, 5, 18, 70]) for _ in range(rng.randint(0, 2))]
        shape.append(rng.choice([2, 3, 4, 6, 17, 40, 150, 700]))
        a, b = (nt.from_numpy(strided(rng, shape, np.float32, True)[0]) for _ in range(2))
        out, whole = strided(rng, shape, np.float32)
        out, before = nt.from_numpy(out), whole.copy()
        out.copy_(a * 3 - b)
        expected, whole[...] = whole.copy(), before
        nt.compile(lambda out, a, b: out.copy_(a * 3 - b))(out, a, b)
        assert np.array_equal(whole, expected), (shape, a.stride(), b.stride(), out.stride())
    assert len(forms) > 5


def random_join(seed, x, y):
    """Pieces that are computed from views of two tensors, joined, and perhaps taken further."""
    rng = random.Random(seed)
    dim, is_stacked = rng.choice([-1, -1, -1, 0, 1]), rng.random() < 0.3
    size = x.shape[dim]

    def view(length):
        whole = rng.choice([x, x, x, y, x[:1], x[:, :1], x[::-1], x[..., ::-1]]).expand(x.shape)
        step = rng.choice([1, 1, 2, 3]) if 3 * length <= size else 1
        part = whole.movedim(dim, 0)[rng.randint(0, size - 1 - step * (length - 1)) :: step]
        return part[:length].movedim(0, dim)

    pieces, length = [], rng.randint(1, size)
    for _ in range(rng.randint(1, 4)):
        if not is_stacked and rng.random() < 0.5:
            length = min(rng.choice([1, 2, 3, 8, 16, size]), size)
        a, b = view(length), view(length)
        pieces.append(rng.choice([lambda a, b: a, nt.sub, lambda a, b: a * 2 + b])(a, b))
    joined = (nt.stack if is_stacked else nt.cat)(pieces, dim)
    ends = [
        *("joined", "joined", "joined.flatten(-2) + 1", "joined.movedim(-1, 0).contiguous()"),
        *("joined.half() * joined[:1]", "pieces[0].sum(dim)", "pieces[0].amax((0, -1))"),
    ]
    return eval(rng.choice(ends), {"joined": joined, "pieces": pieces, "dim": dim})


def test_random_joins_in_small_tiles_and_bands(rng, monkeypatch):
    monkeypatch.setattr(tile_plan, "_TILE_ELEMENTS", 512)
    for _ in range(30):
        monkeypatch.setattr(banding, "_BAND_BYTES", rng.choice([1, 4000, 1 << 20]))
        shape = rng.randint(2, 7), rng.choice([3, 20, 150]), rng.choice([2, 3, 4, 7, 32, 48, 131])
        x, y = at_a_guard(rng, *shape), at_a_guard(rng, *shape[1:])
        check(random_join, rng.getrandbits(32), x, y)


def test_a_destination_that_is_also_an_input(rng):
    def smooth(u):
        u[1:-1] = (u[:-2] + u[2:]) * 0.5
        u[:, 1:] += u[:, :-1] * 2 + 1
        return u

    u = at_a_guard(rng, 40, 203)
    assert nt.equal(smooth(u.clone()), nt.compile(smooth)(u))


@pytest.mark.parametrize("code", ["x * 2 + 1", "nt.stack([x + 1, x * 2], -1)", "(x + 1).half()"])
def test_results_that_bypass_the_cache(rng, code):
    function = eval(f"lambda x: {code}")
    launcher.launcher()
    usual, launcher._pool[abi.POOL_STREAM_ABOVE] = launcher._pool[abi.POOL_STREAM_ABOVE], 0
    try:
        for columns in (128, 1111, 4096):
            check(function, at_a_guard(rng, 200_000 // columns, columns + 3)[:, 3:])
    finally:
        launcher._pool[abi.POOL_STREAM_ABOVE] = usual


@pytest.mark.parametrize(
    ("code", "dtype"),
    [
        ("(a - b).sum(dims)", np.float32),
        ("(a - b).mean(dims, keepdim=True)", np.float64),
        ("(a - b).amax(dims)", np.float32),
        ("(a - b).sum(dims)", np.float16),
        ("(a - b * 10**8).sum(dims)", np.int32),
        ("(a > b).sum(dims)", np.float32),
        ("(a - b).norm(dim=dims)", np.float32),
    ],
)
def test_a_reduction_is_fed_from_registers(rng, forms, code, dtype):
    """The elements are small integers, so that every order of addition gives the same sum."""
    cases = [
        ((37, 141), [1]), ((37, 141), [0]), ((5, 20_000), [1]), ((300, 9000), [0]),
        ((5, 70, 130), [1]), ((6, 3, 900), [0, 2]), ((200, 300), [0, 1]), ((1000, 3), [1]),
        ((70, 200, 3), [0, 2]), ((90, 21), [1]), ((500, 3), [0]), ((4, 1, 150), [1]),
    ]  # fmt: skip
    for shape, dims in cases:
        function = eval(f"lambda a, b, dims: {code}")
        a, b = (at_a_guard(rng, *shape, dtype=dtype) for _ in range(2))
        for each in (a, b):
            each.numpy()[...] %= 16
        check(function, a, b[:1] if rng.random() < 0.3 else b, dims)
    assert all(form.fold for form in forms)
    assert {form.folds_columns for form in forms} == {False, True}


@pytest.mark.parametrize("dim", [0, 1])
def test_a_fold_is_accurate_and_minds_what_is_not_finite(rng, dim):
    x = nt.full((3000, 3001), 0.1)
    total = nt.compile(lambda x: (x * 1.5).sum(dim))(x)
    nt.testing.assert_close(total, (x * 1.5).double().sum(dim).float(), rtol=5e-7, atol=0)

    x = nt.ones(150, 150)
    x[3, 149], x[149, 5], x[70, 140] = np.nan, np.inf, -np.inf
    for name in ("sum", "amax", "amin"):
        check(lambda x, name=name: getattr(x * 2, name)(dim), x)


def test_new_sizes_of_long_rows_have_one_form(forms):
    function = nt.compile(lambda x, bias: nt.stack([x[..., 0] + bias, x[..., 1] * 2], -1))
    for rows, columns in ((7, 128), (300, 333), (2, 50_000)):
        function(nt.ones(rows, columns, 2), nt.ones(columns))
    assert len(forms) == 3
    assert len(set(forms)) == 1
