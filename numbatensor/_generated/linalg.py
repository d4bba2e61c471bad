"""The functions of `linalg`. `tools/generate.py` writes this file from the declarations in `_ops`."""

# mypy: ignore-errors

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .._core.arguments import SEQUENCES, by_numpy_name, integer, integers, one_or_more
from .._core.dtypes import as_dtype
from .._core.dtypes import dtype as DType
from .._ops.linalg.products import _MATMUL, cross_along
from .._ops.linalg.products import cross as _cross
from .._ops.linalg.products import matmul as _matmul
from .._ops.linalg.products import vecdot as _vecdot
from .._tensor.overrides import PLAIN_TENSORS, overrides, redirect, takes_over
from .._tensor.tensor import Tensor
from .._tensor.types import HOST
from . import defer

if TYPE_CHECKING:
    from .._dispatch.access import make_room
    from .._dispatch.fallback import through_host
    from .._dispatch.host import number
    from .._dispatch.outputs import copy_to_out
    from .._dispatch.runner import run
    from .._ops.arguments import Dims
    from .._ops.linalg.cholesky import CheckedCholesky, _CholeskyEx, _factor
    from .._ops.linalg.cholesky import cholesky as _cholesky
    from .._ops.linalg.cholesky import cholesky_ex as _cholesky_ex
    from .._ops.linalg.decompositions import Eigen, Orthogonal, Singular
    from .._ops.linalg.decompositions import eig as _eig
    from .._ops.linalg.decompositions import eigh as _eigh
    from .._ops.linalg.decompositions import eigvals as _eigvals
    from .._ops.linalg.decompositions import eigvalsh as _eigvalsh
    from .._ops.linalg.decompositions import qr as _qr
    from .._ops.linalg.decompositions import svd as _svd
    from .._ops.linalg.decompositions import svdvals as _svdvals
    from .._ops.linalg.exponential import matrix_exp as _matrix_exp
    from .._ops.linalg.householder import householder_product as _householder_product
    from .._ops.linalg.ldl import CheckedFactors, Factors, _Ldl, _LdlEx
    from .._ops.linalg.ldl import _factor as _factor_
    from .._ops.linalg.ldl import ldl_factor as _ldl_factor
    from .._ops.linalg.ldl import ldl_factor_ex as _ldl_factor_ex
    from .._ops.linalg.ldl import ldl_solve as _ldl_solve
    from .._ops.linalg.least_squares import Fit
    from .._ops.linalg.least_squares import lstsq as _lstsq
    from .._ops.linalg.lu import CheckedFactors as _CheckedFactors
    from .._ops.linalg.lu import Factors as _Factors
    from .._ops.linalg.lu import Triangles, _Lu, _LuEx, _Plu, lu_unpack
    from .._ops.linalg.lu import _factor as _factor__
    from .._ops.linalg.lu import lu as _lu
    from .._ops.linalg.lu import lu_factor as _lu_factor
    from .._ops.linalg.lu import lu_factor_ex as _lu_factor_ex
    from .._ops.linalg.lu import lu_solve as _lu_solve
    from .._ops.linalg.matrix_chains import multi_dot as _multi_dot
    from .._ops.linalg.multilinear import tensorinv as _tensorinv
    from .._ops.linalg.multilinear import tensorsolve as _tensorsolve
    from .._ops.linalg.norms import cond as _cond
    from .._ops.linalg.norms import matrix_norm as _matrix_norm
    from .._ops.linalg.norms import norm as _norm
    from .._ops.linalg.norms import vector_norm as _vector_norm
    from .._ops.linalg.pseudoinverse import Tolerance
    from .._ops.linalg.pseudoinverse import matrix_rank as _matrix_rank
    from .._ops.linalg.pseudoinverse import pinv as _pinv
    from .._ops.linalg.solving import Determinant, Inverse, Solution, linalg_det, linalg_slogdet
    from .._ops.linalg.solving import inv as _inv
    from .._ops.linalg.solving import inv_ex as _inv_ex
    from .._ops.linalg.solving import matrix_power as _matrix_power
    from .._ops.linalg.solving import solve as _solve
    from .._ops.linalg.solving import solve_ex as _solve_ex
    from .._ops.linalg.triangular import solve_triangular as _solve_triangular
    from .._ops.linalg.vandermonde import batched_vander
    from .._ops.manipulation.views import diagonal as _diagonal
    from .._ops.manipulation.views import last_diagonal
