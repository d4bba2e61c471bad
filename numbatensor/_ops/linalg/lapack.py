"""The adapter for NumPy's LAPACK, of which the decompositions are made, and the statuses' helpers.

No matrix may change the results of the others in its batch. So a failure is a status for each
matrix, as `_primitives/linalg.py` defines it, and only those with one are computed a second time.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.linalg import _umath_linalg

from ..._core import dtypes, formats
from ..._core.arguments import Array
from ..._core.layout import row_major
from ..._dispatch.copying import cast
from ..._dispatch.host import from_numpy, from_values, readable, values
from ..._dispatch.lapack import by_matrices, has_failures
from ..._dispatch.runner import run
from ..._primitives.linalg import DECLINED, check_operands, check_shape
from ..._primitives.spec import DECOMPOSITIONS, Spec
from ..._tensor.tensor import Tensor, host_array

ROUTINES: Any = _umath_linalg
"""What `np.linalg` calls. These give NaN for a matrix that fails, and go on with the batch."""


class LinAlgError(RuntimeError):
    """A matrix is singular or not positive definite, or a method did not converge on it."""


def spec_of(tensor: Tensor) -> Spec:
    return Spec(tensor._type, tensor._layout)


def check_matrices(name: str, A: Tensor, square: bool = False) -> None:
    check_shape(name, A._layout.shape, square)


def check_decomposable(name: str, A: Tensor, square: bool = False) -> None:
    """Raise unless LAPACK can take these matrices."""
    check_operands(name, spec_of(A), square=square)


def check_status(name: str, status: Tensor, fault: str) -> None:
    """Raise for the first matrix that failed. `fault` describes it, with `{}` for its status."""
    if has_failures(status):
        statuses = values(status).ravel()
        first = np.flatnonzero(statuses)[0]
        which = f"batch element {first}" if status.ndim else "the input matrix"
        raise LinAlgError(f"{name}(): {which} {fault.format(statuses[first])}")


def as_status(statuses: Array) -> Tensor:
    return from_values(statuses, row_major(statuses.shape), dtypes.int32)


def no_failures(A: Tensor) -> Tensor:
    """The status of matrices that have all succeeded."""
    return as_status(np.zeros(A._layout.shape[:-2], np.int32))


def first_zero_pivot(factors: Tensor) -> Tensor:
    """The status of triangular factors: the place, from 1, of the first 0 on each diagonal."""
    diagonals = readable(factors).diagonal(0, -2, -1)
    if np.count_nonzero(diagonals) == diagonals.size:
        return no_failures(factors)
    is_zero = diagonals == 0
    return as_status(np.where(is_zero.any(-1), is_zero.argmax(-1) + 1, 0))


def run_and_complete(primitive: Any, *operands: Tensor) -> tuple[Any, ...]:
    """Run a primitive, and then its decomposition on any matrices that the kernel declined."""
    results: tuple[Any, ...] = run(primitive, *operands)
    if has_failures(results[-1]) and (is_declined := values(results[-1]) == DECLINED).any():
        declined = [select_matrices(each, is_declined) for each in operands]
        for result, missing in zip(results, DECOMPOSITIONS[type(primitive)](primitive, *declined)):
            if result is not None:
                replace_matrices(result, is_declined, missing)
    return results


def in_double(A: Tensor) -> Tensor:
    """The matrices as float64 or complex128, so that a method of several steps rounds once."""
    return cast(A, dtypes.complex128 if A.dtype.is_complex else dtypes.float64)


def select_matrices(batch: Tensor, chosen: Array) -> Tensor:
    """A copy of the matrices that a mask or some indices choose, with one batch dimension."""
    return from_numpy(values(batch)[chosen])


def replace_matrices(batch: Tensor, chosen: Array, results: Tensor) -> None:
    """Write the results for the chosen matrices into the batch's, which nothing has read yet."""
    host_array(batch)[chosen] = values(cast(results, batch.dtype))


def lapack(name: str, function: Callable[..., Any], *matrices: Tensor) -> tuple[Tensor, ...]:
    """Each part of what a function of arrays gives, for valid operands of one batch shape.

    The function gets float64 or complex128, and its results return to the operands' precision.
    """
    if matrices[0].dtype.to_real() is dtypes.float32:
        function = partial(_call_in_double, function)
    try:
        results = by_matrices(function, *map(readable, matrices))
    except np.linalg.LinAlgError as error:
        raise LinAlgError(f"{name}(): {error}") from None
    return tuple([_copy_of(np.asarray(each)) for each in results])


def _copy_of(array: Array) -> Tensor:
    """A tensor with memory of its own, which unlike NumPy's can be resized and is not shared."""
    borrowed = from_numpy(array)
    return from_values(array, formats.like(borrowed._layout, None, ""), borrowed.dtype)


def _call_in_double(function: Callable[..., Any], *arrays: Array) -> tuple[Array, ...]:
    found = function(*[each.astype(np.promote_types(each.dtype, np.float64)) for each in arrays])
    singles = {"f": np.float32, "c": np.complex64}
    parts = found if isinstance(found, tuple) else (found,)
    return tuple([each.astype(singles.get(each.dtype.kind, each.dtype)) for each in parts])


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
