"""`pad`."""

from typing import Any

from ..._core import formats
from ..._core.arguments import Ints
from ..._core.formats import contiguous_format
from ..._core.layout import Layout
from ..._core.numbers import Number, pack_checked
from ..._dispatch.copying import cloned
from ..._dispatch.padding import Run, pieced
from ..._tensor.tensor import Tensor
from ..declaration import function


@function(namespace="nn.functional")
def pad(input: Tensor, pad: Ints, mode: str = "constant", value: Number | None = None) -> Tensor:
    """Add to the ends of the last dims, last first: constant, reflect, replicate, circular."""
    if mode != "constant":
        if value:
            raise RuntimeError(f"pad(): the mode {mode!r} takes no value")
        return pieced(_padding, input, (pad, mode))
    if pad and max(pad) > 0:
        constant = pack_checked("pad", 0 if value is None else value, input._type.dtype)
        return pieced(_padding, input, (pad, mode), constant)
    _padding(input._layout, pad, mode)  # it checks the amounts
    for dim, before, after in zip(range(input.ndim - 1, -1, -1), pad[::2], pad[1::2]):
        input = input.narrow(dim, -before, input.shape[dim] + before + after)
    return cloned(input)


def _padding(layout: Layout, amounts: Ints, mode: str) -> tuple[Layout, list[Any]]:
    """A negative amount cuts."""
    shape, ndim, runs = list(layout.shape), layout.ndim, []
    first = ndim - len(amounts) // 2
    if len(amounts) % 2 or first < 0:
        raise RuntimeError(
            f"pad(): expected a pair for each of up to {ndim} dimensions, got {list(amounts)}"
        )
    if mode != "constant" and not (
        mode in ("reflect", "replicate", "circular") and 1 <= first <= 2
    ):
        raise NotImplementedError(
            f"pad(): mode {mode!r} must be constant, or reflect, replicate or circular on all but "
            f"the first one or two dimensions; got {list(amounts)} for {list(layout.shape)}"
        )
    for dim, after, before in zip(range(first, ndim), amounts[::-2], amounts[-2::-2]):
        size = shape[dim]
        shape[dim] = before + size + after
        if shape[dim] < 0:
            raise RuntimeError(f"pad(): {list(amounts)} cuts more than {list(layout.shape)} has")
        if mode == "constant" and before >= 0 <= after:
            runs.append((dim, ((before, None, 0), (size, 0, 1), (after, None, 0))))
        elif _fits(mode, size, before, after):
            runs.append((dim, _runs(mode, size, before, after)))
        else:
            raise RuntimeError(
                f"pad(): ({before}, {after}) is too much for the mode {mode!r} in dimension {dim} "
                f"of {list(layout.shape)}"
            )
    order = contiguous_format if mode == "circular" else formats.suggested_format(layout)
    return formats.in_format(tuple(shape), order, "pad"), runs


def _fits(mode: str, size: int, before: int, after: int) -> bool:
    kept = size + min(before, 0) + min(after, 0)
    if mode == "constant":
        return kept >= 0
    if mode == "circular":  # it alone cuts first, and then wraps what is left
        return size > 0 and max(before, after, 0) <= kept
    return size > 0 < size + before + after and (mode == "replicate" or max(before, after) < size)


def _runs(mode: str, size: int, before: int, after: int) -> Any:
    """The result covers the source's indices from `-before` up to `size + after`."""
    start, end = -before, size + after
    low, high = max(start, 0), min(end, size)
    ahead, behind = max(min(end, 0) - start, 0), max(end - max(start, size), 0)
    ends: tuple[Run, Run]
    if mode == "constant":
        ends = (ahead, None, 0), (behind, None, 0)
    elif mode == "replicate":
        ends = (ahead, 0, 0), (behind, size - 1, 0)
    elif mode == "reflect":
        ends = (ahead, before, -1), (behind, 2 * (size - 1) - max(start, size), -1)
    else:
        ends = (ahead, high - ahead, 1), (behind, low, 1)
    return ends[0], (max(high - low, 0), low, 1), ends[1]
