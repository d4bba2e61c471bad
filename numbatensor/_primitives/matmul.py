"""Matrix products: by a kernel if they are thin or not large, and otherwise by NumPy's BLAS."""

from typing import Any, NamedTuple

from .._backends.cpu.gemm.plan import cross, inner, thin, tiled
from .._backends.interface import Launch
from .._core import dtypes
from .._core.arguments import Ints
from .._core.broadcasting import broadcast_shape, broadcast_strides
from .._core.layout import Layout, row_major, strided
from .._core.reshaping import reshape
from .._core.tensor_types import TensorType
from .._tensor.types import HOST
from .errors import UnsupportedDtype, refuse_float8

_FEW_ROWS, _LARGE = range(7, 25), 1 << 16


class Exchanged(NamedTuple):
    """The transposes of both operands and of the result.

    Packing a large right operand takes as long as its product with a few rows. On the left, it is
    read as it lies.
    """

    left: Layout
    right: Layout
    result: Layout


def _suits_blas(layout: Layout) -> bool:
    """Whether each matrix is rows or columns of consecutive elements."""
    (rows, columns), (down, across) = (1, *layout.shape)[-2:], (1, *layout.strides)[-2:]
    if rows == 1 or columns == 1:
        return (down > 0 or rows == 1) and (across > 0 or columns == 1)
    return (across == 1 and down >= columns) or (down == 1 and across >= rows)


def matmul(op: str, ttype: TensorType, a: Layout, b: Layout) -> tuple[Any, ...]:
    """The product of the 16-bit floats is float32. The last part is the layout of a bias that the
    launch can add. If there is no launch, it is `Exchanged`, or else says how NumPy computes: the
    left operand as one matrix if its batch shares one right operand, and whether each operand must
    be copied first."""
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
        high, wide, length = shape[-3:]
        if 1 in (high, wide) and fine is ttype and (launch := inner(of, shape, left, right)):
            return launch, layout, fine, layout
        if launch := thin(of, shape, out, left, right):
            return launch, layout, fine, None
        is_lopsided = high in _FEW_ROWS and wide > 4 * high and b.numel > _LARGE
        if is_lopsided and len(shape) == 3 and right[-1] == 1:
            ours, theirs = strided((length, high), left[::-2]), strided((wide, length), right[1:])
            return None, layout, fine, Exchanged(theirs, ours, strided((high, wide), (1, high)))
        if not of._is_narrow and (launch := tiled(of, shape, left, right)):
            return launch, layout, fine, row_major(shape[-2:-1]) if b.ndim > 1 else None
    direct = is_view and _suits_blas(rows or a)
    if rows and not direct:
        rows = row_major(rows.shape)
    return None, layout, fine, (rows, not direct, not _suits_blas(b))


def _as_vectors(ttype: TensorType, a: Layout, b: Layout, dims: Ints) -> tuple[Ints, ...] | None:
    """The shape and both operands' strides, if they are valid and suit a kernel along `dims`."""
    is_wide = ttype.backend is HOST and ttype.dtype in (dtypes.float32, dtypes.float64)
    if not (is_wide and a.ndim == b.ndim > 0 and dims in ((-1,), (a.ndim - 1,))):
        return None
    if not (a.numel and b.numel and all(x == y or 1 in (x, y) for x, y in zip(a.shape, b.shape))):
        return None
    shape = tuple(map(max, a.shape, b.shape))
    return shape, broadcast_strides(a, shape), broadcast_strides(b, shape)


def summed(
    ttype: TensorType, a: Layout, b: Layout, dims: Ints, keepdim: bool
) -> tuple[Launch | None, Layout]:
    """`(a * b).sum(dims)`."""
    if not (found := _as_vectors(ttype, a, b, dims)):
        return None, a
    return inner(ttype.dtype, *found), row_major(found[0][:-1] + (1,) * bool(keepdim))


def crossed(ttype: TensorType, a: Layout, b: Layout, dim: int) -> tuple[Launch | None, Layout]:
    """Cross products, along a dimension that is known to have the size 3."""
    if not (found := _as_vectors(ttype, a, b, (dim,))):
        return None, a
    return cross(ttype.dtype, *found), row_major(found[0])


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
