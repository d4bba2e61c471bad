"""Write to the places that an index gives: `scatter` and the `index_*` family."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from .._backends.interface import Launch
from .._core import dtypes, formats
from .._core.arguments import Ints, integer, wrap_dim
from .._core.layout import CACHE_SIZE, Layout
from .._core.numbers import UNPACKERS, Number, pack_checked
from .._dispatch.copying import clone, copy_
from .._dispatch.indices import all_below, check_range, wrapped
from .._dispatch.outputs import check_writable
from .._dispatch.recipes import skip
from .._dispatch.results import copy_to_out
from .._planner import nest as planner
from .._scalar import table
from .._scalar.op import Op
from .._tensor.tensor import Tensor, check_tensor, may_overlap
from .._tensor.types import TensorType, same_device
from .arithmetic import scaled
from .conversion import cast, convert, cpu
from .factories import number
from .gathering import index_select
from .sorting import unique

__all__ = ["index_add", "index_copy", "index_fill", "scatter", "scatter_add"]

Placement = tuple[Ints, Ints, Ints]
"""The shape of what is written, and the strides over it of the source and of the index."""
Geometry = Callable[[str, Ints, int, Layout, Layout | None], Placement]
"""From the target's shape, the dimension, the index and the source, which is None for a number."""

_COMBINERS = {None: table.COPY, "add": table.ADD, "multiply": table.MUL}


def _by_element(op: str, target: Ints, dim: int, index: Layout, source: Layout | None) -> Placement:
    shape = index.shape or (1,)
    given = shape if source is None else source.shape or (1,)
    if index.numel and not (
        len(shape) == len(target) == len(given)
        and all(a <= b for a, b in zip(shape, given))
        and all(a <= b or k == dim for k, (a, b) in enumerate(zip(shape, target)))
    ):
        raise RuntimeError(
            f"{op}(): Expected index {list(index.shape)} to have the dimensions of self "
            f"{list(target)}, and to be no larger than src {list(given)} or, apart from "
            f"dimension {dim}, than self"
        )
    still = (0,) * len(shape)
    return shape, (source and source.strides) or still, index.strides or still


def by_slice(op: str, target: Ints, dim: int, index: Layout, source: Layout | None) -> Placement:
    shape, still = (*target[:dim], index.numel, *target[dim + 1 :]), (0,) * len(target)
    if index.ndim > 1:
        raise _Mismatch(f"{op}(): Index is supposed to be a vector, got {list(index.shape)}")
    if source is not None and (source.shape or (1,)) != shape:
        raise _Mismatch(
            f"{op}(): for {index.numel} indices into dimension {dim} of {list(target)}, the "
            f"source must have the shape {list(shape)}, got {list(source.shape)}"
        )
    along = still[:dim] + (index.strides or (0,)) + still[dim + 1 :]
    return shape, (source and source.strides) or still, along


class _Mismatch(IndexError, RuntimeError):
    """PyTorch raises one or the other, depending on the operation."""


@lru_cache(CACHE_SIZE)
def _recipe(
    op: str,
    geometry: Geometry,
    combine: Op,
    target: Layout,
    ttype: TensorType,
    dim: int,
    index: Layout,
    source: Layout | None,
) -> tuple[Launch, int, int, bool]:
    """The launch, the number of elements that it writes, the indexed dimension's size, and whether
    it could accumulate in 16 bits."""
    dim = wrap_dim(dim, target.ndim, op)
    sizes, steps = target.shape or (1,), target.strides or (1,)
    shape, source_strides, index_strides = geometry(op, sizes, dim, index, source)
    count = math.prod(shape)
    if not count:
        return skip, 0, sizes[dim], False
    strides = (*steps[:dim], 0, *steps[dim + 1 :]), source_strides, index_strides
    plan = planner.merge(shape, 1 << dim, steps, *strides)
    launch = ttype.backend.prepare_scatter(combine, ttype.dtype, plan, sizes[dim], steps[dim])
    narrow = combine is not table.COPY and ttype.dtype in dtypes.HALVES and shape[dim] > 1
    return launch, count, sizes[dim], narrow


def put(
    op: str,
    geometry: Geometry,
    combine: Op,
    target: Tensor,
    dim: int,
    index: Tensor,
    source: Any,
    vetted: bool = False,
) -> Tensor:
    """`source` is a tensor or a number. Unless the caller has `vetted` the target and the indices,
    they are checked before anything is written."""
    ttype, dim = target._type, dim if type(dim) is int else integer(dim, op)
    if check_tensor(index, op, "index")._type is not ttype.siblings[dtypes.int64]:
        index = _as_int64(op, index, ttype)
    check_writable(target, op, may_overlap=vetted)
    index = clone(index) if may_overlap(target, index) else index
    if isinstance(source, Tensor):
        if source._type is not ttype:
            same_device(op, (ttype, source._type))
            raise RuntimeError(f"{op}(): self is {ttype.dtype}, and the source is {source.dtype}")
        source = clone(source) if may_overlap(target, source) else source
        layout, values = source._layout, source._address
    else:
        layout, values = None, pack_checked(op, number(op, source), ttype.dtype)
    described = target._layout, ttype, dim, index._layout, layout
    launch, count, size, narrow = _recipe(op, geometry, combine, *described)
    if not (vetted or all_below(index, size)):
        check_range(op, index, dim, size, negatives=False)
    if narrow:
        wide = cast(source, dtypes.float32) if layout else UNPACKERS[ttype.dtype](values)
        _put_in_float32(
            op, geometry, combine, target if target.ndim else target[None], dim, index, wide
        )
    else:
        launch(count, target._address, values, index._address)
    return target


