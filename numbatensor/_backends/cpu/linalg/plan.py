"""The plans for batches of matrices. Each accepts real ones that fit in the scratch memory."""

import math
from enum import IntEnum
from typing import NamedTuple

from ...._core.arguments import Ints
from ...._core.broadcasting import broadcast_strides
from ...._core.integers import ceil_div
from ...._core.layout import Layout
from ...._core.records import pack_words
from ...._jit.kernel import Kernel
from ...._primitives.linalg import (
    LU,
    QR,
    Cholesky,
    CholeskyInvert,
    CholeskySolve,
    Det,
    Invert,
    LeastSquares,
    LogDet,
    LUSolve,
    MatrixRank,
    Pseudoinverse,
    SignedLogDet,
    Solve,
    SymmetricEigen,
    TriangularSolve,
    default_rtol,
)
from ...._primitives.spec import Operand, Spec
from ...interface import Launch
from ...registry import Staged
from .. import implements, kernel
from ..loops.batch_table import WORDS_PER_DIM, batch_words
from ..runtime.abi import LINE, MAX_SCRATCH
from ..runtime.launcher import launch_of

DOUBLE = 8
"""Bytes in an element in scratch memory."""
_SPARE_ROWS = 5
"""Rows of scratch memory besides the matrices: for pivots, diagonals and the like."""
_PANEL_MIN_SIDES = 32
"""Right sides are solved in panels as wide as a row of scratch memory. This is four vectors."""
_FACTOR_AGAIN_MAX_ORDER = 8
"""To factor so small a matrix for each right side costs about as much as to gather the sides."""


class LuMode(IntEnum):
    """What the LU kernel gives."""

    FACTORS = 0
    DET = 1
    LOG_DET = 2
    SIGNED_LOG_DET = 3


class SolveMode(IntEnum):
    """What the matrix of a square system holds."""

    GENERAL = 0
    LU_FACTORS = 1
    CHOLESKY_FACTOR = 2
    LOWER = 3
    UPPER = 4


class QrMode(IntEnum):
    """What the QR kernel gives."""

    REDUCED = 0
    COMPLETE = 1
    RANK = 2
    PSEUDOINVERSE = 3
    LEAST_SQUARES = 4


class Settings(NamedTuple):
    """What a primitive asks of its kernel."""

    mode: int = 0
    is_transposed: bool = False
    """The kernel is given the transpose of A: rows and columns are exchanged in `MatrixParams`."""
    unit_diagonal: bool = False
    atol: float = 0.0
    rtol: float = 0.0


class MatrixParams(NamedTuple):
    """The sizes of A and of the right sides B, and then the `Settings`. Strides are in bytes."""

    rows: int
    columns: int
    sides: int
    """The columns of B, or 0."""
    width: int
    """Bytes in an element of the tensors."""
    pitch: int
    """The stride of the rows in scratch memory."""
    a_row_stride: int
    a_column_stride: int
    b_row_stride: int
    b_column_stride: int
    batch_ndim: int
    status_ndim: int
    mode: int
    is_transposed: bool
    unit_diagonal: bool
    atol: float
    rtol: float


class MatrixOperands(NamedTuple):
    """The results and the pivots are contiguous. What a primitive does not have is None."""

    out: Operand
    a: Operand
    batch_dims: Operand
    """The table by which `locate` finds A and B."""
    b: Operand = None
    pivots: Operand = None
    second_out: Operand = None
    """Q, the eigenvectors, the rank, or the logarithm beside a determinant's sign."""
    status: Operand = None
    status_dims: Operand = None
    """The table by which `locate` finds a status, if several systems share each."""


class _Task(NamedTuple):
    """A kernel and its costs. Time counts as the bytes that could be copied meanwhile."""

    kernel: Kernel
    scratch_matrices: int
    time_per_row: int
    time_per_element: int


_LU = _Task(kernel("linalg.lu", "lu"), scratch_matrices=1, time_per_row=400, time_per_element=16)
_CHOLESKY = _Task(
    kernel("linalg.cholesky", "cholesky"), scratch_matrices=1, time_per_row=400, time_per_element=8
)
_SOLVE = _Task(
    kernel("linalg.substitution", "solve"),
    scratch_matrices=2,
    time_per_row=600,
    time_per_element=24,
)
_QR = _Task(kernel("linalg.qr", "qr"), scratch_matrices=3, time_per_row=1000, time_per_element=48)
_EIGEN = _Task(
    kernel("linalg.symmetric_eigen", "eigen"),
    scratch_matrices=2,
    time_per_row=2000,
    time_per_element=300,
)


def _byte_strides(matrices: Layout, width: int) -> Ints:
    """The strides of rows and columns. A single row or column counts as contiguous."""
    row_stride = matrices.strides[-2] if matrices.shape[-2] > 1 else 1
    column_stride = matrices.strides[-1] if matrices.shape[-1] > 1 else 1
    return row_stride * width, column_stride * width


