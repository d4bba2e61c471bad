"""Tensors of random numbers."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, Unpack

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array, Ints, integer, integers
from ..._core.broadcasting import broadcast_shape
from ..._core.devices import DeviceLike
from ..._core.dtypes import dtype as DType
from ..._core.formats import like
from ..._core.formats import memory_format as MemoryFormat
from ..._core.layout import Layout, row_major
from ..._core.limits import finfo
from ..._dispatch.copying import cast, convert, copied, copy_into, on_host
from ..._dispatch.host import from_numpy, number, searched, shuffled, store, values
from ..._dispatch.runner import check_writable
from ..._primitives.plans import refuse_float8
from ..._tensor.tensor import Tensor, check_tensor
from ..._tensor.types import HOST_TYPES, TensorType
from ..arguments import Like, New, Options, Real, Shape, new_type
from ..declaration import function, method, op
from .distributions import (
    Draw,
    draw_integers,
    draw_low_bits,
    draw_normal,
    draw_uniform,
    draw_waits,
    drawn,
    require_float,
    source_of,
)
from .generator import Generator


@function(out="copy")
def rand(
    size: Shape, *, generator: Generator | None = None, ttype: New, out: Tensor | None = None
) -> Tensor:
    """Numbers drawn evenly from 0 up to 1."""
    require_float("rand", ttype)
    return drawn(row_major(size), ttype, generator, draw_uniform, out)


@function(out="copy")
def randn(
    size: Shape, *, generator: Generator | None = None, ttype: New, out: Tensor | None = None
) -> Tensor:
    """Numbers drawn from the normal distribution of mean 0 and variance 1."""
    return drawn(row_major(size), ttype, generator, _normal("randn", ttype), out)


@function(out="copy")
def randint(
    *args: Any,
    low: int | None = None,
    high: int | None = None,
    size: Sequence[int] | None = None,
    generator: Generator | None = None,
    ttype: New,
    dtype: DType | None,
    out: Tensor | None = None,
) -> Tensor:
    """`randint(low=0, high, size)`: integers drawn evenly from `low` up to `high`."""
    named = {"low": low, "high": high, "size": size}
    unnamed = [name for name, value in named.items() if value is None]
    if low is None and len(args) == len(unnamed) - 1:
        args = (0, *args)
    if len(args) != len(unnamed):
        raise TypeError("randint(): expected (high, size) or (low, high, size)")
    named.update(zip(unnamed, args))
    first, end = integer(named["low"], "randint"), integer(named["high"], "randint")
    layout, of = row_major(integers(named["size"], "randint")), dtype or dtypes.int64
    return drawn(layout, ttype.siblings[of], generator, draw_integers(first, end, of), out)


@function
def rand_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    ttype: Like,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    """`rand`, with the shape, dtype, device and order of dimensions of `input`."""
    require_float("rand_like", ttype)
    return drawn(like(input._layout, memory_format, "rand_like"), ttype, generator, draw_uniform)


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
    return drawn(
        layout, ttype, generator, _normal("randn_like", ttype, blocks=layout.is_contiguous)
    )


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
    return drawn(layout, ttype, generator, draw_integers(first, end, ttype.dtype))


def _target(name: str, tensor: Tensor) -> Layout:
    """The layout in which to draw for a tensor, once that is known to take the numbers."""
    check_writable(tensor, name)
    return like(tensor._layout, None, name)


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
    low = float(number(keywords.pop("from", low), "uniform_").real)
    if keywords:
        raise TypeError(f"uniform_() got an unexpected keyword argument {min(keywords)!r}")
    require_float("uniform_", self._type)
    limit = finfo(self.dtype).max
    if not (-limit <= low <= to <= limit and to - low <= limit):
        raise RuntimeError(f"uniform_(): from={low} to={to} is no range of {self.dtype}")
    draw = partial(draw_uniform, low=low, high=to)
    return copy_into(self, drawn(_target("uniform_", self), self._type, generator, draw))


def _normal(name: str, ttype: TensorType, mean: Any = 0, std: Any = 1, blocks: bool = True) -> Draw:
    require_float(name, ttype)
    mean, std = float(number(mean, name).real), float(number(std, name).real)
    if not std >= 0:
        raise RuntimeError(f"{name}() expects std >= 0.0, but found std {std}")
    deviation = std * math.sqrt(0.5) if ttype.dtype.is_complex else std
    return partial(draw_normal, mean=mean, deviation=deviation, blocks=blocks)


@method
def normal_(
    self: Tensor, mean: float = 0, std: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fill with numbers drawn from a normal distribution."""
    layout, ttype = _target("normal_", self), self._type
    draw = _normal("normal_", ttype, mean, std, self.is_contiguous())
    return copy_into(self, drawn(layout, ttype, generator, draw))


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
    name, tensors = "normal", [each for each in (mean, std) if isinstance(each, Tensor)]
    if not tensors:
        layout, ttype = row_major(integers(size, name)), new_type(name, dtype, device, options, out)
        return drawn(layout, ttype, generator, _normal(name, ttype, mean, std))
    if size is not None or dtype is not None or device is not None or options:
        raise TypeError("normal(): with a tensor as mean or std, it takes only generator and out")
    layout = row_major(broadcast_shape([each._layout for each in tensors], name))
    ttype = tensors[0]._type
    if not isinstance(std, Tensor):
        return drawn(layout, ttype, generator, _normal(name, ttype, 0, std)).add_(mean)
    if std.dtype.is_complex or not (std >= 0).all():
        raise RuntimeError("normal() expects all elements of std >= 0.0")
    return drawn(layout, ttype, generator, _normal(name, ttype)).mul_(std).add_(mean)


