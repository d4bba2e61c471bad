"""Copies and fills. A cast is a copy between two dtypes."""

import warnings
from functools import cache, lru_cache

from .._backends.interface import Launch
from .._core import dtypes, formats, views
from .._core.arguments import type_name
from .._core.formats import contiguous_format
from .._core.formats import memory_format as MemoryFormat
from .._core.layout import CACHE_SIZE, SCALAR, Layout, row_major, strided
from .._core.numbers import NUMBER_TYPES, PACKERS, Number, as_number, pack_checked
from .._fusion import recording
from .._scalar.op import TypedOp
from .._scalar.table import typed_copy
from .._tensor.tensor import Tensor, allocate, check_tensor, recorders
from .._tensor.types import HOST, HOST_TYPES, TensorType
from .outputs import check_writable, produce
from .recipes import Clash, clash, prepare

__all__ = ["clone", "fill_", "zero_"]


@cache
def _work(to: TensorType, source: TensorType) -> TypedOp:
    if source.dtype.is_complex and not (to.dtype.is_complex or to.dtype is dtypes.bool_):
        # Being cached, this warns only once, as PyTorch does.
        warnings.warn("Casting complex values to real discards the imaginary part", stacklevel=1)
    return typed_copy(to.dtype, source.dtype)


@cache
def _flat_copy(to: TensorType, source: TensorType, stride: int) -> Launch:
    return to.backend.prepare_flat(_work(to, source), (1, stride))


@lru_cache(CACHE_SIZE)
def _strided_copy(
    layout: Layout, ttype: TensorType, source: Layout, source_type: TensorType
) -> Launch:
    return prepare(ttype.backend, _work(ttype, source_type), layout, [source])


@lru_cache(CACHE_SIZE)
def _copy_into(
    layout: Layout, ttype: TensorType, source: Layout, source_type: TensorType
) -> tuple[Launch, Clash]:
    if source.shape != layout.shape[layout.ndim - source.ndim :] or source.ndim > layout.ndim:
        views.expand(source, *layout.shape)  # raises unless it broadcasts
    launch = _strided_copy.__wrapped__(layout, ttype, source, source_type)
    return launch, clash(0, layout, ttype, source, source_type)


def copied(source: Tensor, layout: Layout, ttype: TensorType) -> Tensor:
    """A new tensor with the source's values, in a dense layout of the same shape."""
    if ttype.backend is not source._type.backend:
        return _transfer(allocate(layout, ttype), source)
    if recorders and recording.wants(layout.numel, ttype):
        name = "copy" if ttype is source._type else "cast"
        return recording.defer(name, _work(ttype, source._type), (source,), layout, ttype)
    if layout is source._layout and layout.numel:
        launch = _flat_copy(ttype, source._type, 1)
    else:
        launch = _strided_copy(layout, ttype, source._layout, source._type)
    return produce(launch, layout, ttype, source._address)


def _transfer(out: Tensor, source: Tensor) -> Tensor:
    """Copy between devices. Only dense bytes travel, in the narrower dtype."""
    layout, ttype = source._layout, source._type
    if layout.shape == out._layout.shape and formats.is_dense(out._layout):
        layout = out._layout
    else:
        views.expand(layout, *out._layout.shape)  # raises unless it broadcasts
        layout = formats.like(layout, None, "to")
    of = out.dtype if out._type.width <= ttype.width else ttype.dtype
    if layout is not source._layout or of is not ttype.dtype:
        source = copied(source, layout, ttype.siblings[of])
    direct = layout is out._layout and of is out.dtype
    arrived = out if direct else allocate(layout, out._type.siblings[of])
    if layout.numel:
        out._type.backend.receive(arrived._address, ttype.backend, source._address, source.nbytes)
    return out if direct else copy_(out, arrived)