def _batch_strides(matrices: Layout, batch: Ints) -> Ints:
    return broadcast_strides(matrices, batch + matrices.shape[-2:])[:-2]


def _plan(
    task: _Task,
    settings: Settings,
    out: Spec,
    a: Spec,
    b: Spec | None = None,
    *,
    sides: int = 0,
    least_row: int = 0,
    pivots: Spec | None = None,
    second_out: Spec | None = None,
    status: Spec | None = None,
) -> Launch | None:
    """The launch of a task on each matrix, unless they are complex, empty or too large.

    A row of scratch memory holds one of A, a panel of the right sides, or `least_row` elements.
    """
    if a.ttype.dtype.is_complex or not (a.layout.numel and out.layout.numel):
        return None
    width = a.ttype.width
    rows, columns = a.layout.shape[-2:]
    a_row_stride, a_column_stride = _byte_strides(a.layout, width)
    if settings.is_transposed:
        rows, columns = columns, rows
        a_row_stride, a_column_stride = a_column_stride, a_row_stride
    row_bytes = DOUBLE * max(columns, min(sides, _PANEL_MIN_SIDES), least_row)
    pitch = (ceil_div(row_bytes, LINE) | 1) * LINE  # an odd number spreads a column over the cache
    scratch = (task.scratch_matrices * rows + _SPARE_ROWS) * pitch
    if scratch > MAX_SCRATCH:
        return None

    if b:
        batch = out.layout.shape[:-2]
        a_strides = _batch_strides(a.layout, batch)
        b_strides = _batch_strides(b.layout, batch)
    else:
        batch = a.layout.shape[:-2]
        a_strides = b_strides = a.layout.strides[:-2]
    dims = batch_words(batch, a_strides, b_strides, width)
    status_dims = []
    if status and status.layout.shape != batch:
        status_strides = broadcast_strides(status.layout, batch)
        status_dims = batch_words(batch, status_strides, status_strides, status.width)
    b_row_stride, b_column_stride = _byte_strides(b.layout, width) if b else (0, 0)

    operands = MatrixOperands(
        out=out,
        a=a,
        batch_dims=pack_words(dims),
        b=b,
        pivots=pivots,
        second_out=second_out,
        status=status,
        status_dims=pack_words(status_dims) if status_dims else None,
    )
    params = MatrixParams(
        rows=rows,
        columns=columns,
        sides=sides,
        width=width,
        pitch=pitch,
        a_row_stride=a_row_stride,
        a_column_stride=a_column_stride,
        b_row_stride=b_row_stride,
        b_column_stride=b_column_stride,
        batch_ndim=len(dims) // WORDS_PER_DIM,
        status_ndim=len(status_dims) // WORDS_PER_DIM,
        mode=settings.mode,
        is_transposed=settings.is_transposed,
        unit_diagonal=settings.unit_diagonal,
        atol=settings.atol,
        rtol=settings.rtol,
    )
    count = math.prod(batch)
    time_per_element = task.time_per_element + task.scratch_matrices * min(rows, columns) // 2
    time_per_matrix = rows * (task.time_per_row + (columns + sides) * time_per_element)
    traffic = time_per_matrix * count // out.layout.numel
    return launch_of(task.kernel, operands, params, traffic=traffic, scratch=scratch, units=count)


@implements(LU)
def plan_lu(_: LU, out: Spec, pivots: Spec, status: Spec, a: Spec) -> Launch | None:
    return _plan(_LU, Settings(LuMode.FACTORS), out, a, pivots=pivots, status=status)


@implements(Det)
def plan_det(_: Det, out: Spec, a: Spec) -> Launch | None:
    return _plan(_LU, Settings(LuMode.DET), out, a)


@implements(LogDet)
def plan_log_det(_: LogDet, out: Spec, a: Spec) -> Launch | None:
    return _plan(_LU, Settings(LuMode.LOG_DET), out, a)


@implements(SignedLogDet)
def plan_signed_log_det(_: SignedLogDet, sign: Spec, logarithm: Spec, a: Spec) -> Launch | None:
    return _plan(_LU, Settings(LuMode.SIGNED_LOG_DET), sign, a, second_out=logarithm)


@implements(Cholesky)
def plan_cholesky(cholesky: Cholesky, out: Spec, status: Spec, a: Spec) -> Launch | None:
    return _plan(_CHOLESKY, Settings(is_transposed=not cholesky.upper), out, a, status=status)


def _matrices_recur(a: Layout, batch: Ints) -> bool:
    """Whether a broadcast matrix comes back after others, as the batch is walked."""
    advances = [stride != 0 for size, stride in zip(batch, _batch_strides(a, batch)) if size > 1]
    return advances != sorted(advances, reverse=True)


