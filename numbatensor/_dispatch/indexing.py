"""Run gathers and scatters, and check the values of their indices."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any

from .._backends.cpu.indexing.gather_plan import flat_gather
from .._backends.cpu.indexing.scatter_plan import copy_and_scatter, index_checker
from .._core import dtypes
from .._core.arguments import Ints, wrap_dim
from .._core.layout import NUMBER
from .._core.tensor_types import same_device
from .._primitives import gather
from .._primitives import scatter as scatters
from .._primitives.errors import BadIndex
from .._primitives.legacy import Plan
from .._scalar.op import Op
from .._scalar.table import ADD_OFFSET
from .._tensor.tensor import Tensor, check_tensor, may_overlap, recorders, view_of
from .._tensor.types import HOST
from .access import check_writable
from .copying import apart, cast, cloned, copy_into
from .elementwise import apply_all
from .host import item, values
from .legacy import plan, produce
from .outputs import write_out


def all_below(index: Tensor, size: int) -> bool:
    """Whether every element of an int64 tensor is from 0 up to `size`."""
    layout = index._layout
    if not layout.numel:
        return True
    if layout.is_contiguous and index._type.backend is HOST:
        return index_checker()(layout.numel, index._address, size) != 0
    from .._scalar.reductions import MAX
    from .._tensor.tensor import assemble
    from .reducing import Reducer, reduced

    unsigned = assemble(index._storage, index._address, layout, index._type.siblings[dtypes.uint64])
    return bool(item(reduced(Reducer("amax", MAX), unsigned, None, False)) < size)


def check_range(op: str, index: Tensor, dim: int, size: int, negatives: bool) -> None:
    """Raise for an index out of range, naming it. It is slow: call it on suspicion."""
    indices = values(index)
    for value in (indices.min(), indices.max()) if indices.size else ():
        if not -size * negatives <= value < size:
            raise BadIndex(
                f"{op}(): index {value} is out of bounds for dimension {dim} with size {size}"
            )


def wrapped(op: str, index: Tensor, dim: int, size: int) -> Tensor:
    """Int64 indices that are all in range, and none negative."""
    if all_below(index, size):
        return index
    result = apply_all(ADD_OFFSET, None, 0, index, size, 1)
    if not all_below(result, size):
        check_range(op, index, dim, size, negatives=True)
    return result


def gathered(
    op: str, contract: Callable[..., Plan], input: Tensor, dim: int, index: Tensor, out: Any = None
) -> Tensor:
    """A gather whose indices may not be negative."""
    described = input._type, input._layout, index._type, index._layout
    launch, layout, ttype, bounds = plan(contract, dim, *described)
    if out is None:
        result = produce(launch, layout, ttype, input._address, index._address, bounds)
        if not (result._address and layout.numel):
            _check_indices(op, input, dim, index)
        if not result._address:
            raise RuntimeError(f"{op}(): the index tensor changed during the call")
        return result
    if check_tensor(out, op, "out")._type is not ttype:
        raise RuntimeError(f"{op}(): expected out to be {ttype}, got {out._type}")
    return write_out(out, layout, op, partial(_gather_into, op, contract, input, dim, index))


def _gather_into(
    op: str, contract: Any, input: Tensor, dim: int, index: Tensor, out: Tensor
) -> None:
    described = input._type, input._layout, index._type, index._layout
    launch, layout, _, bounds = plan(contract, dim, *described)
    # A GPU's indices are checked only by the kernel, which must not write before it knows.
    if (
        out._layout is not layout
        or out.is_cuda
        or may_overlap(out, input)
        or may_overlap(out, index)
    ):
        copy_into(out, gathered(op, contract, input, dim, index))
    else:
        _check_indices(op, input, dim, index)
        launch(layout.numel, out._address, input._address, index._address, bounds)


def _check_indices(op: str, input: Tensor, dim: int, index: Tensor) -> None:
    dim = wrap_dim(dim, input.ndim, op)
    check_range(op, index, dim, (input.shape or (1,))[dim], negatives=False)


def along(source: Tensor, dim: int, index: Tensor) -> Tensor:
    """Advanced indexing by one int64 index on the source's device."""
    given, layout, ttype = source._layout, index._layout, source._type
    if given.ndim == 1 < given.numel and layout.is_standard and ttype.backend is HOST:
        launch = flat_gather(ttype.width)  # loops over shrinking vectors need no plans
        bounds = gather.bounds(given.numel, given.strides[0] * ttype.width)
    else:
        launch, layout, ttype, bounds = plan(gather.along, dim, ttype, given, layout)
    result = produce(launch, layout, ttype, source._address, index._address, bounds)
    if result._address and (given.shape[dim] or not index._layout.numel):
        return result
    # The kernel refused the index. Negative values, which are rare, get a second try.
    positive = wrapped("index", index, dim, given.shape[dim])
    return along(source, dim, cloned(index) if positive is index else positive)


