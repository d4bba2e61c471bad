"""What every method must do about a bad matrix, and what that may cost."""

import faulthandler
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt
from numbatensor import linalg
from numbatensor._dispatch.planning import prefer_decompositions
from numbatensor._ops.linalg import lapack

from ...support import calls
from .routes import definite, each_route

REFUSE_NAN = linalg.svd, linalg.svdvals, linalg.pinv, partial(linalg.matrix_norm, ord=2)
REFUSE_BOTH = [
    linalg.eig,
    linalg.matrix_rank,
    lambda A: linalg.lstsq(A, A),
    lambda A: linalg.lstsq(A, A, driver="gels"),
    lambda A: linalg.lstsq(A, A, driver="gelsd"),
]
GIVE_NAN = linalg.eigvals, linalg.eigvalsh, linalg.eigh, partial(linalg.eigh, UPLO="U")
DIRECT = [
    *(linalg.inv_ex, linalg.cholesky_ex, linalg.lu_factor_ex, linalg.slogdet, linalg.qr),
    lambda A: linalg.solve_triangular(A, A, upper=False),
    lambda A: A.cholesky_solve(A),
]


@pytest.fixture
def deadline():
    """A loop within LAPACK ignores signals, so only ending the process can report it."""
    faulthandler.dump_traceback_later(600, exit=True, file=2)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.fixture
def given_to_lapack(monkeypatch):
    """Fills with the number of matrices in each call, while the kernels take what they can."""
    counts, by_matrices = [], lapack.by_matrices

    def count(function, a, *others):
        counts.append(a[..., 0, 0].size)
        return by_matrices(function, a, *others)

    monkeypatch.setattr(lapack, "by_matrices", count)
    before = prefer_decompositions(False)
    yield counts
    prefer_decompositions(before)


def parts(result):
    return result if isinstance(result, tuple) else (result,)


@pytest.mark.parametrize("dtype", [nt.float32, nt.float64, nt.complex128])
@pytest.mark.parametrize("value", [nt.inf, -nt.inf, nt.nan])
@pytest.mark.parametrize("place", [0, 2])
def test_no_iteration_starts_on_a_matrix_that_is_not_finite(deadline, dtype, value, place):
    A = nt.eye(3, dtype=dtype) + 1
    A[place, 0] = A[0, place] = value
    for function in *REFUSE_NAN, *REFUSE_BOTH, *GIVE_NAN:
        if function in REFUSE_BOTH or (function in REFUSE_NAN and np.isnan(value)):
            with pytest.raises(linalg.LinAlgError, match="non-finite values"):
                function(A)
        else:
            assert all(each.isnan().all() for each in parts(function(A)))


def test_what_a_hermitian_method_does_not_read_need_not_be_finite():
    A = nt.tensor([[complex(1, nt.nan), nt.inf], [0, 2]])
    assert linalg.eigvalsh(A).tolist() == linalg.eigh(A.mT, "U").eigenvalues.tolist() == [1, 2]


@each_route
@pytest.mark.parametrize("value", [0, np.inf, np.nan])
def test_a_bad_matrix_changes_no_bit_of_the_others(deadline, rng, order, dtype, value):
    good = nt.from_numpy(definite(rng, dtype, 2, order=order))
    mixed = good.clone()
    mixed[0, :, 1] = value
    functions = [*DIRECT, linalg.eigvalsh]
    if order < 100:  # these take no other route for a large matrix
        functions += GIVE_NAN
        functions += () if np.isnan(value) else REFUSE_NAN
        functions += () if value else (linalg.matrix_rank, lambda A: linalg.lstsq(A, A).solution)
    for function in functions:
        for found, expected in zip(parts(function(mixed)), parts(function(good))):
            assert_array_equal(found[1], expected[1])


def test_lapack_gets_only_the_matrices_that_a_kernel_declines(rng, given_to_lapack):
    A = nt.from_numpy(definite(rng, np.float64, 50, order=4))
    A[7] = 0
    for function in DIRECT:
        function(A)
    assert given_to_lapack == []
    A[7, 0, 0] = 1e-200
    for function in linalg.qr, linalg.eigh, linalg.pinv, lambda A: linalg.lstsq(A, A):
        function(A)
    assert given_to_lapack == [1, 1, 1, 1]


def test_a_shared_matrix_is_factored_once(rng, given_to_lapack):
    A = nt.from_numpy(definite(rng, np.complex128, order=4))
    B = A.new_ones(50, 4, 1)
    for matrices in A[None], A.expand(50, 4, 4):
        linalg.solve(matrices, B)
        linalg.lstsq(matrices, B)
    assert given_to_lapack == [1, 1, 1, 1]


@pytest.mark.parametrize("dtype", [nt.float64, nt.complex128])
def test_no_loop_in_python_runs_over_a_batch(dtype):
    nt.set_num_threads(1)
    few, many = (nt.ones(count, 3, 3, dtype=dtype) for count in (100, 1000))
    for function in DIRECT:
        assert calls(partial(function, many)) < calls(partial(function, few)) + 100


def test_results_own_their_memory():
    assert nt.linalg.svdvals(nt.eye(3)).resize_(100)[:3].tolist() == [1, 1, 1]
