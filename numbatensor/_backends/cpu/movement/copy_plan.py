"""The records of plain copies and fills, and the launches of contiguous ones."""

from functools import cache
from typing import NamedTuple

from ...._core.layout import FLAT
from ...._planner.nest import Loops
from ...._primitives.spec import Operand, Spec
from ...interface import Launch
from .. import kernel
from ..loops.records import Window
from ..runtime.abi import LINE
from ..runtime.launcher import launch_of

OUT = Spec(None, FLAT, slot=0)  # type: ignore[arg-type]
SOURCE = OUT._replace(slot=1)
"""A copy's launch is `launch(count, out, source)`, whatever their types and layouts."""


class CopyOperands(NamedTuple):
    out: Operand
    source: Operand


class CopyParams(NamedTuple):
    width: int


class CopyWindows(NamedTuple):
    """The windows of a step that copies one block of a walk."""

    out: Window
    source: Window


class CopyDim(NamedTuple):
    """A dimension of a strided copy. Strides are in bytes."""

    size: int
    dst_stride: int
    src_stride: int


def dims_of(loops: Loops, width: int) -> list[CopyDim]:
    """The dimensions of a copy, the fastest first."""
    dims = zip(loops.shape, *loops.strides)
    return [CopyDim(size, dst * width, src * width) for size, dst, src in dims]


@cache
def contiguous_copy(width: int) -> Launch:
    return launch_of(
        kernel("movement.contiguous_copy", "contiguous_copy"),
        CopyOperands(out=OUT, source=SOURCE),
        CopyParams(width=width),
        traffic=2 * width,
    )


@cache
def contiguous_fill(width: int) -> Launch:
    return launch_of(
        kernel("movement.fill", "fill"),
        CopyOperands(out=OUT, source=SOURCE),
        CopyParams(width=width),
        traffic=width,
        scratch=2 * LINE,
    )
