"""The task of `grid_sample`. Its units are the points of the grid.

For a stretch of them, vector loops first find each one's pixel and its place within that. One
more for each channel blends their neighbours. The few that straddle an edge are then done singly.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.loop_hints import for_each
from ...._jit.codegen.machine import KERNEL, barrier, fields, helper
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ...._scalar.library.intrinsics import floor, fma, rint, trunc
from ..legacy.abi import BODY_AT, REFLECTION, WARP_POINTS, ZEROS, Warp
from ..loops.elements import matcher, read_two, reader, writer
from ..runtime.abi import LINE, OPERANDS_AT, Job
from ..simd.lanes import count_bits

_ROW = 8 * WARP_POINTS
"""Bytes in a row of scratch memory: each dimension's fractions and pixels; offsets; kinds."""
_FAR = 1 << 30
"""Beyond any image, and within an int32."""
_OUTSIDE, _EDGE, _INSIDE = range(3)


class _Operands(NamedTuple):
    out: int
    images: int
    grid: int


def _variants(wanted: Wanted) -> list[tuple[str, int, int]]:
    shapes = (2, 1), (2, 2), (2, 4), (3, 1), (3, 2)
    return [(name, *shape) for name in wanted.computed() for shape in shapes]


@inlined
def _below(index: Any, end: int) -> Any:
    return np.uint32(index) < np.uint32(max(end, 0))


@helper
def _within(index: int, size: int, padding: int, aligned: int) -> int:
    """The pixel that stands for one that may lie outside, or -1 for none."""
    if 0 <= index < size:
        return index
    if padding == REFLECTION and size > 1:
        period = 2 * (size - aligned)
        index %= period
        return index if index < size else period - index - 1 + aligned
    return -1 if padding == ZEROS else min(max(index, 0), size - 1)


