"""Values chosen by their place in the order."""

import math
from collections.abc import Sequence
from typing import Any, overload

from ..._core import dtypes
from ..._core.dtypes import dtype as DType
from ..._core.numbers import UNPACKERS, Number, pack_checked
from ..._dispatch.copying import cast, in_rows
from ..._dispatch.host import number
from ..._dispatch.runner import run
from ..._primitives.sort import NAN_SKIPPED, NAN_WINS, Mode, SelectRanks, Sort
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor, alias_of
from ..declaration import op
from ..results import Selected, named
from .ordering import as_keys, check_line, check_ordered, from_keys, lower_median, sort, take_ranks

_Kthvalue = named(Selected, "kthvalue")
_Mode = named(Selected, "mode")
_Nanmedian = named(Selected, "nanmedian")
_ROUNDINGS: dict[str, Any] = {"lower": math.floor, "higher": math.ceil, "nearest": round}
"""Tensors have methods of the same names."""


@op(out="copy")
def kthvalue(input: Tensor, k: int, dim: int = -1, keepdim: bool = False) -> Selected:
    """The k-th smallest value along a dimension, counted from 1, and its index."""
    dim, length = check_line("kthvalue", input, dim)
    if not 1 <= k <= length:
        raise RuntimeError(f"kthvalue(): k must be from 1 to {length}, got {k}")
    rank = SelectRanks(dim, k - 1, 1, keepdim=bool(keepdim))
    return _Kthvalue(*take_ranks("kthvalue", input, rank))


@op(out="copy")
def mode(input: Tensor, dim: int = -1, keepdim: bool = False) -> Selected:
    """The smallest of the commonest values along a dimension, and its last index."""
    dim, _ = check_line("mode", input, dim)
    check_ordered("mode", input)
    if not input._layout.ndim:
        return _Mode(input.clone(), input.new_zeros((), dtype=dtypes.int64))
    order, keys = run(Sort(dim, descending=False, with_values=True), in_rows(as_keys(input)))
    indices, found = run(Mode(dim, bool(keepdim)), keys, order)
    return _Mode(from_keys(found, input._type.dtype), indices)


@decomposes(Mode)
def _mode_by_scanning(mode: Mode, values: Tensor, indices: Tensor) -> tuple[Tensor, Tensor]:
    dim = mode.dim
    # What the roll brings round to the start does no harm, since a run begins at rank 0 anyway.
    begins_run = values != values.roll(1, dim)
    ranks = indices.new_ones(indices.shape).cumsum(dim) - 1
    run_starts = ranks.where(begins_run, 0).cummax(dim).values
    best = (ranks - run_starts).argmax(dim, True)
    index, value = indices.gather(dim, best), values.gather(dim, best)
    return (index, value) if mode.keepdim else (index.squeeze(dim), value.squeeze(dim))


@overload
def nanmedian(input: Tensor) -> Tensor: ...
@overload
def nanmedian(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> Selected: ...
@op
def nanmedian(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Any = None
) -> Any:
    """`median` of the elements that are not NaN."""
    return lower_median("nanmedian", _Nanmedian, NAN_SKIPPED, input, dim, keepdim, out)


def _quantiles(
    name: str, input: Tensor, q: Any, dim: int | None, keepdim: bool, interpolation: str
) -> Tensor:
    if not input.numel() or input.dtype not in (dtypes.float32, dtypes.float64):
        raise RuntimeError(f"{name}(): expected some float32 or float64, got {input.dtype}")
    is_tensor = isinstance(q, Tensor)
    shares = q.reshape(-1).tolist() if is_tensor else [_round_to(number(q, name), input.dtype)]
    if (is_tensor and (q.ndim > 1 or q.dtype is not input.dtype)) or not all(
        0 <= x <= 1 for x in shares
    ):
        raise RuntimeError(f"{name}(): q must be a number or a vector of {input.dtype}, in [0, 1]")
    if interpolation not in ("linear", "midpoint", *_ROUNDINGS):
        raise RuntimeError(
            f"{name}(): interpolation must be linear, lower, higher, midpoint or nearest, "
            f"got {interpolation!r}"
        )
    lines = input.reshape(-1) if dim is None or not input.ndim else input
    axis, length = check_line(name, lines, dim or 0)
    reduced = [dim is None or k == axis for k in range(input.ndim)]
    kept = [1 if gone else size for size, gone in zip(input.shape, reduced) if keepdim or not gone]
    if name == "quantile" and len(shares) == 1:
        rank = _round_to(shares[0] * _round_to(length - 1, input.dtype), input.dtype)
        result = _quantile_by_selection(lines, axis, min(rank, length - 1), interpolation)
    else:
        result = _quantiles_by_sorting(name, lines, axis, input.new_tensor(shares), interpolation)
    return alias_of(result.view((*q.shape, *kept) if is_tensor else kept))


def _round_to(value: Number, of: DType) -> float:
    return UNPACKERS[of](pack_checked("quantile", value, of)).real


def _quantile_by_selection(lines: Tensor, axis: int, rank: float, interpolation: str) -> Tensor:
    def at(place: int) -> Tensor:
        found: Tensor = run(SelectRanks(axis, place, 1, nans=NAN_WINS), lines)[1]
        return found

    if interpolation in _ROUNDINGS:
        return at(_ROUNDINGS[interpolation](rank))
    return at(int(rank)).lerp(at(math.ceil(rank)), rank % 1 if interpolation == "linear" else 0.5)


def _quantiles_by_sorting(
    name: str, lines: Tensor, axis: int, q: Tensor, interpolation: str
) -> Tensor:
    ordered = sort(lines.movedim(axis, -1)).values
    counts = (ordered == ordered).sum(-1, True)
    ranks = q * cast((counts - 1).clamp_(min=0), q.dtype)

    def at(places: Tensor) -> Tensor:
        # A float32 rank past 2^24 can round up beyond the end.
        return ordered.gather(-1, cast(places, dtypes.int64).clamp_(max=ordered.shape[-1] - 1))

    if interpolation in _ROUNDINGS:
        result = at(getattr(ranks, _ROUNDINGS[interpolation].__name__)())
    else:
        weight = ranks.frac() if interpolation == "linear" else 0.5
        result = at(ranks).lerp(at(ranks.ceil()), weight)
    if name == "quantile":
        result = result.masked_fill(counts < ordered.shape[-1], math.nan)
    return in_rows(result.movedim(-1, 0))


@op(out="copy")
def quantile(
    input: Tensor,
    q: Number | Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    interpolation: str = "linear",
) -> Tensor:
    """The values below which lie the shares `q` of the elements. Several `q` come first."""
    return _quantiles("quantile", input, q, dim, keepdim, interpolation)


@op(out="copy")
def nanquantile(
    input: Tensor,
    q: Number | Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    interpolation: str = "linear",
) -> Tensor:
    """`quantile` of the elements that are not NaN."""
    return _quantiles("nanquantile", input, q, dim, keepdim, interpolation)
