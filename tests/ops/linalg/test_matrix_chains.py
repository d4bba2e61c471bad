"""Products of several matrices."""

from ...forms import check_op
from .test_products import A, B


def test_chains_of_products():
    check_op("linalg.multi_dot", [A, B, B.T, A[0]], gives=A @ B @ B.T @ A[0])
    check_op("chain_matmul", A, B, gives=A @ B)
    check_op("chain_matmul", A, gives=A)
