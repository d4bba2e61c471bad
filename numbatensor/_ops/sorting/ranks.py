"""Values chosen by their place in the order."""

import math
from collections.abc import Sequence
from typing import Any, overload

from ..._core import dtypes
from ..._core.dtypes import dtype as DType
from ..._core.numbers import UNPACKERS, Number, pack_checked
from ..._dispatch.copying import cast, in_rows
from ..._dispatch.host import number
from ..._dispatch.ordering import NAN_SKIPPED, NAN_WINS, commonest
from ..._tensor.tensor import Tensor
from ..declaration import op
from ..results import Selected, named
from .ordering import as_keys, check_ordered, from_keys, line_of, middle, places, sort

_Kthvalue, _Mode, _Nanmedian = (named(Selected, name) for name in ("kthvalue", "mode", "nanmedian"))
_ROUNDINGS: dict[str, Any] = {"lower": math.floor, "higher": math.ceil, "nearest": round}
"""Tensors have methods of the same names."""


@op(axis=True, out="copy", host_only=True)
def kthvalue(input: Tensor, k: int, dim: int = -1, keepdim: bool = False) -> Selected:
    """The k-th smallest value along a dimension, counted from 1, and its index."""
    dim, length = line_of("kthvalue", input, dim)
    if not 1 <= k <= length:
        raise RuntimeError(f"kthvalue(): k must be from 1 to {length}, got {k}")
    return _Kthvalue(*places("kthvalue", input, dim, k - 1, 1, keepdim=bool(keepdim)))


@op(axis=True, out="copy", host_only=True)
def mode(input: Tensor, dim: int = -1, keepdim: bool = False) -> Selected:
    """The smallest of the commonest values along a dimension, and its last index."""
    dim, length = line_of("mode", input, dim)
    check_ordered("mode", input)
    if not (input._layout.ndim and input._layout.numel):
        return _Mode(*places("mode", input, dim, 0, 1, keepdim=bool(keepdim)))
    found, indices = commonest(*places("mode", as_keys(input), dim, 0, length), dim, bool(keepdim))
    return _Mode(from_keys(found, input._type.dtype), indices)


@overload
def nanmedian(input: Tensor) -> Tensor: ...
@overload
def nanmedian(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> Selected: ...
@op(axis=True, host_only=True)
def nanmedian(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Any = None
) -> Any:
    """`median` of the elements that are not NaN."""
    return middle("nanmedian", _Nanmedian, NAN_SKIPPED, input, dim, keepdim, out)


def _quantiles(
    name: str, input: Tensor, q: Any, dim: int | None, keepdim: bool, interpolation: str
) -> Tensor:
    if not input.numel() or input.dtype not in (dtypes.float32, dtypes.float64):
        raise RuntimeError(f"{name}(): expected some float32 or float64, got {input.dtype}")
    is_tensor = isinstance(q, Tensor)
    shares = q.reshape(-1).tolist() if is_tensor else [_rounded(number(q, name), input.dtype)]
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
    axis, length = line_of(name, lines, dim or 0)
    reduced = [dim is None or k == axis for k in range(input.ndim)]
    kept = [1 if gone else size for size, gone in zip(input.shape, reduced) if keepdim or not gone]
    if name == "quantile" and len(shares) == 1:
        rank = _rounded(shares[0] * _rounded(length - 1, input.dtype), input.dtype)
        result = _by_selection(lines, axis, min(rank, length - 1), interpolation)
    else:
        result = _by_sorting(name, lines, axis, input.new_tensor(shares), interpolation)
    return result.view((*q.shape, *kept) if is_tensor else kept)


def _rounded(value: Number, of: DType) -> float:
    return UNPACKERS[of](pack_checked("quantile", value, of)).real


def _by_selection(lines: Tensor, axis: int, rank: float, interpolation: str) -> Tensor:
    def at(place: int) -> Tensor:
        found: Tensor = places("quantile", lines, axis, place, 1, False, NAN_WINS)[0]
        return found

    if interpolation in _ROUNDINGS:
        return at(_ROUNDINGS[interpolation](rank))
    return at(int(rank)).lerp(at(math.ceil(rank)), rank % 1 if interpolation == "linear" else 0.5)


def _by_sorting(name: str, lines: Tensor, axis: int, q: Tensor, interpolation: str) -> Tensor:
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


@op(axis=True, out="copy", host_only=True)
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


@op(axis=True, out="copy", host_only=True)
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
