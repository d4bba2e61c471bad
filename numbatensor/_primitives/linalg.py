"""Factorisations, determinants and linear systems, for each matrix of a batch.

No matrix may change the results of the others. So where a method can fail, its last result is a
*status*: an int32 for each matrix. That is `SUCCEEDED`, `DECLINED`, or LAPACK's `info`, which is
the place, from 1, of the pivot that failed.
"""

from typing import NamedTuple

from .._core import dtypes
from .._core.arguments import Ints
from .._core.broadcasting import broadcast_shape
from .._core.layout import row_major
from .._core.limits import finfo
from .._core.tensor_types import same_device, same_dtype
from .errors import UnsupportedDtype
from .spec import Spec

SUCCEEDED = 0
DECLINED = -1
"""A kernel left this matrix's results unwritten, and the decomposition must compute them."""
_DTYPES = dtypes.float32, dtypes.float64, *dtypes.COMPLEXES


class LU(NamedTuple):
    """Both factors in one matrix; the row, from 1, with which each was swapped; and the status."""

    def results(self, a: Spec) -> tuple[Spec, Spec, Spec]:
        check_operands("linalg.lu_factor", a)
        pivots = _per_matrix(a, min(a.shape[-2:]), of=dtypes.int32)
        return _per_matrix(a, *a.shape[-2:]), pivots, _status(a)


class Det(NamedTuple):
    """The determinant."""

    def results(self, a: Spec) -> tuple[Spec]:
        check_operands("linalg.det", a, square=True)
        return (_per_matrix(a),)


class LogDet(NamedTuple):
    """The logarithm of the determinant, which is NaN if that is real and negative."""

    def results(self, a: Spec) -> tuple[Spec]:
        return SignedLogDet().results(a)[:1]


class SignedLogDet(NamedTuple):
    """The sign of the determinant, and the logarithm of its size."""

    def results(self, a: Spec) -> tuple[Spec, Spec]:
        check_operands("linalg.slogdet", a, square=True)
        return _per_matrix(a), _per_matrix(a, of=a.dtype.to_real())


class Cholesky(NamedTuple):
    """The lower or the upper factor, from that triangle of the matrix, and the status."""

    op: str
    upper: bool

    def results(self, a: Spec) -> tuple[Spec, Spec]:
        check_operands(self.op, a, square=True)
        return _per_matrix(a, *a.shape[-2:]), _status(a)


class Solve(NamedTuple):
    """The X for which `A @ X` is B, and a status for each A. The two batches broadcast."""

    def results(self, a: Spec, b: Spec) -> tuple[Spec, Spec]:
        return _solution("linalg.solve", a, b), _status(a)


class Invert(NamedTuple):
    """The inverse, and the status."""

    def results(self, a: Spec) -> tuple[Spec, Spec]:
        check_operands("linalg.inv", a, square=True)
        return _per_matrix(a, *a.shape[-2:]), _status(a)


class TriangularSolve(NamedTuple):
    """The solution for one triangle of A. A zero on its diagonal gives infinities or NaN."""

    upper: bool
    unit_diagonal: bool

    def results(self, a: Spec, b: Spec) -> tuple[Spec]:
        return (_solution("linalg.solve_triangular", a, b),)


class LUSolve(NamedTuple):
    """The solution for a matrix or its adjoint, given what `LU` gave for the matrix."""

    adjoint: bool

    def results(self, factors: Spec, pivots: Spec, b: Spec) -> tuple[Spec]:
        op = "linalg.lu_solve"
        if b.shape[-2] != factors.shape[-1]:
            shapes = f"{factors.layout.size()} and {b.layout.size()}"
            raise RuntimeError(f"{op}(): Incompatible shapes of LU and B, {shapes}")
        wanted = factors.shape[:-1]
        if pivots.dtype is not dtypes.int32 or pivots.shape != wanted:
            raise RuntimeError(f"{op}(): pivots must be int32, of the shape {list(wanted)}")
        same_device(op, (factors.ttype, pivots.ttype))
        return (_solution(op, factors, b),)


class CholeskySolve(NamedTuple):
    """The solution for a matrix, given its lower Cholesky factor."""

    def results(self, lower: Spec, b: Spec) -> tuple[Spec]:
        return (_solution("cholesky_solve", lower, b),)


class CholeskyInvert(NamedTuple):
    """The inverse of a matrix, given its lower Cholesky factor, and the status."""

    def results(self, lower: Spec) -> tuple[Spec, Spec]:
        return *CholeskySolve().results(lower, lower), _status(lower)


