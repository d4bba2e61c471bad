"""Fill tensors with one value or with random draws, minding fusion, overlap and fresh memory."""

from functools import cache

from .._backends.interface import Launch
from .._core.formats import like
from .._core.layout import Layout
from .._core.stream import Stream
from .._core.tensor_types import TensorType
from .._fusion import recording
from .._primitives.random import Distribution
from .._tensor.tensor import Tensor, recorders, scopes
from .._tensor.types import HOST, HOST_TYPES
from . import copy_plans
from .access import check_writable
from .copying import allocate_maybe_zeros, apart_or_same, convert, copy_into, defer_fill
from .producing import empty, produce
from .runner import run_flat

_FRESH_ZEROS_MIN_BYTES = 2 << 20
"""From this size, zeros are worth asking the system for, which gives them without a write."""


@cache
def _fill_launch(ttype: TensorType) -> Launch:
    return copy_plans.plan_flat(ttype, ttype, 0)


def full_of(element: bytes, layout: Layout, ttype: TensorType) -> Tensor:
    """A new tensor of one value, in a dense layout that is not empty. It is a copy of the value."""
    may_wait = scopes and (recorders or layout.numel >= ttype.backend.fuse_from)
    if may_wait and recording.wants(layout.numel, ttype):
        return defer_fill(element, layout, ttype)
    if layout.numel * ttype.width < _FRESH_ZEROS_MIN_BYTES or any(element):
        return produce(_fill_launch(ttype), layout, ttype, element)
    result, is_zero = allocate_maybe_zeros(layout, ttype)
    if not is_zero:
        _fill_launch(ttype)(layout.numel, result._address, element)
    return result


def draw_new(layout: Layout, ttype: TensorType, stream: Stream, source: Distribution) -> Tensor:
    """A new tensor of a dense layout. Streams are on the host, so every draw is made there."""
    if ttype.backend is not HOST:
        if ttype.backend.device.type == "meta":  # the stream must stay where it is
            return empty(layout, ttype)
        return convert(draw_new(layout, HOST_TYPES[ttype.dtype], stream, source), ttype)
    draw, settings = source
    result = empty(layout, ttype)
    if layout.numel:
        run_flat(draw, result, stream, settings)
    return result


def draw_into(op: str, out: Tensor, stream: Stream, source: Distribution) -> Tensor:
    """Overwrite a tensor with a draw, in the order of its memory."""
    layout = out._layout
    if recorders or not (layout.is_standard and out._storage.writable):
        check_writable(out, op)
    if out._type.backend is not HOST or not layout.is_standard:
        return copy_into(out, draw_new(like(layout, None, op), out._type, stream, source))
    draw, settings = source
    if type(settings) is not bytes:
        settings = apart_or_same(settings, out)
    run_flat(draw, out, stream, settings)
    return out
