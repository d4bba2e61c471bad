"""Windows: periodic, as `stft` wants them, or symmetric."""

import math

from ..._core import caches, dtypes
from ..._core.dtypes import dtype as DType
from ..._core.layout import row_major
from ..._core.records import pack
from ..._core.tensor_types import TensorType
from ..._dispatch.copying import cast
from ..._primitives.creation import SampleCurve, Sampling
from ..._primitives.errors import refuse_float8
from ..._tensor.tensor import Tensor
from ..arguments import New, Real
from ..creation.factories import filled
from ..creation.ranges import LINE, nearest, sample_curve
from ..declaration import function
from ..manipulation.joining import cat

_RAISED_COSINE = SampleCurve("raised_cosine")
_BLACKMAN = SampleCurve("blackman")
_BARTLETT = SampleCurve("bartlett")


def _is_flat(name: str, length: int, ttype: TensorType) -> bool:
    """Whether the window is too short to have a shape."""
    of = ttype.dtype
    refuse_float8(name, of)
    if length < 0 or not of.is_floating_point:
        raise RuntimeError(f"{name}(): expected a length and a float dtype, got {length} and {of}")
    return length < 2


@caches.small
def _one_turn(length: int, is_symmetric: bool, of: DType, a: float, b: float) -> bytes:
    """The angles of a window's points, rounded as PyTorch's are."""
    step = nearest(math.tau / (length - is_symmetric), of._opmath)
    return pack(Sampling(start=0, step=step, turn=length, a=a + 0.0, b=b + 0.0))


def _window(
    name: str,
    length: int,
    periodic: bool,
    ttype: TensorType,
    curve: SampleCurve,
    a: float = 0,
    b: float = 0,
) -> Tensor:
    if _is_flat(name, length, ttype):
        return filled(name, row_major((length,)), ttype, 1)
    return sample_curve(curve, length, ttype, _one_turn(length, not periodic, ttype.dtype, a, b))


@function
def hann_window(window_length: int, periodic: bool = True, *, ttype: New) -> Tensor:
    """The Hann window: periodic, as `stft` wants it, or symmetric."""
    return _window("hann_window", window_length, periodic, ttype, _RAISED_COSINE, 0.5, 0.5)


@function
def hamming_window(
    window_length: int, periodic: bool = True, alpha: Real = 0.54, beta: Real = 0.46, *, ttype: New
) -> Tensor:
    """The Hamming window."""
    return _window("hamming_window", window_length, periodic, ttype, _RAISED_COSINE, alpha, beta)


@function
def blackman_window(window_length: int, periodic: bool = True, *, ttype: New) -> Tensor:
    """The Blackman window."""
    return _window("blackman_window", window_length, periodic, ttype, _BLACKMAN)


@function
def bartlett_window(window_length: int, periodic: bool = True, *, ttype: New) -> Tensor:
    """The triangular window."""
    return _window("bartlett_window", window_length, periodic, ttype, _BARTLETT)


@function
def kaiser_window(
    window_length: int, periodic: bool = True, beta: Real = 12.0, *, ttype: New
) -> Tensor:
    """The Kaiser window."""
    if _is_flat("kaiser_window", window_length, ttype):
        return filled("kaiser_window", row_major((window_length,)), ttype, 1)
    # It is symmetric, so only the places up to the middle are computed. The last point is 0.
    span = window_length - (not periodic)
    count = span // 2 + 1
    sampling = Sampling(start=-1, step=2 / span, turn=count, end=0, last=count)
    points = sample_curve(LINE, count + 1, ttype.siblings[dtypes.float64], pack(sampling))
    heights = (1 - points.square_()).sqrt_().mul_(beta).i0_()
    rising = cast(heights[:count] / heights[count], ttype.dtype)
    return cat([rising, rising[span - window_length + 1 : span - count + 1].flip(0)])
