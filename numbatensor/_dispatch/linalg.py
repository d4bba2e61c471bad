"""Run matrix products and decompositions, on the tensors' own memory."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._backends.cpu.runtime import blas
from .._core import dtypes
from .._core.arguments import Ints
from .._core.layout import Layout
from .._core.tensor_types import TensorType, same_dtype
from .._primitives.matmul import Exchanged, crossed, distances, matmul, summed
from .._tensor.tensor import Tensor, allocate, transient_array, view_of
from .._tensor.types import HOST, HOST_TYPES
from .copying import cast, cloned, in_rows
from .host import quietly, require_host
from .legacy import plan, produce


def product(op: str, a: Tensor, b: Tensor) -> Tensor:
    """`a @ b`, which for the 16-bit floats is float32."""
    if a._type is not b._type or a._type.backend is not HOST:
        require_host(op, a, b)
        same_dtype(op, a._type, b._type)
    launch, layout, ttype, how = plan(matmul, op, a._type, a._layout, b._layout)
    if launch:
        return produce(launch, layout, ttype, a._address, b._address, 0)
    if ttype is not a._type:
        return product(op, cast(a, dtypes.float32), cast(b, dtypes.float32))
    if type(how) is Exchanged:
        transpose = product(op, view_of(b, how.left), view_of(a, how.right))
        return view_of(in_rows(view_of(transpose, how.result)), layout)
    return _by_numpy(a, b, layout, ttype, *how)


def inner_products(a: Tensor, b: Tensor, dims: Ints, keepdim: bool) -> Tensor | None:
    """`(a * b).sum(dims)` of one type, if the vectors suit the kernel."""
    launch, layout = plan(summed, a._type, a._layout, b._layout, dims, keepdim)
    return launch and produce(launch, layout, a._type, a._address, b._address, 0)


def cross_products(a: Tensor, b: Tensor, dim: int) -> Tensor | None:
    launch, layout = plan(crossed, a._type, a._layout, b._layout, dim)
    return launch and produce(launch, layout, a._type, a._address, b._address)


def biased_product(op: str, a: Tensor, b: Tensor, bias: Tensor) -> Tensor | None:
    """`a @ b + bias` of one type on the host, if one launch can do that."""
    launch, layout, ttype, row = plan(matmul, op, a._type, a._layout, b._layout)
    if launch and row and bias._layout.shape == row.shape and bias._layout.is_contiguous:
        return produce(launch, layout, ttype, a._address, b._address, bias._address)
    return None


def euclidean_distances(a: Tensor, b: Tensor) -> Tensor | None:
    """From each row of `a` to each column of `b`, if those suit the kernel."""
    is_wide = b._layout.shape[-1] > 3 and a._layout.numel and b._layout.numel
    if not (is_wide and a._type is HOST_TYPES[dtypes.float32]):
        return None
    launch, layout = plan(distances, a._layout, b._layout)
    return launch and produce(launch, layout, a._type, a._address, b._address, 0)


def _by_numpy(
    a: Tensor, b: Tensor, layout: Layout, ttype: TensorType, rows: Any, copy_a: bool, copy_b: bool
) -> Tensor:
    a, b = in_rows(a) if copy_a else a, in_rows(b) if copy_b else b
    result = allocate(layout, ttype)
    left, right = _aligned(view_of(a, rows) if rows else a), _aligned(b)
    target = transient_array(result)
    if rows:
        target = target.reshape(rows.shape[:1] + b._layout.shape[1:])
    blas.matmul(partial(_quietly, np.matmul), transient_array(left), transient_array(right), target)
    return result


def _quietly(function: Callable[..., Any], *arrays: Any) -> Any:
    return quietly().run(function, *arrays)


def _aligned(tensor: Tensor) -> Tensor:
    """Weights in a mapped file can start at any byte. NumPy would copy them ten times slower."""
    return cloned(tensor) if tensor._address % tensor._type.dtype._numpy.alignment else tensor
