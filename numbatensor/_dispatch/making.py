"""Make tensors from a few numbers, on the CPU: one value, random draws, and ranges."""

import struct
from collections import defaultdict
from typing import Any

import numpy as np

from .._backends.cpu.creation.plan import drawer, spacer, triangle
from .._backends.cpu.runtime.launcher import has_launched
from .._backends.cpu.runtime.launcher import suits_kernel as suits_kernel
from .._backends.interface import Launch
from .._core import dtypes
from .._core.formats import like
from .._core.layout import Layout, row_major
from .._core.stream import Stream
from .._core.tensor_types import TensorType
from .._fusion import recording
from .._tensor.tensor import Tensor, allocate, host_array, recorders
from .._tensor.types import HOST, HOST_TYPES
from . import copy_plans as copy
from .access import check_writable
from .copying import apart_or_same, convert, copy_into, from_bytes, repeated_later, reused_or_zeroed
from .legacy import plan, produce

Distribution = tuple[str, Any]
"""Its name in `kernels/draws.py`, and its settings: bytes, or a tensor in the result's layout."""
UNIT: Distribution = "unit", struct.pack("2d", 0, 1)
SHUFFLE: Distribution = "shuffle", b""

_real_spacing, _whole_spacing = struct.Struct("5d2q").pack, struct.Struct("7q").pack
_SINGLE, _INT64 = HOST_TYPES[dtypes.float32], HOST_TYPES[dtypes.int64]
_LAZY_ZEROS = 2 << 20
"""From so many bytes, it is worth asking for fresh memory, which comes as zeros."""
_fillers: dict[TensorType, Launch] = {}
_drawers: defaultdict[str, dict[TensorType, Launch]] = defaultdict(dict)
"""The launches that are loaded. Most new tensors are small, and this finds one the soonest."""


def repeated(element: bytes, layout: Layout, ttype: TensorType) -> Tensor:
    """A new tensor of one value, in a dense layout that is not empty."""
    if recorders and recording.wants(layout.numel, ttype):
        return repeated_later(element, layout, ttype)
    nbytes, launch = layout.numel * ttype.width, _fillers.get(ttype)
    if launch and nbytes < _LAZY_ZEROS:
        return produce(launch, layout, ttype, element)
    if nbytes <= ttype.inline_bytes and not has_launched():
        return from_bytes(element * layout.numel, layout, ttype.dtype)
    is_lazy = nbytes > ttype.inline_bytes and not any(element)
    result, is_zero = (
        reused_or_zeroed(layout, ttype) if is_lazy else (allocate(layout, ttype), False)
    )
    if is_zero:
        return result
    if ttype.backend is HOST and not suits_kernel(nbytes):
        host_array(result)[...] = np.frombuffer(element, ttype.dtype._numpy)[0]
        return result
    launch = _fillers[ttype] = copy.plan_flat(ttype, ttype, 0)
    launch(layout.numel, result._address, element)
    return result


def _drawer(name: str, ttype: TensorType) -> Launch:
    """It may compile, so it is not called under a stream's lock, for which a fork waits."""
    launch = _drawers[name][ttype] = drawer(name, ttype.dtype)
    return launch


def drawn(layout: Layout, ttype: TensorType, stream: Stream, distribution: Distribution) -> Tensor:
    """A new tensor, filled in the order of its memory. A complex number is two real ones."""
    (name, settings), count = distribution, layout.numel
    if (launch := _drawers[name].get(ttype)) is None or not count:
        if ttype.backend is not HOST:
            return convert(drawn(layout, HOST_TYPES[ttype.dtype], stream, distribution), ttype)
        if not count:
            return allocate(layout, ttype)
        is_plain = distribution is UNIT and ttype is _SINGLE and 4 * count <= ttype.inline_bytes
        if is_plain and not suits_kernel(4 * count):
            fractions = np.frombuffer(stream._words(count), "<u4") & 0xFFFFFF
            return from_bytes((fractions * 2.0**-24).astype(np.float32).data, layout, ttype.dtype)
        launch = _drawer(name, ttype)
    given = settings if type(settings) is bytes else settings._address
    with stream._lock:
        return produce(launch, layout, ttype, stream._state, count << ttype.dtype.is_complex, given)


def draw_into(op: str, out: Tensor, stream: Stream, distribution: Distribution) -> Tensor:
    layout, ttype = out._layout, out._type
    if recorders or not (layout.is_standard and out._storage.writable):
        check_writable(out, op)
    if ttype.backend is not HOST or not layout.is_standard:
        return copy_into(out, drawn(like(layout, None, op), ttype, stream, distribution))
    (name, settings), of, count = distribution, ttype.dtype, layout.numel
    launch, given = _drawers[name].get(ttype) or _drawer(name, ttype), settings
    if type(settings) is not bytes:
        settings = apart_or_same(settings, out)
        given = settings._address
    with stream._lock:
        launch(count, out._address, stream._state, count << of.is_complex, given)
    return out


def counted(count: int, ttype: TensorType, start: float, step: float) -> Tensor:
    """A vector of evenly spaced values, which is not empty."""
    pack = _real_spacing if ttype.dtype.is_floating_point else _whole_spacing
    settings = pack(start, step, 0, 0, 0, count, 0)
    return produce(spacer("line", ttype.dtype), row_major((count,)), ttype, settings)


def traced(
    curve: str,
    count: int,
    ttype: TensorType,
    start: float,
    step: float,
    settings: tuple[float, float] = (0, 0),
    back: tuple[int, int, float] | None = None,
) -> Tensor:
    """Floats on a curve of `kernels/ranges.py`, at evenly spaced points.

    `back` is the place from which the points are counted from an end, that end's place, and it.
    """
    if not count:
        return allocate(row_major((0,)), ttype)
    if ttype.backend is not HOST:
        return convert(
            traced(curve, count, HOST_TYPES[ttype.dtype], start, step, settings, back), ttype
        )
    turn, last, end = back or (count, 0, 0)
    packed = _real_spacing(start, step, end, *settings, turn, last)
    return produce(spacer(curve, ttype.dtype), row_major((count,)), ttype, packed)


def _triangle_plan(rows: int, columns: int, offset: int, is_upper: bool) -> tuple[Any, ...]:
    row_major((rows, columns))  # it refuses impossible sizes
    offset = min(max(offset, -rows), columns)

    def steps(count: int) -> int:
        """The elements in so many rows that grow from 1 to the full width."""
        growing = min(max(count, 0), columns)
        return growing * (growing + 1) // 2 + max(count - columns, 0) * columns

    lower = steps(rows + offset - is_upper) - steps(offset - is_upper)
    total, first = (rows * columns - lower, 0) if is_upper else (lower, max(-offset, 0))
    return triangle(), row_major((2, total)), _INT64, total, first, columns, offset, is_upper


def triangle_indices(rows: int, columns: int, offset: int, is_upper: bool) -> Tensor:
    """The rows and then the columns of the elements on one side of a diagonal, and on it."""
    return produce(*plan(_triangle_plan, rows, columns, offset, is_upper))
