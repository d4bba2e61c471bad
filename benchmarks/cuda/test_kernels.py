"""CUDA kernels, timed with device events, beside PyTorch, CuPy and a device-to-device copy.

Every contender reads the same device memory, through `__cuda_array_interface__`. In the simulator
the cases shrink. There, and with `--benchmark-disable`, only our results are checked.
"""

import importlib.util
import math

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._backends.cuda.runtime import toolkit
from numbatensor._bench.case import COPY, OURS, TORCH

CUPY = "cupy"
cuda = toolkit.require()


def peers():
    found = filter(importlib.util.find_spec, (TORCH, CUPY))
    return [
        name for name in found if name == CUPY or importlib.import_module(name).cuda.is_available()
    ]


def permuted(*order):
    return lambda lib, x, _: x.permute(order).contiguous(), lambda xp, x, _: x.transpose(
        order
    ).copy()


def joined(dim):
    return lambda lib, x, _: lib.cat([x, x], dim), lambda xp, x, _: xp.concatenate([x, x], dim)


SELECTED = (lambda lib, x, mask: lib.where(mask, x, x[0]),) * 2
LINEAR = (lambda lib, x, weight: x @ weight.T,) * 2

# Family, shape, dtype, the work in PyTorch's terms and in NumPy's. Each input is 64 MiB or more.
CASES = [
    ("transpose", (8192, 8192), "float32", *permuted(1, 0)),
    ("transpose", (8191, 8193), "float16", *permuted(1, 0)),
    ("transpose", (16384, 8192), "uint8", *permuted(1, 0)),
    ("transpose", (64, 256, 56, 56), "float32", *permuted(0, 2, 3, 1)),
    ("transpose", (256, 224, 224, 3), "float32", *permuted(0, 3, 1, 2)),
    ("transpose", (384, 355, 384), "float32", *permuted(2, 1, 0)),
    ("cat", (4096, 4096), "float32", *joined(0)),
    ("cat", (4096, 4096), "float32", *joined(1)),
    ("cat", (1 << 20, 33), "float16", *joined(1)),
    ("where", (8192, 8192), "float32", *SELECTED),
    ("where", (8192, 8192), "float16", *SELECTED),
]


def device_seconds(function, calls, rounds):
    """The best of several runs of back-to-back calls, so that launches overlap the kernels."""
    runs = []
    for _ in range(rounds):
        start, end = cuda.event(), cuda.event()
        start.record()
        for _ in range(calls):
            function()
        end.record()
        end.synchronize()
        runs.append(start.elapsed_time(end) / 1e3 / calls)
    return min(runs)


@pytest.fixture
def compare(request, note, record_property):
    """Check and time each contender. A copy of `nbytes` reads and writes as much as the work."""
    timed = not (toolkit.simulated() or request.config.getoption("benchmark_disable", False))

    def compare(case, arrays, in_torch, in_numpy, expected, nbytes):
        tensors = [nt.from_numpy(array).cuda() for array in arrays]
        calls = {OURS: lambda: in_torch(nt, *tensors)}
        for name in peers() if timed else ():
            library = importlib.import_module(name)
            work = in_torch if name == TORCH else in_numpy
            views = list(map(library.as_tensor if name == TORCH else library.asarray, tensors))
            calls[name] = lambda work=work, library=library, views=views: work(library, *views)
        for call in calls.values():
            assert np.array_equal(nt.as_tensor(call()).cpu().numpy(), expected)
        if toolkit.simulated():
            return

        source, target = (cuda.device_array(nbytes, np.uint8) for _ in "ab")
        calls[COPY] = lambda: target.copy_to_device(source, stream=cuda.legacy_default_stream())
        repeats = (20, 5) if timed else (1, 1)
        seconds = {name: device_seconds(call, *repeats) for name, call in calls.items()}
        if not timed:
            return
        family, shape, dtype = case
        facts = {"device": toolkit.state(), "family": family, "shape": shape, "dtype": dtype}
        for name, value in (facts | {"seconds": dict(seconds)}).items():
            record_property(name, value)
        ours = seconds.pop(OURS)
        ratios = ", ".join(f"{name} {time / ours:.2f}" for name, time in seconds.items())
        note("cuda", f"{toolkit.state()}: {family} {shape} {dtype}: {ours * 1e3:.3f} ms; {ratios}")

    return compare


@pytest.mark.parametrize(
    ("family", "shape", "dtype", "in_torch", "in_numpy"),
    CASES,
    ids=[f"{family}-{'x'.join(map(str, shape))}-{dtype}" for family, shape, dtype, *_ in CASES],
)
def test_kernel(compare, family, shape, dtype, in_torch, in_numpy):
    if toolkit.simulated():
        shape = tuple(min(size, 5) for size in shape)
    numbers = np.random.default_rng(0)
    values, coins = numbers.integers(0, 200, (2, *shape), np.uint8)  # bytes are quick to draw
    arrays = values.astype(dtype), coins < 100
    expected = in_numpy(np, *arrays)
    nbytes = expected.nbytes + (math.prod(shape) // 2 if family == "where" else 0)
    compare((family, shape, dtype), arrays, in_torch, in_numpy, expected, nbytes)


@pytest.mark.parametrize("dtype", ["float32", "float16"])
@pytest.mark.parametrize("shape", [(2048, 2048, 2048), (1, 16384, 2048)], ids=["gemm", "gemv"])
def test_linear(compare, shape, dtype):
    """The shape is m, n and k. Sums of up to 2048 ones are exact, even in float16."""
    m, n, k = shape = tuple(min(size, 9) for size in shape) if toolkit.simulated() else shape
    numbers = np.random.default_rng(0)
    x, weight = (numbers.integers(0, 2, (rows, k)).astype(np.float32) for rows in (m, n))
    arrays, expected = (x.astype(dtype), weight.astype(dtype)), (x @ weight.T).astype(dtype)
    nbytes = sum(each.nbytes for each in (*arrays, expected)) // 2
    compare(("linear", shape, dtype), arrays, *LINEAR, expected, nbytes)
