"""Write to the places that an index gives: `scatter` and the `index_*` family."""

from typing import Any

from ..._core import dtypes, formats
from ..._core.arguments import wrap_dim
from ..._core.numbers import UNPACKERS, Number, pack_checked
from ..._core.tensor_types import same_dtype
from ..._dispatch.copying import cast, cloned, convert, copy_into, in_rows, on_host
from ..._dispatch.host import number
from ..._dispatch.indexing import scattered, scattered_copy, wrapped
from ..._primitives.errors import BadIndex, UnsupportedDtype, refuse_float8
from ..._primitives.scatter import Geometry, by_element, by_slice
from ..._scalar.op import Op
from ..._scalar.reductions import MAX, MIN, PROD, SUM
from ..._scalar.table import COPY, INEXACT
from ..._tensor.tensor import Tensor
from ..declaration import method, op
from ..elementwise.arithmetic import ADD, MUL, scaled
from ..elementwise.rounding import MAXIMUM, MINIMUM

_COMBINERS = {None: COPY, "add": ADD, "multiply": MUL}
_REDUCTIONS = {
    "sum": (ADD, SUM),
    "mean": (ADD, SUM),
    "prod": (MUL, PROD),
    "amax": (MAXIMUM, MAX),
    "amin": (MINIMUM, MIN),
}


def put(
    name: str,
    geometry: Geometry,
    combine: Op,
    target: Tensor,
    dim: int,
    index: Tensor,
    source: Any,
    vetted: bool = False,
) -> Tensor:
    """A scatter of a tensor or a number. The 16-bit floats accumulate in a wider copy, which of a
    large target holds only the slices named, and are rounded once."""
    of = target._type.dtype
    if combine is not COPY:
        refuse_float8(name, of)
    if not isinstance(source, Tensor):
        source = pack_checked(name, number(source, name), of)
    widens = combine is not COPY and of._opmath is not of and index._layout.numel > 1
    scattered(name, geometry, combine, target, dim, index, source, vetted, rehearsal=widens)
    if not widens:
        return target
    values = cast(source, of._opmath) if isinstance(source, Tensor) else UNPACKERS[of](source)
    whole = target if target.ndim else target[None]
    if whole.shape[dim] <= index.numel() and formats.is_dense(whole._layout):
        wide = cast(whole, of._opmath)
        copy_into(whole, put(name, geometry, combine, wide, dim, index, values, vetted=True))
        return target
    named, index = (convert(x, index._type) for x in on_host(index).unique(return_inverse=True))
    wide = cast(whole.index_select(dim, named), of._opmath)
    put(name, geometry, combine, wide, dim, index, values, vetted=True)
    scattered(name, by_slice, COPY, whole, dim, named, cast(wide, of), vetted=True)
    return target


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
    is_plain = value is None and reduce is None
    if is_plain and (done := scattered_copy(COPY, input, dim, index, src)) is not None:
        return done
    return scatter_(cloned(input), dim, index, src, value=value, reduce=reduce)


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
    return put("scatter", by_element, _COMBINERS[reduce], input, dim, index, source)


@op(out="copy")
def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """As `scatter`, but each element is added to what is at its place."""
    done = scattered_copy(ADD, input, dim, index, src)
    return scatter_add_(cloned(input), dim, index, src) if done is None else done


@method
def scatter_add_(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """`scatter_add`, in place."""
    return put("scatter_add", by_element, ADD, input, dim, index, src)


@op(copying=True, out="copy")
def index_add_(
    input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Number = 1
) -> Tensor:
    """A copy with each slice of `alpha * source` added to the slice that `index` names."""
    return put("index_add", by_slice, ADD, input, dim, index, scaled("index_add", source, alpha))


@op(copying=True, out="copy")
def index_copy_(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    """A copy with each slice of `source` in place of the slice that `index` names."""
    return scattered("index_copy", by_slice, COPY, input, dim, index, source)


@op(copying=True)
def index_fill_(input: Tensor, dim: int, index: Tensor, value: Tensor | Number) -> Tensor:
    """A copy with one value in the slices that `index` names. It may count from the end."""
    size = (input.shape or (1,))[wrap_dim(dim, input.ndim, "index_fill")]
    plain = fill_value("index_fill", value)
    if index.dtype is dtypes.int64:
        index = wrapped("index_fill", index, dim, size)
    return put("index_fill", by_slice, COPY, input, dim, index, plain)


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
    places, combine = (
        wrapped("put", index.reshape(-1), 0, input.numel()),
        ADD if accumulate else COPY,
    )
    put("put", by_slice, combine, dense.view(-1), 0, places, source.reshape(-1))
    return input if dense is input else copy_into(input, dense)


def _put_reduced(
    name: str, target: Tensor, where: tuple[Any, ...], source: Tensor, how: str, include_self: bool
) -> Tensor:
    geometry, dim, index = where
    if how not in _REDUCTIONS or (name, how) == ("index_reduce", "sum"):
        raise RuntimeError(f"{name}(): reduce must be prod, mean, amax or amin, or for scatter sum")
    (combine, reduction), of = _REDUCTIONS[how], target.dtype
    refuse_float8(name, of)
    if of.is_complex and reduction.selects:
        raise UnsupportedDtype(f"{name}(): complex numbers have no order")
    if include_self and how != "mean":
        return put(name, geometry, combine, target, dim, index, source)
    scattered(name, geometry, combine, target, dim, index, source, rehearsal=True)
    result = cloned(cast(target, of._opmath))  # since the source may be a view of the target
    if not include_self:
        put(name, geometry, COPY, result, dim, index, reduction.identity(of))
    put(name, geometry, combine, result, dim, index, cast(source, of._opmath))
    if how == "mean":
        counts = target.new_full(target.shape, int(include_self), dtype=dtypes.int64)
        counts = put(name, geometry, ADD, counts, dim, index, 1).clamp_(min=1)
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
    where = by_element, dim, index
    return _put_reduced("scatter_reduce", input, where, src, reduce, include_self)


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
    return _put_reduced("index_reduce", input, (by_slice, dim, index), source, reduce, include_self)


def fill_value(name: str, value: Tensor | Number) -> Number:
    if isinstance(value, Tensor) and value.ndim:
        raise RuntimeError(f"{name}() only supports a 0-d value tensor, got {value.shape}")
    return number(value, name)
