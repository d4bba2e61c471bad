"""Run copies, casts and fills, on one device or between two."""

from typing import Any

from .._backends.cpu.runtime import memory
from .._backends.cpu.runtime.memory import InlineStorage
from .._core import formats, views
from .._core.dtypes import dtype
from .._core.layout import SCALAR, Layout, row_major
from .._core.tensor_types import TensorType
from .._fusion import recording
from .._fusion.banding import loops_for
from .._primitives.chains import Piece
from .._tensor.tensor import Tensor, allocate, assemble, may_overlap, recorders, scopes
from .._tensor.types import HOST, HOST_TYPES
from . import copy_plans
from .access import check_writable
from .producing import plan, produce


def copy_as(source: Tensor, layout: Layout, ttype: TensorType) -> Tensor:
    """A new tensor with the source's values, in a dense layout of the same shape."""
    given = source._type
    if ttype.backend is not given.backend:
        return _transfer(allocate(layout, ttype), source)
    may_wait = scopes and (recorders or layout.numel >= ttype.backend.fuse_from)
    if may_wait and recording.wants(layout.numel, ttype, (source,)):
        name = "copy" if ttype is given else "cast"
        return recording.defer(name, copy_plans.type_copy(ttype, given), (source,), layout, ttype)
    if layout is source._layout and layout.numel:
        launch = copy_plans.plan_flat(ttype, given, 1)
    else:
        launch = plan(copy_plans.plan_new, ttype, layout, given, source._layout)
    return produce(launch, layout, ttype, source._address)


def convert(
    tensor: Tensor,
    ttype: TensorType,
    format: formats.memory_format | None = None,
    copy: bool = False,
) -> Tensor:
    """The tensor itself if nothing changes. By default its dimensions keep their order."""
    layout = tensor._layout
    if format is None or format is formats.preserve_format:
        if ttype is tensor._type and not copy:
            return tensor
        return copy_as(
            tensor, layout if layout.is_contiguous else formats.like(layout, None, ""), ttype
        )
    if ttype is tensor._type and not copy and format is formats.suggested_format(layout):
        return tensor
    return copy_as(tensor, formats.in_format(layout.shape, format, "to"), ttype)


def cast(tensor: Tensor, to: dtype) -> Tensor:
    return tensor if tensor._type.dtype is to else convert(tensor, tensor._type.siblings[to])


def on_host(tensor: Tensor) -> Tensor:
    return convert(tensor, HOST_TYPES[tensor._type.dtype])


def clone_of(tensor: Tensor) -> Tensor:
    return copy_as(tensor, formats.like(tensor._layout, None, ""), tensor._type)


def in_rows(tensor: Tensor) -> Tensor:
    """The tensor if it is contiguous, and otherwise a copy that is."""
    layout = tensor._layout
    return (
        tensor if layout.is_contiguous else copy_as(tensor, row_major(layout.shape), tensor._type)
    )


def apart(tensor: Tensor, out: Tensor) -> Tensor:
    """An input, copied if writing `out` could change it. Meta tensors all seem to overlap."""
    return clone_of(tensor) if may_overlap(out, tensor) and not out.is_meta else tensor


def apart_or_same(tensor: Tensor, out: Tensor) -> Tensor:
    """`apart` for elementwise work, where the very same elements are harmless."""
    mine, theirs = tensor._layout, out._layout
    same = tensor._address == out._address and tensor._type.width == out._type.width
    same = same and mine.shape == theirs.shape and mine.strides == theirs.strides
    return tensor if same else apart(tensor, out)


def _transfer(out: Tensor, source: Tensor) -> Tensor:
    """Copy between devices. Only dense bytes travel, in the narrower dtype."""
    layout, ttype = source._layout, source._type
    if layout.shape == out._layout.shape and formats.is_dense(out._layout):
        layout = out._layout
    else:
        views.expand(layout, out._layout.shape)  # raises unless it broadcasts
        layout = formats.like(layout, None, "to")
    of = out.dtype if out._type.width <= ttype.width else ttype.dtype
    if layout is not source._layout or of is not ttype.dtype:
        source = copy_as(source, layout, ttype.siblings[of])
    direct = layout is out._layout and of is out.dtype
    arrived = out if direct else allocate(layout, out._type.siblings[of])
    if layout.numel:
        out._type.backend.receive(arrived._address, ttype.backend, source._address, source.nbytes)
    return out if direct else copy_into(out, arrived)


def copy_into(out: Tensor, source: Tensor) -> Tensor:
    """Overwrite a tensor with another, broadcast and cast as needed."""
    layout = out._layout
    ttype, given = out._type, source._type
    if recorders or not (layout.is_standard and out._storage.writable):
        check_writable(out, "copy_")
        if recorders and ttype.backend is given.backend and _compute_into(out, source):
            return out
    if ttype.backend is not given.backend:
        return _transfer(out, source)
    if layout is source._layout and layout.is_standard and ttype is given:
        launch, reach = copy_plans.plan_flat(ttype, given, 1), layout.numel * ttype.width
    else:
        launch, reach = plan(copy_plans.plan_into, ttype, layout, given, source._layout)
    is_near = abs(out._address - source._address) < reach
    if is_near and (safe := apart_or_same(source, out)) is not source:
        return copy_into(out, safe)
    launch(layout.numel, out._address, source._address)
    return out


def _compute_into(out: Tensor, source: Tensor) -> bool:
    """Run a pending source straight into `out`. If it read that, it would no longer be pending."""
    layout, ttype = out._layout, out._type
    if source._layout.shape != layout.shape or source._type.dtype.is_complex:
        return False
    found = recording.as_one_loop("copy_", source, ttype.dtype, out.nbytes)
    if found is not None:
        loop, operands = found
        piece = Piece(loop.typed, (layout, *loop.layouts), 0, tuple(loop.reads))
        ((_, launch, count),) = loops_for((piece,), ttype.backend)
        launch(count, out._address, *operands)
    return found is not None


def fill(out: Tensor, value: bytes | Tensor) -> Tensor:
    """Set every element to one that is given as its bytes, or as a 0-d tensor."""
    layout, ttype = out._layout, out._type
    if recorders or not out._storage.writable:
        check_writable(out, "fill_", may_overlap=True)
    if type(value) is not bytes:
        held = copy_as(value, SCALAR, ttype)  # type: ignore[arg-type]
        value = held._address  # type: ignore[assignment]
    elif layout.numel == 1:
        ttype.backend.write(out._address, value)
        return out
    if layout.is_standard:
        copy_plans.plan_flat(ttype, ttype, 0)(layout.numel, out._address, value)
    else:
        launch, count = plan(copy_plans.plan_fill, ttype, layout)
        launch(count, out._address, value)
    return out


def from_bytes(data: Any, layout: Layout, of: dtype) -> Tensor:
    """A small host tensor that holds a copy of a buffer."""
    storage = InlineStorage(data)
    return assemble(storage, storage.address, layout, HOST_TYPES[of])


def allocate_maybe_zeros(layout: Layout, ttype: TensorType) -> tuple[Tensor, bool]:
    """A new tensor, and whether it happens to hold zeros."""
    if ttype.backend is not HOST:
        return allocate(layout, ttype), False
    storage, is_zeroed = memory.allocate_maybe_zeros(layout.numel * ttype.width)
    return assemble(storage, storage.address, layout, ttype), is_zeroed


def defer_fill(element: bytes, layout: Layout, ttype: TensorType) -> Tensor:
    """A tensor of one value inside a compiled function, where a chain takes that as a number."""
    return recording.defer("fill", copy_plans.type_copy(ttype, ttype), (element,), layout, ttype)
