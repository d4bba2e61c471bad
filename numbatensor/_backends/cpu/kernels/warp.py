"""The task of `grid_sample`. Its units are the points of the grid.

For a stretch of them, vector loops first find each one's pixel and its place within that. Then
each point reads its neighbours in every channel, with no test if they all lie within the image.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, fields, helper
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ...._scalar.library.intrinsics import floor, fma, rint, trunc
from ..abi import BODY_AT, OPERANDS_AT, REFLECTION, WARP_POINTS, ZEROS, Job, Warp
from .typed import reader, writer

_ROW = 8 * WARP_POINTS
"""Bytes of scratch memory for one dimension's pixels, and as many for its fractions."""
_FAR = 1 << 30
"""Beyond any image, and within an int32."""


class _Operands(NamedTuple):
    out: int
    images: int
    grid: int


def _variants(wanted: Wanted) -> list[tuple[str, int, int]]:
    shapes = (2, 1), (2, 2), (2, 4), (3, 1), (3, 2)
    return [(name, *shape) for name in wanted.computed() for shape in shapes]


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
    width, layers, back = of.itemsize, taps if dims == 3 else 1, taps // 4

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
        if taps < 4:
            return fma(w[1], b, w[0] * a) if taps == 2 else a
        return fma(w[1], b, w[0] * a) + fma(w[3], d, w[2] * c)

    # Reads that a mode does not use are dead code. They stay on its last tap all the same.
    t1, t2, t3 = (min(tap, taps - 1) for tap in (1, 2, 3))

    @inlined
    def line(at: int, step: int, w: Any) -> Any:
        a, b = read(at, 0), read(at + t1 * step, 0)
        return mixed(w, a, b, read(at + t2 * step, 0), read(at + t3 * step, 0))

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
                    for channel in range(p.channels if x >= 0 else 0):
                        value, index = read(at + channel * p.by_channel, 0), channel * p.points
                        write(out, index, fma(weight, value, recall(out, index)))

    @njit(**KERNEL)
    def warp(job: int, start: int, stop: int, rows: int) -> int:
        body = fields(Job, job).program + BODY_AT
        (dst, images, grid), p = fields(_Operands, job + OPERANDS_AT), fields(Warp, body)
        by_plane, zero = p.points * width, real(0)
        while start < stop:
            batch, first = divmod(start, p.points)
            count, image = (
                min(WARP_POINTS, stop - start, p.points - first),
                images + batch * p.by_image,
            )
            points = grid + batch * p.by_grid + first * dims * width
            for dim in range(dims):
                size = p.width if dim == 0 else p.height if dim == 1 else p.depth
                locate(
                    points + dim * width, count, size, p.padding, p.aligned, rows + 2 * dim * _ROW
                )
            for k in range(count):
                out = dst + batch * p.channels * by_plane + (first + k) * width
                x, y = np.int64(pixel(rows + _ROW, k)), np.int64(pixel(rows + 3 * _ROW, k))
                z = np.int64(pixel(rows + 5 * _ROW, k)) if dims == 3 else 0
                tx, ty = recall(rows, k), recall(rows + 2 * _ROW, k)
                room = (p.width - taps - x) | (p.height - taps - y) | (p.depth - layers - z)
                if x | y | z | room >= 0:
                    at, wx, wy = (
                        image + z * p.deep + y * p.down + x * p.across,
                        weights(tx),
                        weights(ty),
                    )
                    wz = weights(recall(rows + 4 * _ROW, k) if dims == 3 else zero)
                    for _ in range(p.channels):
                        value = plane(at, p.across, p.down, wx, wy)
                        if layers > 1:
                            value = mixed(
                                wz, value, plane(at + p.deep, p.across, p.down, wx, wy), zero, zero
                            )
                        write(out, 0, value)
                        out, at = out + by_plane, at + p.by_channel
                    continue
                blank = (
                    zero * (tx + ty) if dims == 2 and taps > 1 else zero
                )  # NaN stays, as in PyTorch
                for channel in range(p.channels):
                    write(out + channel * by_plane, 0, blank)
                if p.beyond != ZEROS or (-taps < x < p.width and -taps < y < p.height):
                    at_edge(out, image, body, rows, k)
            start += count
        return 0

    return warp
