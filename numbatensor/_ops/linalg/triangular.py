"""Triangular systems, which are always solved by substitution: pivoting would lose their digits."""

from functools import partial
from typing import NamedTuple

from ..._core.arguments import Array
from ..._dispatch.copying import cast, clone_of
from ..._dispatch.runner import run
from ..._primitives.linalg import TriangularSolve
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor
from ..declaration import function, op
from ..manipulation.joining import cat
from ..results import named
from .lapack import check_matrices, in_double, lapack
from .systems import System

_NAME = "linalg.solve_triangular"
_HALVE_ABOVE_ORDER = 64
"""A larger triangle is cut in halves, which leaves most of the work to matrix products."""


class Solution(NamedTuple):
    solution: Tensor
    cloned_coefficient: Tensor


_TriangularSolve = named(Solution, "triangular_solve")


def _substitute_rows(solve: TriangularSolve, a: Array, b: Array) -> Array:
    """NumPy has no triangular solver. This finds a row at a time, for the whole batch."""
    order = a.shape[-1]
    x = b.copy()
    for i in reversed(range(order)) if solve.upper else range(order):
        known = slice(i + 1, None) if solve.upper else slice(i)
        row = x[..., i : i + 1, :]
        row -= a[..., i : i + 1, known] @ x[..., known, :]
        if not solve.unit_diagonal:
            row /= a[..., i : i + 1, i : i + 1]
    return x


def _substitute_in_halves(solve: TriangularSolve, A: Tensor, B: Tensor) -> Tensor:
    """Solve the half that does not depend on the other, subtract its part, and solve the rest."""
    half = A.shape[-1] // 2
    top = slice(half)
    bottom = slice(half, None)
    first, second = (bottom, top) if solve.upper else (top, bottom)
    x = run(solve, A[..., first, first], B[..., first, :])
    y = run(solve, A[..., second, second], B[..., second, :] - A[..., second, first] @ x)
    return cat([y, x] if solve.upper else [x, y], -2)


@decomposes(TriangularSolve, host_only=True)
def _decompose_triangular_solve(solve: TriangularSolve, A: Tensor, B: Tensor) -> Tensor:
    system = System(_NAME, A, B)
    operands = in_double(system.A), in_double(system.B)
    if A.shape[-1] > _HALVE_ABOVE_ORDER:
        X = _substitute_in_halves(solve, *operands)
    else:
        (X,) = lapack(_NAME, partial(_substitute_rows, solve), *operands)
    return system.restore_solutions(cast(X, A.dtype))


@function(namespace="linalg", out="cast")
def solve_triangular(
    input: Tensor, B: Tensor, *, upper: bool, left: bool = True, unitriangular: bool = False
) -> Tensor:
    """`solve` with one triangle of a matrix, whose diagonal may be taken for ones."""
    check_matrices(_NAME, input, square=True)
    if not left:
        return solve_triangular(input.mT, B.mT, upper=not upper, unitriangular=unitriangular).mT
    return run(TriangularSolve(bool(upper), bool(unitriangular)), input, B)


@op(out="cast")
def triangular_solve(
    input: Tensor,
    A: Tensor,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
) -> Solution:
    """`linalg.solve_triangular` with the right side first. It also gives a copy of `A`."""
    check_matrices("triangular_solve", A, square=True)
    matrices = A.mT if transpose else A
    is_upper = bool(upper) != bool(transpose)
    X = solve_triangular(matrices, input, upper=is_upper, unitriangular=unitriangular)
    return _TriangularSolve(X, clone_of(A.expand(*X.shape[:-2], -1, -1)))
