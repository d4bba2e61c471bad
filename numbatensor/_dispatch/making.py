"""Make tensors from a few numbers, on the CPU: random draws, and evenly spaced values."""

import struct
from typing import Any

import numpy as np

from .._backends.cpu.launches.making import drawer, spacer
from .._backends.cpu.runtime.launcher import has_started as has_started
from .._core import dtypes
from .._core.formats import like
from .._core.layout import Layout, row_major
from .._core.stream import Stream
from .._tensor.tensor import Tensor, allocate, recorders
from .._tensor.types import HOST, HOST_TYPES, TensorType
from .copying import apart_or_same, convert, copy_into, from_bytes
from .runner import check_writable, produce

Distribution = tuple[str, Any]
"""Its name in `kernels/draws.py`, and its settings: bytes, or a tensor in the result's layout."""
UNIT: Distribution = "unit", struct.pack("2d", 0, 1)
SHUFFLE: Distribution = "shuffle", b""

_real_spacing, _whole_spacing = struct.Struct("3d2q").pack, struct.Struct("5q").pack
_SINGLE = HOST_TYPES[dtypes.float32]


def drawn(layout: Layout, ttype: TensorType, stream: Stream, distribution: Distribution) -> Tensor:
    """A new tensor, filled in the order of its memory. A complex number is two real ones."""
    if ttype.backend is not HOST:
        return convert(drawn(layout, HOST_TYPES[ttype.dtype], stream, distribution), ttype)
    (name, settings), of, count = distribution, ttype.dtype, layout.numel
    if not count:
        return allocate(layout, ttype)
    if (
        distribution is UNIT
        and not has_started()
        and ttype is _SINGLE
        and 4 * count <= ttype.inline_bytes
    ):
        # A program that only makes and views small tensors loads no compiler.
        fractions = np.frombuffer(stream._words(count), "<u4") & 0xFFFFFF
        return from_bytes((fractions * 2.0**-24).astype(np.float32).data, layout, of)
    launch = drawer(name, of)  # it may compile, which must not hold up a fork by this lock
    given = settings if type(settings) is bytes else settings._address
    with stream._lock:
        return produce(launch, layout, ttype, stream._state, count << of.is_complex, given)


def draw_into(op: str, out: Tensor, stream: Stream, distribution: Distribution) -> Tensor:
    layout, ttype = out._layout, out._type
    if recorders or not (layout.is_standard and out._storage.writable):
        check_writable(out, op)
    if ttype.backend is not HOST or not layout.is_standard:
        return copy_into(out, drawn(like(layout, None, op), ttype, stream, distribution))
    (name, settings), of, count = distribution, ttype.dtype, layout.numel
    launch, given = drawer(name, of), settings
    if type(settings) is not bytes:
        settings = apart_or_same(settings, out)
        given = settings._address
    with stream._lock:
        launch(count, out._address, stream._state, count << of.is_complex, given)
    return out


def evenly_spaced(
    count: int, ttype: TensorType, start: float, step: float, end: float | None = None
) -> Tensor:
    """A vector that is not empty. With an end, its second half is counted back from that."""
    if end is not None:
        settings = _real_spacing(start, step, end, count // 2, count - 1)
    else:
        pack = _real_spacing if ttype.dtype.is_floating_point else _whole_spacing
        settings = pack(start, step, 0, count, 0)
    return produce(spacer(ttype.dtype), row_major((count,)), ttype, settings)
