"""Write to the places that an index gives: `scatter` and the `index_*` family."""

from typing import Any

from ..._core import caches, dtypes, formats
from ..._core.arguments import wrap_dim
from ..._core.layout import NUMBER
from ..._core.numbers import UNPACKERS, Number, pack_checked
from ..._core.tensor_types import same_device, same_dtype
from ..._dispatch.access import check_writable
from ..._dispatch.copying import apart, cast, clone_of, convert, copy_into, in_rows, on_host
from ..._dispatch.host import number
from ..._dispatch.movement import may_fuse
from ..._dispatch.producing import empty
from ..._dispatch.runner import run_flat, run_into
from ..._primitives.errors import BadIndex, UnsupportedDtype, UnusableValue, refuse_float8
from ..._primitives.indexing.scatter import CopyAndScatter, Scatter, ScatterElements, ScatterSlices
from ..._primitives.spec import Spec, decomposes
from ..._scalar.reductions import MAX, MIN, PROD, SUM
from ..._scalar.table import COPY, INEXACT
from ..._tensor.tensor import Tensor
from ..declaration import method, op
from ..elementwise.arithmetic import ADD, MUL, scaled
from ..elementwise.rounding import MAXIMUM, MINIMUM
from .bounds import all_below, check_range, wrap_indices

_COMBINERS = {None: COPY, "add": ADD, "multiply": MUL}
_REDUCTIONS = {
    "sum": (ADD, SUM),
    "mean": (ADD, SUM),
    "prod": (MUL, PROD),
    "amax": (MAXIMUM, MAX),
    "amin": (MINIMUM, MIN),
}
# Finding a primitive again is quicker than making it.
_by_element = caches.small(ScatterElements)
by_slice = caches.small(ScatterSlices)
_COPY_AND_OVERWRITE = CopyAndScatter("scatter", COPY)
_COPY_AND_ADD = CopyAndScatter("scatter_add", ADD)


def put(
    scatter: Scatter, target: Tensor, index: Tensor, source: Any, is_vetted: bool = False
) -> Tensor:
    """Scatter a tensor or a number into a target.

    Unless the caller has vetted the target and the indices, they are checked before any write.
    """
    of = target._type.dtype
    combines = scatter.combine is not COPY
    if combines:
        refuse_float8(scatter.op, of)
    if not isinstance(source, Tensor):
        source = pack_checked(scatter.op, number(source, scatter.op), of)
    index, source = _checked_operands(scatter, target, index, source, is_vetted)
    if combines and of._opmath is not of and index._layout.numel > 1:
        return _put_widened(scatter, target, index, source)
    return run_into(scatter, target, source, index)


def _checked_operands(
    scatter: Scatter, target: Tensor, index: Tensor, source: Any, is_vetted: bool
) -> tuple[Tensor, Any]:
    """The index as int64, and the source. Neither shares memory with the target."""
    name, dim = scatter.op, scatter.dim
    ttype = target._type
    if index._type is not ttype.siblings[dtypes.int64]:
        same_device(name, (ttype, index._type))
        if index.dtype is not dtypes.int32 and index._layout.numel:
            raise BadIndex(f"{name}(): Expected dtype int32 or int64 for index, got {index.dtype}")
        index = cast(index, dtypes.int64)
    check_writable(target, name, is_vetted)
    index = apart(index, target)
    if isinstance(source, Tensor):
        if source._type is not ttype:
            same_device(name, (ttype, source._type))
            raise RuntimeError(f"{name}(): self is {ttype.dtype}, and the source is {source.dtype}")
        source = apart(source, target)
    if not is_vetted:
        shape = target._layout.shape or (1,)
        try:
            is_in_range = all_below(index, shape[dim])
        except IndexError:  # there is no such dimension
            is_in_range = False
        if not is_in_range:
            _check_shapes(scatter, target, index, source)
            check_range(name, index, dim, shape[dim], negatives=False)
    return index, source


