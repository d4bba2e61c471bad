"""The adapter for NumPy's LAPACK, which computes whatever the kernels do not take or decline.

No matrix may change the results of the others in its batch. So a failure is a *status* for each
matrix, as `by_kernel` gives it, and only the matrices with a status are computed a second time.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.linalg import _umath_linalg

from ..._core import dtypes, formats
from ..._core.arguments import Array
from ..._core.layout import row_major
from ..._core.tensor_types import same_dtype
from ..._dispatch.copying import cast
from ..._dispatch.host import from_numpy, holding, readable, require_host, values
from ..._dispatch.linalg import by_kernel, decomposed
from ..._primitives.errors import UnsupportedDtype
from ..._tensor.tensor import Tensor, host_array
from ..._tensor.types import HOST

Status = Array | None
"""LAPACK's `info` for each matrix of a batch. None stands for zeros."""
ROUTINES: Any = _umath_linalg
"""What `np.linalg` calls. These give NaN for a matrix that fails, and go on with the batch."""
REALS = dtypes.float32, dtypes.float64
"""The dtypes that the kernels take."""
_DTYPES = *REALS, *dtypes.COMPLEXES


class LinAlgError(RuntimeError):
    """A matrix is singular or not positive definite, or a method did not converge on it."""


def check_matrices(name: str, matrices: Tensor, square: bool = False) -> None:
    shape = matrices._layout.shape
    if len(shape) < 2 or (square and shape[-1] != shape[-2]):
        raise RuntimeError(
            f"{name}(): expected batches of {'square ' * square}matrices, "
            f"got the shape {list(matrices.shape)}"
        )


def check_decomposable(name: str, *matrices: Tensor, square: bool = False) -> None:
    """`square` is about the first operand."""
    first = matrices[0]
    for each in matrices:
        if each._type is not first._type or each._type.backend is not HOST:
            require_host(name, *matrices)
            same_dtype(name, first._type, each._type)
        check_matrices(name, each, square and each is first)
    if first._type.dtype not in _DTYPES:
        raise UnsupportedDtype(f"{name}() is not implemented for {first.dtype}; use .float()")


def check_status(name: str, status: Status, fault: str) -> None:
    """Raise for the first matrix that failed. `fault` describes it, with `{}` for its status."""
    if status is not None and status.any():
        first = np.flatnonzero(status)[0]
        which = f"batch element {first}" if status.ndim else "the input matrix"
        raise LinAlgError(f"{name}(): {which} {fault.format(status.flat[first])}")


def as_info(A: Tensor, status: Status) -> Tensor:
    """The statuses of some matrices, as the `_ex` functions give them."""
    if status is None:
        return A.new_zeros(A.shape[:-2], dtype=dtypes.int32)
    return holding(status, row_major(status.shape), dtypes.int32)


def in_double(A: Tensor) -> Tensor:
    """The matrices as float64 or complex128, so that a method of several steps rounds once."""
    return cast(A, dtypes.complex128 if A.dtype.is_complex else dtypes.float64)


def members(batch: Tensor, chosen: Array) -> Tensor:
    """A copy of the matrices that a mask or some indices choose, with one batch dimension."""
    return from_numpy(values(batch)[chosen])


def replace_members(batch: Tensor, chosen: Array, results: Tensor) -> None:
    """Write the results for `members` into those for the batch, which nothing has read yet."""
    host_array(batch)[chosen] = values(cast(results, batch.dtype))


def lapack(
    name: str, function: Callable[..., Any], *matrices: Tensor, square: bool = False
) -> tuple[Tensor, ...]:
    """Each part of what a function of arrays gives. The operands' batches have one shape.

    The function gets float64 or complex128, and its results return to the operands' precision.
    """
    check_decomposable(name, *matrices, square=square)
    if matrices[0].dtype.to_real() is dtypes.float32:
        function = partial(_call_in_double, function)
    try:
        results = decomposed(function, *map(readable, matrices))
    except np.linalg.LinAlgError as error:
        raise LinAlgError(f"{name}(): {error}") from None
    return tuple([_copy_of(np.asarray(each)) for each in results])


def _copy_of(array: Array) -> Tensor:
    """A tensor on NumPy's memory could not be resized, and would count as shared by `compile`."""
    borrowed = from_numpy(array)
    return holding(array, formats.like(borrowed._layout, None, ""), borrowed.dtype)


def _call_in_double(function: Callable[..., Any], *arrays: Array) -> tuple[Array, ...]:
    found = function(*[each.astype(np.promote_types(each.dtype, np.float64)) for each in arrays])
    singles = {"f": np.float32, "c": np.complex64}
    parts = found if isinstance(found, tuple) else (found,)
    return tuple([each.astype(singles.get(each.dtype.kind, each.dtype)) for each in parts])


def by_kernel_or(
    fallback: Callable[[Tensor], tuple[Tensor, ...]], method: str, A: Tensor, setting: Any = 0
) -> tuple[Tensor, ...]:
    """A kernel's results, with the fallback's for any matrix that it does not take or declines."""
    found = by_kernel(method, A, None, setting)
    if found is None:
        return fallback(A)
    if found[-1] is not None:
        is_declined = found[-1] != 0
        for part, results in zip(found[:-1], fallback(members(A, is_declined))):
            replace_members(part, is_declined, results)
    return found[:-1]


def are_finite(a: Array) -> Array:
    """For each matrix, whether LAPACK can scale it. Its iterations may never end on any other."""
    return np.asarray(np.isfinite(abs(a) if a.dtype.kind == "c" else a).all((-2, -1)))


def error_unless_finite(function: Callable[[Array], Any], a: Array) -> Any:
    """Call one of NumPy's decompositions, unless a matrix is not finite."""
    if not are_finite(a).all():
        raise np.linalg.LinAlgError("the input has non-finite values; replace them first")
    return function(a)


def nan_unless_finite(function: Callable[[Array], Any], a: Array) -> Any:
    """Call one of LAPACK's iterations. Each result of a matrix that is not finite is NaN."""
    is_finite = are_finite(a)
    if is_finite.all():
        return function(a)
    found = function(np.where(is_finite[..., None, None], a, 0))
    for part in found if isinstance(found, tuple) else (found,):
        part[~is_finite] = np.nan
    return found
