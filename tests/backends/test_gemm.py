"""The routes of a matrix product on the CPU."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt
from numbatensor._backends.common.product import describe_matmul
from numbatensor._backends.cpu.gemm.plan import Route, select_route
from numbatensor._backends.cpu.runtime import blas_threads
from numbatensor._dispatch.planning import prefer_decompositions
from numbatensor._primitives.gemm import Matmul
from numbatensor._primitives.spec import Spec

from ..support import guarded, strided


@pytest.fixture(autouse=True)
def _with_kernels():
    before = prefer_decompositions(False)
    yield
    prefer_decompositions(before)


@pytest.mark.parametrize(
    ("route", "dtype", "m", "n", "k"),
    [
        (Route.SHORT_DOTS, np.float32, 100, 1, 16),
        (Route.DOT, np.float16, 1, 1, 5000),
        (Route.GEMV, np.float32, 1, 300, 300),
        (Route.GEMV, np.float16, 2, 300, 50),
        (Route.WIDEN, np.float16, 30, 30, 30),
        (Route.SPLIT_K, np.float32, 1, 20, 40_000),
        (Route.SPLIT_K, np.float64, 9, 9, 5000),
        (Route.DOT_TILES, np.float32, 8, 301, 300),
        (Route.DOT_TILES, np.float16, 13, 70, 5001),
        (Route.BLOCKED, np.float32, 70, 70, 5000),
        (Route.BLOCKED, np.float16, 401, 333, 77),
        (Route.GEMM, np.float32, 30, 20, 4096),
        (Route.BLAS, np.float32, 70, 20, 5000),
        (Route.BLAS, np.int32, 3, 3, 3),
    ],
)
def test_each_route_with_unaligned_weights(rng, route, dtype, m, n, k):
    left, right = guarded(rng, (m, k), dtype, True), guarded(rng, (n, k), dtype, True).T
    left[...], right[...] = left % 3 - 1, right % 3 - 1
    a, b = nt.from_numpy(left), nt.from_numpy(right)
    specs = [Spec(each._type, each._layout) for each in (a, b)]
    (out,) = Matmul("mm").results(*specs)
    assert select_route(describe_matmul(out, *specs, None)) is route
    assert_array_equal(a @ b, (left.astype(float) @ right).astype(dtype), strict=True)


@pytest.mark.parametrize("dtype", [nt.float32, nt.float64, nt.bfloat16, nt.float16])
def test_large_products_of_any_layout_between_guard_pages(rng, dtype):
    def operand(*shape):
        """Small integers, whose sums are exact."""
        words, _ = strided(rng, shape, f"i{dtype.itemsize}", unaligned=True)
        numbers = words % 3 - 1
        return nt.from_numpy(words).view(dtype).copy_(nt.from_numpy(numbers)), numbers.astype(float)

    for _ in range(12):
        nt.set_num_threads(rng.choice([1, 2, 3]))
        m = rng.choice([5, 6, 7, 17, 48, 49, 61, 390])
        n, k = rng.choice([(33, 530), (65, 257), (200, 128), (401, 47), (130, 1031)])
        batch = rng.choice([(), (), (2,)])
        (a, left), (b, right) = operand(*batch, m, k), operand(*batch, k, n)
        if rng.random() < 0.5:  # as a layer's weights lie
            a, b = a.contiguous(), b.mT.contiguous().mT
        bias, added = operand(*rng.choice([(n,), (*batch, m, n)]))
        found = nt.baddbmm(bias, a, b) if batch else nt.addmm(bias, a, b)
        assert nt.equal(a @ b, nt.from_numpy(left @ right).to(dtype))
        assert nt.equal(found, nt.from_numpy(left @ right + added).to(dtype))


@pytest.mark.parametrize("dtype", [nt.float32, nt.float64, nt.bfloat16])
def test_a_long_k_with_operands_in_either_order(rng, dtype):
    """`x.T @ x` is the usual case. The pieces of k take a route of their own."""
    for m, n in (64, 64), (5, 33), (40, 20), (3, 64):
        left, right = (guarded(rng, (4700, side), np.int8) % 2 for side in (m, n))
        expected = nt.from_numpy(left.T.astype(float) @ right).to(dtype)
        a, b = nt.from_numpy(left).to(dtype).T, nt.from_numpy(right).to(dtype)
        for x, y in product((a, a.contiguous()), (b, b.T.contiguous().T)):
            assert nt.equal(x @ y, expected), (m, n, x.stride(), y.stride())


@pytest.mark.parametrize("dtype", [nt.float32, nt.bfloat16])
def test_rows_that_overlap(rng, dtype):
    signal, weight = guarded(rng, (400,), np.int8) % 3, guarded(rng, (300, 128), np.int8) % 2
    windows = np.lib.stride_tricks.sliding_window_view(signal, 300)
    found = nt.from_numpy(signal).to(dtype).unfold(0, 300, 1) @ nt.from_numpy(weight).to(dtype)
    assert nt.equal(found, nt.from_numpy(windows.astype(float) @ weight).to(dtype))


@pytest.mark.parametrize("m", [7, 60])
def test_an_infinite_weight_spoils_only_its_own_column(m):
    weight = nt.ones(150, 137)
    weight[3, 125] = nt.inf
    expected = nt.full((m, 150), 137.0).index_fill(1, nt.tensor(3), nt.inf)
    assert nt.equal(nt.ones(m, 137) @ weight.T, expected)


def test_blas_has_one_thread_within_a_product(monkeypatch):
    from threadpoolctl import threadpool_info, threadpool_limits

    counts, matmul = [], np.matmul
    blas_threads._libraries.cache_clear()  # Numba may have loaded SciPy's BLAS, which counts too

    def counting(*arrays):
        counts.extend(
            each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"
        )
        return matmul(*arrays)

    monkeypatch.setattr(np, "matmul", counting)
    with threadpool_limits(2):
        assert (nt.ones(700, 5000) @ nt.ones(5000, 20) == 5000).all()
    assert set(counts) == {1}
