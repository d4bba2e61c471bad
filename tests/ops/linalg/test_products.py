"""Products of vectors and matrices."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt

from ...forms import check_op
from ...support import guarded, strided

A = np.arange(6, dtype=np.float32).reshape(2, 3)
B = np.arange(12, dtype=np.float32).reshape(3, 4) - 5


def test_cross(on):
    a, b = np.float32([[[1, 0, 0], [1, 2, 3]], [[0, 1, 0], [4, 5, 7]]])
    check_op("cross", on.tensor(a), on.tensor(b), dim=1, gives=np.cross(a, b))


def test_matrices():
    check_op("matmul", A, B, gives=A @ B)
    check_op("mm", A, B, gives=A @ B)
    check_op("bmm", np.stack([A, -A]), np.stack([B, B]), gives=np.stack([A @ B, -A @ B]))
    check_op("addmm", B[:2], A, B, beta=2, alpha=3, gives=2 * B[:2] + 3 * A @ B)


def test_vectors():
    check_op("mv", A, A[1], gives=np.float32([14, 50]))
    check_op("dot", A[0], A[1], gives=np.float32(14))
    check_op("outer", A[1], B[0], gives=np.outer(A[1], B[0]))


def small_integers(rng, shape, dtype):
    """Their products and sums are exact, so every order of summation gives the same result."""
    array, base = strided(rng, shape, dtype, broadcast=True, unaligned=True)
    base[...] = base % 7 - 3
    return np.broadcast_to(array, shape)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.int32])
def test_products_of_any_layout_and_alignment(rng, dtype):
    for _ in range(150):
        few, length = rng.choice([1, 1, 2, 4, 5]), rng.choice([1, 3, 8, 33, 64, 301])
        rows, columns = rng.sample([few, rng.choice([1, 2, 7, 32, 130, 1500, 4500])], 2)
        batches = rng.choice([[(), ()]] * 3 + [[(3,), ()], [(), (2,)], [(2, 1), (3,)]])
        shapes = [(*batches[0], rows, length), (*batches[1], length, columns)]
        if rng.random() < 0.3:
            shapes[rng.randrange(2)] = (length,)
        if max(map(math.prod, shapes)) < 600_000:
            a, b = (small_integers(rng, shape, dtype) for shape in shapes)
            expected = (a.astype(np.float64) @ b.astype(np.float64)).astype(dtype)
            assert_array_equal(nt.from_numpy(a) @ nt.from_numpy(b), expected, strict=True)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_tiles(rng, dtype):
    nt.set_num_threads(3)
    for _ in range(300):
        sides = [1, 2, 3, 4, 5, 7, 8, 9, 13, 16, 17, 25, 50, 257, 600, 3000]
        rows, columns, length = rng.choices(sides, k=3)
        batches = rng.choice([[(), ()], [(2, 1), (3,)], [(700,), (700,)], [(1,), (40,)]])
        shapes = (*batches[0], rows, length), (*batches[1], length, columns)
        if rows * columns * length * math.prod(np.broadcast_shapes(*batches)) < 5e6:
            a, b = (small_integers(rng, shape, dtype) for shape in shapes)
            assert_array_equal(nt.from_numpy(a) @ nt.from_numpy(b), a @ b, strict=True)
            weight, bias = b[(0,) * (b.ndim - 2)].T, guarded(rng, (columns,), dtype, True)
            found = nt.nn.functional.linear(*map(nt.from_numpy, (a, weight, bias)))
            assert_array_equal(found, a @ weight.T + bias, strict=True)
            squares = (a * a).sum(-1)[..., None] + (b * b).sum(-2)[..., None, :] - 2 * a @ b
            found = nt.cdist(nt.from_numpy(a), nt.from_numpy(b).mT)
            assert_array_equal(found, np.sqrt(squares), strict=True)


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_blas_computes_a_product_in_pieces(rng, threads):
    from threadpoolctl import threadpool_info  # `tests/cuda` imports this file without it

    nt.set_num_threads(threads)
    before = threadpool_info()
    for shapes in (
        [(70, 5000), (5000, 90)],
        [(5000,), (2, 5000, 300)],
        [(3, 1, 40, 5000), (2, 5000, 30)],
        [(50, 40_000), (40_000,)],
    ):
        a, b = (guarded(rng, shape, np.float32) % 3 for shape in shapes)
        assert_array_equal(nt.from_numpy(a) @ nt.from_numpy(b), a @ b, strict=True)
    assert threadpool_info() == before


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.complex128])
def test_sums_of_products(rng, dtype):
    for shape in ((50_000,), (3000, 3), (5, 7, 300)):
        a, b = (strided(rng, shape, dtype, unaligned=True)[0] for _ in "ab")
        a[...], b[...] = a.real % 3 - 1, b.real % 5 - 2
        expected, (x, y) = (
            (a.astype(complex) * b).real.sum(-1).astype(dtype),
            map(nt.from_numpy, (a, b)),
        )
        assert_array_equal(nt.linalg.vecdot(x, y), expected, strict=True)
        assert_array_equal(nt.einsum("...i,...i->...", x, y), expected, strict=True)
        assert_array_equal((x[..., None, :] @ y[..., None])[..., 0, 0], expected, strict=True)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_many_short_inner_products(rng, dtype):
    nt.set_num_threads(3)
    for length in *range(1, 19), 63, 224, 225:
        for shape in (rng.randint(5, 40),), (3, 13), (100_000 // length,):
            a, b, v = (guarded(rng, (*x, length), dtype, True) for x in (shape, shape, ()))
            a[...], b[...], v[...] = a % 3 - 1, b % 5 - 2, v % 7
            a, bias = a[:: rng.choice([1, -1])], guarded(rng, shape[-1:], dtype, True)
            x, y, z = map(nt.from_numpy, (a, b, v))
            assert_array_equal(nt.linalg.vecdot(x, y), (a * b).sum(-1), strict=True)
            assert_array_equal(x @ z, a @ v, strict=True)
            assert_array_equal(z @ y.mT, b @ v, strict=True)
            if len(shape) == 1:
                assert_array_equal(nt.from_numpy(bias).addmv(x, z), a @ v + bias, strict=True)


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@pytest.mark.parametrize("rows", [(7,), (2, 8), (24,)])
def test_a_few_rows_times_large_weights(rng, dtype, rows):
    x, weight = small_integers(rng, (*rows, 300), dtype), guarded(rng, (250, 300), dtype) % 2
    found = nt.nn.functional.linear(*map(nt.from_numpy, (x, weight, weight[:, 0])))
    assert found.is_contiguous()
    assert_array_equal(found, x @ weight.T + weight[:, 0], strict=True)


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@pytest.mark.parametrize(("rows", "length"), [(7, 5120), (7, 9001), (3, 9001)])
def test_a_long_product_of_few_rows_and_columns(rng, dtype, rows, length):
    a, b = small_integers(rng, (rows, length), dtype), small_integers(rng, (length, 13), dtype) / 8
    expected = (a.astype(np.float64) @ b).astype(dtype)
    assert_array_equal(nt.from_numpy(a) @ nt.from_numpy(b), expected, strict=True)


@pytest.mark.parametrize("left_is_transposed", [False, True])
@pytest.mark.parametrize("right_is_transposed", [False, True])
@pytest.mark.parametrize(
    ("batch", "m", "n"),
    [((), 1, 20), ((), 20, 1), ((), 1, 70), ((), 3, 5), ((2,), 1, 1), ((2,), 5, 6)],
)
def test_long_products_keep_their_digits(batch, m, n, left_is_transposed, right_is_transposed):
    k = 300_000
    a = nt.full((*batch, k, m), 0.1).mT if left_is_transposed else nt.full((*batch, m, k), 0.1)
    b = nt.ones(*batch, n, k).mT if right_is_transposed else nt.ones(*batch, k, n)
    assert_allclose(a @ b, np.full((*batch, m, n), 0.1 * k), 2e-5)


def test_long_products_with_vectors_keep_their_digits():
    tenths, ones = nt.full((300_000, 2), 0.1), nt.ones(300_000, 20)
    for vector in (tenths[:, 0], tenths[:, 0].contiguous()):
        for found in (vector @ ones, ones.T @ vector, vector @ ones[:, 0]):
            assert_allclose(found, 30_000, 2e-5)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_a_bias_of_any_shape_that_broadcasts(rng, dtype):
    nt.set_num_threads(3)
    for _ in range(200):
        m, n = rng.choices([1, 2, 4, 7, 9, 16, 17, 40, 300], k=2)
        batch, k = rng.choice([1, 3, 40]), rng.choice([1, 5, 40])
        a = guarded(rng, (batch, m, k), dtype, True) % 3
        b = (
            rng.choice([guarded(rng, (batch, k, n), dtype), guarded(rng, (batch, n, k), dtype).mT])
            % 3
        )
        bias = guarded(rng, rng.choice([(batch, m, n), (m, n), (n,), (m, 1), ()]), dtype, True)
        bias[...] = bias % 7
        found = nt.baddbmm(*map(nt.from_numpy, (bias, a, b)))
        assert_array_equal(found, (a.astype(float) @ b + bias).astype(dtype), strict=True)


def test_a_bias_must_broadcast_to_the_product(torch):
    for m in (0, 2):
        with pytest.raises(RuntimeError):
            torch.addmm(torch.ones(5), torch.ones(m, 3), torch.ones(3, 4))


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_dot(rng, dtype):
    nt.set_num_threads(3)
    for length in (1, 31, 2048, 2049, 70_000, 500_001):
        a, b = (guarded(rng, (length,), dtype, True) for _ in "ab")
        a[...], b[...] = a % 3 - 1, b % 5 - 2
        assert nt.from_numpy(a).dot(nt.from_numpy(b)).item() == dtype(a.astype(float) @ b)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_cross_products_of_any_layout(rng, dtype):
    nt.set_num_threads(3)
    for shapes in 5 * [[(3,), (3,)], [(5, 1, 3), (1, 7, 3)], [(4, 3001, 3), (4, 3001, 3)]]:
        a, b = (strided(rng, shape, dtype, unaligned=True)[0] for shape in shapes)
        assert_array_equal(
            nt.linalg.cross(*map(nt.from_numpy, (a, b))), np.cross(a, b), strict=True
        )


def test_other_products():
    check_op("vdot", A[0] * 1j, A[1] + 0j, gives=np.complex64(np.vdot(A[0] * 1j, A[1])))
    check_op("inner", A, B.T, gives=A @ B)
    check_op("tensordot", A, B, ([1], [0]), gives=A @ B)
    check_op("tensordot", B, B, gives=np.tensordot(B, B))
    check_op("kron", A, B[0], gives=np.kron(A, B[0]))
    check_op("trace", B, gives=np.trace(B))
    check_op("linalg.cross", A.T, A.T[::-1], dim=0, gives=np.cross(A.T, A.T[::-1], axis=0))


def test_other_sums_with_products():
    check_op("addmv", A[:, 0], A, B[:, 0], beta=2, gives=2 * A[:, 0] + A @ B[:, 0])
    check_op("addr", A, A[:, 1], A[1], alpha=3, gives=A + 3 * np.outer(A[:, 1], A[1]))
    check_op("baddbmm", (A @ B)[None], A[None], B[None], alpha=2, gives=3 * (A @ B)[None])


def test_the_forms_in_linalg():
    a = np.array([[1, 2j], [3, 4]])
    check_op("linalg.matmul", a, a, gives=a @ a)
    check_op("linalg.matrix_power", a, 3, gives=a @ a @ a)
    check_op("linalg.vecdot", a, a[0], dim=0, gives=np.array([4, 4 + 8j]))
    check_op("linalg.diagonal", a[None], gives=np.array([[1, 4 + 0j]]))
    assert nt.tensor(a).H.tolist() == a.conj().T.tolist()


def test_addbmm():
    a, b = np.stack([A, 2 * A]), np.stack([B, -3 * B])
    check_op("addbmm", A @ B, a, b, gives=-4 * A @ B)
    check_op("addbmm", A @ B, a, b, beta=3, alpha=2, gives=-7 * A @ B)
    with pytest.raises(RuntimeError, match="addbmm"):
        nt.addbmm(nt.ones(1), nt.ones(2, 1, 3), nt.ones(3, 2, 1))
