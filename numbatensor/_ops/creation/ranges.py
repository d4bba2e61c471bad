"""Vectors of evenly spaced values."""

import math
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core import caches, dtypes
from ..._core.arguments import Array
from ..._core.callers import warn
from ..._core.dtypes import Category
from ..._core.dtypes import dtype as DType
from ..._core.integers import ceil_div
from ..._core.layout import MAX_INT64, row_major
from ..._core.numbers import PACKERS, UNPACKERS, Number, pack_checked
from ..._core.records import pack
from ..._core.tensor_types import TensorType
from ..._dispatch.copying import convert, copy_into
from ..._dispatch.elementwise import apply
from ..._dispatch.host import from_values, number, round_to, store
from ..._dispatch.producing import empty
from ..._dispatch.runner import run_flat
from ..._primitives.creation import Arange, SampleCurve, Sampling
from ..._primitives.errors import refuse_float8
from ..._primitives.spec import decomposes
from ..._scalar.table import REAL, WIDE_FLOATS
from ..._tensor.tensor import Tensor, host_array
from ..._tensor.types import HOST_TYPES
from ..arguments import New, Real
from ..declaration import function
from ..elementwise.arithmetic import ADD

LINE = SampleCurve("line")
_POWER = SampleCurve("power")
_ARANGE = Arange()
_INT64 = struct.Struct("q")
_FLOAT64 = struct.Struct("d")

_TABLE_COLUMNS = 1024
"""The decomposition of a range adds a row of so many values to a column."""
_FLOAT64_EXACT_BELOW = 1 << 53
_FLOAT32_EXACT_BELOW = 1 << 24
"""A float holds every integer below its limit."""
_REALS = int, float
_COUNTABLE = frozenset(REAL) - {dtypes.bool_}


def _in_shape_of(result: Tensor, out: Tensor | None) -> Tensor:
    """As in PyTorch, an `out` of the right number of elements keeps its shape."""
    return result if out is None or out.numel() != result.numel() else result.view(out.shape)


def _plain_count(start: Any, end: Any, step: Any) -> int:
    """The length of the usual range of integers, which needs no more checks; 0 for any other."""
    whole = type(start) is type(end) is type(step) is int
    is_plain = whole and 0 <= start < end <= MAX_INT64 and 0 < step <= MAX_INT64
    return ceil_div(end - start, step) if is_plain else 0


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
    result = _general_range(start, end, step, whole, ttype.siblings[of])
    return result if out is None else _in_shape_of(result, out)


def _check_range(name: str, start: Any, end: Any, step: Any, of: DType) -> None:
    if of not in _COUNTABLE:
        refuse_float8(name, of)
        raise NotImplementedError(f"{name}() is not implemented for {of}")
    is_real = not isinstance(start + end + step, complex)
    if not (is_real and math.isfinite(start) and math.isfinite(end) and math.isfinite(step)):
        raise RuntimeError(f"{name}(): unsupported range: {start} -> {end} by {step}")
    if not step or (end != start and (end > start) != (step > 0)):
        raise RuntimeError(f"{name}(): a step of {step} does not lead from {start} to {end}")


