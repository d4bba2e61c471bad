"""Copies and fills. A cast is a copy between two dtypes."""

import warnings
from functools import cache, lru_cache

from .._core import dtypes, formats, views
from .._core.arguments import type_name
from .._core.formats import contiguous_format
from .._core.formats import memory_format as MemoryFormat
from .._core.layout import CACHE_SIZE, SCALAR, Layout, row_major, strided
from .._core.numbers import NUMBER_TYPES, PACKERS, Number, as_number, pack_checked
from .._kinds import HOST, HOST_KINDS, Kind
from .._plan.backend import Launch
from .._plan.op import Work
from .._plan.table import copy_work
from .._tensor import Tensor, allocate, checked, recorders
from .fusion import recording
from .outputs import check_writable, produce
from .recipes import Clash, clash, prepare

__all__ = ["clone", "fill_", "zero_"]


@cache
def _work(to: Kind, source: Kind) -> Work:
    if source.dtype.is_complex and not (to.dtype.is_complex or to.dtype is dtypes.bool_):
        # Being cached, this warns only once, as PyTorch does.
        warnings.warn("Casting complex values to real discards the imaginary part", stacklevel=1)
    return copy_work(to.dtype, source.dtype)


@cache
def _flat_copy(to: Kind, source: Kind, stride: int) -> Launch:
    return to.backend.prepare_flat(_work(to, source), (1, stride))


@lru_cache(CACHE_SIZE)
def _strided_copy(layout: Layout, kind: Kind, source: Layout, source_kind: Kind) -> Launch:
    return prepare(kind.backend, _work(kind, source_kind), layout, [source])


@lru_cache(CACHE_SIZE)
def _copy_into(
    layout: Layout, kind: Kind, source: Layout, source_kind: Kind
) -> tuple[Launch, Clash]:
    if source.shape != layout.shape[layout.ndim - source.ndim :] or source.ndim > layout.ndim:
        views.expand(source, *layout.shape)  # raises unless it broadcasts
    launch = _strided_copy.__wrapped__(layout, kind, source, source_kind)
    return launch, clash(0, layout, kind, source, source_kind)


def copied(source: Tensor, layout: Layout, kind: Kind) -> Tensor:
    """A new tensor with the source's values, in a dense layout of the same shape."""
    if kind.backend is not source._kind.backend:
        return _transfer(allocate(layout, kind), source)
    if recorders and recording.wants(layout.numel, kind):
        name = "copy" if kind is source._kind else "cast"
        return recording.defer(name, _work(kind, source._kind), (source,), layout, kind)
    if layout is source._layout and layout.numel:
        launch = _flat_copy(kind, source._kind, 1)
    else:
        launch = _strided_copy(layout, kind, source._layout, source._kind)
    return produce(launch, layout, kind, source._address)


def _transfer(out: Tensor, source: Tensor) -> Tensor:
    """Copy between devices. Only dense bytes travel, in the narrower dtype."""
    layout, kind = source._layout, source._kind
    if layout.shape == out._layout.shape and formats.is_dense(out._layout):
        layout = out._layout
    else:
        views.expand(layout, *out._layout.shape)  # raises unless it broadcasts
        layout = formats.like(layout, None, "to")
    of = out.dtype if out._kind.width <= kind.width else kind.dtype
    if layout is not source._layout or of is not kind.dtype:
        source = copied(source, layout, kind.siblings[of])
    direct = layout is out._layout and of is out.dtype
    arrived = out if direct else allocate(layout, out._kind.siblings[of])
    if layout.numel:
        out._kind.backend.receive(arrived._address, kind.backend, source._address, source.nbytes)
    return out if direct else copy_(out, arrived)


