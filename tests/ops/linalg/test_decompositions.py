"""Decompositions, and the errors of LAPACK."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

A = np.float32([[4, 1, 0], [1, 3, -1], [0, -1, 2]])


@pytest.mark.parametrize("name", ["svd", "svdvals", "eigh", "eigvalsh", "qr", "cholesky"])
def test_as_in_numpy(name):
    check_op(f"linalg.{name}", A, gives=getattr(np.linalg, name)(A))


def test_eigenvalues_are_complex():
    values, vectors = (each.astype(np.complex64) for each in np.linalg.eig(A))
    check_op("linalg.eig", A, gives=(values, vectors))
    check_op("linalg.eigvals", A, gives=values)


def test_the_classic_svd():
    U, S, Vh = np.linalg.svd(A[:2], full_matrices=False)
    check_op("svd", A[:2], gives=(U, S, Vh.T))


def test_errors_name_their_cause():
    with pytest.raises(nt.linalg.LinAlgError, match="not positive definite"):
        nt.linalg.cholesky(nt.tensor(-A))
    with pytest.raises(RuntimeError, match="square matrices"):
        nt.linalg.eigh(nt.tensor(A[:2]))
    with pytest.raises(NotImplementedError, match=r"use \.float"):
        nt.linalg.svd(nt.tensor(A).half())


def test_classic_qr():
    tall = np.float64([[3, 1], [4, 2], [0, 5]])
    check_op("qr", tall, gives=np.linalg.qr(tall))
    check_op("qr", tall, False, gives=np.linalg.qr(tall, "complete"))
