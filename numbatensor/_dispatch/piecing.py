"""A new tensor pieced together from blocks of another, as when that is padded or rolled.

Along each dimension the result is a sequence of runs, and every choice of runs is one block.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .._backends.interface import Launch
from .._core.layout import SCALAR, Layout, strided
from .._scalar.table import typed_copy
from .._tensor.tensor import Tensor, allocate, recorders, view_of
from .._tensor.types import TensorType
from .copying import copy_
from .recipes import prepare


class Run(NamedTuple):
    """Neighbours in the result, which come from the source's index `first` on, `step` apart."""

    length: int
    first: int | None = None
    """None if they hold a constant."""
    step: int = 1


class _Window(NamedTuple):
    layout: Layout
    shift: int = 0

    def along(self, dim: int, length: int, first: int, step: int = 1) -> "_Window":
        shape, strides = list(self.layout.shape), list(self.layout.strides)
        shift = self.shift + first * strides[dim]
        shape[dim], strides[dim] = length, step * strides[dim]
        return _Window(strided(tuple(shape), tuple(strides)), shift)


class Piecing(NamedTuple):
    """The result's layout, and for each block its launch, its place and its source."""

    layout: Layout
    blocks: list[tuple[Launch, _Window, _Window | None]]


def _blocks(
    target: _Window, source: _Window, runs: list[tuple[int, Sequence[Run]]]
) -> Iterator[tuple[_Window, _Window | None]]:
    if not runs:
        yield target, source
        return
    (dim, these), place = runs[0], 0
    for length, first, step in these:
        part, place = target.along(dim, length, place), place + length
        if not part.layout.numel:
            continue
        if first is None:
            yield part, None
        else:
            yield from _blocks(part, source.along(dim, length, first, step), runs[1:])


def plan_pieces(
    source: Layout, ttype: TensorType, result: Layout, runs: Mapping[int, Sequence[Run]]
) -> Piecing:
    """A dimension that has no `runs` is taken whole."""
    typed = typed_copy(ttype.dtype, ttype.dtype)
    blocks = [
        (prepare(ttype.backend, typed, to.layout, [given.layout if given else SCALAR]), to, given)
        for to, given in _blocks(_Window(result), _Window(source), sorted(runs.items()))
    ]
    return Piecing(result, blocks)


def pieced(source: Tensor, plan: Piecing, constant: bytes = b"") -> Tensor:
    result, width = allocate(plan.layout, source._type), source._type.width
    for launch, (layout, shift), given in plan.blocks:
        if given and recorders:  # a pending source is computed straight into its place
            copy_(view_of(result, layout, shift), view_of(source, *given))
        else:
            values = source._address + given.shift * width if given else constant
            launch(layout.numel, result._address + shift * width, values)
    return result
