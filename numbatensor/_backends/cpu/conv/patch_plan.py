"""Plan a convolution along each dimension by itself: its phases, and the pieces of a patch."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...._core.integers import ceil_div, equal_part

_PATCH_ROWS = 8
"""A patch should have so many rows, to repay packing those that it shares with the next."""
_PATCH_MIN_COLUMNS = 128
"""Rows are cut no shorter than this for the sake of more of them."""


class Correlation(NamedTuple):
    """One dimension, in the form that ordinary and transposed convolutions share:

        output[n * len(phases) + r] = sum(input[n * stride + offset] * weight[index])

    where the sum is over the pairs `(offset, index)` in `phases[r]`.
    """

    output_size: int
    stride: int
    phases: list[list[tuple[int, int]]]

    @property
    def outputs_in_phase(self) -> int:
        return ceil_div(self.output_size, len(self.phases))


def ordinary_correlation(
    output_size: int, taps: int, stride: int, dilation: int, padding: int
) -> Correlation:
    """Tap t of output n reads the input `n * stride + t * dilation - padding`."""
    return Correlation(output_size, stride, [[(t * dilation - padding, t) for t in range(taps)]])


def transposed_correlation(
    output_size: int, taps: int, stride: int, dilation: int, padding: int
) -> Correlation:
    """Tap t of input n goes to the output `n * stride + t * dilation - padding`."""
    phases: list[list[tuple[int, int]]] = [[] for _ in range(stride)]
    for tap in range(taps):
        ahead, phase = divmod(tap * dilation - padding, stride)
        phases[phase].append((-ahead, tap))
    return Correlation(output_size, 1, phases)


class Packing(NamedTuple):
    """How the input of a patch is packed, along one dimension."""

    outputs: int
    """The patch's outputs in each phase."""
    piece_size: int
    origins: list[int]
    """The input offset of each piece's first element. Its others follow, a stride apart."""
    places: dict[int, tuple[int, int]]
    """For a tap's offset, the piece that it reads and its first index there."""


def _pack_axis(correlation: Correlation, outputs: int, most_overhang: float) -> Packing:
    """Taps that are whole strides apart share a piece, if that is smaller than one for each.

    A shared piece is longer than the patch by an overhang, which may be up to `most_overhang`.
    """
    stride = correlation.stride
    offsets = sorted({offset for phase in correlation.phases for offset, _ in phase}) or [0]
    lowest = {offset % stride: offset for offset in reversed(offsets)}
    indices = [(offset - lowest[offset % stride]) // stride for offset in offsets]
    overhang = max(indices)
    if len(lowest) * (outputs + overhang) >= len(offsets) * outputs or overhang > most_overhang:
        return Packing(outputs, outputs, offsets, {at: (k, 0) for k, at in enumerate(offsets)})
    origins = sorted(lowest.values())
    pieces = {origin: piece for piece, origin in enumerate(origins)}
    places = {at: (pieces[at - index * stride], index) for at, index in zip(offsets, indices)}
    return Packing(outputs, outputs + overhang, origins, places)


def plan_patch(correlations: Sequence[Correlation], pixels: int) -> list[Packing]:
    """The packings along depth, height and width, for a patch of about so many outputs."""
    depth, height, width = correlations
    most_columns = pixels // min(height.outputs_in_phase, _PATCH_ROWS)
    columns = equal_part(width.outputs_in_phase, max(most_columns, min(pixels, _PATCH_MIN_COLUMNS)))
    rows = equal_part(height.outputs_in_phase, pixels // columns)
    return [
        _pack_axis(depth, 1, most_overhang=0),
        _pack_axis(height, rows, most_overhang=math.inf),
        _pack_axis(width, columns, most_overhang=columns),  # tiles compute this overhang too
    ]
