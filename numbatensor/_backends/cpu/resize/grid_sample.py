"""The kernel of `grid_sample`. Its units are the points of the grid.

For a batch of points, vector loops first find each one's first tap and its place between pixels.
One more loop for each channel blends the taps of the points that lie inside the image. The few that
straddle an edge are then done singly.
"""

from typing import Any

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.loop_hints import for_each
from ...._jit.codegen.machine import KERNEL, barrier, helper
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ...._primitives.resize.grid_sample import CUBIC_COEFFICIENT
from ...._scalar.library.intrinsics import floor, fma, rint, trunc
from ..loops.elements import read_two, reader, writer
from ..runtime.abi import LINE
from ..runtime.jobs import operands_of, params_of
from ..simd.formats import Simd
from ..simd.lanes import bit_mask, count_bits
from .plan import (
    POINT_ARRAY_BYTES,
    POINT_ARRAYS,
    POINTS_AT_ONCE,
    REFLECTION,
    ZEROS,
    GridSampleOperands,
    GridSampleParams,
)

# Where the scratch memory has its arrays, each with an element for each point. A fraction is the
# point's place between two pixels, and a pixel is its first tap. An offset is that tap's, in bytes.
_FRACTION_X, _FRACTION_Y, _FRACTION_Z, _PIXEL_X, _PIXEL_Y, _PIXEL_Z, _OFFSET, _REGION = (
    k * POINT_ARRAY_BYTES for k in range(POINT_ARRAYS)
)
_OUTSIDE, _EDGE, _INSIDE = range(3)
"""A point's region: whether none, some or all of its taps are in the image."""
_REGIONS_IN_A_LINE = LINE // 4
_FAR = 1 << 30
"""Beyond any image, and within an int32."""

_read_int32 = reader(dtypes.int32)
_reread_int32 = reader(dtypes.int32, rewritten=True)
_write_int32 = writer(dtypes.int32)
_read_int64 = reader(dtypes.int64)
_write_int64 = writer(dtypes.int64)
_regions = Simd(dtypes.int32, lanes=_REGIONS_IN_A_LINE)


def _variants(wanted: Wanted) -> list[tuple[str, int, int]]:
    dims_and_taps = (2, 1), (2, 2), (2, 4), (3, 1), (3, 2)
    return [(name, dims, taps) for name in wanted.computed() for dims, taps in dims_and_taps]


@inlined
def _in_range(index: Any, end: int) -> Any:
    return np.uint32(index) < np.uint32(max(end, 0))


@helper
def _pad_index(index: int, size: int, padding: int, align_corners: int) -> int:
    """The pixel that stands for one that may lie outside, or -1 for none."""
    if 0 <= index < size:
        return index
    if padding == REFLECTION and size > 1:
        period = 2 * (size - align_corners)
        index %= period
        return index if index < size else period - index - 1 + align_corners
    return -1 if padding == ZEROS else min(max(index, 0), size - 1)


def _locator(of: dtypes.dtype, dims: int, taps: int) -> Any:
    """`locate(...)`, which writes the fractions and the pixels of points along one dimension."""
    read, write = reader(of), writer(of)
    reread = reader(of, rewritten=True)
    real = value_type(of)
    is_cubic = taps == 4
    taps_before = int(is_cubic)

    @inlined
    def clamp(x: Any, low: Any, high: Any) -> Any:
        """NaN goes where PyTorch's does: to `low` in an image, and to `high` in a volume."""
        if dims == 3:
            x = x if x < high else high
        x = x if x > low else low
        return x if x < high else high

    @njit(**KERNEL)
    def locate(
        fractions: int, coordinates: int, count: int, size: int, padding: int, align_corners: int
    ) -> None:
        pixels = fractions + (_PIXEL_X - _FRACTION_X)
        low = real(0 if align_corners else -0.5)
        half = real(size - align_corners) * real(0.5)
        period = real(2 * (size - align_corners))
        for k in range(count):
            x = read(coordinates, k * dims) + real(1)
            write(fractions, k, fma(x, half, low) if dims == 2 else x * half + low)
        for k in range(count if padding == REFLECTION and not is_cubic else 0):
            x = abs(reread(fractions, k) - low)
            x = fma(-trunc(x / period), period, x)
            write(fractions, k, (x if x < period - x else period - x) + low)
        clamps = padding != ZEROS and not is_cubic
        for k in range(count):
            x = reread(fractions, k)
            x = clamp(x, real(0), real(size - 1)) if clamps else x
            whole = rint(x) if taps == 1 else floor(x)
            _write_int32(pixels, k, np.int32(clamp(whole, real(-_FAR), real(_FAR))) - taps_before)
            write(fractions, k, x - whole)

    return locate


