"""The functions of `fft`. `tools/generate.py` writes this file from the declarations in `_ops`."""

# mypy: ignore-errors

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from .._core.arguments import by_numpy_name, integer, integers, one_or_more
from .._core.devices import DeviceLike, chosen_device, ever_chosen
from .._core.dtypes import dtype as DType
from .._tensor.overrides import PLAIN_TENSORS, redirect, takes_over
from .._tensor.tensor import Tensor
from . import defer

if TYPE_CHECKING:
    from .._dispatch.access import make_room
    from .._dispatch.host import number
    from .._dispatch.outputs import copy_to_out
    from .._ops.arguments import Options, Sizes, new_type, with_options
    from .._ops.spectral.fourier import fft as _fft
    from .._ops.spectral.fourier import ifft as _ifft
    from .._ops.spectral.fourier import irfft as _irfft
    from .._ops.spectral.fourier import rfft as _rfft
    from .._ops.spectral.fourier import transform
    from .._ops.spectral.frequencies import _frequencies, _roll_by_half
    from .._ops.spectral.frequencies import fftfreq as _fftfreq
    from .._ops.spectral.frequencies import fftshift as _fftshift
    from .._ops.spectral.frequencies import ifftshift as _ifftshift
    from .._ops.spectral.frequencies import rfftfreq as _rfftfreq
    from .._ops.spectral.hermitian import _opposite
    from .._ops.spectral.hermitian import hfft as _hfft
    from .._ops.spectral.hermitian import hfft2 as _hfft2
    from .._ops.spectral.hermitian import hfftn as _hfftn
    from .._ops.spectral.hermitian import ihfft as _ihfft
    from .._ops.spectral.hermitian import ihfft2 as _ihfft2
    from .._ops.spectral.hermitian import ihfftn as _ihfftn
    from .._ops.spectral.multidimensional import fft2 as _fft2
    from .._ops.spectral.multidimensional import fftn as _fftn
    from .._ops.spectral.multidimensional import ifft2 as _ifft2
    from .._ops.spectral.multidimensional import ifftn as _ifftn
    from .._ops.spectral.multidimensional import irfft2 as _irfft2
    from .._ops.spectral.multidimensional import irfftn as _irfftn
    from .._ops.spectral.multidimensional import rfft2 as _rfft2
    from .._ops.spectral.multidimensional import rfftn as _rfftn
    from .._ops.spectral.multidimensional import transform_dims
defer(globals(), "numbatensor._dispatch.host", number="number")
defer(globals(), "numbatensor._dispatch.outputs", copy_to_out="copy_to_out")
defer(globals(), "numbatensor._dispatch.access", make_room="make_room")
defer(globals(), "numbatensor._ops.arguments", new_type="new_type", with_options="with_options")
defer(
    globals(),
    "numbatensor._ops.spectral.fourier",
    _fft="fft",
    transform="transform",
    _ifft="ifft",
    _rfft="rfft",
    _irfft="irfft",
)
defer(
    globals(),
    "numbatensor._ops.spectral.frequencies",
    _fftshift="fftshift",
    _roll_by_half="_roll_by_half",
    _ifftshift="ifftshift",
    _fftfreq="fftfreq",
    _frequencies="_frequencies",
    _rfftfreq="rfftfreq",
)
defer(
    globals(),
    "numbatensor._ops.spectral.multidimensional",
    _fft2="fft2",
    transform_dims="transform_dims",
    _fftn="fftn",
    _ifft2="ifft2",
    _ifftn="ifftn",
    _rfft2="rfft2",
    _rfftn="rfftn",
    _irfft2="irfft2",
    _irfftn="irfftn",
)
defer(
    globals(),
    "numbatensor._ops.spectral.hermitian",
    _hfft="hfft",
    _opposite="_opposite",
    _ihfft="ihfft",
    _hfft2="hfft2",
    _hfftn="hfftn",
    _ihfft2="ihfft2",
    _ihfftn="ihfftn",
)