def _check_shapes(scatter: Scatter, target: Tensor, index: Tensor, source: Any) -> None:
    """Raise what `run_into` would, and write nothing."""
    source_layout = source._layout if isinstance(source, Tensor) else NUMBER
    ttype = target._type
    scatter.check(
        Spec(ttype, target._layout), Spec(ttype, source_layout), Spec(index._type, index._layout)
    )


def _put_widened(scatter: Scatter, target: Tensor, index: Tensor, source: Any) -> Tensor:
    """The 16-bit floats accumulate in a wider copy, and are rounded once.

    The copy of a large target holds only the slices that the index names.
    """
    _check_shapes(scatter, target, index, source)
    of = target.dtype
    dim = scatter.dim
    values = cast(source, of._opmath) if isinstance(source, Tensor) else UNPACKERS[of](source)
    whole = target if target.ndim else target[None]
    if whole.shape[dim] <= index.numel() and formats.is_dense(whole._layout):
        copy_into(whole, put(scatter, cast(whole, of._opmath), index, values, is_vetted=True))
        return target
    named, index = (convert(x, index._type) for x in on_host(index).unique(return_inverse=True))
    wide = put(scatter, cast(whole.index_select(dim, named), of._opmath), index, values, True)
    put(by_slice(scatter.op, COPY, dim), whole, named, cast(wide, of), is_vetted=True)
    return target


def _put_in_copy(
    primitive: CopyAndScatter, input: Tensor, dim: int, index: Tensor, source: Any
) -> Tensor:
    """A scatter into a copy. If it runs along contiguous rows, the two are one pass."""
    ttype, layout, places = input._type, input._layout, index._layout
    if (
        isinstance(source, Tensor)
        and source._type is ttype
        and source._layout is places
        and index._type is ttype.siblings[dtypes.int64]
        and layout.is_standard
        and places.is_standard
        and layout.ndim > 1
        and dim in (-1, layout.ndim - 1)
        and layout.shape[:-1] == places.shape[:-1]
        and not may_fuse((input,))
    ):
        out = empty(layout, ttype)
        try:
            return run_flat(
                primitive, out, input, source, index, layout.shape[-1], places.shape[-1]
            )
        except UnusableValue:
            pass  # `put` says which index it was
    return put(_by_element(primitive.op, primitive.combine, dim), clone_of(input), index, source)


@decomposes(CopyAndScatter)
def _copy_then_scatter(
    primitive: CopyAndScatter, out: Tensor, input: Tensor, source: Tensor, index: Tensor, *_: int
) -> Tensor:
    if not all_below(index, out._layout.shape[-1]):
        raise UnusableValue("an index is out of range")
    scatter = _by_element(primitive.op, primitive.combine, -1)
    return put(scatter, copy_into(out, input), index, source, is_vetted=True)


@op(out="copy")
def scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor | Number | None = None,
    *,
    value: Number | Tensor | None = None,
    reduce: str | None = None,
) -> Tensor:
    """The reverse of `gather`: a copy in which, with `dim=1`, `[i, index[i, j]]` is `src[i, j]`."""
    if src is not None and value is None and reduce is None:
        return _put_in_copy(_COPY_AND_OVERWRITE, input, dim, index, src)
    return scatter_(clone_of(input), dim, index, src, value=value, reduce=reduce)


@method
def scatter_(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor | Number | None = None,
    *,
    value: Number | Tensor | None = None,
    reduce: str | None = None,
) -> Tensor:
    """`scatter`, in place."""
    if reduce not in _COMBINERS:
        raise RuntimeError(f"scatter(): reduce must be 'add' or 'multiply', got {reduce!r}")
    if (src is None) is (value is None):
        raise TypeError("scatter(): expected either src or value")
    source = value if src is None else src
    return put(_by_element("scatter", _COMBINERS[reduce], dim), input, index, source)


@op(out="copy")
def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """As `scatter`, but each element is added to what is at its place."""
    return _put_in_copy(_COPY_AND_ADD, input, dim, index, src)


