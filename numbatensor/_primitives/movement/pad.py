"""Results that are pieced together from their input and a constant: pads, rolls and triangles.

Along each dimension, a pad or a roll is up to three *runs* of the input's indices. Choosing one run
along every dimension gives a *block*, which is a strided view of the input.
"""

from typing import NamedTuple

from ..._core import formats
from ..._core.arguments import Ints, existing_dim
from ..._core.formats import contiguous_format
from ..._core.layout import Layout
from ..spec import Spec, traced

Run = tuple[int, int | None, int]
"""`(length, start, step)`: so many neighbours in the result come from the input's indices `start`,
`start + step` and so on. If `start` is None they hold the constant."""
Runs = dict[int, tuple[Run, ...]]
"""The runs along some dimensions, in rising order. The other dimensions are copied whole."""


@traced("amounts")
class Pad(NamedTuple):
    """The input with more at both ends of its last dimensions. A negative amount cuts.

    The second operand is the bytes of one element, which only the mode `constant` reads.
    """

    amounts: Ints
    """Before and after each dimension, the last one first."""
    mode: str

    def results(self, input: Spec, constant: Spec | None = None) -> tuple[Spec]:
        amounts, mode = self
        layout = input.layout
        shape = list(layout.shape)
        first = layout.ndim - len(amounts) // 2
        if len(amounts) % 2 or first < 0:
            raise RuntimeError(
                f"pad(): expected a pair for each of up to {layout.ndim} dimensions, "
                f"got {list(amounts)}"
            )
        if mode != "constant" and not (
            mode in ("reflect", "replicate", "circular") and 1 <= first <= 2
        ):
            raise NotImplementedError(
                f"pad(): mode {mode!r} must be constant, or reflect, replicate or circular on all "
                f"but the first one or two dimensions; got {list(amounts)} for {list(layout.shape)}"
            )
        for dim, after, before in zip(range(first, layout.ndim), amounts[::-2], amounts[-2::-2]):
            size = shape[dim]
            shape[dim] = before + size + after
            if shape[dim] < 0:
                raise RuntimeError(
                    f"pad(): {list(amounts)} cuts more than {list(layout.shape)} has"
                )
            if not _can_pad(mode, size, before, after):
                raise RuntimeError(
                    f"pad(): ({before}, {after}) is too much for the mode {mode!r} in dimension "
                    f"{dim} of {list(layout.shape)}"
                )
        order = contiguous_format if mode == "circular" else formats.suggested_format(layout)
        return (Spec(input.ttype, formats.in_format(tuple(shape), order, "pad")),)

    def runs(self, shape: Ints) -> Runs:
        amounts, mode = self
        dims = range(len(shape) - len(amounts) // 2, len(shape))
        return {
            dim: _padding_runs(mode, shape[dim], before, after)
            for dim, after, before in zip(dims, amounts[::-2], amounts[-2::-2])
        }


def _can_pad(mode: str, size: int, before: int, after: int) -> bool:
    if mode == "constant":
        return size + before >= 0 and size + after >= 0
    if mode == "circular":  # it alone cuts first, and then wraps what is left
        return size > 0 and max(before, after, 0) <= size + min(before, 0) + min(after, 0)
    return size > 0 < size + before + after and (mode == "replicate" or max(before, after) < size)


def _padding_runs(mode: str, size: int, before: int, after: int) -> tuple[Run, Run, Run]:
    """The result covers the input's indices from `-before` up to `size + after`."""
    if mode == "constant" and before >= 0 and after >= 0:
        return (before, None, 0), (size, 0, 1), (after, None, 0)
    start, end = -before, size + after
    low, high = max(start, 0), min(end, size)
    leading = max(min(end, 0) - start, 0)
    trailing = max(end - max(start, size), 0)
    middle = max(high - low, 0), low, 1
    if mode == "constant":
        return (leading, None, 0), middle, (trailing, None, 0)
    if mode == "replicate":
        return (leading, 0, 0), middle, (trailing, size - 1, 0)
    if mode == "reflect":
        return (leading, before, -1), middle, (trailing, 2 * (size - 1) - max(start, size), -1)
    return (leading, high - leading, 1), middle, (trailing, low, 1)


@traced("shifts")
class Roll(NamedTuple):
    """The input, shifted round along some dimensions. One that is named twice moves by the sum.

    It has the operands of `Pad`, whose kernel it shares.
    """

    shifts: Ints
    dims: Ints

    def results(self, input: Spec, unused: Spec | None = None) -> tuple[Spec]:
        layout = input.layout
        for dim in self.dims:
            existing_dim(dim, layout.ndim, "roll")
        order = formats.suggested_format(layout)
        return (Spec(input.ttype, formats.in_format(layout.shape, order, "roll")),)

    def runs(self, shape: Ints) -> Runs:
        totals = [0] * len(shape)
        for shift, dim in zip(self.shifts, self.dims):
            totals[dim] = (totals[dim] + shift) % shape[dim]
        return {
            dim: ((shift, shape[dim] - shift, 1), (shape[dim] - shift, 0, 1))
            for dim, shift in enumerate(totals)
            if shift
        }


class Block(NamedTuple):
    """A part of a pad or a roll. Offsets count elements."""

    shape: Ints
    out_offset: int
    input_strides: Ints | None
    """None if the block holds the constant."""
    input_offset: int


def blocks_of(runs: Runs, out: Layout, input: Layout) -> list[Block]:
    """The blocks that make up a result. None of them is empty."""
    if not out.numel:
        return []
    margins = []
    copied = [Block(out.shape, 0, input.strides, 0)]
    for dim, along_dim in runs.items():
        uncut, copied = copied, []
        stride = input.strides[dim]
        for shape, out_offset, strides, input_offset in uncut:
            assert strides is not None
            for length, start, step in along_dim:
                part = shape[:dim] + (length,) + shape[dim + 1 :]
                if length and start is None:
                    margins.append(Block(part, out_offset, None, 0))
                elif length and start is not None:
                    steps = strides[:dim] + (step * stride,) + strides[dim + 1 :]
                    copied.append(Block(part, out_offset, steps, input_offset + start * stride))
                out_offset += length * out.strides[dim]
    return margins + copied


class Triangle(NamedTuple):
    """`run_flat(Triangle(...), out, input, rows, columns, diagonal)`, for contiguous matrices.

    It copies one side of a diagonal, with the diagonal itself, and writes zeros on the other.
    """

    is_lower: bool
