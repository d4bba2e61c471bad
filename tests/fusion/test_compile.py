"""A compiled function means what it meant: seeded random programs, then each hazard by itself."""

import copy
import pickle
import random
import re
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._backends.cpu.backend import CpuBackend
from numbatensor._backends.cuda.backend import CudaBackend
from numbatensor._jit import loader
from numbatensor._tensor.tensor import recorders, scopes

from ..devices import Device
from ..support import guarded, run_python


@pytest.fixture(autouse=True)
def fusing_small_tensors(monkeypatch):
    for backend in (CpuBackend, CudaBackend):
        monkeypatch.setattr(backend, "fuse_from", 24)


@nt.elementwise
def hinge(a, b):
    return a - b if a > b else 0.0


# Statements by weight. `a` and `b` are earlier tensors of one shape, `d` a dimension, `n` its size.
STATEMENTS = {
    12: ["a + b", "a * b", "a - 3", "2 - a", "a / 7", "a * a.flip(d)", "a + b.narrow(d, 0, 1)"],
    5: [
        *(
            "a.float().sin()",
            "(a > b) * 2.5",
            "nt.where(a > 9, a, b)",
            "a.clamp(2, 50)",
            "a.half()",
        ),
        *("a.float()", "a.long() // 3", "a.byte()", "a.masked_fill(b > 20, 1)", "hinge(a, b)"),
        *(
            "a.contiguous()",
            "a.clone()",
            "a.abs()",
            "a % 5",
            "a.roll(1, d)",
            "nt.nn.functional.pad(a, (1, -1))",
            "nt.nn.functional.pad(a, (1, 2, 0, 1), value=3)",
            "nt.nn.functional.pad(a, (2, 1), 'reflect')",
            "nt.nn.functional.pad(a, (1, 2), 'replicate')",
            "nt.full_like(a, 3)",
            "nt.zeros_like(a)",
            "a * nt.rand(a.shape, device=a.device)",
        ),
    ],
    6: [
        *(
            "a.transpose(0, d)",
            "a.narrow(d, n // 2, n - n // 2)",
            "a.flatten()",
            "a[::2]",
            "a[::-1]",
        ),
        *("a.reshape(-1, a.shape[-1])", "a.reshape(a.shape[::-1])", "a.expand(2, *a.shape)"),
        *("a.unflatten(d, (2, -1))", "a.unfold(d, 2, 3)", "a.diagonal()", "a[..., 1:]", "a[0]"),
        *("nt.cat([a, b], d)", "nt.stack([a, b, a], d)", "nt.cat(a.chunk(2, d)[::-1], d)"),
    ],
    3: [
        *(
            "a.add_(b)",
            "a.mul_(2)",
            "a.clamp_(max=30)",
            "a.copy_(b)",
            "b.copy_(a)",
            "a.remainder_(a[:1])",
            "a[0].zero_()",
            "a.t_()",
        ),
        *("a.masked_fill_(b > 5, 2)", "nt.add(a, 1, out=b)", "a.__setitem__([0], 4) or a"),
        *("a.amax(d)", "a.long().sum(d, True)", "a.argmax(d)", "a if a.amax() > 40 else b"),
        *("a.cumsum(d)", "a[a > 3]", "a + a.transpose(0, d)", "a.long() // b.long()", "a.view(-1)"),
    ],
}


def run(seed, tensors):
    """A random program. It returns some of its tensors, and notes what else could be seen."""
    rng, seen = random.Random(seed), []
    nt.manual_seed(0)
    for _ in range(rng.randint(2, 10)):
        a = tensors[-1] if rng.random() < 0.7 else rng.choice(tensors)
        b = rng.choice([each for each in tensors if each.shape == a.shape])
        d = rng.randrange(a.ndim or 1)
        (group,) = rng.choices(list(STATEMENTS.values()), list(STATEMENTS))
        statement, scope = rng.choice(group), {"a": a, "b": b, "d": d, "n": (a.shape or (1,))[d]}
        seen.append(statement)
        try:
            tensors.append(eval(statement, globals(), scope))
        except (RuntimeError, IndexError, TypeError) as error:
            seen.append(repr(error))
        if len(tensors) > 3 and rng.random() < 0.8:
            del tensors[rng.randrange(2, len(tensors) - 1)]
    return seen


def observed(tensors):
    """Values, bit for bit but for NaN; metadata; and which tensors share memory."""
    storages = [id(each._storage) for each in tensors]
    return [
        (
            type(x), x.dtype, x.shape, x.stride(), x.storage_offset(),
            storages.index(id(x._storage)), x.nan_to_num(7.0).cpu().numpy().tobytes(),
        )
        for x in tensors
    ]  # fmt: skip