@method
def log_normal_(
    self: Tensor, mean: Real = 1, std: Real = 2, *, generator: Generator | None = None
) -> Tensor:
    """Fill with numbers whose logarithms are drawn from a normal distribution."""
    refuse_float8("log_normal_", self.dtype)
    if not (std > 0 and self.dtype.is_floating_point):
        raise RuntimeError(f"log_normal_() expects floats and std > 0, got {self.dtype} and {std}")
    layout, wide = _target("log_normal_", self), self._type.siblings[dtypes.float64]
    logarithms = drawn(layout, wide, generator, _normal("log_normal_", wide, mean, std, False))
    return copy_into(self, logarithms.exp_())


@method
def exponential_(self: Tensor, lambd: Real = 1, *, generator: Generator | None = None) -> Tensor:
    """Fill with the waiting times between events that come at the rate `lambd`."""
    refuse_float8("exponential_", self.dtype)
    if not (lambd > 0 and self.dtype.is_floating_point):
        raise RuntimeError(
            f"exponential_() expects floats and lambd > 0, got {self.dtype} and {lambd}"
        )
    draw = partial(draw_waits, rate=lambd)
    return copy_into(self, drawn(_target("exponential_", self), self._type, generator, draw))


@method
def random_(
    self: Tensor, *limits: int | None, generator: Generator | None = None, **named: int | None
) -> Tensor:
    """`random_(from=0, to=None)`: fill with integers, by default up to the most that are exact."""
    of, free = self.dtype, [name for name in ("from", "to") if name not in named]
    if len(limits) > len(free) or len(free) + len(named) != 2:
        raise TypeError("random_(): expected (to) or (from, to)")
    given = named | dict(zip(free[::-1], limits[::-1]))
    if (to := given.get("to")) is None and of.is_floating_point:
        to = (2 << of._encoding.fraction_bits) + 1
    elif to is None:
        to = 2 if of is dtypes.bool_ else 1 << (8 * of.itemsize - of.is_signed)
    draw = draw_integers(integer(given.get("from", 0), "random_"), integer(to, "random_"), of)
    if not given and of is dtypes.int32:
        draw = draw_low_bits
    return copy_into(self, drawn(_target("random_", self), self._type, generator, draw))


def _tosses(
    name: str, layout: Layout, ttype: TensorType, p: Any, generator: Generator | None
) -> Tensor:
    """As in PyTorch, a number or a float64 meets a float64 draw, and all else a float32."""
    refuse_float8(name, ttype.dtype)
    if isinstance(p, Tensor):
        require_float(name, p._type)
        dense = copied(on_host(p).expand(layout.shape), layout, HOST_TYPES[p.dtype])
        double, chances = p.dtype is dtypes.float64, values(dense.as_strided([layout.numel], [1]))
    else:
        double, chances = True, np.broadcast_to(float(number(p, name).real), layout.numel or 1)
    is_complex = ttype.dtype.is_complex or chances.dtype.kind == "c"
    if is_complex or not ((chances >= 0) & (chances <= 1)).all():
        raise RuntimeError(f"{name}() expects real probabilities from 0 to 1")

    def draw(source: Generator, target: Array, of: DType) -> None:
        store(target, of, source._uniform(len(target), double) < chances[: len(target)])

    return drawn(layout, ttype, generator, draw)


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
    result = _tosses("bernoulli", layout, input._type, input if p is None else p, generator)
    return result if out is None else cast(result, check_tensor(out, "bernoulli", "out").dtype)


@method
def bernoulli_(
    self: Tensor, p: float | Tensor = 0.5, *, generator: Generator | None = None
) -> Tensor:
    """Fill with ones at the probability `p`, and otherwise zeros."""
    layout = _target("bernoulli_", self)
    return copy_into(self, _tosses("bernoulli_", layout, self._type, p, generator))


@function(out="copy")
def randperm(
    n: int, *, generator: Generator | None = None, ttype: New, dtype: DType | None
) -> Tensor:
    """The integers from 0 up to `n`, in a random order."""
    of = dtype or dtypes.int64
    refuse_float8("randperm", of)
    most = 2 / finfo(of).eps if of.is_floating_point else 1 << (8 * of.itemsize - of.is_signed)
    if not 0 <= n <= most + of.is_floating_point or of is dtypes.bool_ or of.is_complex:
        raise RuntimeError(f"randperm(): n must be non-negative and suit {of}, got {n}")

    def shuffle(source: Generator) -> Array:
        return shuffled(n, source._words(max(n - 1, 0)) % np.arange(n, 1, -1))

    return convert(from_numpy(source_of(generator)._draw(n, shuffle)), ttype.siblings[of])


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
    if replacement and count > 1:
        sums, shape = values(weights).cumsum(-1), row_major((*input.shape[:-1], count))
        draws = drawn(shape, weights._type.siblings[dtypes.float64], generator, draw_uniform)
        result = searched(from_numpy((sums / sums[..., -1:]).astype(float)), draws, right=True)
    else:
        # The largest of the weights over exponential waiting times are a fair draw.
        layout = like(weights._layout, None, "")
        race = weights / drawn(layout, weights._type, generator, draw_waits)
        race = race if possible is None else race.where(possible, -1)  # a quotient can underflow
        result = race.argmax(-1, True) if count == 1 else race.topk(count).indices
    return convert(result, input._type.siblings[dtypes.int64])