@implements(Solve)
def plan_solve(_: Solve, out: Spec, status: Spec, a: Spec, b: Spec) -> Launch | None:
    if a.shape[-1] > _FACTOR_AGAIN_MAX_ORDER and _matrices_recur(a.layout, out.shape[:-2]):
        return None  # the kernel keeps only the last matrix's factors
    return _plan(_SOLVE, Settings(SolveMode.GENERAL), out, a, b, sides=b.shape[-1], status=status)


@implements(Invert)
def plan_invert(_: Invert, out: Spec, status: Spec, a: Spec) -> Launch | None:
    return _plan(_SOLVE, Settings(SolveMode.GENERAL), out, a, sides=a.shape[-1], status=status)


@implements(TriangularSolve)
def plan_triangular_solve(solve: TriangularSolve, out: Spec, a: Spec, b: Spec) -> Launch | None:
    mode = SolveMode.UPPER if solve.upper else SolveMode.LOWER
    settings = Settings(mode, unit_diagonal=solve.unit_diagonal)
    return _plan(_SOLVE, settings, out, a, b, sides=b.shape[-1])


@implements(LUSolve)
def plan_lu_solve(solve: LUSolve, out: Spec, factors: Spec, pivots: Spec, b: Spec) -> Staged | None:
    is_broadcast = factors.shape[:-2] != out.shape[:-2]
    if solve.adjoint or is_broadcast:
        return None
    pivots = pivots.contiguous()
    settings = Settings(SolveMode.LU_FACTORS)
    launch = _plan(_SOLVE, settings, out, factors, b, sides=b.shape[-1], pivots=pivots)
    return Staged(launch, (pivots,)) if launch else None


@implements(CholeskySolve)
def plan_cholesky_solve(_: CholeskySolve, out: Spec, lower: Spec, b: Spec) -> Launch | None:
    return _plan(_SOLVE, Settings(SolveMode.CHOLESKY_FACTOR), out, lower, b, sides=b.shape[-1])


@implements(CholeskyInvert)
def plan_cholesky_invert(_: CholeskyInvert, out: Spec, status: Spec, lower: Spec) -> Launch | None:
    settings = Settings(SolveMode.CHOLESKY_FACTOR)
    return _plan(_SOLVE, settings, out, lower, sides=lower.shape[-1], status=status)


@implements(QR)
def plan_qr(qr: QR, r: Spec, q: Spec | None, status: Spec, a: Spec) -> Launch | None:
    settings = Settings(QrMode.COMPLETE if qr.mode == "complete" else QrMode.REDUCED)
    return _plan(_QR, settings, r, a, least_row=r.shape[-2], second_out=q, status=status)


def _full_rank_settings(mode: QrMode, a: Spec, atol: float | None, rtol: float | None) -> Settings:
    """The settings for a mode that needs full rank. It takes a wide matrix as its transpose."""
    atol = atol or 0.0
    if rtol is None:
        rtol = 0.0 if atol > 0 else default_rtol(a.dtype, a.shape)
    if math.isnan(atol + rtol):
        atol = math.inf  # which declines every matrix
    return Settings(mode, is_transposed=a.shape[-2] < a.shape[-1], atol=atol, rtol=max(0.0, rtol))


@implements(MatrixRank)
def plan_matrix_rank(rank: MatrixRank, out: Spec, status: Spec, a: Spec) -> Launch | None:
    settings = _full_rank_settings(QrMode.RANK, a, rank.atol, rank.rtol)
    return _plan(_QR, settings, out, a, status=status)


@implements(Pseudoinverse)
def plan_pseudoinverse(inverse: Pseudoinverse, out: Spec, status: Spec, a: Spec) -> Launch | None:
    settings = _full_rank_settings(QrMode.PSEUDOINVERSE, a, inverse.atol, inverse.rtol)
    return _plan(_QR, settings, out, a, status=status)


@implements(LeastSquares)
def plan_least_squares(
    fit: LeastSquares, out: Spec, rank: Spec | None, status: Spec, a: Spec, b: Spec
) -> Launch | None:
    rtol = fit.rtol if fit.rtol and fit.rtol > 0 else 0.0
    settings = _full_rank_settings(QrMode.LEAST_SQUARES, a, atol=0.0, rtol=rtol)
    return _plan(_QR, settings, out, a, b, sides=b.shape[-1], second_out=rank, status=status)


@implements(SymmetricEigen)
def plan_symmetric_eigen(
    eigen: SymmetricEigen, values: Spec, vectors: Spec | None, status: Spec, a: Spec
) -> Launch | None:
    if eigen.upper:
        return None  # from that triangle, LAPACK's eigenvectors have other signs
    return _plan(_EIGEN, Settings(), values, a, second_out=vectors, status=status)
