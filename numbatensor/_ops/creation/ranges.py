"""Vectors of evenly spaced values."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core import caches, dtypes
from ..._core.arguments import Array
from ..._core.dtypes import Category
from ..._core.dtypes import dtype as DType
from ..._core.layout import MAX_INT64, row_major
from ..._core.numbers import PACKERS, UNPACKERS, Number, pack_checked
from ..._core.tensor_types import TensorType
from ..._dispatch.copying import convert, copied
from ..._dispatch.elementwise import apply
from ..._dispatch.host import holding, number, round_to, store
from ..._dispatch.making import counted, suits_kernel, traced
from ..._primitives.errors import refuse_float8
from ..._scalar.table import REAL, WIDE_FLOATS
from ..._tensor.tensor import Tensor, allocate, transient_array
from ..._tensor.types import HOST, HOST_TYPES
from ..arguments import New
from ..declaration import function
from ..elementwise.arithmetic import ADD

_CHUNK = 1 << 14
"""Elements computed at a time, so that temporaries stay small."""
_RANGE_ROW = 1024
_EXACT_INTEGERS = 1 << 53
"""Below this, int64 and float64 count alike."""
_EXACT_PLACES = 1 << 24
"""The same for float32."""
_REALS = int, float
_COUNTABLE = frozenset(REAL) - {dtypes.bool_}


def _shaped_for(result: Tensor, out: Tensor | None) -> Tensor:
    """As in PyTorch, an `out` of the right number of elements keeps its shape."""
    return result if out is None or out.numel() != result.numel() else result.view(out.shape)


def _plain_count(start: Any, end: Any, step: Any) -> int:
    """That of the usual range of integers, which needs no more checks; 0 for any other."""
    whole = type(start) is type(end) is type(step) is int
    is_plain = whole and 0 <= start < end <= MAX_INT64 and 0 < step <= MAX_INT64
    return (end - start + step - 1) // step if is_plain else 0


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
    if dtype is None and (count := _plain_count(start, end, step)):
        return counting(count, ttype.siblings[dtypes.int64], start, step)
    whole = isinstance(start + end + step, int)
    of = dtype or (dtypes.int64 if whole else ttype.dtype)
    result = _range(start, end, step, whole, ttype.siblings[of])
    return result if out is None else _shaped_for(result, out)


def _range(start: Any, end: Any, step: Any, whole: bool, ttype: TensorType) -> Tensor:
    of = ttype.dtype
    if of not in _COUNTABLE:
        refuse_float8("arange", of)
        raise NotImplementedError(f"arange() is not implemented for {of}")
    is_real = not isinstance(start + end + step, complex)
    if not (is_real and math.isfinite(start) and math.isfinite(end) and math.isfinite(step)):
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


def counting(count: int, ttype: TensorType, start: Any = 0, step: Any = 1) -> Tensor:
    """A vector of so many values."""
    real = float if ttype.dtype.is_floating_point else int
    start, step = real(start), real(step)
    if ttype.backend is HOST:
        if count and suits_kernel(count * ttype.width):
            return counted(count, ttype, start, step)
        return _by_numpy(count, start, step, ttype.dtype)
    if start % 1 == step % 1 == 0 and abs(start) + (count + 1) * abs(step) < _EXACT_INTEGERS:
        return _by_sums(count, int(start), int(step), ttype)
    wide = ttype.siblings[dtypes.float64 if real is float else dtypes.int64]
    return copied(_by_sums(count, 0, 1, wide).mul_(step).add_(start), row_major((count,)), ttype)


def _by_numpy(count: int, start: float, step: float, of: DType) -> Tensor:
    steps = np.arange(min(count, _CHUNK), dtype=type(step))

    def stretch(places: Array) -> Array:
        return places if (start, step) == (0, 1) else places * step + start

    if count <= _CHUNK:
        return holding(stretch(steps), row_major((count,)), of)
    result = allocate(row_major((count,)), HOST_TYPES[of])
    target = transient_array(result)
    for first in range(0, count, _CHUNK):
        piece = target[first : first + _CHUNK]
        store(piece, of, stretch(steps[: len(piece)] + first))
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


def _vector(numbers: Array, ttype: TensorType, out: Tensor | None = None) -> Tensor:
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
        start, end = _ends(name, start, end, of)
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


def _is_plain(start: Any, end: Any, steps: int, ttype: TensorType) -> bool:
    """Whether a kernel can space the values."""
    is_real = type(start) in _REALS and type(end) in _REALS
    return is_real and ttype.dtype in WIDE_FLOATS and 1 < steps < _EXACT_PLACES


def nearest(value: Any, of: DType) -> Any:
    return value if of is dtypes.float64 else UNPACKERS[of](PACKERS[of](value))


def _ends(name: str, start: Any, end: Any, of: DType) -> tuple[Any, Any]:
    unpack = UNPACKERS[of]
    return unpack(pack_checked(name, start, of)), unpack(pack_checked(name, end, of))


@caches.small
def _linear(start: Any, end: Any, steps: int, of: DType) -> tuple[Any, ...]:
    """The rest of the arguments of `traced`. PyTorch rounds the span and the step to the dtype."""
    first, last = _ends("linspace", start, end, of)
    step = nearest(nearest(last - first, of) / (steps - 1), of)
    return first, step, (0, 0), (steps // 2, steps - 1, last)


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
    if not (_is_plain(start, end, steps, ttype) and suits_kernel(steps * ttype.width)):
        return _vector(*_spaced("linspace", (start, end), steps, ttype, dtype), out)
    result = traced("line", steps, ttype, *_linear(start, end, steps, ttype.dtype))
    return result if out is None else _shaped_for(result, out)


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
    # `exp2` in float64 has the digits to spare for float32.
    is_plain = _is_plain(start, end, steps, ttype) and ttype.dtype is dtypes.float32
    if is_plain and not isinstance(base, complex) and base != 1 and 0 < base < math.inf:
        first, last = _ends("logspace", start, end, ttype.dtype)
        step, back = (last - first) / (steps - 1), (steps // 2, steps - 1, last)
        return _shaped_for(
            traced("power", steps, ttype, first, step, (math.log2(base), 0), back), out
        )
    exponents, ttype = _spaced("logspace", (start, end), steps, ttype, dtype)
    with np.errstate(all="ignore"):
        return _vector(np.power(base, exponents), ttype, out)