def test_random_programs(rng, on):
    shapes = [(6, 4, 4), (12, 12), (4, 2, 3, 6), (100,)]
    shapes += [(6, 14, 14), (36, 36), (4, 8, 3, 12)] * (on.large > 1000)
    for _ in range(round(120 * on.effort**2)):
        seed, shape = rng.getrandbits(32), rng.choice(shapes)
        arrays = np.random.default_rng(seed).integers(0, 60, (2, *shape)).astype(np.float32)
        outcomes = []
        for function in (run, nt.compile(run)):
            tensors = [on.tensor(each).clone() for each in arrays]
            outcomes.append((function(seed, tensors), observed(tensors)))
        assert outcomes[0] == outcomes[1], (seed, shape, outcomes[0][0])


def normalise(image, mean, std):
    return ((image.permute(0, 3, 1, 2).float() / 255 - mean) / std).contiguous()


def images(on, count, side=20):
    pixels = np.random.default_rng(0).integers(0, 256, (count, side, side, 3), np.uint8)
    mean, std = np.float32([[1, 2, 3], [4, 5, 6]]).reshape(2, 3, 1, 1)
    return [on.tensor(each).clone() for each in (pixels, mean, std)]


def test_a_chain_is_one_kernel(on):
    arguments = images(on, 1)
    explanation = nt.explain(normalise, *arguments)
    (kernel,) = explanation.kernels
    assert kernel.ops == ("cast", "div", "sub", "div", "copy")
    assert (kernel.bytes_read, kernel.bytes_written) == (1200 + 24, 4800)
    assert nt.equal(explanation.result, normalise(*arguments))


