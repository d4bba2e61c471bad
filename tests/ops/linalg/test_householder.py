"""QR in its packed form."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import numbatensor as nt

from ...forms import check_op

A = np.float64([[3, 1], [4, 2], [0, 5]])


def test_forms():
    transposed, tau = np.linalg.qr(A, "raw")
    Q = np.linalg.qr(A, "complete").Q
    check_op("geqrf", A, gives=(transposed.T, tau))
    check_op("orgqr", transposed.T, tau, gives=Q[:, :2])
    check_op("linalg.householder_product", transposed.T, tau, gives=Q[:, :2])
    check_op("ormqr", transposed.T, tau, A, gives=Q @ A)


@pytest.mark.parametrize("dtype", [nt.float64, nt.complex128])
@pytest.mark.parametrize("shape", [(2, 90, 70), (3, 5), (4, 4), (0, 3, 2), (3, 0)])
def test_q_from_either_side(shape, dtype):
    nt.manual_seed(0)
    matrices = nt.randn(shape, dtype=dtype)
    packed, tau = matrices.geqrf()
    assert_allclose(nt.ormqr(packed, tau, packed.triu()), matrices, atol=1e-12)
    assert_allclose(nt.ormqr(packed, tau, matrices, transpose=True), packed.triu(), atol=1e-12)
    assert_allclose(nt.ormqr(packed, tau, matrices.mH, False), packed.triu().mH, atol=1e-12)
    assert_allclose(nt.ormqr(packed, tau, packed.triu().mH, False, True), matrices.mH, atol=1e-12)


def test_shapes_that_do_not_fit():
    packed, tau = nt.tensor(A).geqrf()
    with pytest.raises(RuntimeError, match="at most 2 factors"):
        nt.orgqr(packed, tau.repeat(2))
    with pytest.raises(RuntimeError, match="no more columns than rows"):
        nt.orgqr(packed.T, tau)
    with pytest.raises(RuntimeError, match="do not fit .3, 2. from the right"):
        nt.ormqr(packed, tau, packed, left=False)
