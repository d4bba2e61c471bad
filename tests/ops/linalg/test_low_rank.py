"""Decompositions from a random sketch."""

import pytest
from numpy.testing import assert_allclose

import numbatensor as nt


@pytest.mark.parametrize(("rows", "columns"), [(30, 12), (12, 30)])
def test_a_matrix_of_low_rank_is_recovered(rows, columns):
    nt.manual_seed(0)
    A = nt.randn(2, rows, 3).double() @ nt.randn(2, 3, columns).double()
    U, S, V = nt.svd_lowrank(A, 3)
    assert_allclose(U * S[:, None] @ V.mT, A, atol=1e-10)
    U, S, V = nt.pca_lowrank(A + 5)
    assert S.shape == (2, 6)
    assert_allclose(U * S[:, None] @ V.mT, A - A.mean(1, True), atol=1e-10)


def test_too_many_components():
    with pytest.raises(ValueError, match="q from 0 to 2"):
        nt.pca_lowrank(nt.ones(2, 5), 3)
