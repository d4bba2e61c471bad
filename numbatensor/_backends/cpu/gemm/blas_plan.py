"""Products by `np.matmul`, which has BLAS for floats and complex numbers, and loops for integers.

BLAS's own threads spin for milliseconds after a call, on the cores that the next kernel needs. So a
product is cut into pieces, each of which BLAS computes on one thread of ours.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ...._primitives.spec import Spec
from ...common.product import Matrix, Product
from ...interface import Array, Launch
from ..runtime import blas_threads
from ..runtime.launcher import get_num_threads
from ..runtime.memory import address_space
from ..runtime.threads import share

_MULTIPLICATIONS_PER_THREAD = 1 << 22
"""A piece must have so many, to repay the waking of a thread."""
_MULTIPLICATIONS_PER_READ = 8
"""Reading an element of an operand costs as much as these."""


def in_blas_layout(matrix: Matrix, rows: int, columns: int) -> Spec:
    """An operand's spec if it is row-major or column-major, and otherwise that of a copy."""
    row_stride, column_stride = matrix.row_stride, matrix.column_stride
    if rows == 1 or columns == 1:
        suits = row_stride > 0 and column_stride > 0
    else:
        is_row_major = column_stride == 1 and row_stride >= columns
        suits = is_row_major or (row_stride == 1 and column_stride >= rows)
    return matrix.spec if suits else matrix.spec.contiguous()


def launch_blas(p: Product) -> Launch:
    """A product of any dtype that NumPy has."""
    a_at = _array_maker(p, p.a, p.m, p.k)
    b_at = _array_maker(p, p.b, p.k, p.n)
    out_shape = (*p.batch, p.m, p.n)
    out_slot, a_slot, b_slot = p.out.slot, p.a.spec.slot, p.b.spec.slot
    reads = p.a.spec.numel + p.b.spec.numel
    work = math.prod(p.batch) * p.m * p.n * p.k + _MULTIPLICATIONS_PER_READ * reads
    threads = min(work // _MULTIPLICATIONS_PER_THREAD, get_num_threads())

    def launch(count: int, *addresses: int) -> bool:
        a = _align(a_at(addresses[a_slot] - 1))  # `address_space` starts at 1
        b = _align(b_at(addresses[b_slot] - 1))
        out: Array = np.ndarray(out_shape, a.dtype, address_space, addresses[out_slot] - 1)
        if threads < 2 or not blas_threads.can_limit():
            blas_threads.call(1, _matmul, a, b, out)
        else:
            pieces = _pieces(a, b, out, threads)
            tasks = [partial(blas_threads.call_within, 1, _matmul, *each) for each in pieces]
            blas_threads.call(1, share, tasks, threads)
        return True

    return launch


def _array_maker(p: Product, matrix: Matrix, rows: int, columns: int) -> Any:
    """A function from an offset in `address_space` to the operand that lies there."""
    shape = (*p.batch, rows, columns)
    strides = (*matrix.batch_strides, matrix.row_stride, matrix.column_stride)
    steps = [stride * p.dtype.itemsize * (size > 1) for size, stride in zip(shape, strides)]
    of = p.dtype._numpy
    return lambda offset: np.ndarray(shape, of, address_space, offset, steps)


def _align(array: Array) -> Array:
    """Weights in a mapped file can start at any byte. NumPy would copy them ten times slower."""
    if array.flags.aligned:
        return array
    distinct = array[tuple([slice(None) if step else slice(1) for step in array.strides])]
    copy = distinct.view(f"V{array.itemsize}").copy("K").view(array.dtype)
    return np.broadcast_to(copy, array.shape)


@np.errstate(all="ignore")
def _matmul(a: Array, b: Array, out: Array) -> None:
    np.matmul(a, b, out)


def _pieces(a: Array, b: Array, out: Array, count: int) -> Iterator[tuple[Array, Array, Array]]:
    """Cut the batch if that is long, and otherwise the longer side, which is packed only once."""
    if count == 1 or out.size == 1:
        yield a, b, out
        return
    m_dim, n_dim = out.ndim - 2, out.ndim - 1
    even = [dim for dim, size in enumerate(out.shape[:-2]) if size % count == 0 or size > 8 * count]
    dim = even[0] if even else out.shape.index(max(out.shape))
    half = count // 2
    cut = max(out.shape[dim] * half // count, 1)
    for part, threads in ((slice(cut), half), (slice(cut, None), count - half)):
        key = (*[slice(None)] * dim, part)
        a_part = a if dim == n_dim else a[key]
        b_part = b if dim == m_dim else b[key]
        yield from _pieces(a_part, b_part, out[key], threads)