def clone(input: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """A copy. Unless `memory_format` says otherwise, its dimensions keep their order in memory."""
    layout = checked(input, "clone")._layout
    if memory_format is not None or not layout.is_contiguous:
        layout = formats.like(layout, memory_format, "clone")
    return copied(input, layout, input._kind)


def contiguous(self: Tensor, *, memory_format: MemoryFormat = contiguous_format) -> Tensor:
    """The tensor itself if it is contiguous in this format, and otherwise a copy that is."""
    layout = self._layout
    if memory_format is contiguous_format:
        return self if layout.is_contiguous else copied(self, row_major(layout.shape), self._kind)
    if formats.has_format(layout, formats.check_format(memory_format, "contiguous")):
        return self
    return copied(self, formats.in_format(layout.shape, memory_format, "contiguous"), self._kind)


def copy_(self: Tensor, other: Tensor | Number, non_blocking: bool = False) -> Tensor:
    """Overwrite the elements with those of `other`, broadcast and cast as needed."""
    if not isinstance(other, Tensor):
        return _copy_number(self, other)
    layout, kind = self._layout, self._kind
    if layout is other._layout and layout.is_standard and kind is other._kind and not recorders:
        apart = abs(self._address - other._address) >= layout.numel * kind.width
        if apart and self._storage.writable:
            _flat_copy(kind, kind, 1)(layout.numel, self._address, other._address)
            return self
    check_writable(self, "copy_")
    if kind.backend is not other._kind.backend:
        return _transfer(self, other)
    if recorders and _computed_into(self, other):
        return self
    launch, (_, above, below, in_step) = _copy_into(layout, kind, other._layout, other._kind)
    distance = other._address - self._address
    if above < distance < below and (distance or not in_step) and layout.numel:
        return copy_(self, clone(other))
    launch(layout.numel, self._address, other._address)
    return self


def _computed_into(out: Tensor, source: Tensor) -> bool:
    """Run a pending source straight into `out`. If it read that, it would no longer be pending."""
    layout, kind = out._layout, out._kind
    if source._layout.shape != layout.shape or source._kind.dtype.is_complex:
        return False
    found = recording.as_one_loop("copy_", source, kind.dtype, out.nbytes)
    if found is not None:
        loop, operands = found
        _fused_copy(loop.work, kind, layout, *loop.layouts)(layout.numel, out._address, *operands)
    return found is not None


@lru_cache(CACHE_SIZE)
def _fused_copy(work: Work, kind: Kind, out: Layout, *inputs: Layout) -> Launch:
    return prepare(kind.backend, work, out, inputs)


def _copy_number(out: Tensor, value: object) -> Tensor:
    """Unlike `fill_`, this casts: a number that does not fit wraps, or becomes infinite."""
    number = as_number(value)
    if number is None:
        raise TypeError(f"copy_(): expected a Tensor or a number, got {type_name(value)}")
    source = allocate(SCALAR, HOST_KINDS[dtypes.as_dtype(type(number), "copy_")])
    return _fill_from(out, fill_with(source, PACKERS[source.dtype](number)))


@lru_cache(CACHE_SIZE)
def _strided_fill(layout: Layout, kind: Kind) -> tuple[Launch, int]:
    """An expanded dimension is written once, however long it is."""
    dims = zip(layout.shape, layout.strides)
    distinct = strided(
        tuple([size if step else min(size, 1) for size, step in dims]), layout.strides
    )
    return _strided_copy.__wrapped__(distinct, kind, SCALAR, kind), distinct.numel


def fill_(input: Tensor, value: Tensor | Number) -> Tensor:
    """Set every element to a number, or to the value of a 0-d tensor."""
    if type(input) is not Tensor:
        checked(input, "fill_")
    number = value if type(value) in NUMBER_TYPES else as_number(value)
    if number is None:
        return _fill_from(input, checked(value, "fill_", "value"))
    return fill_with(
        input, pack_checked("fill_", number, input._kind.dtype, input._layout.numel == 1)
    )


def fill_with(out: Tensor, element: bytes) -> Tensor:
    layout, kind = out._layout, out._kind
    if recorders or not out._storage.writable:
        check_writable(out, "fill_", may_overlap=True)
    if layout.numel == 1:
        kind.backend.write(out._address, element)
    elif layout.is_standard:
        _flat_copy(kind, kind, 0)(layout.numel, out._address, element)
    else:
        launch, count = _strided_fill(layout, kind)
        launch(count, out._address, element)
    return out


def _fill_from(input: Tensor, value: Tensor) -> Tensor:
    if value._layout.ndim:
        raise RuntimeError(f"fill_ only supports a 0-dimension value tensor, got {value.shape}")
    check_writable(input, "fill_", may_overlap=True)
    element = copied(value, SCALAR, input._kind)
    launch, count = _strided_fill(input._layout, input._kind)
    launch(count, input._address, element._address)
    return input


def on_host(tensor: Tensor) -> Tensor:
    """The tensor, or a copy of it in host memory."""
    if tensor._kind.backend is HOST:
        return tensor
    return copied(tensor, formats.like(tensor._layout, None, "cpu"), HOST_KINDS[tensor.dtype])


def zero_(input: Tensor) -> Tensor:
    """Set every element to zero."""
    return fill_(input, 0)
