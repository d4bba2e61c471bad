"""The routes of a matrix product on the CPU."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt
from numbatensor._backends.cpu.gemm.plan import Route, select_route
from numbatensor._backends.cpu.gemm.product_plan import describe_matmul
from numbatensor._backends.cpu.runtime import blas_threads
from numbatensor._dispatch.planning import prefer_decompositions
from numbatensor._primitives.gemm import Matmul
from numbatensor._primitives.spec import Spec

from ..support import guarded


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
        (Route.GEMV, np.float16, 2, 300, 300),
        (Route.WIDEN, np.float16, 30, 30, 30),
        (Route.SPLIT_K, np.float32, 1, 20, 40_000),
        (Route.SPLIT_K, np.float64, 9, 9, 5000),
        (Route.TRANSPOSE, np.float32, 8, 300, 300),
        (Route.TRANSPOSE, np.float32, 8, 70, 5000),
        (Route.GEMM, np.float32, 30, 40, 4096),
        (Route.BLAS, np.float32, 70, 70, 5000),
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
        assert (nt.ones(70, 5000) @ nt.ones(5000, 90) == 5000).all()
    assert set(counts) == {1}