@method
def scatter_add_(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """`scatter_add`, in place."""
    return put(_by_element("scatter_add", ADD, dim), input, index, src)


@op(copying=True, out="copy")
def index_add_(
    input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Number = 1
) -> Tensor:
    """A copy with each slice of `alpha * source` added to the slice that `index` names."""
    return put(by_slice("index_add", ADD, dim), input, index, scaled("index_add", source, alpha))


@op(copying=True, out="copy")
def index_copy_(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    """A copy with each slice of `source` in place of the slice that `index` names."""
    return put(by_slice("index_copy", COPY, dim), input, index, source)


@op(copying=True)
def index_fill_(input: Tensor, dim: int, index: Tensor, value: Tensor | Number) -> Tensor:
    """A copy with one value in the slices that `index` names. It may count from the end."""
    size = (input.shape or (1,))[wrap_dim(dim, input.ndim, "index_fill")]
    plain = fill_value("index_fill", value)
    if index.dtype is dtypes.int64:
        index = wrap_indices("index_fill", index, dim, size)
    return put(by_slice("index_fill", COPY, dim), input, index, plain)


@op(copying=True)
def put_(input: Tensor, index: Tensor, source: Tensor, accumulate: bool = False) -> Tensor:
    """The reverse of `take`: a copy with `source` at these positions of the flattened tensor."""
    same_dtype("put", input._type, source._type)
    if index.dtype is not dtypes.int64 or index.numel() != source.numel():
        raise BadIndex(
            f"put(): index must be int64, with as many elements as source, {source.numel()}; "
            f"got {index.numel()} of {index.dtype}"
        )
    dense = in_rows(input)
    places = wrap_indices("put", index.reshape(-1), 0, input.numel())
    scatter = by_slice("put", ADD if accumulate else COPY, 0)
    put(scatter, dense.view(-1), places, source.reshape(-1))
    return input if dense is input else copy_into(input, dense)


def _put_reduced(
    overwrite: Scatter, target: Tensor, index: Tensor, source: Tensor, how: str, include_self: bool
) -> Tensor:
    """`overwrite` is the plain scatter to the same places."""
    name, _, dim = overwrite
    if how not in _REDUCTIONS or (name, how) == ("index_reduce", "sum"):
        raise RuntimeError(f"{name}(): reduce must be prod, mean, amax or amin, or for scatter sum")
    combine, reduction = _REDUCTIONS[how]
    scatter = type(overwrite)(name, combine, dim)
    of = target.dtype
    refuse_float8(name, of)
    if of.is_complex and reduction.selects:
        raise UnsupportedDtype(f"{name}(): complex numbers have no order")
    if include_self and how != "mean":
        return put(scatter, target, index, source)
    index, source = _checked_operands(scatter, target, index, source, is_vetted=False)
    result = clone_of(cast(target, of._opmath))  # so that an error leaves the target as it was
    if not include_self:
        _check_shapes(scatter, target, index, source)
        put(overwrite, result, index, reduction.identity(of), is_vetted=True)
    put(scatter, result, index, cast(source, of._opmath), is_vetted=True)
    if how == "mean":
        counts = target.new_full(target.shape, int(include_self), dtype=dtypes.int64)
        counts = put(scatter, counts, index, 1, is_vetted=True).clamp_(min=1)
        result = (
            result / cast(counts, result.dtype)
            if of in INEXACT
            else cast(result, counts.dtype) // counts
        )
    return copy_into(target, result)


@op(copying=True, out="copy")
def scatter_reduce_(
    input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    """As `scatter`, with the sum, prod, mean, amax or amin of all that goes to each place."""
    overwrite = _by_element("scatter_reduce", COPY, dim)
    return _put_reduced(overwrite, input, index, src, reduce, include_self)


@op(copying=True, out="copy")
def index_reduce_(
    input: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    reduce: str,
    *,
    include_self: bool = True,
) -> Tensor:
    """As `index_add`, with the prod, mean, amax or amin of the slices that go to each place."""
    overwrite = by_slice("index_reduce", COPY, dim)
    return _put_reduced(overwrite, input, index, source, reduce, include_self)


def fill_value(name: str, value: Tensor | Number) -> Number:
    if isinstance(value, Tensor) and value.ndim:
        raise RuntimeError(f"{name}() only supports a 0-d value tensor, got {value.shape}")
    return number(value, name)
