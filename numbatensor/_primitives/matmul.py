"""Matrix products: by a kernel if they are thin or not large, and otherwise by NumPy's BLAS."""

from typing import Any

from .._backends.cpu.launches.matmul import thin, tiled
from .._backends.interface import Launch
from .._core import dtypes
from .._core.arguments import Ints
from .._core.broadcasting import broadcast_shape, broadcast_strides
from .._core.layout import Layout, row_major
from .._core.reshaping import reshape
from .._tensor.types import TensorType
from .plans import UnsupportedDtype, refuse_float8


def _suits_blas(layout: Layout) -> bool:
    """Whether each matrix is rows or columns of consecutive elements."""
    (rows, columns), (down, across) = (1, *layout.shape)[-2:], (1, *layout.strides)[-2:]
    if rows == 1 or columns == 1:
        return (down > 0 or rows == 1) and (across > 0 or columns == 1)
    return (across == 1 and down >= columns) or (down == 1 and across >= rows)


def matmul(op: str, ttype: TensorType, a: Layout, b: Layout) -> tuple[Any, ...]:
    """The product of the 16-bit floats is float32. The last part is the layout of a bias that the
    launch can add. If there is no launch, it says how NumPy computes: the left operand as one
    matrix if its batch shares one right operand, and whether each operand must be copied first."""
    if not (a.ndim and b.ndim):
        raise RuntimeError(
            f"{op}(): both arguments need to be at least 1D, got {a.ndim}D and {b.ndim}D"
        )
    if a.shape[-1] != b.shape[-2 if b.ndim > 1 else -1]:
        raise RuntimeError(
            f"{op}(): mat1 and mat2 shapes cannot be multiplied "
            f"({'x'.join(map(str, a.shape))} and {'x'.join(map(str, b.shape))})"
        )
    of, batch = ttype.dtype, a.shape[:-2] or b.shape[:-2]
    if of is dtypes.bool_ or of in dtypes.WIDE_UNSIGNED:
        raise UnsupportedDtype(f"{op}() is not implemented for {of}")
    if b.ndim != 2:  # PyTorch has only `mm` for them
        refuse_float8(op, of)
    if a.ndim > 2 < b.ndim and a.shape[:-2] != b.shape[:-2]:
        batch = broadcast_shape([row_major(a.shape[:-2]), row_major(b.shape[:-2])], op)
    layout = row_major(batch + a.shape[-2:-1] + (b.shape[-1:] if b.ndim > 1 else ()))
    rows, is_view, fine = None, True, ttype.siblings[of._opmath]
    if a.ndim > 2 and b.ndim <= 2 and a.numel:
        rows = reshape(a, (-1, a.shape[-1]))
        is_view, rows = rows is not None, rows or row_major((a.numel // a.shape[-1], a.shape[-1]))
    has_kernel = of in dtypes.FLOATS and layout.numel and a.numel and is_view
    if has_kernel:
        shape, out, left, right = _strides(() if rows else batch, rows or a, b)
        if launch := thin(of, shape, out, left, right):
            return launch, layout, fine, None
        if not of._is_narrow and (launch := tiled(of, shape, left, right)):
            return launch, layout, fine, row_major(shape[-2:-1]) if b.ndim > 1 else None
    direct = is_view and _suits_blas(rows or a)
    if rows and not direct:
        rows = row_major(rows.shape)
    return None, layout, fine, (rows, not direct, not _suits_blas(b))


def distances(a: Layout, b: Layout) -> tuple[Launch | None, Layout]:
    """From each row of some float32 matrices to each column of others, which are not empty."""
    batch = broadcast_shape([row_major(a.shape[:-2]), row_major(b.shape[:-2])], "cdist")
    shape, _, left, right = _strides(batch, a, b)
    return tiled(dtypes.float32, shape, left, right, True), row_major(shape[:-1])


def _strides(batch: Ints, a: Layout, b: Layout) -> tuple[Ints, ...]:
    """The shape (*batch, rows, columns, length), and the result's and operands' strides over it."""
    rows, length = a.shape[-2] if a.ndim > 1 else 1, a.shape[-1]
    down, along = a.strides[-2] if a.ndim > 1 else length * a.strides[-1], a.strides[-1]
    columns, (step, across) = b.shape[-1], b.strides[-2:] if b.ndim > 1 else (b.strides[0], 1)
    columns = columns if b.ndim > 1 else 1
    out, left, right = batch, batch, batch
    if batch:
        out = row_major((*batch, rows, columns)).strides[:-2]
        left = broadcast_strides(a, batch + ((1,) + a.shape)[-2:])[:-2]
        right = broadcast_strides(b, batch + ((1,) + b.shape)[-2:])[:-2]
    strides = out + (columns, 1, 0), left + (down, 0, along), right + (0, across, step)
    return (*batch, rows, columns, length), *strides
