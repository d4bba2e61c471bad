"""Vectors of evenly spaced values."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array
from ..._core.dtypes import Category
from ..._core.dtypes import dtype as DType
from ..._core.layout import MAX_INT64, row_major
from ..._core.numbers import UNPACKERS, Number, pack_checked
from ..._dispatch.copying import convert, copied, suits_kernel
from ..._dispatch.elementwise import apply
from ..._dispatch.host import holding, number, round_to, store
from ..._primitives.plans import refuse_float8
from ..._tensor.tensor import Tensor, allocate, transient_array
from ..._tensor.types import HOST, HOST_TYPES, TensorType
from ..arguments import New
from ..declaration import function
from ..elementwise.arithmetic import ADD

CHUNK = 1 << 14
"""Elements computed at a time, so that temporaries stay small."""
_LONG_RANGE, _RANGE_ROW = 1 << 18, 1024
_EXACT_INTEGERS = 1 << 53
"""Below this, int64 and float64 count alike."""


def _shaped_for(result: Tensor, out: Tensor | None) -> Tensor:
    """As in PyTorch, an `out` of the right number of elements keeps its shape."""
    return result if out is None or out.numel() != result.numel() else result.view(out.shape)


def _is_short(start: Any, end: Any, step: Any) -> bool:
    whole = type(start) is type(end) is type(step) is int
    return whole and 0 <= start < end <= CHUNK and 0 < step <= CHUNK


@function(out="copy")
def arange(
    start: Number | None = None,
    end: Number | None = None,
    step: Number = 1,
    *,
    ttype: New,
    dtype: DType | None,
    out: Tensor | None = None,
) -> Tensor:
    """The values from `start` (0 if only one number is given) up to `end`, `step` apart."""
    if start is None or end is None:
        start, end = 0, number(end if start is None else start, "arange")
    if dtype is None and ttype.backend is HOST and _is_short(start, end, step):
        counted = np.arange(start, end, step)  # type: ignore[arg-type]
        return holding(counted, row_major(counted.shape), dtypes.int64)
    whole = all(isinstance(value, int) for value in (start, end, step))
    of = dtype or (dtypes.int64 if whole else ttype.dtype)
    return _shaped_for(_range(start, end, step, whole, ttype.siblings[of]), out)


def _range(start: Any, end: Any, step: Any, whole: bool, ttype: TensorType) -> Tensor:
    of = ttype.dtype
    refuse_float8("arange", of)
    if of._category not in (Category.INTEGER, Category.FLOAT):
        raise NotImplementedError(f"arange() is not implemented for {of}")
    if not all(not isinstance(x, complex) and math.isfinite(x) for x in (start, end, step)):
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
    return counting(math.ceil(span), ttype, start, step)


def counting(count: int, ttype: TensorType, start: float = 0, step: float = 1) -> Tensor:
    """A vector of so many values."""
    real = float if ttype.dtype.is_floating_point else int
    start, step = real(start), real(step)
    if suits_kernel(ttype, count >= _LONG_RANGE):
        if start % 1 == step % 1 == 0 and abs(start) + (count + 1) * abs(step) < _EXACT_INTEGERS:
            return _by_sums(count, int(start), int(step), ttype)
        if ttype.backend is not HOST:
            wide = ttype.siblings[dtypes.float64 if real is float else dtypes.int64]
            return copied(
                _by_sums(count, 0, 1, wide).mul_(step).add_(start), row_major((count,)), ttype
            )
    return _by_numpy(count, start, step, ttype.dtype)


def _by_numpy(count: int, start: float, step: float, of: DType) -> Tensor:
    counted = np.arange(min(count, CHUNK), dtype=type(step))

    def stretch(places: Array) -> Array:
        return places if (start, step) == (0, 1) else places * step + start

    if count <= CHUNK:
        return holding(stretch(counted), row_major((count,)), of)
    result = allocate(row_major((count,)), HOST_TYPES[of])
    target = transient_array(result)
    for first in range(0, count, CHUNK):
        piece = target[first : first + CHUNK]
        store(piece, of, stretch(counted[: len(piece)] + first))
    return result


def _by_sums(count: int, start: int, step: int, ttype: TensorType) -> Tensor:
    """A table of the sums of two short ranges, which are all that a GPU needs to be sent."""
    result, (rows, rest) = allocate(row_major((count,)), ttype), divmod(count, _RANGE_ROW)
    firsts, row = (
        convert(_by_numpy(*each, dtypes.int64), ttype.siblings[dtypes.int64])
        for each in ((rows + 1, start, step * _RANGE_ROW), (_RANGE_ROW, 0, step))
    )
    apply(ADD, result[: count - rest].view(rows, _RANGE_ROW), firsts[:rows, None], row)
    apply(ADD, result[count - rest :], firsts[rows:], row[:rest])
    return result


def vector(numbers: Array, ttype: TensorType, out: Tensor | None = None) -> Tensor:
    return _shaped_for(convert(holding(numbers, row_major(numbers.shape), ttype.dtype), ttype), out)


def _spaced(
    name: str, ends: Sequence[Any], count: int, ttype: TensorType, dtype: DType | None
) -> tuple[Array, TensorType]:
    """Each half is counted from its own end, so that both ends are exact."""
    if any(isinstance(each, Tensor) and each.ndim for each in ends):
        raise RuntimeError(f"{name}() only supports 0-dimensional start and end tensors")
    start, end = [number(each, name) for each in ends]
    is_complex = isinstance(start + end, complex)
    of = dtype or (ttype.dtype.to_complex() if is_complex else ttype.dtype)
    refuse_float8(name, of)
    if count < 0 or (is_complex and not of.is_complex) or (of is dtypes.bool_ and count > 1):
        raise RuntimeError(f"{name}(): cannot make {count} steps of {of} from {start} to {end}")
    if name == "linspace" or (count > 1 and of._category is not Category.INTEGER):
        start, end = (UNPACKERS[of](pack_checked(name, each, of)) for each in (start, end))
    elif count > 1:
        start, end = int(start.real), int(end.real)

    def rounded(numbers: Any) -> Any:
        """PyTorch's `linspace` rounds every step to the dtype, even a 16-bit one."""
        if name != "linspace" or not of.is_floating_point:
            return numbers
        return round_to(of, numbers) if of in dtypes.HALVES else np.float64(of._numpy.type(numbers))

    first = min(max(count // 2, 1), count)
    places = np.arange(max(first, count - first), dtype=float)
    with np.errstate(all="ignore"):
        step = rounded(rounded(end - start) / rounded(max(count - 1, 1)))
        ways = step * (rounded(places) if of in dtypes.HALVES or count >> 24 else places)
        ways = rounded(ways) if of in dtypes.HALVES else ways  # the others' product is fused
        halves = start + ways[:first], end - ways[: count - first][::-1]
        return np.concatenate(halves), ttype.siblings[of]


@function(out="copy")
def linspace(
    start: Number | Tensor,
    end: Number | Tensor,
    steps: int,
    *,
    ttype: New,
    dtype: DType | None,
    out: Tensor | None = None,
) -> Tensor:
    """So many evenly spaced values from `start` to `end`, both included."""
    return vector(*_spaced("linspace", (start, end), steps, ttype, dtype), out)


@function(out="copy")
def logspace(
    start: Number | Tensor,
    end: Number | Tensor,
    steps: int,
    base: Number = 10.0,
    *,
    ttype: New,
    dtype: DType | None,
    out: Tensor | None = None,
) -> Tensor:
    """`base` to the powers that `linspace` gives."""
    exponents, ttype = _spaced("logspace", (start, end), steps, ttype, dtype)
    with np.errstate(all="ignore"):
        return vector(np.power(base, exponents), ttype, out)
