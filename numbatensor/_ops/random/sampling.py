"""Tensors of random numbers."""

import math
from collections.abc import Sequence
from typing import Any, Unpack

from ..._core import dtypes
from ..._core.arguments import Ints, integer, integers
from ..._core.broadcasting import broadcast_shape
from ..._core.callers import warn
from ..._core.devices import DeviceLike
from ..._core.dtypes import dtype as DType
from ..._core.formats import like
from ..._core.formats import memory_format as MemoryFormat
from ..._core.layout import Layout, row_major
from ..._core.limits import finfo
from ..._dispatch.copying import cast, convert, copy_as, on_host
from ..._dispatch.filling import draw_into, draw_new
from ..._dispatch.host import from_numpy, number, values
from ..._primitives.errors import refuse_float8
from ..._primitives.random import Distribution
from ..._tensor.tensor import Tensor, check_tensor
from ..._tensor.types import HOST_TYPES
from ..arguments import Like, New, Options, Real, Shape, new_type
from ..declaration import function, method, op
from ..sorting.searching import search_sorted
from .distributions import (
    BERNOULLI_OF,
    LOW_BITS,
    PERMUTATION,
    UNIT,
    coin,
    discrete_uniform,
    exponential,
    gaussian,
    require_float,
    standard_gaussian,
    uniform,
    unit,
)
from .generator import Generator, stream_for


def _layout_for(out: Tensor, size: Ints) -> Layout:
    """Numbers are drawn in the order of `out`'s memory."""
    return like(out._layout, None, "") if out._layout.shape == size else row_major(size)


@function(out="copy")
def rand(
    size: Shape, *, generator: Generator | None = None, ttype: New, out: Tensor | None = None
) -> Tensor:
    """Numbers drawn evenly from 0 up to 1."""
    layout = row_major(size) if out is None else _layout_for(out, size)
    return draw_new(layout, ttype, stream_for(generator, ttype), unit("rand", ttype.dtype))


@function(out="copy")
def randn(
    size: Shape, *, generator: Generator | None = None, ttype: New, out: Tensor | None = None
) -> Tensor:
    """Numbers drawn from the normal distribution of mean 0 and variance 1."""
    layout = row_major(size) if out is None else _layout_for(out, size)
    stream = stream_for(generator, ttype)
    return draw_new(layout, ttype, stream, standard_gaussian("randn", ttype.dtype))


@function(out="copy")
def randint(
    first: Any = None,
    second: Any = None,
    third: Any = None,
    /,
    *,
    low: int | None = None,
    high: int | None = None,
    size: Sequence[int] | None = None,
    generator: Generator | None = None,
    ttype: New,
    dtype: DType | None,
    out: Tensor | None = None,
) -> Tensor:
    """`randint(low=0, high, size)`: integers drawn evenly from `low` up to `high`."""
    if third is not None and low is None and high is None and size is None:
        low, high, size = first, second, third
    elif second is not None and third is None and high is None and size is None:
        low, high, size = low or 0, first, second
    else:
        low, high, size = _randint_arguments((first, second, third), low, high, size)
    if type(low) is not int or type(high) is not int:
        low, high = integer(low, "randint"), integer(high, "randint")
    size = integers(size, "randint")
    of = dtype or dtypes.int64
    layout = row_major(size) if out is None else _layout_for(out, size)
    stream = stream_for(generator, ttype)
    return draw_new(layout, ttype.siblings[of], stream, discrete_uniform(low, high, of))


def _randint_arguments(args: tuple[Any, ...], low: Any, high: Any, size: Any) -> tuple[Any, ...]:
    """Those without a name fill the gaps from the end."""
    rest = [each for each in args if each is not None]
    size = rest.pop() if size is None and rest else size
    high = rest.pop() if high is None and rest else high
    low = (rest.pop() if rest else 0) if low is None else low
    if rest or high is None or size is None:
        raise TypeError("randint(): expected (high, size) or (low, high, size)")
    return low, high, size


@function
def rand_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    ttype: Like,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    """`rand`, with the shape, dtype, device and order of dimensions of `input`."""
    layout = like(input._layout, memory_format, "rand_like")
    return draw_new(layout, ttype, stream_for(generator, ttype), unit("rand_like", ttype.dtype))


@function
def randn_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    ttype: Like,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    """`randn`, with the shape, dtype, device and order of dimensions of `input`."""
    layout = like(input._layout, memory_format, "randn_like")
    distribution = standard_gaussian("randn_like", ttype.dtype, 0, 1, layout.is_contiguous)
    return draw_new(layout, ttype, stream_for(generator, ttype), distribution)


