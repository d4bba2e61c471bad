"""A fused chain over a large nest. Its loop is compiled for it anyway, so it may as well fit."""

from ...._planner.nest import MAX_CHANNELS, Loops, Nest, Pattern
from ...._scalar.graph import Graph, fused
from ...interface import Launch
from ..loops import walkers as walks

_LONG_ROW = 64
"""Shorter rows are better buffered together than run one by one."""


def launch(graph: Graph, nest: Nest) -> Launch:
    loops = Loops.of(nest)
    if _interleaves_last(graph, loops):
        shape, *strides = [(b, a, *rest) for a, b, *rest in (loops.shape, *loops.strides)]
        loops = Loops(shape, tuple(strides), loops.pattern)
    if loops.shape[0] >= _LONG_ROW:  # what is one value along a row stays in a register
        numbers = [k for k, each in enumerate(loops.strides[1:]) if not each[0]]
        graph, nest = graph._replace(numbers=tuple(numbers)), loops.packed()
    return walks.elementwise(fused(graph)).launch(nest)


def _interleaves_last(graph: Graph, loops: Loops) -> bool:
    """Whether planes become pixels, so that it is less work to compute the planes first."""
    (channels, pixels, *_), (out, *inputs) = loops.shape, loops.strides
    return (
        loops.pattern is Pattern.INTERLEAVE
        and channels <= MAX_CHANNELS
        and pixels >= _LONG_ROW
        and out[:2] == (1, channels)
        and all(each[1] in (0, 1) for each in inputs)
        and graph.result.itemsize <= min(max(of.itemsize for of in graph.inputs), 8)
    )