@pytest.mark.parametrize("channels", [2, 3, 4])
@pytest.mark.parametrize("dtype", [nt.uint8, nt.float32])
def test_planes_become_pixels(rng, on, channels, dtype):
    def denormalise(planes, mean):
        return (planes * 2 + mean).to(dtype).permute(0, 2, 1).contiguous()

    for _ in on.rounds(8):
        planes = guarded(rng, (2, channels, rng.randint(5, on.large // 30 + 5)), np.float32)
        planes[...] = np.random.default_rng(0).integers(0, 100, planes.shape)
        mean = np.arange(channels, dtype=np.float32)[:, None]
        result = nt.compile(denormalise)(on.tensor(planes).clone(), on.tensor(mean).clone())
        assert np.array_equal(result.cpu().numpy(), (planes * 2 + mean).swapaxes(1, 2))


def test_pieces_and_a_closing_reduction_are_fused(on):
    def rotate(x):
        return x * 2 + nt.cat([-x[:, 20:], x[:, :20]], 1).mul_(3)

    x = on.tensor(np.arange(1200, dtype=np.float32).reshape(30, 40)).clone()
    for function in (
        rotate,
        lambda x: hinge(x.T, 7).square().amax(0),
        lambda x: (x.T + 1).flatten() * 2,
        lambda x: (x.T * 2 + x[0, :30]).cumsum(1),
        lambda x: nt.nn.functional.pad(x + 1, (1, 2, 3, 0), value=5) * 2,
    ):
        explanation = nt.explain(function, x)
        assert len(explanation.kernels) == 1
        assert nt.equal(explanation.result, function(x))


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda x: (x + 1).sort(0)[0], "`sort` needs its values"),
        (lambda x: x.long() // (x.long() + 1), "`floordiv` needs its values"),
        (lambda x: (x + 1).expand(3, -1, -1) * 2, "broadcast"),
        (lambda x: (x + 1).diagonal(1).repeat(50), "broadcast|unevenly"),
        (lambda x: [x + 1, x.zero_()], "about to be written to"),
        (lambda x: sum(x * k for k in range(50)), "too long"),
        (lambda x: sum(x[k : k + 20] for k in range(14)), "too many inputs"),
    ],
)
def test_explain_says_why_a_chain_was_cut(function, reason):
    explanation, expected = nt.explain(function, nt.ones(40, 40)), function(nt.ones(40, 40))
    assert re.search(reason, str(explanation))
    nt.testing.assert_close(explanation.result, expected, rtol=0, atol=0)


def test_small_tensors_run_eagerly_and_are_explained_as_if_large(monkeypatch):
    monkeypatch.undo()
    seen = []
    function = nt.compile(lambda x: seen.append(type(x + 1) is nt.Tensor) or (x + 1) * 2)
    small, large = (nt.explain(function, nt.ones(size)) for size in (3, 1 << 19))
    assert [(each.enlarged, each.kernels[0].ops) for each in (small, large)] == [
        (True, ("add", "mul")),
        (False, ("add", "mul")),
    ]
    assert function(nt.ones(5000)).tolist() == [4] * 5000
    assert seen == [False, False, True]


def test_pieces_take_turns_on_bands():
    def function(x, y):
        return nt.cat([x[..., :2] + y[:, 9:], (x[..., 2:] + 1) * y[:, :9], x[..., 1:]], -1)

    x, y = nt.rand(37, 2000, 11), nt.rand(2000, 11)
    assert nt.equal(nt.compile(function)(x, y), function(x, y))


def test_views_that_start_together_move_apart_from_band_to_band():
    def function(x):
        return nt.cat([(x - x[:1])[..., :9] * 2, x[..., 9:] + 1], -1)

    x = nt.rand(3, 7000 * nt.get_num_threads(), 20)
    assert nt.equal(nt.compile(function)(x), function(x))


def test_a_cached_chain_tells_one_tensor_from_two():
    function = nt.compile(lambda a, b: (a + 1) * b - 1)
    x, y = nt.full((50,), 2), nt.full((50,), 5)
    assert [function(*pair)[0].item() for pair in ((x, x), (x, y), (y, x))] == [5, 14, 11]


def test_new_sizes_and_numbers_compile_nothing():
    function = nt.compile(lambda x, k: ((x * k + 1).relu() - x).sum(1))
    function(nt.ones(50, 150), 2.0)
    loaded = len(loader.loaded)
    for rows, k in ((33, 0.5), (4000, -3.0), (1, 7.0)):
        assert function(nt.ones(rows, 2000), k).tolist() == [2000 * (max(k + 1, 0) - 1)] * rows
    assert len(loader.loaded) == loaded


def with_peak(function, *arguments):
    function(*arguments)
    nt.empty_cache()
    tracemalloc.start()
    result = function(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return result, peak


def test_there_is_no_temporary():
    result, peak = with_peak(nt.compile(normalise), *images(Device(), 16, 224))
    assert result.nbytes <= peak < 1.15 * result.nbytes


@pytest.mark.parametrize(
    "code",
    [
        "(x / 8).masked_fill(y > 0.5, -1e9).softmax(1)",
        "(x * y).log_softmax(0)",
        "(x * y).cumsum(1)",
        "nt.where(x > y, nt.ones_like(x), nt.full_like(x, 2)) * y + nt.zeros_like(x)",
        "(x + y).roll((1, -2), (0, 1)) * 2",
        "nt.nn.functional.pad((x + y)[None], (2, 2, 1, 1), 'reflect') * 2",
    ],
)
def test_scans_constants_and_margins_need_no_temporary(code):
    eager, (x, y) = eval(f"lambda x, y: {code}"), nt.rand(2, 1000, 2000)
    function = nt.compile(eager)
    nt.testing.assert_close(function(x, y), eager(x, y))
    result, peak = with_peak(function, x, y)
    assert peak < 1.15 * result.nbytes


def test_tensors_that_escape_are_whole(capsys):
    kept = []

    @nt.compile
    def function(x):
        y = x + 1
        kept.extend([y[1:], copy.deepcopy(x * 2), pickle.loads(pickle.dumps(x * 3))])
        print(y * 4)
        raise ValueError(y - 1)

    with pytest.raises(ValueError, match="tensor") as caught:
        function(nt.ones(2000))
    assert not (recorders or scopes)
    tensors = [*kept, caught.value.args[0]]
    assert [(type(each), each[0].item()) for each in tensors] == [
        (nt.Tensor, n) for n in (2, 2, 3, 1)
    ]
    assert capsys.readouterr().out == "tensor([8., 8., 8.,  ..., 8., 8., 8.])\n"


def test_a_write_whose_own_check_computes_its_target():
    @nt.compile
    def function(x):
        y = x + 2
        first = y[0]
        y %= first
        return first

    assert function(nt.arange(100)).item() == 0


def test_a_pending_tensor_passes_for_a_plain_one():
    twin, built = nt.compile(lambda x: (copy.copy(x * 2), type(x * 2)([1.0])))(nt.ones(50))
    assert [(type(x), x[0].item()) for x in (twin, built)] == [(nt.Tensor, 2), (nt.Tensor, 1)]


def test_a_chain_runs_straight_into_its_destination():
    x, out = nt.arange(64.0).view(8, 8), nt.zeros(8, 16, dtype=nt.int32)
    (kernel,) = nt.explain(lambda: out[:, ::2].copy_(x.T * 2 + 0.5)).kernels
    assert (kernel.ops, kernel.bytes_written) == (("mul", "add", "copy_"), 256)
    assert nt.equal(out[:, ::2], x.T * 2)
    nt.compile(lambda: x.copy_(x.T * 2))()
    assert nt.equal(out[:, ::2], x)


@pytest.mark.parametrize("test", [lambda x: x.max() < 0, lambda x: (x - 1).abs().max() < 0])
@pytest.mark.parametrize("step", [nt.tanh, nt.neg])
def test_a_loop_that_tests_its_state_computes_each_round_once(step, test):
    def function(x):
        for _ in range(30):
            x = step(x * 0.9).abs()
            if test(x):
                break
        return x

    explanation = nt.explain(function, nt.ones(2000))
    assert nt.equal(explanation.result, function(nt.ones(2000)))
    assert sum(kernel.ops.count("mul") for kernel in explanation.kernels) <= 36


def test_closures_settings_and_nested_calls():
    inner = nt.compile(lambda x: x / step)

    @nt.compile
    def outer(x):
        halved = inner(x)
        nt.set_default_dtype(nt.float64)
        with nt.strict_dtypes(), pytest.raises(RuntimeError, match="strict"):
            halved + x
        return halved, inner(x)

    for step in (2, 4):
        nt.set_default_dtype(nt.float32)
        results = outer(nt.full((2000,), 8))
        assert [(each.dtype, each[0].item()) for each in results] == [
            (nt.float32, 8 / step),
            (nt.float64, 8 / step),
        ]


@pytest.mark.portable
def test_other_threads_read_and_write_in_mid_call():
    @nt.compile
    def function(x, pool):
        y, z = x + 1, x * 3
        seen = pool.submit(lambda: (y[5:] * 2)[0].item()).result()
        pool.submit(x.zero_).result()
        return seen, z[0].item()

    with ThreadPoolExecutor(1) as pool:
        assert function(nt.ones(2000), pool) == (4, 3)


@pytest.mark.portable
def test_concurrent_calls():
    barrier = threading.Barrier(4)

    @nt.compile
    def function(k):
        y = nt.full((50_000,), float(k)) * 2
        barrier.wait()
        return (y + 1).sum().item()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(function, range(40))) == [50_000 * (2 * k + 1) for k in range(40)]


@pytest.mark.parametrize("between", [nt.float32, nt.float64])
def test_a_float_between_two_integers_is_not_skipped(between):
    x = nt.tensor([300, -7, 2**24 + 1, 2**40 + 5, -(2**40) - 5] * 20)
    for to in (nt.uint8, nt.int32):
        chain = lambda x, to=to: x.to(between).to(to)  # noqa: E731
        assert nt.compile(chain)(x).tolist() == chain(x).tolist()


def test_without_its_kernel_a_chain_runs_op_by_op():
    code = """
        import sys, pytest
        from numbatensor._backends.cpu.chains import tile_plan
        from numbatensor._backends.cpu.loops import routines
        from numbatensor._jit import loader
        tile_plan.kernel_for = lambda form: None
        routines.runs_apart = lambda typed: typed.op.graph is not None
        chosen = "(random_prog or become_pixels or closing or bands or roundings) and not stream"
        assert pytest.main([sys.argv[1], "-k", chosen, "-qp", "no:cacheprovider"]) == 0
        assert not [each for each in loader.loaded if "fused" in each.symbol]
    """
    run_python(code, __file__)


def test_fused_and_users_kernels_come_from_the_cache(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, numbatensor as nt\n"
        "cube = nt.elementwise(lambda a: a * a * a)\n"
        "result = nt.compile(lambda x: cube(x + 1) - 5)(nt.ones(300_000))\n"
        "print(result[0].item(), 'numba' in sys.modules)"
    )
    run_python("", "-m", "numbatensor", "warmup", "--run", script)
    assert run_python("", script) == "3.0 False\n"


@pytest.mark.parametrize(
    "function", [lambda x: (x + 1).tanh().half(), lambda x: (x + 1).copysign(x).float().half()]
)
def test_float64_reaches_float16_in_two_roundings(function):
    x = nt.linspace(-3, 3, 1600, dtype=nt.float64)
    assert len(nt.explain(function, x).kernels) == 1
    assert nt.compile(function)(x).equal(function(x))