def across(source: Tensor, dims: Ints, indices: Sequence[Tensor]) -> Tensor:
    """Advanced indexing by several."""
    layouts = map(_layout_of, indices)
    offsets, size, shift, found = plan(gather.across, dims, source._type, source._layout, *layouts)
    (launch, layout, ttype, bounds), index = found, _as_one(offsets, indices)
    first = source._address + shift * ttype.width
    result = produce(launch, layout, ttype, first, index._address, bounds)
    if not result._address or (index._layout.numel and not size):
        raise _refusal(source, dims, indices)
    return result


_layout_of = attrgetter("_layout")


def _as_one(offsets: gather.Offsets, indices: Sequence[Tensor]) -> Tensor:
    """Several indices as one, which is negative where any is out of range."""
    start: Any
    (start, terms), so_far = offsets, None
    for (launch, layout, size, stride), index in zip(terms, indices):
        if layout is so_far:
            launch(layout.numel, start, start, index._address, size, stride)
        else:
            result = produce(launch, layout, index._type, start, index._address, size, stride)
            start, so_far = result._address, layout
    return result


def _refusal(source: Tensor, dims: Ints, indices: Sequence[Tensor]) -> Exception:
    for dim, index in zip(dims, indices):
        check_range("index", index, dim, source.shape[dim], negatives=True)
    return BadIndex("index(): an index tensor changed during the call")


def as_vector(
    target: Tensor, dims: Ints, indices: Sequence[Tensor]
) -> tuple[Tensor, int, Callable[[], Tensor], Ints]:
    """For a write through int64 indices: a view with one indexed dimension, which one that is, what
    gives the one checked index into it, and the shape of that."""
    check_writable(target, "index_put")
    described = target._type, target._layout, *map(_layout_of, indices)
    offsets, layout, shift, dim, picked = plan(gather.target, dims, *described)

    def index() -> Tensor:
        if offsets is None:
            return wrapped("index", indices[0], dim, layout.shape[dim])
        if not all_below(one := _as_one(offsets, indices), layout.shape[dim]):
            raise _refusal(target, dims, indices)
        return one

    return view_of(target, layout, shift), dim, index, picked


def scattered_copy(
    combine: Op, input: Tensor, dim: int, index: Tensor, source: Any
) -> Tensor | None:
    """A copy with a scatter along each of its rows, in one pass on the CPU.

    None if the operands are anything but contiguous rows, or are not valid.
    """
    ttype, layout, places = input._type, input._layout, index._layout
    if not (
        type(source) is Tensor
        and source._type is ttype
        and source._layout is places
        and index._type is ttype.siblings[dtypes.int64]
        and ttype.backend is HOST
        and layout.is_standard
        and places.is_standard
        and layout.ndim > 1
        and dim in (-1, layout.ndim - 1)
        and layout.shape[:-1] == places.shape[:-1]
        and not (recorders or ttype.dtype._is_narrow)
    ):
        return None
    operands = input._address, source._address, index._address, layout.shape[-1], places.shape[-1]
    result = produce(copy_and_scatter(combine, ttype.dtype), layout, ttype, *operands)
    return result if result._address else None


def scattered(
    op: str,
    geometry: scatters.Geometry,
    combine: Op,
    target: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor | bytes,
    vetted: bool = False,
    rehearsal: bool = False,
) -> Tensor:
    """Unless the caller has `vetted` the target and the indices, they are checked before anything
    is written. A `rehearsal` only checks."""
    ttype = target._type
    if index._type is not ttype.siblings[dtypes.int64]:
        same_device(op, (ttype, index._type))
        if index.dtype is not dtypes.int32 and index._layout.numel:
            raise BadIndex(f"{op}(): Expected dtype int32 or int64 for index, got {index.dtype}")
        index = cast(index, dtypes.int64)
    check_writable(target, op, may_overlap=vetted)
    index, layout, given = apart(index, target), NUMBER, source
    if isinstance(source, Tensor):
        if source._type is not ttype:
            same_device(op, (ttype, source._type))
            raise RuntimeError(f"{op}(): self is {ttype.dtype}, and the source is {source.dtype}")
        source = apart(source, target)
        layout, given = source._layout, source._address  # type: ignore[assignment]
    launch, count, size = plan(
        scatters.scatter, op, geometry, combine, dim, ttype, target._layout, index._layout, layout
    )
    if not (vetted or all_below(index, size)):
        check_range(op, index, dim, size, negatives=False)
    if not rehearsal:
        launch(count, target._address, given, index._address)
    return target