def _general_range(start: Any, end: Any, step: Any, whole: bool, ttype: TensorType) -> Tensor:
    of = ttype.dtype
    _check_range("arange", start, end, step, of)
    if of is dtypes.int64:
        if not int(step):
            raise ValueError(f"arange(): step must be nonzero as an integer, got {step}")
        start, end, step, whole = int(start), int(end), int(step), True
    span = -((start - end) // step) if whole else (end - start) / step
    if span > MAX_INT64 or (whole and max(abs(start), abs(step)) > MAX_INT64 + (start < 0)):
        raise RuntimeError(f"arange(): {start} -> {end} by {step} overflows 64 bits")
    return counting(math.ceil(span), ttype, start, step)


@function(name="range", out="copy")
def closed_range(
    start: Real, end: Real, step: Real = 1, *, ttype: New, out: Tensor | None = None
) -> Tensor:
    """`arange` with `end` included, by default as floats. PyTorch has deprecated it."""
    warn("range() is deprecated, because unlike Python's it includes its end; use arange()")
    _check_range("range", start, end, step, ttype.dtype)
    if not ttype.dtype.is_floating_point and step % 1:
        raise RuntimeError(f"range(): a step of {step} needs a float dtype, got {ttype.dtype}")
    steps = (end - start) / step
    if max(steps, 0 if ttype.dtype.is_floating_point else max(abs(start), abs(step))) > MAX_INT64:
        raise RuntimeError(f"range(): {start} -> {end} by {step} overflows 64 bits")
    return _in_shape_of(counting(int(steps + 1), ttype, start, step), out)


def counting(count: int, ttype: TensorType, start: Any = 0, step: Any = 1) -> Tensor:
    """A vector of so many real numbers, `step` apart."""
    out = empty(row_major((count,)), ttype)
    if count and ttype.dtype.is_floating_point:
        run_flat(_ARANGE, out, _FLOAT64.pack(start), _FLOAT64.pack(step))
    elif count:
        run_flat(_ARANGE, out, _INT64.pack(int(start)), _INT64.pack(int(step)))
    return out


@decomposes(Arange)
def _arange_by_sums(_: Arange, out: Tensor, packed_start: bytes, packed_step: bytes) -> None:
    number = _FLOAT64 if out.dtype.is_floating_point else _INT64
    _fill_range(out, *number.unpack(packed_start), *number.unpack(packed_step))


def _fill_range(out: Tensor, start: Any, step: Any) -> None:
    """Integers are a table of the sums of two short ranges, which are all that a GPU is sent."""
    count = len(out)
    siblings = out._type.siblings
    if start % 1 or step % 1 or abs(start) + (count + 1) * abs(step) >= _FLOAT64_EXACT_BELOW:
        wide = dtypes.float64 if out.dtype.is_floating_point else dtypes.int64
        indices = empty(out._layout, siblings[wide])
        _fill_range(indices, 0, 1)
        copy_into(out, indices.mul_(step).add_(start))
        return
    rows, rest = divmod(count, _TABLE_COLUMNS)
    row = _vector(np.arange(_TABLE_COLUMNS) * int(step), siblings[dtypes.int64])
    firsts = np.arange(rows + 1) * _TABLE_COLUMNS * int(step) + int(start)
    column = _vector(firsts, siblings[dtypes.int64])
    apply(ADD, out[: count - rest].view(rows, _TABLE_COLUMNS), column[:rows, None], row)
    apply(ADD, out[count - rest :], column[rows:], row[:rest])


def sample_curve(curve: SampleCurve, count: int, ttype: TensorType, sampling: bytes) -> Tensor:
    """A vector of floats. It is made on the host, so that it has the same bits on every device."""
    out = empty(row_major((count,)), HOST_TYPES[ttype.dtype])
    if count:
        run_flat(curve, out, sampling)
    return convert(out, ttype)


@decomposes(SampleCurve)
def _sample_by_numpy(sample: SampleCurve, out: Tensor, sampling: bytes) -> None:
    start, step, turn, end, last, a, b = Sampling(*memoryview(sampling).cast("d"))
    real = out.dtype._opmath._numpy.type
    curves = {
        "line": lambda x: x,
        "quotient": lambda x: x / a,
        "power": lambda x: np.exp2(x * a),
        "raised_cosine": lambda x: a - b * np.cos(real(x)),
        "blackman": lambda x: 0.08 * np.cos(real(2 * x)) - 0.5 * np.cos(real(x)) + 0.42,
        "bartlett": lambda x: 1 - abs(real(x) / math.pi - 1),
    }
    i = np.arange(len(out), dtype=float)
    with np.errstate(all="ignore"):
        points = np.where(i < turn, start + i * step, end + (i - last) * step)
        store(host_array(out), out.dtype, curves[sample.curve](points))


def _vector(numbers: Array, ttype: TensorType, out: Tensor | None = None) -> Tensor:
    vector = from_values(numbers, row_major(numbers.shape), ttype.dtype)
    return _in_shape_of(convert(vector, ttype), out)


def _evenly_spaced_array(
    name: str, ends: Sequence[Any], count: int, ttype: TensorType, dtype: DType | None
) -> tuple[Array, TensorType]:
    """The points for any ends and dtype, and the result's type. Each half is counted from its own
    end, so that both ends are exact."""
    if any(isinstance(each, Tensor) and each.ndim for each in ends):
        raise RuntimeError(f"{name}() only supports 0-dimensional start and end tensors")
    start, end = [number(each, name) for each in ends]
    is_complex = isinstance(start + end, complex)
    of = dtype or (ttype.dtype.to_complex() if is_complex else ttype.dtype)
    refuse_float8(name, of)
    if count < 0 or (is_complex and not of.is_complex) or (of is dtypes.bool_ and count > 1):
        raise RuntimeError(f"{name}(): cannot make {count} steps of {of} from {start} to {end}")
    if name == "linspace" or (count > 1 and of._category is not Category.INTEGER):
        start, end = _round_ends(name, start, end, of)
    elif count > 1:
        start, end = int(start.real), int(end.real)

    def to_dtype(numbers: Any) -> Any:
        """PyTorch's `linspace` rounds every step to the dtype, even a 16-bit one."""
        if name != "linspace" or not of.is_floating_point:
            return numbers
        return round_to(of, numbers) if of in dtypes.HALVES else np.float64(of._numpy.type(numbers))

    first = min(max(count // 2, 1), count)
    indices = np.arange(max(first, count - first), dtype=float)
    with np.errstate(all="ignore"):
        step = to_dtype(to_dtype(end - start) / to_dtype(max(count - 1, 1)))
        are_exact = of not in dtypes.HALVES and count < _FLOAT32_EXACT_BELOW
        offsets = step * (indices if are_exact else to_dtype(indices))
        if of in dtypes.HALVES:  # in wider floats, PyTorch fuses the product with the sum
            offsets = to_dtype(offsets)
        halves = start + offsets[:first], end - offsets[: count - first][::-1]
        return np.concatenate(halves), ttype.siblings[of]


def _is_plain(start: Any, end: Any, steps: int, ttype: TensorType) -> bool:
    """Whether `SampleCurve` rounds these points as PyTorch does."""
    is_real = type(start) in _REALS and type(end) in _REALS
    return is_real and ttype.dtype in WIDE_FLOATS and 1 < steps < _FLOAT32_EXACT_BELOW


def nearest(value: Any, of: DType) -> Any:
    """The value of a floating-point dtype that is nearest to a number."""
    return value if of is dtypes.float64 else UNPACKERS[of](PACKERS[of](value))


def _round_ends(name: str, start: Any, end: Any, of: DType) -> tuple[Any, Any]:
    unpack = UNPACKERS[of]
    return unpack(pack_checked(name, start, of)), unpack(pack_checked(name, end, of))


@caches.small
def _linspace_sampling(start: Any, end: Any, steps: int, of: DType) -> bytes:
    """PyTorch rounds the span and the step to the dtype."""
    start, end = _round_ends("linspace", start, end, of)
    start, end = start + 0, end + 0  # 0.0 and -0.0 are one key, so they must give one result
    step = nearest(nearest(end - start, of) / (steps - 1), of)
    return pack(Sampling(start=start, step=step, turn=steps // 2, end=end, last=steps - 1))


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
    if not _is_plain(start, end, steps, ttype):
        return _vector(*_evenly_spaced_array("linspace", (start, end), steps, ttype, dtype), out)
    result = sample_curve(LINE, steps, ttype, _linspace_sampling(start, end, steps, ttype.dtype))
    return result if out is None else _in_shape_of(result, out)


@caches.small
def _logspace_sampling(start: Any, end: Any, steps: int, base: float) -> bytes:
    start, end = _round_ends("logspace", start, end, dtypes.float32)
    step = (end - start) / (steps - 1)
    points = Sampling(start, step, turn=steps // 2, end=end, last=steps - 1, a=math.log2(base))
    return pack(points)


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
        result = sample_curve(_POWER, steps, ttype, _logspace_sampling(start, end, steps, base))
        return _in_shape_of(result, out)
    exponents, ttype = _evenly_spaced_array("logspace", (start, end), steps, ttype, dtype)
    with np.errstate(all="ignore"):
        return _vector(np.power(base, exponents), ttype, out)