def _put_in_float32(
    op: str, geometry: Geometry, combine: Op, target: Tensor, dim: int, index: Tensor, source: Any
) -> None:
    """Accumulate in a wider copy and round once. Of a large target, only the slices named."""
    if target.shape[dim] <= index.numel() and formats.is_dense(target._layout):
        wide = cast(target, dtypes.float32)
        copy_(target, put(op, geometry, combine, wide, dim, index, source, vetted=True))
        return
    named, index = (convert(each, index._type) for each in unique(cpu(index), return_inverse=True))
    wide = cast(index_select(target, dim, named), dtypes.float32)
    put(op, geometry, combine, wide, dim, index, source, vetted=True)
    put(op, by_slice, table.COPY, target, dim, named, cast(wide, target.dtype), vetted=True)


def _as_int64(op: str, index: Tensor, ttype: TensorType) -> Tensor:
    same_device(op, (ttype, index._type))
    if index.dtype is not dtypes.int32 and index.numel():
        raise _Mismatch(f"{op}(): Expected dtype int32 or int64 for index, got {index.dtype}")
    return cast(index, dtypes.int64)


def scatter_(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor | Number | None = None,
    *,
    value: Number | None = None,
    reduce: str | None = None,
) -> Tensor:
    """`scatter`, in place."""
    if reduce not in _COMBINERS:
        raise RuntimeError(f"scatter(): reduce must be 'add' or 'multiply', got {reduce!r}")
    if (src is None) is (value is None):
        raise TypeError("scatter(): expected either src or value")
    source = value if src is None else src
    return put("scatter", _by_element, _COMBINERS[reduce], input, dim, index, source)


def scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor | Number | None = None,
    *,
    value: Number | None = None,
    reduce: str | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """The reverse of `gather`: a copy in which, with `dim=1`, `[i, index[i, j]]` is `src[i, j]`."""
    result = scatter_(clone(input), dim, index, src, value=value, reduce=reduce)
    return copy_to_out("scatter", result, out)


def scatter_add_(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """`scatter_add`, in place."""
    source = check_tensor(src, "scatter_add", "src")
    return put("scatter_add", _by_element, table.ADD, input, dim, index, source)


def scatter_add(
    input: Tensor, dim: int, index: Tensor, src: Tensor, *, out: Tensor | None = None
) -> Tensor:
    """As `scatter`, but each element is added to what is at its place."""
    return copy_to_out("scatter_add", scatter_add_(clone(input), dim, index, src), out)


def index_add_(
    input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Number = 1
) -> Tensor:
    """`index_add`, in place."""
    source = scaled("index_add", check_tensor(source, "index_add", "source"), alpha)
    return put("index_add", by_slice, table.ADD, input, dim, index, source)


def index_add(
    input: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    *,
    alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:
    """A copy with each slice of `alpha * source` added to the slice that `index` names."""
    return copy_to_out("index_add", index_add_(clone(input), dim, index, source, alpha=alpha), out)


def index_copy_(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    """`index_copy`, in place."""
    source = check_tensor(source, "index_copy", "source")
    return put("index_copy", by_slice, table.COPY, input, dim, index, source)


def index_copy(
    input: Tensor, dim: int, index: Tensor, source: Tensor, *, out: Tensor | None = None
) -> Tensor:
    """A copy with each slice of `source` in place of the slice that `index` names."""
    return copy_to_out("index_copy", index_copy_(clone(input), dim, index, source), out)


def index_fill_(input: Tensor, dim: int, index: Tensor, value: Tensor | Number) -> Tensor:
    """`index_fill`, in place."""
    op = "index_fill"
    if isinstance(value, Tensor) and value.ndim:
        raise RuntimeError(f"{op}() only supports a 0-d value tensor, got {value.shape}")
    size = (input.shape or (1,))[wrap_dim(integer(dim, op), input.ndim, op)]
    if check_tensor(index, op, "index").dtype is dtypes.int64:
        index = wrapped(op, index, dim, size)
    return put(op, by_slice, table.COPY, input, dim, index, number(op, value))


def index_fill(input: Tensor, dim: int, index: Tensor, value: Tensor | Number) -> Tensor:
    """A copy with one value in the slices that `index` names. It may count from the end."""
    return index_fill_(clone(input), dim, index, value)