@function
def randint_like(
    input: Tensor,
    low: int | None = None,
    high: int | None = None,
    *,
    generator: Generator | None = None,
    ttype: Like,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    """`randint_like(input, low=0, high)`: `randint`, with the shape and type of `input`."""
    first, end = (0, integer(low, "randint_like")) if high is None else (low or 0, high)
    layout = like(input._layout, memory_format, "randint_like")
    stream = stream_for(generator, ttype)
    return draw_new(layout, ttype, stream, discrete_uniform(first, end, ttype.dtype))


@method
def uniform_(
    self: Tensor,
    low: Real = 0,
    /,
    to: Real = 1,
    *,
    generator: Generator | None = None,
    **keywords: float,
) -> Tensor:
    """Fill with numbers drawn evenly between two limits, whose names are `from` and `to`."""
    if keywords:
        low = float(number(keywords.pop("from", low), "uniform_").real)
    if keywords:
        raise TypeError(f"uniform_() got an unexpected keyword argument {min(keywords)!r}")
    distribution = uniform("uniform_", self._type.dtype, low, to)
    return draw_into("uniform_", self, stream_for(generator, self._type), distribution)


@method
def normal_(
    self: Tensor, mean: float = 0, std: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fill with numbers drawn from a normal distribution."""
    distribution = gaussian("normal_", self._type.dtype, mean, std, self._layout.is_contiguous)
    return draw_into("normal_", self, stream_for(generator, self._type), distribution)


@function(out="copy")
def normal(
    mean: float | Tensor,
    std: float | Tensor = 1.0,
    size: Ints | None = None,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Numbers drawn from normal distributions. With two numbers as parameters it needs a size."""
    if size is not None:  # a tensor without dimensions then counts as a number
        mean, std = [float(x) if isinstance(x, Tensor) and not x.ndim else x for x in (mean, std)]
    name = "normal"
    tensors = [each for each in (mean, std) if isinstance(each, Tensor)]
    if not tensors:
        layout = row_major(integers(size, name))
        ttype = new_type(name, dtype, device, options, out)
        stream = stream_for(generator, ttype)
        return draw_new(layout, ttype, stream, gaussian(name, ttype.dtype, mean, std))
    if size is not None or dtype is not None or device is not None or options:
        raise TypeError("normal(): with a tensor as mean or std, it takes only generator and out")
    layout = row_major(broadcast_shape([each._layout for each in tensors], name))
    ttype = tensors[0]._type
    stream = stream_for(generator, ttype)
    if not isinstance(std, Tensor):
        return draw_new(layout, ttype, stream, gaussian(name, ttype.dtype, 0, std)).add_(mean)
    if std.dtype.is_complex or not (std >= 0).all():
        raise RuntimeError("normal() expects all elements of std >= 0.0")
    return draw_new(layout, ttype, stream, gaussian(name, ttype.dtype)).mul_(std).add_(mean)


@method
def exponential_(self: Tensor, lambd: Real = 1, *, generator: Generator | None = None) -> Tensor:
    """Fill with the waiting times between events that come at the rate `lambd`."""
    refuse_float8("exponential_", self.dtype)
    if not (lambd > 0 and self.dtype.is_floating_point):
        raise RuntimeError(
            f"exponential_() expects floats and lambd > 0, got {self.dtype} and {lambd}"
        )
    return draw_into("exponential_", self, stream_for(generator, self._type), exponential(lambd))


def _integers_between(first: int, end: int, of: DType) -> Distribution:
    distribution = discrete_uniform(first, end, of)
    if of.is_floating_point and max(-first, end - 1) > 2 << of._encoding.fraction_bits:
        warn(f"random_(): {of} lacks some integers from {first} to {end - 1}; the draw is uneven")
    return distribution


@method
def random_(
    self: Tensor, *limits: int | None, generator: Generator | None = None, **named: int | None
) -> Tensor:
    """`random_(from=0, to=None)`: fill with integers, by default up to the most that are exact."""
    of = self._type.dtype
    stream = stream_for(generator, self._type)
    if not named and len(limits) in (1, 2) and type(limits[0]) is type(limits[-1]) is int:
        first = limits[0] if len(limits) == 2 else 0
        return draw_into("random_", self, stream, _integers_between(first, limits[-1], of))
    free = [name for name in ("from", "to") if name not in named]
    if len(limits) > len(free) or len(free) + len(named) != 2:
        raise TypeError("random_(): expected (to) or (from, to)")
    given = named | dict(zip(free[::-1], limits[::-1]))
    if (to := given.get("to")) is None and of.is_floating_point:
        to = (2 << of._encoding.fraction_bits) + 1
    elif to is None:
        to = 2 if of is dtypes.bool_ else 1 << (8 * of.itemsize - of.is_signed)
    first = integer(given.get("from", 0), "random_")
    distribution = _integers_between(first, integer(to, "random_"), of)
    if not given and of is dtypes.int32:
        distribution = LOW_BITS
    return draw_into("random_", self, stream, distribution)


def _bernoulli_distribution(
    name: str, target: Tensor, layout: Layout | None, p: Any
) -> Distribution:
    """As in PyTorch, a number or a float64 meets a float64 draw, and all else a float32."""
    of = target._type.dtype
    refuse_float8(name, of)
    if not isinstance(p, Tensor):
        probability = number(p, name).real
        if 0 <= probability <= 1 and not of.is_complex:
            return coin(probability)
    else:
        require_float(name, p._type.dtype)
        layout = layout or like(target._layout, None, name)
        wide = HOST_TYPES[p.dtype._opmath]
        if p._layout is not layout or p._type is not wide:
            p = copy_as(on_host(p).expand(layout.shape), layout, wide)
        is_real = not (of.is_complex or wide.dtype.is_complex)
        if is_real and (not layout.numel or 0 <= p.amin().item() <= p.amax().item() <= 1):
            return BERNOULLI_OF, p
    raise RuntimeError(f"{name}() expects real probabilities from 0 to 1")


@op(out="copy")
def bernoulli(
    input: Tensor,
    p: float | None = None,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Ones with the probabilities in `input`, or with `p`, and otherwise zeros."""
    layout = row_major(input._layout.shape)
    coins = _bernoulli_distribution("bernoulli", input, layout, input if p is None else p)
    result = draw_new(layout, input._type, stream_for(generator, input._type), coins)
    return result if out is None else cast(result, check_tensor(out, "bernoulli", "out").dtype)


@method
def bernoulli_(
    self: Tensor, p: float | Tensor = 0.5, *, generator: Generator | None = None
) -> Tensor:
    """Fill with ones at the probability `p`, and otherwise zeros."""
    stream = stream_for(generator, self._type)
    distribution = _bernoulli_distribution("bernoulli_", self, None, p)
    return draw_into("bernoulli_", self, stream, distribution)


@function(out="copy")
def randperm(
    n: int, *, generator: Generator | None = None, ttype: New, dtype: DType | None
) -> Tensor:
    """The integers from 0 up to `n`, in a random order."""
    stream = stream_for(generator, ttype)
    if dtype is None and n >= 0:
        return draw_new(row_major((n,)), ttype.siblings[dtypes.int64], stream, PERMUTATION)
    of = dtype or dtypes.int64
    refuse_float8("randperm", of)
    most = 2 / finfo(of).eps if of.is_floating_point else 1 << (8 * of.itemsize - of.is_signed)
    if not 0 <= n <= most + of.is_floating_point or of is dtypes.bool_ or of.is_complex:
        raise RuntimeError(f"randperm(): n must be non-negative and suit {of}, got {n}")
    return cast(draw_new(row_major((n,)), ttype.siblings[dtypes.int64], stream, PERMUTATION), of)


@op(out="copy")
def multinomial(
    input: Tensor,
    num_samples: int,
    replacement: bool = False,
    *,
    generator: Generator | None = None,
) -> Tensor:
    """Indices drawn in proportion to the weights in a vector, or in each row of a matrix."""
    refuse_float8("multinomial", input.dtype)
    count = num_samples
    if input.ndim not in (1, 2) or not input.dtype.is_floating_point:
        raise RuntimeError(
            f"multinomial(): expected a float vector or matrix, got {input.dtype} {input.shape}"
        )
    if count < 1 or (count > input.shape[-1] and not replacement):
        raise RuntimeError(
            f"multinomial(): cannot draw {count} of {input.shape[-1]} without replacement"
        )
    # Past 2^24 weights, a running sum stalls in float32 as well.
    of = dtypes.float64 if input.shape[-1] > 1 << 24 else input.dtype._opmath
    weights = cast(on_host(input), of)
    if input.ndim == 2 and not len(input):
        return input.new_empty((0, count), dtype=dtypes.int64)
    largest = weights.amax(-1, True) if input.numel() else weights.new_zeros(1)
    low, high = largest.amin().item(), largest.amax().item()
    if not (0 < low <= high < math.inf and (least := weights.amin().item()) >= 0):
        raise RuntimeError("multinomial(): weights must be finite, not negative, and not all zero")
    possible = None if least else weights != 0
    needs_several = possible is not None and count > 1 and not replacement
    if needs_several and (fewest := weights.count_nonzero(-1).amin().item()) < count:
        raise RuntimeError(
            f"multinomial(): each row needs {count} weights above zero, got {fewest}"
        )
    if low < 1e-20 or high > 1e20:
        weights = weights / largest  # or their sums and quotients would leave the range
    stream = stream_for(generator, input._type)
    if replacement and count > 1:
        sums = values(weights).cumsum(-1)
        layout = row_major((*input.shape[:-1], count))
        draws = draw_new(layout, HOST_TYPES[dtypes.float64], stream, UNIT)
        result = search_sorted(from_numpy((sums / sums[..., -1:]).astype(float)), draws, right=True)
    else:
        # The largest of the weights over exponential waiting times are a fair draw.
        layout = like(weights._layout, None, "")
        race = weights / draw_new(layout, weights._type, stream, exponential(1))
        race = race if possible is None else race.where(possible, -1)  # a quotient can underflow
        result = race.argmax(-1, True) if count == 1 else race.topk(count).indices
    return convert(result, input._type.siblings[dtypes.int64])
