"""Draws from rarer distributions. As in PyTorch, each is made in float64 and then cast."""

import math

from ..._core import dtypes
from ..._core.formats import like
from ..._core.layout import row_major
from ..._dispatch.access import check_writable
from ..._dispatch.copying import cast, copy_as, copy_into, on_host
from ..._dispatch.filling import draw_new
from ..._primitives.errors import UnsupportedDtype, refuse_float8
from ..._primitives.random import Distribution, Draw
from ..._scalar.table import FLOATS, REAL_NUMBERS
from ..._tensor.tensor import Tensor
from ..._tensor.types import HOST_TYPES
from ..arguments import Real
from ..declaration import function, method
from .distributions import UNIT, gaussian
from .generator import Generator, stream_for

_POISSON = Draw("poisson")


def _draw_doubles(
    name: str, target: Tensor, generator: Generator | None, source: Distribution
) -> Tensor:
    """A float64 for each element of a tensor that is to be filled, in the order of its memory."""
    check_writable(target, name)
    wide = target._type.siblings[dtypes.float64]
    return draw_new(like(target._layout, None, name), wide, stream_for(generator, wide), source)


def _check_spread(name: str, of: dtypes.dtype, parameter: str, spread: float) -> None:
    refuse_float8(name, of)
    if not (spread > 0 and of.is_floating_point):
        raise RuntimeError(f"{name}() expects floats and {parameter} > 0, got {of} and {spread}")


@method
def log_normal_(
    self: Tensor, mean: Real = 1, std: Real = 2, *, generator: Generator | None = None
) -> Tensor:
    """Fill with numbers whose logarithms are drawn from a normal distribution."""
    name = "log_normal_"
    _check_spread(name, self.dtype, "std", std)
    logarithms = gaussian(name, dtypes.float64, mean, std, in_blocks=False)
    return copy_into(self, _draw_doubles(name, self, generator, logarithms).exp_())


@method
def cauchy_(
    self: Tensor, median: Real = 0, sigma: Real = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fill with draws from a Cauchy distribution, half of which are within `sigma` of `median`."""
    _check_spread("cauchy_", self.dtype, "sigma", sigma)
    angles = _draw_doubles("cauchy_", self, generator, UNIT).sub_(0.5).mul_(math.pi)
    return copy_into(self, angles.tan_().mul_(sigma).add_(median))


@method
def geometric_(self: Tensor, p: Real, *, generator: Generator | None = None) -> Tensor:
    """Fill with the numbers of trials up to the first success, whose probability is `p`."""
    if self.dtype not in REAL_NUMBERS:
        raise UnsupportedDtype(f"geometric_() is not implemented for {self.dtype}; call .float()")
    if not 0 < p < 1:
        raise RuntimeError(f"geometric_() expects p between 0 and 1, got {p}")
    shares = _draw_doubles("geometric_", self, generator, UNIT)
    return copy_into(self, shares.log_().div_(math.log1p(-p)).ceil_())


@function
def poisson(input: Tensor, generator: Generator | None = None) -> Tensor:
    """Counts drawn from the Poisson distributions whose means are in `input`."""
    if input.dtype not in FLOATS:
        raise UnsupportedDtype(f"poisson() is not implemented for {input.dtype}; call .float()")
    layout = row_major(input._layout.shape)
    means = copy_as(on_host(input), layout, HOST_TYPES[dtypes.float64])
    if layout.numel:
        least, most = means.amin().item(), means.amax().item()
        if not 0 <= least <= most < math.inf:
            raise RuntimeError(
                f"poisson(): the means must be finite and not negative, got {least} to {most}"
            )
    wide = input._type.siblings[dtypes.float64]
    return cast(draw_new(layout, wide, stream_for(generator, wide), (_POISSON, means)), input.dtype)