defer(globals(), "numbatensor._dispatch.fallback", through_host="through_host")
defer(globals(), "numbatensor._dispatch.host", number="number")
defer(globals(), "numbatensor._dispatch.outputs", copy_to_out="copy_to_out")
defer(globals(), "numbatensor._dispatch.access", make_room="make_room")
defer(globals(), "numbatensor._ops.linalg.triangular", _solve_triangular="solve_triangular")
defer(
    globals(),
    "numbatensor._ops.linalg.cholesky",
    _cholesky="cholesky",
    _factor="_factor",
    _cholesky_ex="cholesky_ex",
    _CholeskyEx="_CholeskyEx",
)
defer(
    globals(),
    "numbatensor._ops.linalg.decompositions",
    _svd="svd",
    _svdvals="svdvals",
    _eigh="eigh",
    _eigvalsh="eigvalsh",
    _eig="eig",
    _eigvals="eigvals",
    _qr="qr",
)
defer(globals(), "numbatensor._dispatch.runner", run="run")
defer(globals(), "numbatensor._ops.linalg.exponential", _matrix_exp="matrix_exp")
defer(globals(), "numbatensor._ops.linalg.householder", _householder_product="householder_product")
defer(
    globals(),
    "numbatensor._ops.linalg.ldl",
    _ldl_factor="ldl_factor",
    _Ldl="_Ldl",
    _factor_="_factor",
    _ldl_factor_ex="ldl_factor_ex",
    _LdlEx="_LdlEx",
    _ldl_solve="ldl_solve",
)
defer(globals(), "numbatensor._ops.linalg.least_squares", _lstsq="lstsq")
defer(
    globals(),
    "numbatensor._ops.linalg.lu",
    _lu_factor_ex="lu_factor_ex",
    _LuEx="_LuEx",
    _factor__="_factor",
    _lu_factor="lu_factor",
    _Lu="_Lu",
    _lu="lu",
    _Plu="_Plu",
    lu_unpack="lu_unpack",
    _lu_solve="lu_solve",
)
defer(globals(), "numbatensor._ops.linalg.matrix_chains", _multi_dot="multi_dot")
defer(
    globals(),
    "numbatensor._ops.linalg.solving",
    _solve_ex="solve_ex",
    _solve="solve",
    _inv_ex="inv_ex",
    _inv="inv",
    _matrix_power="matrix_power",
    linalg_det="linalg_det",
    linalg_slogdet="linalg_slogdet",
)
defer(
    globals(),
    "numbatensor._ops.linalg.multilinear",
    _tensorinv="tensorinv",
    _tensorsolve="tensorsolve",
)
defer(
    globals(),
    "numbatensor._ops.linalg.norms",
    _vector_norm="vector_norm",
    _matrix_norm="matrix_norm",
    _norm="norm",
    _cond="cond",
)
defer(globals(), "numbatensor._ops.linalg.pseudoinverse", _matrix_rank="matrix_rank", _pinv="pinv")
defer(globals(), "numbatensor._ops.linalg.vandermonde", batched_vander="batched_vander")
defer(
    globals(),
    "numbatensor._ops.manipulation.views",
    last_diagonal="last_diagonal",
    _diagonal="diagonal",
)