@registered(_variants, ops=["grid_sample"])
def grid_sample(element: str, dims: int, taps: int) -> Any:
    """Along each dimension, the nearest mode has 1 tap, the linear 2 and the cubic 4."""
    of = dtypes.BY_NAME[element]
    read, write = reader(of), writer(of)
    reread = reader(of, rewritten=True)
    real = value_type(of)
    itemsize = of.itemsize
    layers = taps if dims == 3 else 1
    # Reads that a mode does not use are dead code. They stay on its last tap all the same.
    second, third, last = (min(tap, taps - 1) for tap in (1, 2, 3))
    paired = None if of is dtypes.float32 and taps > 1 else itemsize
    locate = _locator(of, dims, taps)

    @inlined
    def weights_at(t: Any) -> Any:
        """The weights of four taps, from a point's fraction. A mode heeds as many as it has."""
        one = real(1)
        if taps < 4:
            return (one - t if taps == 2 else one), t, t, t
        a = real(CUBIC_COEFFICIENT)
        u = one - t
        left = fma(fma(a + real(2), t, -a - real(3)), t * t, one)
        right = fma(fma(a + real(2), u, -a - real(3)), u * u, one)
        return a * t * u * u, left, right, a * u * t * t

    @inlined
    def blend(w: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
        """A point that lies on a pixel takes nothing from its neighbours, not even NaN."""
        if taps == 1:
            return a
        if taps == 2:
            return a if w[1] == 0 else fma(w[1], b, w[0] * a)
        return b if w[0] == 0 else fma(w[1], b, w[0] * a) + fma(w[3], d, w[2] * c)

    @inlined
    def blend_row(at: int, stride: int, weights: Any) -> Any:
        """A `stride` of None says that the pixels are adjacent, so that one load reads two."""
        if stride is None:
            a, b = read_two(at)
            c, d = read_two(at + third // 2 * 2 * itemsize)
        else:
            a, b = read(at, 0), read(at + second * stride, 0)
            c, d = read(at + third * stride, 0), read(at + last * stride, 0)
        return blend(weights, a, b, c, d)

    @inlined
    def blend_plane(at: int, x_stride: int, y_stride: int, x_weights: Any, y_weights: Any) -> Any:
        a = blend_row(at, x_stride, x_weights)
        b = blend_row(at + second * y_stride, x_stride, x_weights)
        c = blend_row(at + third * y_stride, x_stride, x_weights)
        d = blend_row(at + last * y_stride, x_stride, x_weights)
        return blend(y_weights, a, b, c, d)

    @inlined
    def classify(k: int, scratch: int, params: GridSampleParams) -> None:
        """Write a point's region, and its offset, which is 0 unless it lies inside."""
        shape, strides = params.input_shape, params.input_strides
        x = _reread_int32(scratch + _PIXEL_X, k)
        y = _reread_int32(scratch + _PIXEL_Y, k)
        z = _reread_int32(scratch + _PIXEL_Z, k) if dims == 3 else np.int32(0)
        is_inside = _in_range(x, shape.width - last) & _in_range(y, shape.height - last)
        is_inside &= _in_range(z, shape.depth - layers + 1)
        is_near = _in_range(x + last, shape.width + last) & _in_range(y + last, shape.height + last)
        is_near |= params.tap_padding != ZEROS
        offset = np.uint32(x) * strides.width + np.uint32(y) * strides.height
        offset += np.uint32(z) * strides.depth
        _write_int64(scratch + _OFFSET, k, offset & -np.int64(is_inside))  # a branch would mask it
        _write_int32(scratch + _REGION, k, np.int32(is_inside) + np.int32(is_near | is_inside))

    @inlined
    def sample_inside(
        k: int, out: int, plane: int, scratch: int, x_stride: int, y_stride: int, z_stride: int
    ) -> None:
        """Write a point's value in one channel if it lies inside, and otherwise 0."""
        at = plane + _read_int64(scratch + _OFFSET, k)
        tx, ty = read(scratch + _FRACTION_X, k), read(scratch + _FRACTION_Y, k)
        x_weights, y_weights = weights_at(tx), weights_at(ty)
        value = blend_plane(at, x_stride, y_stride, x_weights, y_weights)
        if layers > 1:
            behind = blend_plane(at + z_stride, x_stride, y_stride, x_weights, y_weights)
            value = blend(weights_at(read(scratch + _FRACTION_Z, k)), value, behind, behind, behind)
        zero = real(0) * (tx + ty) if dims == 2 and taps > 1 else real(0)  # PyTorch keeps NaN
        write(out, k, value if _read_int32(scratch + _REGION, k) == _INSIDE else zero)

    @njit(**KERNEL)
    def sample_edge(k: int, out: int, image: int, scratch: int, job: int) -> None:
        """Add, in every channel, what a point takes from those of its taps that exist."""
        params = params_of(GridSampleParams, job)
        shape, strides = params.input_shape, params.input_strides
        padding, align_corners = params.tap_padding, params.align_corners
        x_weights = weights_at(reread(scratch + _FRACTION_X, k))
        y_weights = weights_at(reread(scratch + _FRACTION_Y, k))
        z_weights = weights_at(reread(scratch + _FRACTION_Z, k) if dims == 3 else real(0))
        left = _reread_int32(scratch + _PIXEL_X, k)
        top = _reread_int32(scratch + _PIXEL_Y, k)
        for layer in range(layers):
            z = _reread_int32(scratch + _PIXEL_Z, k) + layer if dims == 3 else 0
            z_weight = z_weights[layer] if dims == 3 else real(1)
            for row in range(taps if 0 <= z < shape.depth else 0):
                y = _pad_index(top + row, shape.height, padding, align_corners)
                for column in range(taps if y >= 0 else 0):
                    x = _pad_index(left + column, shape.width, padding, align_corners)
                    at = image + z * strides.depth + y * strides.height + x * strides.width
                    weight = x_weights[column] * y_weights[row] * z_weight
                    for channel in range(shape.channel if x >= 0 and weight != 0 else 0):
                        value = read(at + channel * strides.channel, 0)
                        index = channel * params.points + k
                        write(out, index, fma(weight, value, reread(out, index)))

    classify_all = for_each(classify, 8)
    sample_all_inside = for_each(sample_inside, 8)

    @njit(**KERNEL)
    def grid_sample(job: int, start: int, stop: int, scratch: int) -> int:
        operands = operands_of(GridSampleOperands, job)
        params = params_of(GridSampleParams, job)
        shape, strides = params.input_shape, params.input_strides
        # Points that are not inside read the first pixels in vain, of which there may be too few.
        fits = min(shape.width, shape.height) >= taps and shape.depth >= layers
        x_stride = strides.width * fits
        y_stride = strides.height * fits
        z_stride = strides.depth * fits
        while start < stop:
            batch, first = divmod(start, params.points)
            count = min(POINTS_AT_ONCE, stop - start, params.points - first)
            image = operands.input + batch * strides.batch
            points = operands.grid + batch * params.grid_stride + first * dims * itemsize
            out = operands.out + (batch * shape.channel * params.points + first) * itemsize
            for dim in range(dims):
                size = shape.width if dim == 0 else shape.height if dim == 1 else shape.depth
                fractions = scratch + _FRACTION_X + dim * POINT_ARRAY_BYTES
                coordinates = points + dim * itemsize
                locate(fractions, coordinates, count, size, params.padding, params.align_corners)
            classify_all(count, (scratch, params))
            barrier()
            for channel in range(shape.channel):
                row = out + channel * params.points * itemsize
                plane = image + channel * strides.channel
                if paired is None and x_stride == itemsize:
                    sample_all_inside(count, (row, plane, scratch, paired, y_stride, z_stride))
                else:
                    sample_all_inside(count, (row, plane, scratch, x_stride, y_stride, z_stride))
            barrier()
            for group in range(0, count if taps > 1 else 0, _REGIONS_IN_A_LINE):
                edges = bit_mask(_regions.load(scratch + _REGION + group * 4) == _EDGE)
                edges &= (1 << min(count - group, _REGIONS_IN_A_LINE)) - 1
                while edges:
                    sample_edge(group + count_bits(edges - 1 & ~edges), out, image, scratch, job)
                    edges &= edges - 1
            start += count
        return 0

    return grid_sample
