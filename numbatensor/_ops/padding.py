"""`pad`."""

from collections.abc import Sequence
from functools import lru_cache

from .._core import formats
from .._core.arguments import Ints, integers
from .._core.formats import contiguous_format
from .._core.layout import CACHE_SIZE, Layout
from .._core.numbers import Number, pack_checked
from .._dispatch.copying import clone
from .._dispatch.piecing import Piecing, Run, pieced, plan_pieces
from .._tensor.tensor import Tensor, check_tensor
from .._tensor.types import TensorType
from .factories import number


def pad(
    input: Tensor, pad: Sequence[int], mode: str = "constant", value: Number | None = None
) -> Tensor:
    """Add to the ends of the last dims, last first: constant, reflect, replicate, circular."""
    amounts, ttype = integers(pad, "pad"), check_tensor(input, "pad")._type
    plan = _padding(input._layout, ttype, amounts, mode)
    if mode != "constant":
        if value:
            raise RuntimeError(f"pad(): the mode {mode!r} takes no value")
        return pieced(input, plan)
    constant = 0 if value is None else number("pad", value)
    if amounts and max(amounts) > 0:
        return pieced(input, plan, pack_checked("pad", constant, ttype.dtype))
    for dim, before, after in _margins(input.ndim, amounts):
        input = input.narrow(dim, -before, input.shape[dim] + before + after)
    return clone(input)


def _margins(ndim: int, amounts: Ints) -> list[tuple[int, int, int]]:
    """A dimension, and what to add before and after it. A negative amount cuts."""
    return list(zip(range(ndim - 1, -1, -1), amounts[::2], amounts[1::2]))


@lru_cache(CACHE_SIZE)
def _padding(layout: Layout, ttype: TensorType, amounts: Ints, mode: str) -> Piecing:
    shape, ndim = list(layout.shape), layout.ndim
    if len(amounts) % 2 or len(amounts) > 2 * ndim:
        raise RuntimeError(
            f"pad(): expected a pair for each of up to {ndim} dimensions, got {list(amounts)}"
        )
    margins, runs = _margins(ndim, amounts), {}
    for dim, before, after in margins:
        shape[dim] += before + after
    if min(shape, default=0) < 0:
        raise RuntimeError(f"pad(): {list(amounts)} cuts more than {list(layout.shape)} has")
    from_itself = mode in ("reflect", "replicate", "circular") and ndim - len(margins) in (1, 2)
    if mode != "constant" and not from_itself:
        raise NotImplementedError(
            f"pad(): mode {mode!r} must be constant, or reflect, replicate or circular on all but "
            f"the first one or two dimensions; got {list(amounts)} for {list(layout.shape)}"
        )
    for dim, before, after in margins:
        if not _fits(mode, layout.shape[dim], before, after):
            raise RuntimeError(
                f"pad(): ({before}, {after}) is too much for the mode {mode!r} in dimension {dim} "
                f"of {list(layout.shape)}"
            )
        runs[dim] = _runs(mode, layout.shape[dim], before, after)
    order = contiguous_format if mode == "circular" else formats.suggested_format(layout)
    return plan_pieces(layout, ttype, formats.in_format(tuple(shape), order, "pad"), runs)


def _fits(mode: str, size: int, before: int, after: int) -> bool:
    kept = size + min(before, 0) + min(after, 0)
    if mode == "constant":
        return kept >= 0
    if mode == "circular":  # it alone cuts first, and then wraps what is left
        return size > 0 and max(before, after, 0) <= kept
    return size > 0 < size + before + after and (mode == "replicate" or max(before, after) < size)


def _runs(mode: str, size: int, before: int, after: int) -> list[Run]:
    """The result covers the source's indices from `-before` up to `size + after`."""
    start, end = -before, size + after
    low, high = max(start, 0), min(end, size)
    ahead, behind = max(min(end, 0) - start, 0), max(end - max(start, size), 0)
    if mode == "constant":
        ends = Run(ahead), Run(behind)
    elif mode == "replicate":
        ends = Run(ahead, 0, 0), Run(behind, size - 1, 0)
    elif mode == "reflect":
        ends = Run(ahead, before, -1), Run(behind, 2 * (size - 1) - max(start, size), -1)
    else:
        ends = Run(ahead, high - ahead), Run(behind, low)
    return [ends[0], Run(max(high - low, 0), low), ends[1]]
