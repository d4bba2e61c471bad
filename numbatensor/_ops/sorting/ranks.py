"""Values chosen by their place in the order."""

import math
from collections.abc import Sequence
from typing import Any, overload

from ..._core import dtypes
from ..._core.arguments import wrap_dim
from ..._core.numbers import Number
from ..._dispatch.copying import cast, in_rows
from ..._dispatch.host import number
from ..._dispatch.outputs import copy_to_out
from ..._tensor.tensor import Tensor
from ..declaration import op
from ..reduction.scans import along
from ..results import Selected, named
from .ordering import median, order_of, sort

_Kthvalue, _Mode, _Nanmedian = (named(Selected, name) for name in ("kthvalue", "mode", "nanmedian"))
_ROUNDINGS = {"lower": "floor", "higher": "ceil", "nearest": "round"}


def _lines(name: str, input: Tensor, dim: int) -> tuple[Tensor, int]:
    """A 0-d tensor is one line."""
    lines, dim = input if input.ndim else input[None], wrap_dim(dim, input.ndim, name)
    if not lines.shape[dim]:
        raise IndexError(f"{name}(): Expected reduction dim {dim} to have non-zero size")
    return lines, dim


def _found(input: Tensor, dim: int, indices: Tensor, keepdim: bool) -> list[Tensor]:
    parts = (input if input.ndim else input[None]).gather(dim, indices), in_rows(indices)
    return [each if keepdim and input.ndim else each.squeeze(dim) for each in parts]


@op(axis=True, out="copy", host_only=True)
def kthvalue(input: Tensor, k: int, dim: int = -1, keepdim: bool = False) -> Selected:
    """The k-th smallest value along a dimension, counted from 1, and its index."""
    lines, dim = _lines("kthvalue", input, dim)
    if not 1 <= k <= lines.shape[dim]:
        raise RuntimeError(f"kthvalue(): k must be from 1 to {lines.shape[dim]}, got {k}")
    indices = order_of("kthvalue", lines, dim, False, k).narrow(dim, k - 1, 1)
    return _Kthvalue(*_found(input, dim, indices, keepdim))


@op(axis=True, out="copy", host_only=True)
def mode(input: Tensor, dim: int = -1, keepdim: bool = False) -> Selected:
    """The smallest of the commonest values along a dimension, and its last index."""
    lines, dim = _lines("mode", input, dim)
    (ordered, order), places = sort(lines, dim), along(lines, dim)
    starts = places.where(ordered != ordered.roll(1, dim), 0).cummax(dim).values
    ends = (places - starts).argmax(dim, True)
    return _Mode(*_found(input, dim, order.gather(dim, ends), keepdim))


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
    if dim is None:
        if keepdim or out is not None:
            raise TypeError("nanmedian(): keepdim and out need the argument dim")
        return median(input[input == input])
    lines, dim = _lines("nanmedian", input, dim)
    middles = ((lines == lines).sum(dim, True) - 1).clamp_(min=0) >> 1
    indices = order_of("nanmedian", lines, dim, False).gather(dim, middles)
    return copy_to_out("nanmedian", _Nanmedian(*_found(input, dim, indices, keepdim)), out)


def _quantiles(
    name: str, input: Tensor, q: Any, dim: int | None, keepdim: bool, interpolation: str
) -> Tensor:
    if not input.numel() or input.dtype not in (dtypes.float32, dtypes.float64):
        raise RuntimeError(f"{name}(): expected some float32 or float64, got {input.dtype}")
    q = q if isinstance(q, Tensor) else input.new_tensor(number(q, name))
    if q.ndim > 1 or q.dtype is not input.dtype or not ((q >= 0) & (q <= 1)).all():
        raise RuntimeError(f"{name}(): q must be a number or a vector of {input.dtype}, in [0, 1]")
    if interpolation not in ("linear", "midpoint", *_ROUNDINGS):
        raise RuntimeError(
            f"{name}(): interpolation must be linear, lower, higher, midpoint or nearest, "
            f"got {interpolation!r}"
        )
    lines, axis = _lines(name, input.reshape(-1) if dim is None else input, dim or 0)
    ordered = sort(lines.movedim(axis, -1)).values
    counts = (ordered == ordered).sum(-1, True)
    ranks = q.reshape(-1) * cast((counts - 1).clamp_(min=0), q.dtype)

    def at(places: Tensor) -> Tensor:
        # A float32 rank past 2^24 can round up beyond the end.
        return ordered.gather(-1, cast(places, dtypes.int64).clamp_(max=ordered.shape[-1] - 1))

    if interpolation in _ROUNDINGS:
        result = at(getattr(ranks, _ROUNDINGS[interpolation])())
    else:
        weight = ranks.frac() if interpolation == "linear" else 0.5
        result = at(ranks).lerp(at(ranks.ceil()), weight)
    if name == "quantile":
        result = result.masked_fill(counts < ordered.shape[-1], math.nan)
    reduced = [dim is None or k == axis for k in range(input.ndim)]
    kept = [1 if gone else size for size, gone in zip(input.shape, reduced) if keepdim or not gone]
    return in_rows(result.movedim(-1, 0)).view((*q.shape, *kept))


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
