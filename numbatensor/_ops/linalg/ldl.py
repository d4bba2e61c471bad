"""`L @ D @ L.mT` for symmetric matrices that need not be definite, by Bunch and Kaufman's pivoting.

The factors are packed as LAPACK's `sytrf` packs them. D has blocks of order 1 and 2, and the
columns of L lie below those. A pivot is the row, from 1, with which a block's last row was swapped,
and a block of order 2 has its pivot twice, negated. NumPy has no such routine, so these take one
matrix and one block at a time.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array
from ..._core.broadcasting import broadcast_shape
from ..._core.layout import row_major
from ..._dispatch.copying import cast
from ..._primitives.linalg import check_system
from ..._tensor.tensor import Tensor
from ..declaration import function
from ..results import named
from .lapack import ROUTINES, check_decomposable, check_status, in_double, lapack, spec_of

_LEAST_PIVOT_SHARE = (1 + math.sqrt(17)) / 8
"""Bunch and Kaufman's threshold, with which the elements' worst growth is least."""


class Factors(NamedTuple):
    LD: Tensor
    pivots: Tensor


class CheckedFactors(NamedTuple):
    LD: Tensor
    pivots: Tensor
    info: Tensor


_Ldl = named(Factors, "linalg_ldl_factor")
_LdlEx = named(CheckedFactors, "linalg_ldl_factor_ex")


def _mirrored(a: Array, hermitian: bool) -> Array:
    return a.conj().T if hermitian else a.T


def _from_lower(a: Array, hermitian: bool) -> Array:
    """The symmetric or Hermitian matrix that has this lower triangle."""
    below = np.tril(a, -1)
    diagonal = a.diagonal().real if hermitian else a.diagonal()
    return below + _mirrored(below, hermitian) + np.diag(diagonal)


def _divide(block: Array, rows: Array) -> Array:
    """The X for which `block @ X` is `rows`."""
    return rows / block if len(block) == 1 else ROUTINES.solve(block, rows)


def _sizes(a: Array) -> Array:
    return abs(a.real) + abs(a.imag)


def _choose_pivot(rest: Array) -> tuple[int, int]:
    """The order of the next block, and the row that is to be its last."""
    column = _sizes(rest[:, 0])
    row = int(column.argmax())
    if not column[0] < _LEAST_PIVOT_SHARE * column[row]:
        return 1, 0
    rivals = _sizes(rest[row])
    largest = np.delete(rivals, row).max()
    if column[0] >= _LEAST_PIVOT_SHARE * column[row] * (column[row] / largest):
        return 1, 0
    return 1 if rivals[row] >= _LEAST_PIVOT_SHARE * largest else 2, row


def _eliminate(a: Array, pivots: Array, hermitian: bool) -> int:
    """Factor a whole matrix in place, and give its status."""
    status = start = 0
    while start < len(a):
        rest = a[start:, start:]
        order, row = _choose_pivot(rest)
        rest[[order - 1, row]] = rest[[row, order - 1]]
        rest[:, [order - 1, row]] = rest[:, [row, order - 1]]
        pivots[start : start + order] = (start + row + 1) * (1 if order == 1 else -1)
        if order == 1 and not abs(rest[0, 0]) > 0:
            status = status or start + 1
        else:
            multipliers = _divide(rest[:order, :order], rest[:order, order:])
            rest[order:, order:] -= rest[order:, :order] @ multipliers
            rest[order:, :order] = _mirrored(multipliers, hermitian)
            if hermitian:  # rounding must not make the diagonal complex
                np.fill_diagonal(rest, rest.diagonal().real)
        start += order
    return status


def _factor_each(hermitian: bool, matrices: Array) -> tuple[Array, Array, Array]:
    factors = np.empty(matrices.shape, matrices.dtype)
    pivots = np.empty(matrices.shape[:-1], np.int32)
    status = np.empty(matrices.shape[:-2], np.int32)
    for each in np.ndindex(status.shape):
        factors[each] = _from_lower(matrices[each], hermitian)
        status[each] = _eliminate(factors[each], pivots[each], hermitian)
    return np.tril(factors), pivots, status


def _factor(A: Tensor, hermitian: bool, check_errors: bool) -> tuple[Tensor, ...]:
    name = "linalg.ldl_factor"
    check_decomposable(name, A, square=True)
    parts = lapack(name, partial(_factor_each, hermitian), A)
    if check_errors:
        check_status(name, parts[-1], "gives a D whose element {} is zero; use ldl_factor_ex")
    return parts


@function(namespace="linalg", out="cast", host_only=True)
def ldl_factor(input: Tensor, *, hermitian: bool = False) -> Factors:
    """The packed L and D of symmetric matrices given by their lower triangles, and the pivots."""
    return _Ldl(*_factor(input, hermitian, check_errors=True)[:2])


@function(namespace="linalg", out="cast", host_only=True)
def ldl_factor_ex(
    input: Tensor, *, hermitian: bool = False, check_errors: bool = False
) -> CheckedFactors:
    """`ldl_factor`, which for a singular matrix gives an `info` above 0."""
    return _LdlEx(*_factor(input, hermitian, check_errors))


def _blocks(pivots: list[int]) -> Iterator[tuple[slice, list[int]]]:
    """The rows of each block, and the two rows that were swapped for it."""
    start = 0
    while start < len(pivots):
        pivot = pivots[start]
        stop = start + (1 if pivot > 0 else 2)
        if stop > len(pivots) or pivots[stop - 1] != pivot or not 1 <= abs(pivot) <= len(pivots):
            raise RuntimeError(
                f"linalg.ldl_solve(): the pivot {pivot} at index {start} is not from ldl_factor"
            )
        yield slice(start, stop), [stop - 1, abs(pivot) - 1]
        start = stop


def _solve_each(hermitian: bool, factors: Array, pivots: Array, sides: Array) -> Array:
    solutions = sides.copy()
    for each in np.ndindex(sides.shape[:-2]):
        a, x = factors[each], solutions[each]
        blocks = list(_blocks(pivots[each].ravel().tolist()))
        for block, swapped in blocks:
            x[swapped] = x[swapped[::-1]]
            x[block.stop :] -= a[block.stop :, block] @ x[block]
            x[block] = _divide(_from_lower(a[block, block], hermitian), x[block])
        for block, swapped in reversed(blocks):
            x[block] -= _mirrored(a[block.stop :, block], hermitian) @ x[block.stop :]
            x[swapped] = x[swapped[::-1]]
    return solutions


@function(namespace="linalg", out="cast", host_only=True)
def ldl_solve(LD: Tensor, pivots: Tensor, B: Tensor, *, hermitian: bool = False) -> Tensor:
    """`solve`, given what `ldl_factor` gave for the matrix."""
    name = "linalg.ldl_solve"
    check_system(name, spec_of(LD), spec_of(B), square=True)
    if pivots.dtype not in dtypes.INTEGERS or pivots.shape != LD.shape[:-1]:
        raise RuntimeError(
            f"{name}(): pivots must be integers of the shape {list(LD.shape[:-1])}, "
            f"got {pivots.dtype} of {list(pivots.shape)}"
        )
    batch = broadcast_shape([row_major(each._layout.shape[:-2]) for each in (LD, B)], name)
    operands = in_double(LD), pivots.unsqueeze(-1), in_double(B)
    expanded = [each.expand(*batch, -1, -1) for each in operands]
    return cast(lapack(name, partial(_solve_each, hermitian), *expanded)[0], B.dtype)
