"""Run matrix decompositions, on the tensors' own memory."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._backends.cpu.runtime import blas
from .._core.arguments import Array
from .._primitives.matrices import matrices
from .._tensor.tensor import Tensor, allocate
from .host import quietly
from .legacy import plan, produce


def by_kernel(method: str, a: Tensor, b: Tensor | None = None, setting: Any = 0) -> Any:
    """A method's one or two results on each matrix, and last the matrices' statuses.

    Those are None if all are 0, and otherwise an array in the batch's shape. A positive status is
    LAPACK's `info`. A negative one says that the kernel declined the matrix, and left its results
    unwritten. Without `b`, a system gives inverses.

    The whole is None if the operands are invalid or do not suit the kernel.
    """
    if b is None:
        found, right = plan(matrices, method, a._type, a._layout, None), 0
    else:
        found = (
            plan(matrices, method, a._type, a._layout, b._layout) if a._type is b._type else None
        )
        right = b._address
    if not found:
        return None
    launch, layout, ttype, second, batch = found
    statuses = bytearray(4 + 4 * batch.numel)  # int32s, after one that says whether any is set
    fourth = allocate(*second) if second else setting
    address = fourth._address if isinstance(fourth, Tensor) else fourth
    result = produce(launch, layout, ttype, a._address, right, address, statuses)
    status = np.ndarray(batch.shape, np.int32, statuses, 4) if statuses[0] else None
    return (result, fourth, status) if second else (result, status)


def decomposed(function: Callable[..., Any], *batches: Array) -> tuple[Array, ...]:
    """Each part of what a function gives that calls LAPACK on each matrix of some batches."""
    return blas.over_matrices(partial(_quietly, function), *batches)


def _quietly(function: Callable[..., Any], *arrays: Any) -> Any:
    return quietly().run(function, *arrays)