def clone(input: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """A copy. Unless `memory_format` says otherwise, its dimensions keep their order in memory."""
    layout = check_tensor(input, "clone")._layout
    if memory_format is not None or not layout.is_contiguous:
        layout = formats.like(layout, memory_format, "clone")
    return copied(input, layout, input._type)


def contiguous(self: Tensor, *, memory_format: MemoryFormat = contiguous_format) -> Tensor:
    """The tensor itself if it is contiguous in this format, and otherwise a copy that is."""
    layout = self._layout
    if memory_format is contiguous_format:
        return self if layout.is_contiguous else copied(self, row_major(layout.shape), self._type)
    if formats.has_format(layout, formats.check_format(memory_format, "contiguous")):
        return self
    return copied(self, formats.in_format(layout.shape, memory_format, "contiguous"), self._type)


def copy_(self: Tensor, other: Tensor | Number, non_blocking: bool = False) -> Tensor:
    """Overwrite the elements with those of `other`, broadcast and cast as needed."""
    if not isinstance(other, Tensor):
        return _copy_number(self, other)
    layout, ttype = self._layout, self._type
    if layout is other._layout and layout.is_standard and ttype is other._type and not recorders:
        apart = abs(self._address - other._address) >= layout.numel * ttype.width
        if apart and self._storage.writable:
            _flat_copy(ttype, ttype, 1)(layout.numel, self._address, other._address)
            return self
    check_writable(self, "copy_")
    if ttype.backend is not other._type.backend:
        return _transfer(self, other)
    if recorders and _computed_into(self, other):
        return self
    launch, (_, above, below, in_step) = _copy_into(layout, ttype, other._layout, other._type)
    distance = other._address - self._address
    if above < distance < below and (distance or not in_step) and layout.numel:
        return copy_(self, clone(other))
    launch(layout.numel, self._address, other._address)
    return self


def _computed_into(out: Tensor, source: Tensor) -> bool:
    """Run a pending source straight into `out`. If it read that, it would no longer be pending."""
    layout, ttype = out._layout, out._type
    if source._layout.shape != layout.shape or source._type.dtype.is_complex:
        return False
    found = recording.as_one_loop("copy_", source, ttype.dtype, out.nbytes)
    if found is not None:
        loop, operands = found
        _fused_copy(loop.typed, ttype, layout, *loop.layouts)(layout.numel, out._address, *operands)
    return found is not None


@lru_cache(CACHE_SIZE)
def _fused_copy(typed: TypedOp, ttype: TensorType, out: Layout, *inputs: Layout) -> Launch:
    return prepare(ttype.backend, typed, out, inputs)


def _copy_number(out: Tensor, value: object) -> Tensor:
    """Unlike `fill_`, this casts: a number that does not fit wraps, or becomes infinite."""
    number = as_number(value)
    if number is None:
        raise TypeError(f"copy_(): expected a Tensor or a number, got {type_name(value)}")
    source = allocate(SCALAR, HOST_TYPES[dtypes.as_dtype(type(number), "copy_")])
    return _fill_from(out, fill_with(source, PACKERS[source.dtype](number)))


@lru_cache(CACHE_SIZE)
def _strided_fill(layout: Layout, ttype: TensorType) -> tuple[Launch, int]:
    """An expanded dimension is written once, however long it is."""
    dims = zip(layout.shape, layout.strides)
    distinct = strided(
        tuple([size if step else min(size, 1) for size, step in dims]), layout.strides
    )
    return _strided_copy.__wrapped__(distinct, ttype, SCALAR, ttype), distinct.numel


def fill_(input: Tensor, value: Tensor | Number) -> Tensor:
    """Set every element to a number, or to the value of a 0-d tensor."""
    if type(input) is not Tensor:
        check_tensor(input, "fill_")
    number = value if type(value) in NUMBER_TYPES else as_number(value)
    if number is None:
        return _fill_from(input, check_tensor(value, "fill_", "value"))
    return fill_with(
        input, pack_checked("fill_", number, input._type.dtype, input._layout.numel == 1)
    )


def fill_with(out: Tensor, element: bytes) -> Tensor:
    layout, ttype = out._layout, out._type
    if recorders or not out._storage.writable:
        check_writable(out, "fill_", may_overlap=True)
    if layout.numel == 1:
        ttype.backend.write(out._address, element)
    elif layout.is_standard:
        _flat_copy(ttype, ttype, 0)(layout.numel, out._address, element)
    else:
        launch, count = _strided_fill(layout, ttype)
        launch(count, out._address, element)
    return out


def _fill_from(input: Tensor, value: Tensor) -> Tensor:
    if value._layout.ndim:
        raise RuntimeError(f"fill_ only supports a 0-dimension value tensor, got {value.shape}")
    check_writable(input, "fill_", may_overlap=True)
    element = copied(value, SCALAR, input._type)
    launch, count = _strided_fill(input._layout, input._type)
    launch(count, input._address, element._address)
    return input


def on_host(tensor: Tensor) -> Tensor:
    """The tensor, or a copy of it in host memory."""
    if tensor._type.backend is HOST:
        return tensor
    return copied(tensor, formats.like(tensor._layout, None, "cpu"), HOST_TYPES[tensor.dtype])


def zero_(input: Tensor) -> Tensor:
    """Set every element to zero."""
    return fill_(input, 0)
