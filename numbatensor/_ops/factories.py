"""New tensors of a given size."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypedDict, Unpack

import numpy as np

from .._backends.cpu.runtime import launcher as runtime
from .._backends.cpu.runtime import memory
from .._backends.interface import Array
from .._core import dtypes, formats
from .._core.arguments import constant, integers, spread
from .._core.devices import DeviceLike
from .._core.dtypes import Category, as_dtype
from .._core.dtypes import dtype as DType
from .._core.formats import memory_format as MemoryFormat
from .._core.layout import CACHE_SIZE, MAX_INT64, Layout, row_major
from .._core.numbers import NUMBER_TYPES, Number, as_number, pack_checked
from .._core.promotion import number_dtype
from .._dispatch.copying import copied, fill_with
from .._dispatch.elementwise import apply_into
from .._dispatch.host import holding, item, store
from .._dispatch.outputs import write_out
from .._dispatch.results import copy_to_out
from .._scalar import table
from .._tensor.tensor import (
    Tensor,
    allocate,
    assemble,
    check_tensor,
    host_array,
    refuse_grad,
    transient_array,
)
from .._tensor.types import HOST, HOST_TYPES, TensorType, same_device, types_on

# fmt: off
__all__ = [
    "arange", "empty", "empty_like", "full", "full_like", "ones", "ones_like", "zeros",
    "zeros_like",
]
# fmt: on

Sizes = int | Sequence[int]
CHUNK = 1 << 14
"""Elements computed at a time, so that temporaries stay small."""
_LARGE_BYTES = 256 << 10
_LONG_RANGE, _RANGE_ROW = 1 << 18, 1024
_EXACT_INTEGERS = 1 << 53
"""Below this, int64 and float64 count alike."""


class Options(TypedDict, total=False):
    """Keywords that PyTorch's factories take, and that have only one possible value here."""

    requires_grad: bool
    pin_memory: bool
    layout: formats.layout | None


def _check_options(op: str, options: Options) -> None:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"{op}() got an unexpected keyword argument {min(unknown)!r}")
    refuse_grad(options.get("requires_grad", False), op)
    if options.get("pin_memory") or options.get("layout") not in (None, formats.strided):
        raise NotImplementedError(f"{op}(): pinned memory and other layouts are not supported")


def new_layout(op: str, sizes: Any) -> Layout:
    shape = integers(sizes, op)
    if shape and min(shape) < 0:
        raise RuntimeError(
            f"{op}(): Trying to create tensor with negative dimension {min(shape)}: {list(shape)}"
        )
    return row_major(shape)


@lru_cache(CACHE_SIZE, typed=True)
def _layout_of_ints(op: str, *sizes: int) -> Layout:
    return new_layout(op, [constant(size, op) for size in sizes])


def sized(op: str, sizes: tuple[Any, ...], size: Sequence[int] | None) -> Layout:
    """The layout for a call that takes `f(2, 3)`, `f((2, 3))` or `f(size=(2, 3))`."""
    if size is not None or not sizes or type(sizes[0]) is not int:
        sizes = spread(sizes, size, op)
    try:
        return _layout_of_ints(op, *sizes)
    except TypeError:  # a tensor may stand for an int
        return new_layout(op, sizes)


def new_type(
    op: str,
    dtype: DType | None,
    device: DeviceLike | None,
    options: Options,
    out: Tensor | None = None,
    inferred: DType | None = None,
) -> TensorType:
    """The kind that a factory's keywords ask for."""
    if options:
        _check_options(op, options)
    if out is None:
        of = inferred or dtypes.get_default_dtype() if dtype is None else as_dtype(dtype, op)
        return (HOST_TYPES if device is None else types_on(device))[of]
    if dtype is not None and as_dtype(dtype, op) is not check_tensor(out, op, "out").dtype:
        raise RuntimeError(f"{op}(): dtype {dtype} does not match that of out, {out.dtype}")
    ttype = check_tensor(out, op, "out")._type
    same_device(op, (ttype, ttype if device is None else types_on(device)[ttype.dtype]))
    return ttype


