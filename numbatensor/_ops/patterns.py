"""New tensors with a pattern of values, and those that follow another tensor's type."""

import math
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from .._backends.interface import Array
from .._core import dtypes, views
from .._core.arguments import integer, integers
from .._core.devices import DeviceLike
from .._core.dtypes import Category, as_dtype
from .._core.dtypes import dtype as DType
from .._core.layout import row_major
from .._core.numbers import UNPACKERS, Number, pack_checked
from .._core.overlap import extent
from .._dispatch.host import borrowed, holding, round_to
from .._dispatch.results import copy_to_out
from .._tensor.tensor import Tensor, allocate, assemble
from .._tensor.types import TensorType
from .conversion import convert
from .data import tensor
from .factories import Options, Sizes, filled, new_layout, new_type, number, sized

__all__ = ["empty_strided", "eye", "frombuffer", "hann_window", "linspace", "logspace"]


def _holding(op: str, numbers: Array, ttype: TensorType, out: Tensor | None) -> Tensor:
    result = holding(numbers, row_major(numbers.shape), ttype.dtype)
    if out is not None and out._layout.numel == len(numbers):  # it keeps its shape, as in PyTorch
        result = result.view(out.shape)
    return copy_to_out(op, convert(result, ttype), out)


def _spaced(
    op: str, ends: Sequence[Any], steps: Any, dtype: Any, device: Any, options: Options, out: Any
) -> tuple[Array, TensorType]:
    """Each half is counted from its own end, so that both ends are exact."""
    if any(isinstance(each, Tensor) and each.ndim for each in ends):
        raise RuntimeError(f"{op}() only supports 0-dimensional start and end tensors")
    (start, end), count = [number(op, each) for each in ends], integer(steps, op)
    is_complex = isinstance(start + end, complex)
    ttype = new_type(
        op,
        dtype,
        device,
        options,
        out,
        dtypes.get_default_dtype().to_complex() if is_complex else None,
    )
    of = ttype.dtype
    if count < 0 or (is_complex and not of.is_complex) or (of is dtypes.bool_ and count > 1):
        raise RuntimeError(f"{op}(): cannot make {count} steps of {of} from {start} to {end}")
    if op == "linspace" or (count > 1 and of._category is not Category.INTEGER):
        start, end = (UNPACKERS[of](pack_checked(op, each, of)) for each in (start, end))
    elif count > 1:
        start, end = int(start.real), int(end.real)

    def rounded(numbers: Any) -> Any:
        """PyTorch's `linspace` rounds every step to the dtype, even a 16-bit one."""
        if op != "linspace" or not of.is_floating_point:
            return numbers
        return round_to(of, numbers) if of in dtypes.HALVES else np.float64(of._numpy.type(numbers))

    first = min(max(count // 2, 1), count)
    places = np.arange(max(first, count - first), dtype=float)
    with np.errstate(all="ignore"):
        step = rounded(rounded(end - start) / rounded(max(count - 1, 1)))
        ways = step * (rounded(places) if of in dtypes.HALVES or count >> 24 else places)
        ways = rounded(ways) if of in dtypes.HALVES else ways  # the others' product is fused
        return np.concatenate([start + ways[:first], end - ways[: count - first][::-1]]), ttype


def linspace(
    start: Number | Tensor,
    end: Number | Tensor,
    steps: int,
    *,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """So many evenly spaced values from `start` to `end`, both included."""
    return _holding(
        "linspace", *_spaced("linspace", (start, end), steps, dtype, device, options, out), out
    )


def logspace(
    start: Number | Tensor,
    end: Number | Tensor,
    steps: int,
    base: float = 10.0,
    *,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`base` to the powers that `linspace` gives."""
    exponents, ttype = _spaced("logspace", (start, end), steps, dtype, device, options, out)
    with np.errstate(all="ignore"):
        return _holding("logspace", np.power(number("logspace", base), exponents), ttype, out)


def eye(
    n: int,
    m: int | None = None,
    *,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """A matrix with ones on its diagonal and zeros elsewhere."""
    layout = new_layout("eye", (n, n if m is None else m))
    result = filled("eye", layout, new_type("eye", dtype, device, options, out), 0)
    result.diagonal().fill_(1)
    return copy_to_out("eye", result, out)


def hann_window(
    window_length: int,
    periodic: bool = True,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """The Hann window: periodic, as `stft` wants it, or symmetric."""
    op = "hann_window"
    length, ttype = integer(window_length, op), new_type(op, dtype, device, options)
    if length < 0 or not ttype.dtype.is_floating_point:
        raise RuntimeError(
            f"{op}(): expected a length and a float dtype, got {length} and {ttype.dtype}"
        )
    real: Any = np.float64 if ttype.dtype is dtypes.float64 else np.float32
    angles = np.arange(length, dtype=real) * real(math.tau / max(length - (not periodic), 1))
    window = 0.5 - 0.5 * np.cos(angles, dtype=np.float64).astype(real)
    return _holding(op, window if length != 1 else np.ones(1), ttype, None)


def empty_strided(
    size: Sequence[int],
    stride: Sequence[int],
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """An uninitialised tensor with these strides."""
    op = "empty_strided"
    layout = views.as_strided(integers(size, op), integers(stride, op))
    ttype = new_type(op, dtype, device, options)
    storage = ttype.backend.allocate(extent(layout)[1] * ttype.width)
    return assemble(storage, storage.address, layout, ttype)


def frombuffer(
    buffer: Any, *, dtype: DType, count: int = -1, offset: int = 0, requires_grad: bool = False
) -> Tensor:
    """A vector that shares the memory of a buffer, such as bytes. Read-only stays read-only."""
    op = "frombuffer"
    ttype = new_type(op, as_dtype(dtype, op), None, {"requires_grad": requires_grad})
    raw, start, count = np.frombuffer(buffer, np.uint8), integer(offset, op), integer(count, op)
    room, odd = divmod(len(raw) - start, ttype.width)
    if not 0 <= start < len(raw) or not count or count > room or (count < 0 and odd):
        raise ValueError(
            f"{op}(): a buffer of {len(raw)} bytes does not hold "
            f"{'whole' if count < 0 else count} elements of {dtype} from offset {start}"
        )
    shape = (room if count < 0 else count,)
    return borrowed(raw, raw.ctypes.data + start, shape, (ttype.width,), ttype, raw.flags.writeable)


def _kind_after(op: str, self: Tensor, dtype: Any, device: Any, options: Options) -> TensorType:
    if dtype is None and device is None and not options:
        return self._type
    return new_type(op, dtype, self.device if device is None else device, options, None, self.dtype)


def new_empty(
    self: Tensor,
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`empty`, with this tensor's dtype and device."""
    layout = sized("new_empty", sizes, size)
    ttype = _kind_after("new_empty", self, dtype, device, options)
    return allocate(layout, ttype)


def new_zeros(
    self: Tensor,
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`zeros`, with this tensor's dtype and device."""
    layout = sized("new_zeros", sizes, size)
    ttype = _kind_after("new_zeros", self, dtype, device, options)
    return filled("new_zeros", layout, ttype, 0)


def new_ones(
    self: Tensor,
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`ones`, with this tensor's dtype and device."""
    layout = sized("new_ones", sizes, size)
    ttype = _kind_after("new_ones", self, dtype, device, options)
    return filled("new_ones", layout, ttype, 1)


def new_full(
    self: Tensor,
    size: Sequence[int],
    fill_value: Number | Tensor,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`full`, with this tensor's dtype and device."""
    ttype = _kind_after("new_full", self, dtype, device, options)
    return filled("new_full", new_layout("new_full", size), ttype, number("new_full", fill_value))


def new_tensor(
    self: Tensor,
    data: Any,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`tensor`, with this tensor's dtype and device."""
    ttype = _kind_after("new_tensor", self, dtype, device, options)
    return tensor(data, dtype=ttype.dtype, device=ttype.backend.device)