def fft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """The discrete Fourier transform along a dimension, cut or padded to `n` points."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "fft", "input"):
        return redirect(fft, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "fft")
    if n is not None:
        if type(n) is not int:
            n = integer(n, "fft")
    if type(dim) is not int:
        dim = integer(dim, "fft")
    try:
        result = transform("fft", input, n, dim, norm)
        return result if out is None else copy_to_out("fft", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _fft(input, n, dim, norm)
    return result if out is None else copy_to_out("fft", result, out, True)


def ifft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """The inverse of `fft`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ifft", "input"):
        return redirect(ifft, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "ifft")
    if n is not None:
        if type(n) is not int:
            n = integer(n, "ifft")
    if type(dim) is not int:
        dim = integer(dim, "ifft")
    try:
        result = transform("ifft", input, n, dim, norm)
        return result if out is None else copy_to_out("ifft", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _ifft(input, n, dim, norm)
    return result if out is None else copy_to_out("ifft", result, out, True)


def rfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """`fft` of real numbers, without the redundant negative frequencies."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rfft", "input"):
        return redirect(rfft, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "rfft")
    if n is not None:
        if type(n) is not int:
            n = integer(n, "rfft")
    if type(dim) is not int:
        dim = integer(dim, "rfft")
    try:
        result = transform("rfft", input, n, dim, norm)
        return result if out is None else copy_to_out("rfft", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _rfft(input, n, dim, norm)
    return result if out is None else copy_to_out("rfft", result, out, True)


def irfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """The inverse of `rfft`, giving `n` real numbers."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "irfft", "input"):
        return redirect(irfft, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "irfft")
    if n is not None:
        if type(n) is not int:
            n = integer(n, "irfft")
    if type(dim) is not int:
        dim = integer(dim, "irfft")
    try:
        result = transform("irfft", input, n, dim, norm)
        return result if out is None else copy_to_out("irfft", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _irfft(input, n, dim, norm)
    return result if out is None else copy_to_out("irfft", result, out, True)


def fftshift(input: Tensor, dim: Sizes | None = None, axis: Sizes | None = None) -> Tensor:
    """A spectrum with the zero frequency moved to the middle of some dimensions, or all."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "fftshift", "input"):
        return redirect(fftshift, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "fftshift")
    if dim is not None:
        dim = one_or_more(dim, "fftshift")
    try:
        return _roll_by_half(input, dim, 1)
    except MemoryError as error:
        make_room(error)
    return _fftshift(input, dim)


def ifftshift(input: Tensor, dim: Sizes | None = None, axis: Sizes | None = None) -> Tensor:
    """The inverse of `fftshift`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ifftshift", "input"):
        return redirect(ifftshift, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "ifftshift")
    if dim is not None:
        dim = one_or_more(dim, "ifftshift")
    try:
        return _roll_by_half(input, dim, -1)
    except MemoryError as error:
        make_room(error)
    return _ifftshift(input, dim)


def fftfreq(
    n: int,
    d: float = 1.0,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    out: Tensor | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """The frequencies that `fft` gives for `n` samples, `d` apart."""
    if type(n) is not int:
        n = integer(n, "fftfreq")
    if type(d) is not float:
        d = float(number(d, "fftfreq").real)
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("fftfreq", dtype, device, options, out)
    try:
        result = _frequencies("fftfreq", n, d, ttype, (n + 1) // 2, n)
        result = result if out is None else copy_to_out("fftfreq", result, out)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _fftfreq(n, d, ttype=ttype)
    result = result if out is None else copy_to_out("fftfreq", result, out)
    return with_options(result, options) if options else result


def rfftfreq(
    n: int,
    d: float = 1.0,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    out: Tensor | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """The frequencies that `rfft` gives for `n` samples, `d` apart."""
    if type(n) is not int:
        n = integer(n, "rfftfreq")
    if type(d) is not float:
        d = float(number(d, "rfftfreq").real)
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("rfftfreq", dtype, device, options, out)
    try:
        result = _frequencies("rfftfreq", n, d, ttype, n // 2 + 1, n // 2 + 1)
        result = result if out is None else copy_to_out("rfftfreq", result, out)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _rfftfreq(n, d, ttype=ttype)
    result = result if out is None else copy_to_out("rfftfreq", result, out)
    return with_options(result, options) if options else result


def fft2(
    input: Tensor,
    s: Sequence[int] | None = None,
    dim: Sizes | None = (-2, -1),
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: Sizes | None = None,
) -> Tensor:
    """`fftn` over the last two dimensions."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "fft2", "input"):
        return redirect(fft2, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, (-2, -1), "fft2")
    if s is not None:
        s = integers(s, "fft2")
    if dim is not None:
        dim = one_or_more(dim, "fft2")
    try:
        result = transform_dims("fft", input, s, dim, norm)
        return result if out is None else copy_to_out("fft2", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _fft2(input, s, dim, norm)
    return result if out is None else copy_to_out("fft2", result, out, True)


def fftn(
    input: Tensor,
    s: Sequence[int] | None = None,
    dim: Sizes | None = None,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: Sizes | None = None,
) -> Tensor:
    """`fft` over several dimensions, by default all, cut or padded to the sizes `s`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "fftn", "input"):
        return redirect(fftn, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "fftn")
    if s is not None:
        s = integers(s, "fftn")
    if dim is not None:
        dim = one_or_more(dim, "fftn")
    try:
        result = transform_dims("fft", input, s, dim, norm)
        return result if out is None else copy_to_out("fftn", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _fftn(input, s, dim, norm)
    return result if out is None else copy_to_out("fftn", result, out, True)


def ifft2(
    input: Tensor,
    s: Sequence[int] | None = None,
    dim: Sizes | None = (-2, -1),
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: Sizes | None = None,
) -> Tensor:
    """`ifftn` over the last two dimensions."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ifft2", "input"):
        return redirect(ifft2, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, (-2, -1), "ifft2")
    if s is not None:
        s = integers(s, "ifft2")
    if dim is not None:
        dim = one_or_more(dim, "ifft2")
    try:
        result = transform_dims("ifft", input, s, dim, norm)
        return result if out is None else copy_to_out("ifft2", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _ifft2(input, s, dim, norm)
    return result if out is None else copy_to_out("ifft2", result, out, True)


def ifftn(
    input: Tensor,
    s: Sequence[int] | None = None,
    dim: Sizes | None = None,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: Sizes | None = None,
) -> Tensor:
    """The inverse of `fftn`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ifftn", "input"):
        return redirect(ifftn, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "ifftn")
    if s is not None:
        s = integers(s, "ifftn")
    if dim is not None:
        dim = one_or_more(dim, "ifftn")
    try:
        result = transform_dims("ifft", input, s, dim, norm)
        return result if out is None else copy_to_out("ifftn", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _ifftn(input, s, dim, norm)
    return result if out is None else copy_to_out("ifftn", result, out, True)


def rfft2(
    input: Tensor,
    s: Sequence[int] | None = None,
    dim: Sizes | None = (-2, -1),
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: Sizes | None = None,
) -> Tensor:
    """`rfftn` over the last two dimensions."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rfft2", "input"):
        return redirect(rfft2, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, (-2, -1), "rfft2")
    if s is not None:
        s = integers(s, "rfft2")
    if dim is not None:
        dim = one_or_more(dim, "rfft2")
    try:
        result = transform_dims("rfft", input, s, dim, norm)
        return result if out is None else copy_to_out("rfft2", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _rfft2(input, s, dim, norm)
    return result if out is None else copy_to_out("rfft2", result, out, True)


def rfftn(
    input: Tensor,
    s: Sequence[int] | None = None,
    dim: Sizes | None = None,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: Sizes | None = None,
) -> Tensor:
    """`fftn` of real numbers, without the negative frequencies of the last dimension."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rfftn", "input"):
        return redirect(rfftn, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "rfftn")
    if s is not None:
        s = integers(s, "rfftn")
    if dim is not None:
        dim = one_or_more(dim, "rfftn")
    try:
        result = transform_dims("rfft", input, s, dim, norm)
        return result if out is None else copy_to_out("rfftn", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _rfftn(input, s, dim, norm)
    return result if out is None else copy_to_out("rfftn", result, out, True)


def irfft2(
    input: Tensor,
    s: Sequence[int] | None = None,
    dim: Sizes | None = (-2, -1),
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: Sizes | None = None,
) -> Tensor:
    """`irfftn` over the last two dimensions."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "irfft2", "input"):
        return redirect(irfft2, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, (-2, -1), "irfft2")
    if s is not None:
        s = integers(s, "irfft2")
    if dim is not None:
        dim = one_or_more(dim, "irfft2")
    try:
        result = transform_dims("irfft", input, s, dim, norm)
        return result if out is None else copy_to_out("irfft2", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _irfft2(input, s, dim, norm)
    return result if out is None else copy_to_out("irfft2", result, out, True)


def irfftn(
    input: Tensor,
    s: Sequence[int] | None = None,
    dim: Sizes | None = None,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: Sizes | None = None,
) -> Tensor:
    """The inverse of `rfftn`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "irfftn", "input"):
        return redirect(irfftn, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "irfftn")
    if s is not None:
        s = integers(s, "irfftn")
    if dim is not None:
        dim = one_or_more(dim, "irfftn")
    try:
        result = transform_dims("irfft", input, s, dim, norm)
        return result if out is None else copy_to_out("irfftn", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _irfftn(input, s, dim, norm)
    return result if out is None else copy_to_out("irfftn", result, out, True)


def hfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """`fft` of a Hermitian signal given by its first half, as `n` real numbers."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "hfft", "input"):
        return redirect(hfft, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "hfft")
    if n is not None:
        if type(n) is not int:
            n = integer(n, "hfft")
    if type(dim) is not int:
        dim = integer(dim, "hfft")
    try:
        result = transform("irfft", input.conj(), n, dim, _opposite(norm))
        return result if out is None else copy_to_out("hfft", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _hfft(input, n, dim, norm)
    return result if out is None else copy_to_out("hfft", result, out, True)


def ihfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """The inverse of `hfft`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ihfft", "input"):
        return redirect(ihfft, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "ihfft")
    if n is not None:
        if type(n) is not int:
            n = integer(n, "ihfft")
    if type(dim) is not int:
        dim = integer(dim, "ihfft")
    try:
        result = transform("rfft", input, n, dim, _opposite(norm)).conj_physical_()
        return result if out is None else copy_to_out("ihfft", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _ihfft(input, n, dim, norm)
    return result if out is None else copy_to_out("ihfft", result, out, True)


def hfft2(
    input: Tensor,
    s: Sequence[int] | None = None,
    dim: Sizes | None = (-2, -1),
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: Sizes | None = None,
) -> Tensor:
    """`hfftn` over the last two dimensions."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "hfft2", "input"):
        return redirect(hfft2, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, (-2, -1), "hfft2")
    if s is not None:
        s = integers(s, "hfft2")
    if dim is not None:
        dim = one_or_more(dim, "hfft2")
    try:
        result = _hfftn(input, s, dim, norm)
        return result if out is None else copy_to_out("hfft2", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _hfft2(input, s, dim, norm)
    return result if out is None else copy_to_out("hfft2", result, out, True)


def hfftn(
    input: Tensor,
    s: Sequence[int] | None = None,
    dim: Sizes | None = None,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: Sizes | None = None,
) -> Tensor:
    """`fftn` of a Hermitian signal given by the first half of the last dimension."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "hfftn", "input"):
        return redirect(hfftn, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "hfftn")
    if s is not None:
        s = integers(s, "hfftn")
    if dim is not None:
        dim = one_or_more(dim, "hfftn")
    try:
        result = transform_dims("irfft", input.conj(), s, dim, _opposite(norm))
        return result if out is None else copy_to_out("hfftn", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _hfftn(input, s, dim, norm)
    return result if out is None else copy_to_out("hfftn", result, out, True)


def ihfft2(
    input: Tensor,
    s: Sequence[int] | None = None,
    dim: Sizes | None = (-2, -1),
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: Sizes | None = None,
) -> Tensor:
    """`ihfftn` over the last two dimensions."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ihfft2", "input"):
        return redirect(ihfft2, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, (-2, -1), "ihfft2")
    if s is not None:
        s = integers(s, "ihfft2")
    if dim is not None:
        dim = one_or_more(dim, "ihfft2")
    try:
        result = _ihfftn(input, s, dim, norm)
        return result if out is None else copy_to_out("ihfft2", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _ihfft2(input, s, dim, norm)
    return result if out is None else copy_to_out("ihfft2", result, out, True)


def ihfftn(
    input: Tensor,
    s: Sequence[int] | None = None,
    dim: Sizes | None = None,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
    axis: Sizes | None = None,
) -> Tensor:
    """The inverse of `hfftn`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ihfftn", "input"):
        return redirect(ihfftn, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "ihfftn")
    if s is not None:
        s = integers(s, "ihfftn")
    if dim is not None:
        dim = one_or_more(dim, "ihfftn")
    try:
        result = transform_dims("rfft", input, s, dim, _opposite(norm)).conj_physical_()
        return result if out is None else copy_to_out("ihfftn", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _ihfftn(input, s, dim, norm)
    return result if out is None else copy_to_out("ihfftn", result, out, True)


__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "hfft2",
    "hfftn",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]