def number(op: str, value: Any) -> Number:
    """A numeric argument; a tensor of one element counts."""
    if type(value) in NUMBER_TYPES:
        return value
    plain = as_number(item(value) if isinstance(value, Tensor) and not value.ndim else value)
    if plain is None:
        raise TypeError(f"{op}(): expected a number, got {type(value).__name__}")
    return plain


def _by_kernel(ttype: TensorType, is_large: bool) -> bool:
    """NumPy has one thread, but a program that only makes and views tensors loads no compiler."""
    return ttype.backend is not HOST or (is_large and runtime.has_started())


def filled(op: str, layout: Layout, ttype: TensorType, value: Number) -> Tensor:
    element = pack_checked(op, value, ttype.dtype, layout.numel == 1)
    nbytes = layout.numel * ttype.width
    if nbytes <= ttype.inline_bytes:
        storage = memory.InlineStorage(element * layout.numel)
        return assemble(storage, storage.address, layout, ttype)
    if ttype.backend is HOST and not any(element):
        block, is_zeroed = memory.reused_or_zeroed(nbytes)
        result = assemble(block, block.address, layout, ttype)
        if is_zeroed:
            return result
    else:
        result = allocate(layout, ttype)
    if _by_kernel(ttype, nbytes >= _LARGE_BYTES):
        return fill_with(result, element)
    host_array(result)[...] = np.frombuffer(element, ttype.dtype._numpy)[0]
    return result


