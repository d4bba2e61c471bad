"""The order of a spectrum's frequencies."""

from ..._core import caches, dtypes
from ..._core.arguments import Ints
from ..._core.records import pack
from ..._core.tensor_types import TensorType
from ..._dispatch.copying import cast
from ..._primitives.creation import SampleCurve, Sampling
from ..._tensor.tensor import Tensor
from ..arguments import New, OneOrMore, Real
from ..creation.ranges import sample_curve
from ..declaration import function

_QUOTIENT = SampleCurve("quotient")


def _roll_by_half(input: Tensor, dim: Ints | None, direction: int) -> Tensor:
    dims = range(input.ndim) if dim is None else dim
    return input.roll([direction * (input.size(each) // 2) for each in dims], tuple(dims))


@function(namespace="fft")
def fftshift(input: Tensor, dim: OneOrMore | None = None) -> Tensor:
    """A spectrum with the zero frequency moved to the middle of some dimensions, or all."""
    return _roll_by_half(input, dim, 1)


@function(namespace="fft")
def ifftshift(input: Tensor, dim: OneOrMore | None = None) -> Tensor:
    """The inverse of `fftshift`."""
    return _roll_by_half(input, dim, -1)


@caches.small
def _sampling(n: int, turn: int, duration: float) -> bytes:
    # Both zeros are one key of the cache, so they must give one result.
    return pack(Sampling(start=0, step=1, turn=turn, end=0, last=n, a=duration + 0.0))


def _frequencies(name: str, n: int, d: float, ttype: TensorType, turn: int, count: int) -> Tensor:
    """The frequencies of `n` samples, which are negative from the index `turn`."""
    if n < 0 or ttype.dtype._category < dtypes.Category.FLOAT:
        raise RuntimeError(
            f"{name}(): expected n >= 0 and a float dtype, got {n} and {ttype.dtype}"
        )
    real = ttype if ttype.dtype in dtypes.FLOATS else ttype.siblings[dtypes.float64]
    return cast(sample_curve(_QUOTIENT, count, real, _sampling(n, turn, n * d)), ttype.dtype)


@function(namespace="fft", out="copy")
def fftfreq(n: int, d: Real = 1.0, *, ttype: New) -> Tensor:
    """The frequencies that `fft` gives for `n` samples, `d` apart."""
    return _frequencies("fftfreq", n, d, ttype, (n + 1) // 2, n)


@function(namespace="fft", out="copy")
def rfftfreq(n: int, d: Real = 1.0, *, ttype: New) -> Tensor:
    """The frequencies that `rfft` gives for `n` samples, `d` apart."""
    return _frequencies("rfftfreq", n, d, ttype, n // 2 + 1, n // 2 + 1)
