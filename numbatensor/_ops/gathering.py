"""`gather` and `index_select`."""

import struct
from functools import lru_cache, partial
from typing import NamedTuple

from .._backends.interface import Launch
from .._core import dtypes
from .._core.arguments import Ints, integer, wrap_dim
from .._core.layout import CACHE_SIZE, Layout, row_major
from .._dispatch.copying import copy_
from .._dispatch.indices import check_range
from .._dispatch.outputs import produce, write_out
from .._dispatch.recipes import skip
from .._planner import nest as planner
from .._tensor.tensor import Tensor, check_tensor, may_overlap
from .._tensor.types import TensorType, same_device

__all__ = ["gather", "index_select"]


class Selection(NamedTuple):
    """The result's shape, and the strides over it of the source and of the index."""

    shape: Ints
    source: Ints
    indices: Ints


def _gather(source: Layout, dim: int, index: Layout) -> Selection:
    if not index.numel:
        return Selection(index.shape, (), ())
    shape = source.shape or (1,)
    if len(shape) != max(index.ndim, 1):
        raise RuntimeError(
            "gather(): Index tensor must have the same number of dimensions as input tensor, "
            f"got shapes {list(index.shape)} and {list(source.shape)}"
        )
    for other, size in enumerate(index.shape):
        if size > shape[other] and other != dim:
            raise RuntimeError(
                f"gather(): Size does not match at dimension {other}: expected index "
                f"{list(index.shape)} to be no larger than input {list(shape)} apart from {dim}"
            )
    strides = source.strides[:dim] + (0,) + source.strides[dim + 1 :]
    return Selection(index.shape, strides[: index.ndim], index.strides)


def _index_select(source: Layout, dim: int, index: Layout) -> Selection:
    if index.ndim > 1:
        raise IndexError(f"index_select(): Index is supposed to be a vector, got {index.shape}")
    if not source.ndim:
        if index.numel != 1:
            raise RuntimeError(f"index_select(): a 0-d tensor takes 1 index, got {index.numel}")
        return Selection((), (), ())
    shape, strides, after = source.shape, source.strides, dim + 1
    return Selection(
        shape[:dim] + (index.numel,) + shape[after:],
        strides[:dim] + (0,) + strides[after:],
        (0,) * dim + (index.strides or (0,)) + (0,) * (source.ndim - after),
    )


@lru_cache(CACHE_SIZE)
def _recipe(
    op: str,
    source: Layout,
    ttype: TensorType,
    dim: int,
    index: Layout,
    index_type: TensorType,
    out: Layout | None,
) -> tuple[Launch, Layout, bytes]:
    dim = wrap_dim(dim, source.ndim, op)
    if ttype.backend is not index_type.backend:
        same_device(op, (ttype, index_type))
    selection = (_gather if op == "gather" else _index_select)(source, dim, index)
    if index_type.dtype not in (dtypes.int64, dtypes.int32) and (index.numel or op != "gather"):
        raise RuntimeError(
            f"{op}(): Expected dtype int32 or int64 for index, got {index_type.dtype}"
        )
    layout = out or row_major(selection.shape)
    if not layout.numel:
        return skip, layout, b""
    steps = planner.merge(selection.shape, None, layout, selection.source, selection.indices)
    size = source.shape[dim] if source.ndim else 1
    bounds = struct.pack("2q", size, source.strides[dim] * ttype.width if size > 1 else 0)
    return ttype.backend.prepare_gather(ttype.width, index_type.width, steps), layout, bounds


def _check_indices(op: str, source: Layout, dim: int, index: Tensor) -> None:
    """The kernel checks as it goes; this says what was wrong, or checks before it may write."""
    dim = wrap_dim(dim, source.ndim, op)
    size = source.shape[dim] if source.ndim else 1
    check_range(op, index, dim, size, negatives=False)


def _take(op: str, input: Tensor, dim: int, index: Tensor, out: Tensor | None) -> Tensor:
    if type(input) is not Tensor or type(index) is not Tensor or type(dim) is not int:
        input, dim, index = (
            check_tensor(input, op),
            integer(dim, op),
            check_tensor(index, op, "index"),
        )
    source, ttype = input._layout, input._type
    launch, layout, bounds = _recipe(op, source, ttype, dim, index._layout, index._type, None)
    if out is not None:
        if check_tensor(out, op, "out")._type is not ttype:
            raise RuntimeError(f"{op}(): expected out to be {ttype}, got {out._type}")
        return write_out(out, layout, op, partial(_take_into, op, input, dim, index))

    result = produce(launch, layout, ttype, input._address, index._address, bounds)
    failed = not result._address  # which is how a launch reports a bad index
    if failed or not layout.numel:
        _check_indices(op, source, dim, index)
    if failed:
        raise RuntimeError(f"{op}(): the index tensor changed during the call")
    return result


def _take_into(op: str, input: Tensor, dim: int, index: Tensor, out: Tensor) -> None:
    # A GPU's indices are checked only by the kernel, which must not write to `out` before it knows.
    if out.is_cuda or may_overlap(out, input) or may_overlap(out, index):
        copy_(out, _take(op, input, dim, index, None))
    else:
        _check_indices(op, input._layout, dim, index)
        described = input._layout, input._type, dim, index._layout, index._type
        launch, layout, bounds = _recipe(op, *described, out._layout)
        launch(layout.numel, out._address, input._address, index._address, bounds)


def gather(
    input: Tensor, dim: int, index: Tensor, *, sparse_grad: bool = False, out: Tensor | None = None
) -> Tensor:
    """For each element of `index`, the element of `input` at its place, but for `dim`.

    In two dimensions with `dim=1`, `result[i, j]` is `input[i, index[i, j]]`.
    """
    return _take("gather", input, dim, index, out)


def index_select(input: Tensor, dim: int, index: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The slices of `input` along `dim` at the positions in a 1-d `index`."""
    return _take("index_select", input, dim, index, out)