def empty(
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """A tensor whose elements are not initialised."""
    layout = sized("empty", sizes, size)
    if memory_format is not None:
        layout = formats.in_format(layout.shape, memory_format, "empty")
    ttype = new_type("empty", dtype, device, options, out)
    return allocate(layout, ttype) if out is None else write_out(out, layout, "empty", id)


def zeros(
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """A tensor of zeros."""
    layout = sized("zeros", sizes, size)
    ttype = new_type("zeros", dtype, device, options, out)
    if out is None and layout.numel * ttype.width <= ttype.inline_bytes:
        return allocate(layout, ttype)  # an inline storage starts as zeros
    return copy_to_out("zeros", filled("zeros", layout, ttype, 0), out)


def ones(
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """A tensor of ones."""
    layout = sized("ones", sizes, size)
    ttype = new_type("ones", dtype, device, options, out)
    return copy_to_out("ones", filled("ones", layout, ttype, 1), out)


def full(
    size: Sequence[int],
    fill_value: Number | Tensor,
    *,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """A tensor of one value, whose type gives the dtype unless that is named."""
    value = number("full", fill_value)
    ttype = new_type("full", dtype, device, options, out, number_dtype(type(value)))
    return copy_to_out("full", filled("full", new_layout("full", size), ttype, value), out)


def like(
    op: str,
    input: Tensor,
    dtype: DType | None,
    device: DeviceLike | None,
    options: Options,
    format: MemoryFormat | None,
) -> tuple[Layout, TensorType]:
    """The layout and kind of a `*_like` result."""
    layout = formats.like(check_tensor(input, op)._layout, format, op)
    place = input.device if device is None and not input.is_cpu else device
    return layout, new_type(op, dtype, place, options, inferred=input.dtype)


def empty_like(
    input: Tensor,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`empty`, with the shape, dtype, device and order of dimensions of `input`."""
    return allocate(*like("empty_like", input, dtype, device, options, memory_format))


def full_like(
    input: Tensor,
    fill_value: Number | Tensor,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`full`, with the shape, dtype, device and order of dimensions of `input`."""
    layout, ttype = like("full_like", input, dtype, device, options, memory_format)
    return filled("full_like", layout, ttype, number("full_like", fill_value))


def zeros_like(
    input: Tensor,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`zeros`, with the shape, dtype, device and order of dimensions of `input`."""
    layout, ttype = like("zeros_like", input, dtype, device, options, memory_format)
    return filled("zeros_like", layout, ttype, 0)


def ones_like(
    input: Tensor,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`ones`, with the shape, dtype, device and order of dimensions of `input`."""
    layout, ttype = like("ones_like", input, dtype, device, options, memory_format)
    return filled("ones_like", layout, ttype, 1)


def arange(
    start: Any = None,
    end: Any = None,
    step: Any = 1,
    *,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """The values from `start` (0 if only one number is given) up to `end`, `step` apart."""
    if start is None or end is None:
        start, end = 0, end if start is None else start
    plain = out is None and dtype is None and device is None and not options
    whole = type(start) is type(end) is type(step) is int
    if plain and whole and 0 <= start < end <= CHUNK and 0 < step <= CHUNK:
        counted = np.arange(start, end, step)
        return holding(counted, row_major(counted.shape), dtypes.int64)
    start, end, step = bounds = [number("arange", value) for value in (start, end, step)]
    whole = all(isinstance(value, int) for value in bounds)
    ttype = new_type("arange", dtype, device, options, out, dtypes.int64 if whole else None)
    of = ttype.dtype
    if of._category not in (Category.INTEGER, Category.FLOAT):
        raise NotImplementedError(f"arange() is not implemented for {of}")
    if not all(not isinstance(value, complex) and math.isfinite(value) for value in bounds):
        raise RuntimeError(f"arange(): unsupported range: {start} -> {end} by {step}")
    if not step or (end != start and (end > start) != (step > 0)):
        raise RuntimeError(f"arange(): a step of {step} does not lead from {start} to {end}")

    if of is dtypes.int64:
        if not int(step):
            raise ValueError(f"arange(): step must be nonzero as an integer, got {step}")
        start, end, step, whole = int(start), int(end), int(step), True
    span = -((start - end) // step) if whole else (end - start) / step
    if span > MAX_INT64 or (whole and max(abs(start), abs(step)) > MAX_INT64 + (start < 0)):
        raise RuntimeError(f"arange(): {start} -> {end} by {step} overflows 64 bits")
    start, step = (float(start), float(step)) if of.is_floating_point else (int(start), int(step))
    result = _range(math.ceil(span), start, step, ttype)
    if out is not None and out._layout.numel == len(result):  # it keeps its shape, as in PyTorch
        result._layout = row_major(out._layout.shape)
    return copy_to_out("arange", result, out)


def _range(count: int, start: float, step: float, ttype: TensorType) -> Tensor:
    if _by_kernel(ttype, count >= _LONG_RANGE):
        if start % 1 == step % 1 == 0 and abs(start) + (count + 1) * abs(step) < _EXACT_INTEGERS:
            return _range_by_sums(count, int(start), int(step), ttype)
        if ttype.backend is not HOST:
            wide = ttype.siblings[dtypes.float64 if ttype.dtype.is_floating_point else dtypes.int64]
            counted = _range_by_sums(count, 0, 1, wide).mul_(step).add_(start)
            return copied(counted, row_major((count,)), ttype)
    return _range_by_numpy(count, start, step, ttype)


def _range_by_numpy(count: int, start: float, step: float, ttype: TensorType) -> Tensor:
    counted = np.arange(min(count, CHUNK), dtype=type(step))

    def stretch(places: Array) -> Array:
        return places if (start, step) == (0, 1) else places * step + start

    if count <= CHUNK:
        return holding(stretch(counted), row_major((count,)), ttype.dtype)
    result = allocate(row_major((count,)), ttype)
    target = transient_array(result)
    for first in range(0, count, CHUNK):
        piece = target[first : first + CHUNK]
        store(piece, ttype.dtype, stretch(counted[: len(piece)] + first))
    return result


def _range_by_sums(count: int, start: int, step: int, ttype: TensorType) -> Tensor:
    """A table of the sums of two short ranges, which are all that a GPU needs to be sent."""
    result, (rows, rest) = allocate(row_major((count,)), ttype), divmod(count, _RANGE_ROW)
    firsts, row = (
        _range_by_numpy(*each, HOST_TYPES[dtypes.int64]).to(ttype.backend.device)
        for each in ((rows + 1, start, step * _RANGE_ROW), (_RANGE_ROW, 0, step))
    )
    apply_into(table.ADD, result[: count - rest].view(rows, _RANGE_ROW), firsts[:rows, None], row)
    apply_into(table.ADD, result[count - rest :], firsts[rows:], row[:rest])
    return result