class QR(NamedTuple):
    """R, Q and the status. The mode is `"reduced"`, `"complete"`, or `"r"`, which has no Q."""

    mode: str

    def results(self, a: Spec) -> tuple[Spec, Spec | None, Spec]:
        check_operands("linalg.qr", a)
        rows, columns = a.shape[-2:]
        inner = rows if self.mode == "complete" else min(rows, columns)
        q = None if self.mode == "r" else _per_matrix(a, rows, inner)
        return _per_matrix(a, inner, columns), q, _status(a)


class SymmetricEigen(NamedTuple):
    """The eigenvalues, the eigenvectors if wanted, and the status. One triangle is read."""

    with_vectors: bool
    upper: bool = False

    @property
    def op(self) -> str:
        return "linalg.eigh" if self.with_vectors else "linalg.eigvalsh"

    def results(self, a: Spec) -> tuple[Spec, Spec | None, Spec]:
        check_operands(self.op, a, square=True)
        order = a.shape[-1]
        vectors = _per_matrix(a, order, order) if self.with_vectors else None
        return _per_matrix(a, order, of=a.dtype.to_real()), vectors, _status(a)


class MatrixRank(NamedTuple):
    """How many singular values exceed both tolerances, and the status."""

    atol: float | None
    rtol: float | None
    """Relative to the largest. It defaults to `default_rtol`, unless `atol` is positive."""

    def results(self, a: Spec) -> tuple[Spec, Spec]:
        check_operands("linalg.matrix_rank", a)
        return _per_matrix(a, of=dtypes.int64), _status(a)


class Pseudoinverse(NamedTuple):
    """The pseudoinverse from the singular values that `MatrixRank` counts, and the status."""

    atol: float | None
    rtol: float | None

    def results(self, a: Spec) -> tuple[Spec, Spec]:
        check_operands("linalg.pinv", a)
        rows, columns = a.shape[-2:]
        return _per_matrix(a, columns, rows), _status(a)


class LeastSquares(NamedTuple):
    """The shortest X that brings `A @ X` nearest to B, the rank, and the status.

    The two batches have one shape.
    """

    rtol: float | None
    """Singular values up to this share of the largest count as 0. With None the rank is taken to be
    full: it is then no result, and a zero on the diagonal of R is a failure."""

    def results(self, a: Spec, b: Spec) -> tuple[Spec, Spec | None, Spec]:
        check_system("linalg.lstsq", a, b)
        rank = None if self.rtol is None else _per_matrix(a, of=dtypes.int64)
        return _per_matrix(a, a.shape[-1], b.shape[-1]), rank, _status(a)


def default_rtol(of: dtypes.dtype, shape: Ints) -> float:
    """The size, relative to the largest singular value, of those that rounding alone can make."""
    return finfo(of).eps * max(shape[-2:], default=0)


def check_shape(op: str, shape: Ints, square: bool = False) -> None:
    """Raise unless a shape is that of a batch of matrices."""
    if len(shape) < 2 or (square and shape[-1] != shape[-2]):
        raise RuntimeError(
            f"{op}(): expected batches of {'square ' * square}matrices, got the shape {list(shape)}"
        )


def check_operands(op: str, a: Spec, *others: Spec, square: bool = False) -> None:
    """Raise unless all are matrices of one dtype that LAPACK has. `square` is about `a` alone."""
    check_shape(op, a.shape, square)
    for other in others:
        same_device(op, (a.ttype, other.ttype))
        same_dtype(op, a.ttype, other.ttype)
        check_shape(op, other.shape)
    if a.dtype not in _DTYPES:
        raise UnsupportedDtype(f"{op}() is not implemented for {a.dtype}; use .float()")


def check_system(op: str, a: Spec, b: Spec, square: bool = False) -> None:
    """Raise unless `b` can be the right sides for `a`."""
    check_operands(op, a, b, square=square)
    if b.shape[-2] != a.shape[-2]:
        shapes = f"{a.layout.size()} and {b.layout.size()}"
        raise RuntimeError(f"{op}(): Incompatible shapes of A and B, {shapes}")


def _per_matrix(a: Spec, *shape: int, of: dtypes.dtype | None = None) -> Spec:
    """A contiguous result with this shape for each matrix, by default of the matrices' dtype."""
    return Spec(a.ttype.siblings[of] if of else a.ttype, row_major(a.layout.shape[:-2] + shape))


def _status(a: Spec) -> Spec:
    return _per_matrix(a, of=dtypes.int32)


def _solution(op: str, a: Spec, b: Spec) -> Spec:
    """The result of a square system whose batches broadcast."""
    check_system(op, a, b, square=True)
    batch = broadcast_shape([row_major(a.shape[:-2]), row_major(b.shape[:-2])], op)
    return Spec(a.ttype, row_major(batch + b.shape[-2:]))
