"""The kernels that decompose matrices, against NumPy's LAPACK. Operands touch guard pages."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt
from numbatensor import linalg
from numbatensor._dispatch.planning import prefer_decompositions
from numbatensor._ops.linalg import lapack

from ..support import strided

pytestmark = pytest.mark.parametrize("dtype", [np.float32, np.float64])
ORDERS = 1, 2, 3, 7, 8, 9, 17, 33, 57


@pytest.fixture
def placed(rng, dtype, monkeypatch):
    """Puts values in a tensor of any layout. Only the kernels may then compute."""
    nt.set_num_threads(3)
    monkeypatch.setattr(lapack, "by_matrices", None)

    def placed(values):
        array, _ = strided(rng, values.shape, dtype, unaligned=True)
        array[...] = values
        return nt.from_numpy(array)

    before = prefer_decompositions(False)
    yield placed
    prefer_decompositions(before)


def draw(rng, *shape):
    """Numbers that float32 holds exactly."""
    numbers = np.random.default_rng(rng.getrandbits(32))
    return numbers.standard_normal(shape, np.float32).astype(float)


def batches(rng, is_square=True):
    """Of well-conditioned matrices, whose rows must be swapped."""
    for rows in ORDERS:
        for batch in (), (2, 3), (10_000 // rows**2,):
            columns = rows if is_square else rng.choice(ORDERS)
            ones = np.eye(rows, columns)[rng.sample(range(rows), rows)]
            yield (draw(rng, *batch, rows, columns) / 64 + ones).astype(np.float32).astype(float)


def awkward(rng, rows, columns):
    """A batch whose first matrices have values that are repeated, 0, or of very different sizes."""
    a, ones = draw(rng, 3000 // (rows * columns) + 9, rows, columns), np.eye(rows, columns)
    a[:5] = ones, 0 * ones, 1 + 0 * ones, ones[::-1], np.eye(rows, columns, -1)
    a[5] *= np.outer(0.5 ** np.arange(rows), 0.5 ** np.arange(columns))
    return a


def close(found, expected):
    tolerance = 300 * nt.finfo(found.dtype).eps
    assert found.shape == expected.shape
    assert_allclose(found.numpy(), expected, 0, tolerance * max(abs(expected).max(), 1))


def mostly_same(found, expected):
    """Now and then rounding decides a free sign, or the order of two values."""
    assert np.isclose(found.numpy(), expected, 1e-5, 1e-6).mean() > 0.75


def product_of(LU, pivots):
    (rows, columns), LU = LU.shape[-2:], LU.double().numpy()
    steps = min(rows, columns)
    whole = (np.tril(LU, -1)[..., :steps] + np.eye(rows, steps)) @ np.triu(LU)[..., :steps, :]
    for matrix, swaps in zip(whole.reshape(-1, rows, columns), pivots.view(-1, steps).tolist()):
        for k in reversed(range(steps)):
            matrix[[k, swaps[k] - 1]] = matrix[[swaps[k] - 1, k]]
    return whole


def test_lu(rng, placed):
    for a in [*batches(rng, False), draw(rng, 2, 300, 270), draw(rng, 270, 600)]:
        A = placed(a)
        LU, pivots = linalg.lu_factor(A)
        assert abs(np.tril(LU, -1)).max() <= 1
        close(A, product_of(LU, pivots))


def test_determinants(rng, placed):
    for a in batches(rng):
        sign, size = np.linalg.slogdet(a)
        close(placed(a).det(), np.linalg.det(a))
        assert_array_equal(placed(a).slogdet().sign, sign)
        close(placed(a).slogdet().logabsdet, size)
        assert_array_equal(placed(a).logdet().isnan(), sign < 0)
    singular = placed(np.array([[49.0, 98], [49, 98]]))
    assert (singular.det(), singular.logdet()) == (0, -np.inf)
    assert singular.slogdet() == (0, -np.inf)


def test_systems(rng, placed):
    for a in batches(rng):
        batch = rng.choice([a.shape[:-2], (), (2, *a.shape[:-2], 1)[: a.ndim - 1]])
        b = draw(rng, *batch, a.shape[-1], rng.choice([1, 5, 40, 75]))
        expected, (LU, pivots) = np.linalg.solve(a, b), linalg.lu_factor(placed(a))
        if b.shape != a.shape[:-1]:  # or it would be a batch of vectors
            close(linalg.solve(placed(a), placed(b)), expected)
        close(linalg.inv(placed(a)), np.linalg.inv(a))
        close(linalg.lu_solve(LU, pivots, placed(b)), expected)
        close(linalg.lu_solve(LU, pivots, placed(b), adjoint=True), np.linalg.solve(a.mT, b))


@pytest.mark.parametrize("upper", [False, True])
def test_triangles(rng, placed, upper):
    for order in *ORDERS, 400:
        ones, b = np.eye(order), draw(rng, rng.choice([1, 3]), order, rng.choice([1, 9, 70]))
        whole = np.tril(draw(rng, 3, order, order), -1) / 64 + 2 * ones
        square, unread = whole @ whole.mT, np.triu(ones + np.nan, 1)
        whole, unread = (whole.mT, unread.T) if upper else (whole, unread)
        A, B = placed(whole + unread), placed(b)
        close(linalg.solve_triangular(A, B, upper=upper), np.linalg.solve(whole, b))
        found = linalg.solve_triangular(A, B.mT, upper=upper, left=False, unitriangular=True)
        close(found, b.mT @ np.linalg.inv(whole - ones))
        close(B.cholesky_solve(A, upper), np.linalg.solve(square, b))
        close(A.cholesky_inverse(upper), np.linalg.inv(square))
        if order in ORDERS:
            close(linalg.cholesky(placed(square + unread), upper=upper), whole)


def test_qr_has_the_signs_of_lapack(rng, placed):
    for a in batches(rng, False):
        for mode in "reduced", "complete":
            Q, R = linalg.qr(placed(a), mode)
            close(Q @ R, a)
            close(Q.mT @ Q, np.broadcast_to(np.eye(Q.shape[-1]), Q.shape[:-2] + 2 * Q.shape[-1:]))
            close(R, np.linalg.qr(a, mode).R)
        close(linalg.qr(placed(a), "r").R, np.linalg.qr(a, "r"))


def test_pseudoinverses_of_full_rank(rng, placed):
    for a in batches(rng, False):
        b = draw(rng, *a.shape[:-1], rng.choice([2, 70]))
        close(linalg.pinv(placed(a)), np.linalg.pinv(a))
        assert_array_equal(linalg.matrix_rank(placed(a)), np.linalg.matrix_rank(a))
        fit = linalg.lstsq(placed(a), placed(b))
        close(fit.solution, np.linalg.pinv(a) @ b)
        assert_array_equal(fit.rank, np.linalg.matrix_rank(a))


def test_tall_least_squares(rng, placed):
    for batch, rows, columns in ((), 1024, 1), ((2,), 3001, 7), ((), 9000, 40):
        a, b = draw(rng, *batch, rows, columns), draw(rng, *batch, rows, 2)
        fit, expected = linalg.lstsq(placed(a), placed(b), driver="gels"), np.linalg.pinv(a) @ b
        close(fit.solution, expected)
        close(fit.residuals, ((a @ expected - b) ** 2).sum(-2))


def test_a_singular_value_within_the_tolerances_is_dropped(dtype):
    A = nt.from_numpy(np.diag([8, 1, 2**-10]).astype(dtype))
    for tolerances in {"atol": 2**-10}, {"rtol": 2**-13}, {"atol": 0, "rtol": 0.01}:
        assert linalg.matrix_rank(A, **tolerances) == 2
        close(linalg.pinv(A, **tolerances), np.diag([1 / 8, 1, 0]))
    assert linalg.matrix_rank(A[:, :1] * A[:, :1].T + 3) == 2


def test_symmetric_eigenproblems(rng, placed):
    for order in ORDERS:
        ones, a = np.eye(order), awkward(rng, order, order)
        whole, unread = np.tril(a) + np.tril(a, -1).mT, np.triu(ones + np.nan, 1)
        values, vectors = linalg.eigh(placed(whole + unread))
        close(values, np.linalg.eigvalsh(whole))
        close(vectors * values[:, None] @ vectors.mT, whole)
        close(vectors.mT @ vectors, np.broadcast_to(ones, a.shape))
        mostly_same(vectors[6:], np.linalg.eigh(whole[6:]).eigenvectors)
        close(linalg.eigvalsh(placed(whole + unread.T), "U"), np.linalg.eigvalsh(whole))


def test_extreme_sizes_keep_their_digits(rng, dtype):
    a = draw(rng, 5, 5)
    a += a.T
    for scale in np.finfo(dtype).max / 64, np.finfo(dtype).tiny * 4096:
        A = nt.from_numpy((a * scale).astype(dtype))
        close(linalg.eigvalsh(A) / scale, np.linalg.eigvalsh(a))
        close(linalg.qr(A).R / scale, np.linalg.qr(a).R)