def solve_triangular(
    input: Tensor,
    B: Tensor,
    *,
    upper: bool,
    left: bool = True,
    unitriangular: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """`solve` with one triangle of a matrix, whose diagonal may be taken for ones."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "solve_triangular", "input"):
        return redirect(solve_triangular, locals())
    if type(B) not in PLAIN_TENSORS and takes_over(B, "solve_triangular", "B"):
        return redirect(solve_triangular, locals())
    try:
        result = _solve_triangular(input, B, upper=upper, left=left, unitriangular=unitriangular)
        return result if out is None else copy_to_out("solve_triangular", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _solve_triangular(input, B, upper=upper, left=left, unitriangular=unitriangular)
    return result if out is None else copy_to_out("solve_triangular", result, out, True)


def cholesky(input: Tensor, *, upper: bool = False, out: Tensor | None = None) -> Tensor:
    """The triangular `L` for which `L @ L.mH` is a positive definite matrix, or else `L.mH`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cholesky", "input"):
        return redirect(cholesky, locals())
    try:
        result = _factor("linalg.cholesky", input, upper, check_errors=True)[0]
        return result if out is None else copy_to_out("cholesky", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _cholesky(input, upper=upper)
    return result if out is None else copy_to_out("cholesky", result, out, True)


def cholesky_ex(
    input: Tensor,
    *,
    upper: bool = False,
    check_errors: bool = False,
    out: Sequence[Tensor] | None = None,
) -> CheckedCholesky:
    """`cholesky`, which stops at a minor that is not positive definite, and gives its order."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cholesky_ex", "input"):
        return redirect(cholesky_ex, locals())
    try:
        result = _CholeskyEx(*_factor("linalg.cholesky_ex", input, upper, check_errors))
        return result if out is None else copy_to_out("cholesky_ex", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _cholesky_ex(input, upper=upper, check_errors=check_errors)
    return result if out is None else copy_to_out("cholesky_ex", result, out, True)


def svd(
    A: Tensor,
    full_matrices: bool = True,
    *,
    driver: None = None,
    out: Sequence[Tensor] | None = None,
) -> Singular:
    """The singular value decomposition: `A` is `U @ diag(S) @ Vh`."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "svd", "A"):
        return redirect(svd, locals())
    if A._type.backend is not HOST:
        result = through_host("linalg.svd", svd, A, full_matrices, driver=driver)
        return result if out is None else copy_to_out("svd", result, out, True)
    try:
        result = _svd(A, full_matrices, driver=driver)
        return result if out is None else copy_to_out("svd", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _svd(A, full_matrices, driver=driver)
    return result if out is None else copy_to_out("svd", result, out, True)


def svdvals(A: Tensor, *, driver: None = None, out: Tensor | None = None) -> Tensor:
    """The singular values, the largest first."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "svdvals", "A"):
        return redirect(svdvals, locals())
    if A._type.backend is not HOST:
        result = through_host("linalg.svdvals", svdvals, A, driver=driver)
        return result if out is None else copy_to_out("svdvals", result, out, True)
    try:
        result = _svdvals(A, driver=driver)
        return result if out is None else copy_to_out("svdvals", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _svdvals(A, driver=driver)
    return result if out is None else copy_to_out("svdvals", result, out, True)


def eigh(input: Tensor, UPLO: str = "L", *, out: Sequence[Tensor] | None = None) -> Eigen:
    """The eigenvalues, ascending, and eigenvectors of Hermitian matrices given by one triangle."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "eigh", "input"):
        return redirect(eigh, locals())
    if input._type.backend is not HOST:
        result = through_host("linalg.eigh", eigh, input, UPLO)
        return result if out is None else copy_to_out("eigh", result, out, True)
    try:
        result = _eigh(input, UPLO)
        return result if out is None else copy_to_out("eigh", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _eigh(input, UPLO)
    return result if out is None else copy_to_out("eigh", result, out, True)


def eigvalsh(input: Tensor, UPLO: str = "L", *, out: Tensor | None = None) -> Tensor:
    """The eigenvalues that `eigh` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "eigvalsh", "input"):
        return redirect(eigvalsh, locals())
    if input._type.backend is not HOST:
        result = through_host("linalg.eigvalsh", eigvalsh, input, UPLO)
        return result if out is None else copy_to_out("eigvalsh", result, out, True)
    try:
        result = _eigvalsh(input, UPLO)
        return result if out is None else copy_to_out("eigvalsh", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _eigvalsh(input, UPLO)
    return result if out is None else copy_to_out("eigvalsh", result, out, True)


def eig(input: Tensor, *, out: Sequence[Tensor] | None = None) -> Eigen:
    """The eigenvalues and eigenvectors of each matrix, as complex numbers."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "eig", "input"):
        return redirect(eig, locals())
    if input._type.backend is not HOST:
        result = through_host("linalg.eig", eig, input)
        return result if out is None else copy_to_out("eig", result, out, True)
    try:
        result = _eig(input)
        return result if out is None else copy_to_out("eig", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _eig(input)
    return result if out is None else copy_to_out("eig", result, out, True)


def eigvals(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The eigenvalues that `eig` gives, perhaps in another order."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "eigvals", "input"):
        return redirect(eigvals, locals())
    if input._type.backend is not HOST:
        result = through_host("linalg.eigvals", eigvals, input)
        return result if out is None else copy_to_out("eigvals", result, out, True)
    try:
        result = _eigvals(input)
        return result if out is None else copy_to_out("eigvals", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _eigvals(input)
    return result if out is None else copy_to_out("eigvals", result, out, True)


def qr(A: Tensor, mode: str = "reduced", *, out: Sequence[Tensor] | None = None) -> Orthogonal:
    """`A` as an orthogonal `Q` times a triangular `R`. With the mode `"r"`, `Q` is empty."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "qr", "A"):
        return redirect(qr, locals())
    if A._type.backend is not HOST:
        result = through_host("linalg.qr", qr, A, mode)
        return result if out is None else copy_to_out("qr", result, out, True)
    try:
        result = _qr(A, mode)
        return result if out is None else copy_to_out("qr", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _qr(A, mode)
    return result if out is None else copy_to_out("qr", result, out, True)


def matmul(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input @ other`: of vectors, matrices, or batches of matrices that broadcast."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "matmul", "input"):
        return redirect(matmul, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "matmul", "other"):
        return redirect(matmul, locals())
    try:
        result = run(_MATMUL, input, other)
        return result if out is None else copy_to_out("matmul", result, out)
    except MemoryError as error:
        make_room(error)
    result = _matmul(input, other)
    return result if out is None else copy_to_out("matmul", result, out)


def vecdot(
    x: Tensor, y: Tensor, *, dim: int = -1, out: Tensor | None = None, axis: int | None = None
) -> Tensor:
    """The inner products of vectors along a dimension, the first ones conjugated."""
    if type(x) not in PLAIN_TENSORS and takes_over(x, "vecdot", "x"):
        return redirect(vecdot, locals())
    if type(y) not in PLAIN_TENSORS and takes_over(y, "vecdot", "y"):
        return redirect(vecdot, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "vecdot")
    if type(dim) is not int:
        dim = integer(dim, "vecdot")
    try:
        result = _vecdot(x, y, dim=dim)
        return result if out is None else copy_to_out("vecdot", result, out)
    except MemoryError as error:
        make_room(error)
    result = _vecdot(x, y, dim=dim)
    return result if out is None else copy_to_out("vecdot", result, out)


def cross(
    input: Tensor,
    other: Tensor,
    *,
    dim: int = -1,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """The cross products of vectors along a dimension of size 3."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cross", "input"):
        return redirect(cross, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "cross", "other"):
        return redirect(cross, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "cross")
    if type(dim) is not int:
        dim = integer(dim, "cross")
    try:
        result = _cross(input, other, dim)
        return result if out is None else copy_to_out("cross", result, out)
    except MemoryError as error:
        make_room(error)
    result = cross_along(input, other, dim=dim)
    return result if out is None else copy_to_out("cross", result, out)


def matrix_exp(input: Tensor) -> Tensor:
    """The exponential of each square matrix."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "matrix_exp", "input"):
        return redirect(matrix_exp, locals())
    if input._type.backend is not HOST:
        return through_host("linalg.matrix_exp", matrix_exp, input)
    try:
        return _matrix_exp(input)
    except MemoryError as error:
        make_room(error)
    return _matrix_exp(input)


def householder_product(input: Tensor, tau: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The first columns of the `Q` that `geqrf` packed, as many as `input` has."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "householder_product", "input"):
        return redirect(householder_product, locals())
    if type(tau) not in PLAIN_TENSORS and takes_over(tau, "householder_product", "tau"):
        return redirect(householder_product, locals())
    try:
        result = _householder_product(input, tau)
        return result if out is None else copy_to_out("householder_product", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _householder_product(input, tau)
    return result if out is None else copy_to_out("householder_product", result, out, True)


def ldl_factor(
    input: Tensor, *, hermitian: bool = False, out: Sequence[Tensor] | None = None
) -> Factors:
    """The packed L and D of symmetric matrices given by their lower triangles, and the pivots."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ldl_factor", "input"):
        return redirect(ldl_factor, locals())
    if input._type.backend is not HOST:
        result = through_host("linalg.ldl_factor", ldl_factor, input, hermitian=hermitian)
        return result if out is None else copy_to_out("ldl_factor", result, out, True)
    try:
        result = _Ldl(*_factor_(input, hermitian, check_errors=True)[:2])
        return result if out is None else copy_to_out("ldl_factor", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _ldl_factor(input, hermitian=hermitian)
    return result if out is None else copy_to_out("ldl_factor", result, out, True)


def ldl_factor_ex(
    input: Tensor,
    *,
    hermitian: bool = False,
    check_errors: bool = False,
    out: Sequence[Tensor] | None = None,
) -> CheckedFactors:
    """`ldl_factor`, which for a singular matrix gives an `info` above 0."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ldl_factor_ex", "input"):
        return redirect(ldl_factor_ex, locals())
    if input._type.backend is not HOST:
        result = through_host(
            "linalg.ldl_factor_ex",
            ldl_factor_ex,
            input,
            hermitian=hermitian,
            check_errors=check_errors,
        )
        return result if out is None else copy_to_out("ldl_factor_ex", result, out, True)
    try:
        result = _LdlEx(*_factor_(input, hermitian, check_errors))
        return result if out is None else copy_to_out("ldl_factor_ex", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _ldl_factor_ex(input, hermitian=hermitian, check_errors=check_errors)
    return result if out is None else copy_to_out("ldl_factor_ex", result, out, True)


def ldl_solve(
    LD: Tensor, pivots: Tensor, B: Tensor, *, hermitian: bool = False, out: Tensor | None = None
) -> Tensor:
    """`solve`, given what `ldl_factor` gave for the matrix."""
    if type(LD) not in PLAIN_TENSORS and takes_over(LD, "ldl_solve", "LD"):
        return redirect(ldl_solve, locals())
    if type(pivots) not in PLAIN_TENSORS and takes_over(pivots, "ldl_solve", "pivots"):
        return redirect(ldl_solve, locals())
    if type(B) not in PLAIN_TENSORS and takes_over(B, "ldl_solve", "B"):
        return redirect(ldl_solve, locals())
    if (
        LD._type.backend is not HOST
        or pivots._type.backend is not HOST
        or B._type.backend is not HOST
    ):
        result = through_host("linalg.ldl_solve", ldl_solve, LD, pivots, B, hermitian=hermitian)
        return result if out is None else copy_to_out("ldl_solve", result, out, True)
    try:
        result = _ldl_solve(LD, pivots, B, hermitian=hermitian)
        return result if out is None else copy_to_out("ldl_solve", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _ldl_solve(LD, pivots, B, hermitian=hermitian)
    return result if out is None else copy_to_out("ldl_solve", result, out, True)


def lstsq(input: Tensor, b: Tensor, rcond: float | None = None, *, driver: Any = None) -> Fit:
    """The shortest X that brings `input @ X` nearest to `b`. `"gels"` assumes full rank."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "lstsq", "input"):
        return redirect(lstsq, locals())
    if type(b) not in PLAIN_TENSORS and takes_over(b, "lstsq", "b"):
        return redirect(lstsq, locals())
    if input._type.backend is not HOST or b._type.backend is not HOST:
        return through_host("linalg.lstsq", lstsq, input, b, rcond, driver=driver)
    try:
        return _lstsq(input, b, rcond, driver=driver)
    except MemoryError as error:
        make_room(error)
    return _lstsq(input, b, rcond, driver=driver)


def lu_factor_ex(
    A: Tensor,
    *,
    pivot: bool = True,
    check_errors: bool = False,
    out: Sequence[Tensor] | None = None,
) -> _CheckedFactors:
    """`lu_factor`, which for a singular matrix gives an `info` above 0."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "lu_factor_ex", "A"):
        return redirect(lu_factor_ex, locals())
    try:
        result = _LuEx(*_factor__(A, pivot, check_errors))
        return result if out is None else copy_to_out("lu_factor_ex", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _lu_factor_ex(A, pivot=pivot, check_errors=check_errors)
    return result if out is None else copy_to_out("lu_factor_ex", result, out, True)


def lu_factor(A: Tensor, *, pivot: bool = True, out: Sequence[Tensor] | None = None) -> _Factors:
    """Both triangular factors in one matrix, and the row, from 1, with which each was swapped."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "lu_factor", "A"):
        return redirect(lu_factor, locals())
    try:
        result = _Lu(*_factor__(A, pivot, check_errors=True)[:2])
        return result if out is None else copy_to_out("lu_factor", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _lu_factor(A, pivot=pivot)
    return result if out is None else copy_to_out("lu_factor", result, out, True)


def lu(A: Tensor, *, pivot: bool = True, out: Sequence[Tensor] | None = None) -> Triangles:
    """`A` as `P @ L @ U`: a permutation, a lower triangle with a diagonal of ones, and an upper."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "lu", "A"):
        return redirect(lu, locals())
    if A._type.backend is not HOST:
        result = through_host("linalg.lu", lu, A, pivot=pivot)
        return result if out is None else copy_to_out("lu", result, out, True)
    try:
        result = _Plu(*lu_unpack(*_factor__(A, pivot, check_errors=False)[:2]))
        return result if out is None else copy_to_out("lu", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _lu(A, pivot=pivot)
    return result if out is None else copy_to_out("lu", result, out, True)


def lu_solve(
    LU: Tensor,
    pivots: Tensor,
    B: Tensor,
    *,
    left: bool = True,
    adjoint: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """`solve`, given what `lu_factor` gave for the matrix, or with `adjoint` for its adjoint."""
    if type(LU) not in PLAIN_TENSORS and takes_over(LU, "lu_solve", "LU"):
        return redirect(lu_solve, locals())
    if type(pivots) not in PLAIN_TENSORS and takes_over(pivots, "lu_solve", "pivots"):
        return redirect(lu_solve, locals())
    if type(B) not in PLAIN_TENSORS and takes_over(B, "lu_solve", "B"):
        return redirect(lu_solve, locals())
    try:
        result = _lu_solve(LU, pivots, B, left=left, adjoint=adjoint)
        return result if out is None else copy_to_out("lu_solve", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _lu_solve(LU, pivots, B, left=left, adjoint=adjoint)
    return result if out is None else copy_to_out("lu_solve", result, out, True)


def multi_dot(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """The product of a chain of matrices, in the cheapest order. The ends may be vectors."""
    for each in tensors if isinstance(tensors, SEQUENCES) else ():
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(multi_dot, locals())
    try:
        result = _multi_dot(tensors)
        return result if out is None else copy_to_out("multi_dot", result, out)
    except MemoryError as error:
        make_room(error)
    result = _multi_dot(tensors)
    return result if out is None else copy_to_out("multi_dot", result, out)


def solve_ex(
    A: Tensor,
    B: Tensor,
    *,
    left: bool = True,
    check_errors: bool = False,
    out: Sequence[Tensor] | None = None,
) -> Solution:
    """`solve`, which for a singular matrix divides by zero and gives an `info` above 0."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "solve_ex", "A"):
        return redirect(solve_ex, locals())
    if type(B) not in PLAIN_TENSORS and takes_over(B, "solve_ex", "B"):
        return redirect(solve_ex, locals())
    try:
        result = _solve_ex(A, B, left=left, check_errors=check_errors)
        return result if out is None else copy_to_out("solve_ex", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _solve_ex(A, B, left=left, check_errors=check_errors)
    return result if out is None else copy_to_out("solve_ex", result, out, True)


def solve(A: Tensor, B: Tensor, *, left: bool = True, out: Tensor | None = None) -> Tensor:
    """The X for which `A @ X` is `B`, or without `left` for which `X @ A` is."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "solve", "A"):
        return redirect(solve, locals())
    if type(B) not in PLAIN_TENSORS and takes_over(B, "solve", "B"):
        return redirect(solve, locals())
    try:
        result = _solve(A, B, left=left)
        return result if out is None else copy_to_out("solve", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _solve(A, B, left=left)
    return result if out is None else copy_to_out("solve", result, out, True)


def inv_ex(
    A: Tensor, *, check_errors: bool = False, out: Sequence[Tensor] | None = None
) -> Inverse:
    """`inv`, which for a singular matrix divides by zero and gives an `info` above 0."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "inv_ex", "A"):
        return redirect(inv_ex, locals())
    try:
        result = _inv_ex(A, check_errors=check_errors)
        return result if out is None else copy_to_out("inv_ex", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _inv_ex(A, check_errors=check_errors)
    return result if out is None else copy_to_out("inv_ex", result, out, True)


def inv(A: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of each matrix."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "inv", "A"):
        return redirect(inv, locals())
    try:
        result = _inv(A)
        return result if out is None else copy_to_out("inv", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _inv(A)
    return result if out is None else copy_to_out("inv", result, out, True)


def matrix_power(input: Tensor, n: int, *, out: Tensor | None = None) -> Tensor:
    """Each matrix to a whole power, by repeated squaring."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "matrix_power", "input"):
        return redirect(matrix_power, locals())
    if type(n) is not int:
        n = integer(n, "matrix_power")
    try:
        result = _matrix_power(input, n)
        return result if out is None else copy_to_out("matrix_power", result, out)
    except MemoryError as error:
        make_room(error)
    result = _matrix_power(input, n)
    return result if out is None else copy_to_out("matrix_power", result, out)


def det(A: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The determinant of each matrix."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "det", "A"):
        return redirect(det, locals())
    try:
        result = linalg_det(A)
        return result if out is None else copy_to_out("det", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = linalg_det(A)
    return result if out is None else copy_to_out("det", result, out, True)


def slogdet(A: Tensor, *, out: Sequence[Tensor] | None = None) -> Determinant:
    """The sign of each determinant, and the logarithm of its size."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "slogdet", "A"):
        return redirect(slogdet, locals())
    try:
        result = linalg_slogdet(A)
        return result if out is None else copy_to_out("slogdet", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = linalg_slogdet(A)
    return result if out is None else copy_to_out("slogdet", result, out, True)


def tensorinv(input: Tensor, ind: int = 2, *, out: Tensor | None = None) -> Tensor:
    """The inverse under `tensordot` over `ind` dimensions."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "tensorinv", "input"):
        return redirect(tensorinv, locals())
    if type(ind) is not int:
        ind = integer(ind, "tensorinv")
    try:
        result = _tensorinv(input, ind)
        return result if out is None else copy_to_out("tensorinv", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _tensorinv(input, ind)
    return result if out is None else copy_to_out("tensorinv", result, out, True)


def tensorsolve(
    input: Tensor, other: Tensor, dims: Sequence[int] | None = None, *, out: Tensor | None = None
) -> Tensor:
    """The X for which `tensordot(input, X, X.ndim)` is `other`, with `dims` moved to the end."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "tensorsolve", "input"):
        return redirect(tensorsolve, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "tensorsolve", "other"):
        return redirect(tensorsolve, locals())
    if dims is not None:
        dims = integers(dims, "tensorsolve")
    try:
        result = _tensorsolve(input, other, dims)
        return result if out is None else copy_to_out("tensorsolve", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _tensorsolve(input, other, dims)
    return result if out is None else copy_to_out("tensorsolve", result, out, True)


def vector_norm(
    x: Tensor,
    ord: float = 2,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """The p-norm over some dimensions, or all."""
    if type(x) not in PLAIN_TENSORS and takes_over(x, "vector_norm", "x"):
        return redirect(vector_norm, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "vector_norm")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "vector_norm")
    if type(ord) is not float:
        ord = float(number(ord, "vector_norm").real)
    if dim is not None and type(dim) is not int:
        dim = one_or_more(dim, "vector_norm")
    if dtype is not None:
        dtype = as_dtype(dtype, "vector_norm")
    try:
        result = _vector_norm(x, ord, dim, keepdim, dtype=dtype)
        return result if out is None else copy_to_out("vector_norm", result, out)
    except MemoryError as error:
        make_room(error)
    result = _vector_norm(x, ord, dim, keepdim, dtype=dtype)
    return result if out is None else copy_to_out("vector_norm", result, out)


def matrix_norm(
    input: Tensor,
    ord: float | str = "fro",
    dim: Sequence[int] = (-2, -1),
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
    axis: Sequence[int] | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """The norm `"fro"`, `"nuc"`, or of order 1, 2 or infinity, whose negative takes the least."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "matrix_norm", "input"):
        return redirect(matrix_norm, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, (-2, -1), "matrix_norm")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "matrix_norm")
    dim = integers(dim, "matrix_norm")
    if dtype is not None:
        dtype = as_dtype(dtype, "matrix_norm")
    try:
        result = _matrix_norm(input, ord, dim, keepdim, dtype=dtype)
        return result if out is None else copy_to_out("matrix_norm", result, out)
    except MemoryError as error:
        make_room(error)
    result = _matrix_norm(input, ord, dim, keepdim, dtype=dtype)
    return result if out is None else copy_to_out("matrix_norm", result, out)


def norm(
    input: Tensor,
    ord: float | str | None = None,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """`vector_norm` over one dimension, `matrix_norm` over two, or by default the 2-norm of all."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "norm", "input"):
        return redirect(norm, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "norm")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "norm")
    if dim is not None and type(dim) is not int:
        dim = one_or_more(dim, "norm")
    if dtype is not None:
        dtype = as_dtype(dtype, "norm")
    try:
        result = _norm(input, ord, dim, keepdim, dtype=dtype)
        return result if out is None else copy_to_out("norm", result, out)
    except MemoryError as error:
        make_room(error)
    result = _norm(input, ord, dim, keepdim, dtype=dtype)
    return result if out is None else copy_to_out("norm", result, out)


def cond(input: Tensor, p: float | str | None = None, *, out: Tensor | None = None) -> Tensor:
    """The condition number of each matrix: its `matrix_norm` times its inverse's, by default 2."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cond", "input"):
        return redirect(cond, locals())
    if input._type.backend is not HOST:
        result = through_host("linalg.cond", cond, input, p)
        return result if out is None else copy_to_out("cond", result, out, True)
    try:
        result = _cond(input, p)
        return result if out is None else copy_to_out("cond", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _cond(input, p)
    return result if out is None else copy_to_out("cond", result, out, True)


def matrix_rank(
    input: Tensor,
    tol: Tolerance = None,
    hermitian: bool = False,
    *,
    atol: Tolerance = None,
    rtol: Tolerance = None,
    out: Tensor | None = None,
) -> Tensor:
    """How many of each matrix's singular values exceed the tolerances."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "matrix_rank", "input"):
        return redirect(matrix_rank, locals())
    if input._type.backend is not HOST:
        result = through_host(
            "linalg.matrix_rank", matrix_rank, input, tol, hermitian, atol=atol, rtol=rtol
        )
        return result if out is None else copy_to_out("matrix_rank", result, out, True)
    try:
        result = _matrix_rank(input, tol, hermitian, atol=atol, rtol=rtol)
        return result if out is None else copy_to_out("matrix_rank", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _matrix_rank(input, tol, hermitian, atol=atol, rtol=rtol)
    return result if out is None else copy_to_out("matrix_rank", result, out, True)


def pinv(
    input: Tensor,
    rcond: Tolerance = None,
    hermitian: bool = False,
    *,
    atol: Tolerance = None,
    rtol: Tolerance = None,
    out: Tensor | None = None,
) -> Tensor:
    """The pseudoinverse of each matrix, without the singular values within the tolerances."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "pinv", "input"):
        return redirect(pinv, locals())
    if input._type.backend is not HOST:
        result = through_host("linalg.pinv", pinv, input, rcond, hermitian, atol=atol, rtol=rtol)
        return result if out is None else copy_to_out("pinv", result, out, True)
    try:
        result = _pinv(input, rcond, hermitian, atol=atol, rtol=rtol)
        return result if out is None else copy_to_out("pinv", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _pinv(input, rcond, hermitian, atol=atol, rtol=rtol)
    return result if out is None else copy_to_out("pinv", result, out, True)


def vander(x: Tensor, *, N: int | None = None) -> Tensor:
    """`vander` with rising powers, for each vector of a batch."""
    if type(x) not in PLAIN_TENSORS and takes_over(x, "vander", "x"):
        return redirect(vander, locals())
    if N is not None:
        if type(N) is not int:
            N = integer(N, "vander")
    try:
        return batched_vander(x, N=N)
    except MemoryError as error:
        make_room(error)
    return batched_vander(x, N=N)


def diagonal(A: Tensor, *, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """`diagonal`, by default of the last two dimensions."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "diagonal", "A"):
        return redirect(diagonal, locals())
    if type(offset) is not int:
        offset = integer(offset, "diagonal")
    if type(dim1) is not int:
        dim1 = integer(dim1, "diagonal")
    if type(dim2) is not int:
        dim2 = integer(dim2, "diagonal")
    try:
        return _diagonal(A, offset, dim1, dim2)
    except MemoryError as error:
        make_room(error)
    return last_diagonal(A, offset=offset, dim1=dim1, dim2=dim2)


__all__ = [
    "cholesky",
    "cholesky_ex",
    "cond",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "householder_product",
    "inv",
    "inv_ex",
    "ldl_factor",
    "ldl_factor_ex",
    "ldl_solve",
    "lstsq",
    "lu",
    "lu_factor",
    "lu_factor_ex",
    "lu_solve",
    "matmul",
    "matrix_exp",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "multi_dot",
    "norm",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "solve_ex",
    "solve_triangular",
    "svd",
    "svdvals",
    "tensorinv",
    "tensorsolve",
    "vander",
    "vecdot",
    "vector_norm",
]