@registered(_variants, ops=["grid_sample"])
def warp(element: str, dims: int, taps: int) -> Any:
    """Along each dimension, the nearest mode has 1 tap, the linear 2 and the cubic 4."""
    of = dtypes.BY_NAME[element]
    read, recall, write, real = reader(of), reader(of, rewritten=True), writer(of), value_type(of)
    pixel, keep_pixel = reader(dtypes.int32, rewritten=True), writer(dtypes.int32)
    word, keep_word, kind = reader(dtypes.int64), writer(dtypes.int64), reader(dtypes.int32)
    matches = matcher(dtypes.int32)
    width, layers, back = of.itemsize, taps if dims == 3 else 1, taps // 4
    # Reads that a mode does not use are dead code. They stay on its last tap all the same.
    t1, t2, t3 = (min(tap, taps - 1) for tap in (1, 2, 3))
    adjacent = None if of is dtypes.float32 and taps > 1 else width

    @inlined
    def clipped(x: Any, low: Any, high: Any) -> Any:
        """NaN goes where PyTorch's does."""
        if dims == 3:
            x = x if x < high else high
        x = x if x > low else low
        return x if x < high else high

    @njit(**KERNEL)
    def locate(grid: int, count: int, size: int, padding: int, aligned: int, rows: int) -> None:
        one, low = real(1), real(0 if aligned else -0.5)
        half, period = real(size - aligned) * real(0.5), real(2 * (size - aligned))
        for k in range(count):
            x = read(grid, k * dims) + one
            write(rows, k, fma(x, half, low) if dims == 2 else x * half + low)
        for k in range(count if padding == REFLECTION and taps < 4 else 0):
            x = abs(recall(rows, k) - low)
            x = fma(-trunc(x / period), period, x)
            write(rows, k, (x if x < period - x else period - x) + low)
        clips = padding != ZEROS and taps < 4
        for k in range(count):
            x = clipped(recall(rows, k), real(0), real(size - 1)) if clips else recall(rows, k)
            whole = rint(x) if taps == 1 else floor(x)
            keep_pixel(rows + _ROW, k, np.int32(clipped(whole, real(-_FAR), real(_FAR))) - back)
            write(rows, k, x - whole)

    @inlined
    def weights(t: Any) -> Any:
        one, a = real(1), real(-0.75)
        if taps < 4:
            return (one - t if taps == 2 else one), t, t, t
        u = one - t
        near, next_ = fma(a + real(2), t, -a - real(3)), fma(a + real(2), u, -a - real(3))
        return a * t * u * u, fma(near, t * t, one), fma(next_, u * u, one), a * u * t * t

    @inlined
    def mixed(w: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
        """A point that lies on a pixel takes nothing from its neighbours, not even NaN."""
        if taps == 1:
            return a
        if taps == 2:
            return a if w[1] == 0 else fma(w[1], b, w[0] * a)
        return b if w[0] == 0 else fma(w[1], b, w[0] * a) + fma(w[3], d, w[2] * c)

    @inlined
    def line(at: int, step: int, w: Any) -> Any:
        """A `step` of None says that the pixels are adjacent, so that one load reads two."""
        if step is None:
            (a, b), (c, d) = read_two(at), read_two(at + t2 // 2 * 2 * width)
        else:
            a, b, c = read(at, 0), read(at + t1 * step, 0), read(at + t2 * step, 0)
            d = read(at + t3 * step, 0)
        return mixed(w, a, b, c, d)

    @inlined
    def plane(at: int, across: int, down: int, wx: Any, wy: Any) -> Any:
        a, b = line(at, across, wx), line(at + t1 * down, across, wx)
        return mixed(wy, a, b, line(at + t2 * down, across, wx), line(at + t3 * down, across, wx))

    @njit(**KERNEL)
    def at_edge(out: int, image: int, body: int, rows: int, k: int) -> None:
        """Add what a point takes from those of its neighbours that exist."""
        p = fields(Warp, body)
        wx, wy = weights(recall(rows, k)), weights(recall(rows + 2 * _ROW, k))
        wz = weights(recall(rows + 4 * _ROW, k) if dims == 3 else real(0))
        for layer in range(layers):
            z = pixel(rows + 5 * _ROW, k) + layer if dims == 3 else 0
            for row in range(taps if 0 <= z < p.depth else 0):
                y = _within(pixel(rows + 3 * _ROW, k) + row, p.height, p.beyond, p.aligned)
                for column in range(taps if y >= 0 else 0):
                    x = _within(pixel(rows + _ROW, k) + column, p.width, p.beyond, p.aligned)
                    at = image + z * p.deep + y * p.down + x * p.across
                    weight = wx[column] * wy[row] * (wz[layer] if dims == 3 else real(1))
                    for channel in range(p.channels if x >= 0 and weight != 0 else 0):
                        value, index = read(at + channel * p.by_channel, 0), channel * p.points
                        write(out, index, fma(weight, value, recall(out, index)))

    @inlined
    def classify(k: int, rows: int, p: Any) -> None:
        """A point's offset is that of its first neighbour, if they all exist."""
        x, y = pixel(rows + _ROW, k), pixel(rows + 3 * _ROW, k)
        z = pixel(rows + 5 * _ROW, k) if dims == 3 else np.int32(0)
        inside = (
            _below(x, p.width - t3) & _below(y, p.height - t3) & _below(z, p.depth - layers + 1)
        )
        near = (p.beyond != ZEROS) | _below(x + t3, p.width + t3) & _below(y + t3, p.height + t3)
        offset = np.uint32(x) * p.across + np.uint32(y) * p.down + np.uint32(z) * p.deep
        keep_word(rows + 6 * _ROW, k, offset & -np.int64(inside))  # a branch would mask the store
        keep_pixel(rows + 7 * _ROW, k, np.int32(inside) + np.int32(near | inside))

    @inlined
    def sample(k: int, out: int, image: int, rows: int, across: int, down: int, deep: int) -> None:
        at, tx, ty = image + word(rows + 6 * _ROW, k), read(rows, k), read(rows + 2 * _ROW, k)
        wx, wy = weights(tx), weights(ty)
        value = plane(at, across, down, wx, wy)
        if layers > 1:
            behind = plane(at + deep, across, down, wx, wy)
            value = mixed(weights(read(rows + 4 * _ROW, k)), value, behind, behind, behind)
        blank = real(0) * (tx + ty) if dims == 2 and taps > 1 else real(0)  # PyTorch keeps NaN
        write(out, k, value if kind(rows + 7 * _ROW, k) == _INSIDE else blank)

    classify_all, sample_all = for_each(classify, 8), for_each(sample, 8)

    @njit(**KERNEL)
    def warp(job: int, start: int, stop: int, rows: int) -> int:
        body = fields(Job, job).program + BODY_AT
        (dst, images, grid), p = fields(_Operands, job + OPERANDS_AT), fields(Warp, body)
        # The other points read the first pixels in vain, of which there may be too few.
        fits = min(p.width, p.height) >= taps and p.depth >= layers
        steps = p.across * fits, p.down * fits, p.deep * fits
        while start < stop:
            batch, first = divmod(start, p.points)
            count, image = (
                min(WARP_POINTS, stop - start, p.points - first),
                images + batch * p.by_image,
            )
            points = grid + batch * p.by_grid + first * dims * width
            out = dst + (batch * p.channels * p.points + first) * width
            for dim in range(dims):
                size = p.width if dim == 0 else p.height if dim == 1 else p.depth
                locate(
                    points + dim * width, count, size, p.padding, p.aligned, rows + 2 * dim * _ROW
                )
            classify_all(count, (rows, p))
            barrier()
            for channel in range(p.channels):
                own = out + channel * p.points * width, image + channel * p.by_channel
                if adjacent is None and steps[0] == width:
                    sample_all(count, (*own, rows, adjacent, steps[1], steps[2]))
                else:
                    sample_all(count, (*own, rows, *steps))
            barrier()
            for group in range(0, count if taps > 1 else 0, LINE // 4):
                edges = matches(rows + 7 * _ROW, group, _EDGE)
                edges &= (1 << min(count - group, LINE // 4)) - 1
                while edges:
                    k = group + count_bits(edges - 1 & ~edges)
                    at_edge(out + k * width, image, body, rows, k)
                    edges &= edges - 1
            start += count
        return 0

    return warp
