"""`lstsq`, with each driver."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op
from .routes import assert_near, normal

each_driver = pytest.mark.parametrize("driver", ["gels", "gelsy", "gelsd", "gelss"])


def fit(a, b, *rcond, driver=None):
    return nt.linalg.lstsq(nt.from_numpy(a), nt.from_numpy(b), *rcond, driver=driver)


def test_forms():
    a, b = np.float32([[4, 1], [2, 3], [0, 2], [1, 1]]), np.float32([[1], [2], [3], [5]])
    solution, errors, rank, sizes = np.linalg.lstsq(a, b)
    check_op("linalg.lstsq", a, b, driver="gelsd", gives=(solution, errors, int(rank), sizes))


@each_driver
@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
def test_an_exact_fit_leaves_no_residual(driver, dtype):
    powers = np.vander(np.linspace(0, 1, 30), 18).astype(dtype)
    for a in powers, powers.T:
        b = a.sum(1)
        assert abs(a @ fit(a, b, driver=driver).solution.numpy() - b).max() < 1e-13


@each_driver
@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
@pytest.mark.parametrize("shape", [(7, 3), (3, 7), (1100, 4)])
def test_the_parts_for_a_broadcast_matrix(rng, driver, dtype, shape):
    a, b = normal(rng, dtype, 1, 2, *shape), normal(rng, dtype, 3, 2, shape[0], 5)
    solution, residuals, rank, sizes = fit(a, b, driver=driver)
    expected = np.linalg.pinv(a) @ b
    has_residuals = driver != "gelsy" and shape[0] > shape[1]
    assert_near(solution, expected)
    assert_near(residuals, (abs(a @ expected - b) ** 2).sum(-2) if has_residuals else np.empty(0))
    assert rank.tolist() == ([] if driver == "gels" else [[min(shape)] * 2])
    assert_near(sizes, np.linalg.svdvals(a) if driver in ("gelsd", "gelss") else np.empty(0))


@pytest.mark.parametrize("dtype", [np.float32, np.complex64])
def test_gels_assumes_full_rank(dtype):
    for least in 1e-8, 1e-30:
        a = np.diag([1, least]).astype(dtype)
        assert_near(fit(a, a.sum(1), 0.5, driver="gels").solution, np.ones(2))
        assert_near(fit(a, a.sum(1)).solution, np.array([1, 0]))
    assert fit(0 * a, a.sum(1), driver="gels").solution.tolist() == [0, 0]
    a[1, 1] = 0
    with pytest.raises(nt.linalg.LinAlgError, match="does not have full rank; use gelsd"):
        fit(a, a.sum(1), driver="gels")


@pytest.mark.parametrize(
    ("driver", "ranks"), [("gelsy", [2, 2, 1]), ("gelsd", [1, 1, 1]), ("gelss", [1, 2, 0])]
)
def test_an_rcond_out_of_range_is_read_as_by_lapack(driver, ranks):
    a = np.float32([[1, 0], [0, 1e-9]])
    assert [fit(a, a, rcond, driver=driver).rank for rcond in (-1, 0, 2)] == ranks


@each_driver
@pytest.mark.parametrize("rows", [6, 1100])
def test_nan_in_one_right_side_stays_there(rng, driver, rows):
    a, b = normal(rng, np.float64, rows, 3), normal(rng, np.float64, rows, 2)
    b[4, 0] = np.nan
    solution = fit(a, b, driver=driver).solution
    assert solution[:, 0].isnan().all()
    assert_near(solution[:, 1], np.linalg.pinv(a) @ b[:, 1])


def test_a_singular_value_that_overflows():
    a = np.array([[1.5e308, 0], [1.5e308, 0]])
    assert_near(fit(a, a[:, 0]).solution, np.array([1, 0]))
