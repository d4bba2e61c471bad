"""Triangular systems, which are always solved by substitution: pivoting would lose their digits."""

from functools import partial

from ..._core.arguments import Array
from ..._dispatch.copying import cast
from ..._dispatch.linalg import by_kernel
from ..._tensor.tensor import Tensor
from ..declaration import function
from ..manipulation.joining import cat
from .lapack import check_matrices, in_double, lapack
from .systems import System

_NAME = "linalg.solve_triangular"
_HALVE_ABOVE_ORDER = 64
"""A larger triangle is cut in halves, which leaves most of the work to matrix products."""


def _substitute_rows(upper: bool, is_unit: bool, a: Array, b: Array) -> Array:
    """NumPy has no triangular solver. This finds a row at a time, for the whole batch."""
    order = a.shape[-1]
    x = b.copy()
    for i in reversed(range(order)) if upper else range(order):
        known = slice(i + 1, None) if upper else slice(i)
        row = x[..., i : i + 1, :]
        row -= a[..., i : i + 1, known] @ x[..., known, :]
        if not is_unit:
            row /= a[..., i : i + 1, i : i + 1]
    return x


def _method(upper: bool, is_unit: bool) -> str:
    return f"{'unit_' * is_unit}{'upper' if upper else 'lower'}_solve"


def _substitute(A: Tensor, B: Tensor, upper: bool, is_unit: bool) -> Tensor:
    if found := by_kernel(_method(upper, is_unit), A, B):
        return found[0]
    order = A.shape[-1]
    if order <= _HALVE_ABOVE_ORDER:
        return lapack(_NAME, partial(_substitute_rows, upper, is_unit), A, B)[0]
    way = -1 if upper else 1
    first, second = (slice(order // 2), slice(order // 2, None))[::way]
    x = _substitute(A[..., first, first], B[..., first, :], upper, is_unit)
    rest = B[..., second, :] - A[..., second, first] @ x
    y = _substitute(A[..., second, second], rest, upper, is_unit)
    return cat([x, y][::way], -2)


@function(namespace="linalg", out="cast", host_only=True)
def solve_triangular(
    input: Tensor, B: Tensor, *, upper: bool, left: bool = True, unitriangular: bool = False
) -> Tensor:
    """`solve` with one triangle of a matrix, whose diagonal may be taken for ones."""
    check_matrices(_NAME, input, square=True)
    if not left:
        return solve_triangular(input.mT, B.mT, upper=not upper, unitriangular=unitriangular).mT
    is_unit = bool(unitriangular)
    if found := by_kernel(_method(upper, is_unit), input, B):
        return found[0]
    system = System(_NAME, input, B)
    X = _substitute(in_double(system.A), in_double(system.B), upper, is_unit)
    return system.restore_solutions(cast(X, input.dtype))
