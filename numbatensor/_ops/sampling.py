"""Random numbers for an existing tensor or like it, and draws from other distributions."""

import math
from functools import partial
from typing import Any, Unpack

import numpy as np

from .._core import dtypes, formats
from .._core.arguments import integer
from .._core.broadcasting import broadcast_shape
from .._core.devices import DeviceLike
from .._core.dtypes import dtype as DType
from .._core.formats import memory_format as MemoryFormat
from .._core.generator import Generator
from .._core.layout import Layout, row_major
from .._core.limits import finfo
from .._cpu.shuffling import shuffled
from .._engine.copying import copied, copy_
from .._engine.host import from_numpy, store, values
from .._engine.outputs import check_writable
from .._engine.results import deliver
from .._kinds import Kind
from .._plan.backend import Array
from .._plan.rules import at_least_single
from .._tensor import Tensor, checked
from . import reductions, sorting
from .conversion import cast, convert, cpu
from .factories import Options, like, new_kind, new_layout, number
from .random import (
    draw_integers,
    draw_normal,
    draw_uniform,
    drawn,
    in_chunks,
    require_float,
    source_of,
)
from .searching import searchsorted

# fmt: off
__all__ = [
    "bernoulli", "multinomial", "normal", "rand_like", "randint_like", "randn_like", "randperm",
]
# fmt: on


def rand_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`rand`, with the shape, dtype, device and order of dimensions of `input`."""
    layout, kind = like("rand_like", input, dtype, device, options, memory_format)
    require_float("rand_like", kind)
    return drawn("rand_like", layout, kind, generator, None, draw_uniform)


def randn_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`randn`, with the shape, dtype, device and order of dimensions of `input`."""
    layout, kind = like("randn_like", input, dtype, device, options, memory_format)
    return _normal("randn_like", layout, kind, 0, 1, generator)


def randint_like(
    input: Tensor,
    low: int | None = None,
    high: int | None = None,
    *,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`randint_like(input, low=0, high)`: `randint`, with the shape and type of `input`."""
    op = "randint_like"
    layout, kind = like(op, input, dtype, device, options, memory_format)
    first, end = (0, low) if high is None else (low or 0, high)
    draw = draw_integers(integer(first, op), integer(end, op), kind.dtype)
    return drawn(op, layout, kind, generator, None, draw)


def _target(op: str, input: Tensor) -> tuple[Layout, Kind]:
    check_writable(input, op)
    return formats.like(input._layout, None, op), input._kind


def uniform_(
    self: Tensor,
    low: float = 0,
    /,
    to: float = 1,
    *,
    generator: Generator | None = None,
    **keywords: float,
) -> Tensor:
    """Fill with numbers drawn evenly between two limits, whose names are `from` and `to`."""
    op = "uniform_"
    low, high = (float(number(op, each).real) for each in (keywords.pop("from", low), to))
    if keywords:
        raise TypeError(f"{op}() got an unexpected keyword argument {min(keywords)!r}")
    require_float(op, self._kind)
    limit = finfo(self.dtype).max
    if not (-limit <= low <= high <= limit and high - low <= limit):
        raise RuntimeError(f"{op}(): from={low} to={high} is no range of {self.dtype}")
    draw = partial(draw_uniform, low=low, high=high)
    return copy_(self, drawn(op, *_target(op, self), generator, None, draw))


def _normal(
    op: str,
    layout: Layout,
    kind: Kind,
    mean: Any,
    std: Any,
    generator: Generator | None,
    blocks: bool = True,
) -> Tensor:
    require_float(op, kind)
    mean, std = float(number(op, mean).real), float(number(op, std).real)
    if not std >= 0:
        raise RuntimeError(f"{op}() expects std >= 0.0, but found std {std}")
    deviation = std * math.sqrt(0.5) if kind.dtype.is_complex else std
    draw = partial(
        draw_normal, mean=mean, deviation=deviation, blocks=blocks and layout.is_contiguous
    )
    return drawn(op, layout, kind, generator, None, draw)


def normal_(
    self: Tensor, mean: float = 0, std: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fill with numbers drawn from a normal distribution."""
    target = _target("normal_", self)
    return copy_(self, _normal("normal_", *target, mean, std, generator, self.is_contiguous()))


def normal(
    mean: float | Tensor,
    std: float | Tensor = 1.0,
    size: Any = None,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Numbers drawn from normal distributions. With two numbers as parameters it needs a size."""
    op, tensors = "normal", [each for each in (mean, std) if isinstance(each, Tensor)]
    if not tensors:
        kind = new_kind(op, dtype, device, options, out)
        return deliver(op, _normal(op, new_layout(op, size), kind, mean, std, generator), out)
    if size is not None or dtype is not None or device is not None or options:
        raise TypeError(f"{op}(): with a tensor as mean or std, it takes only generator and out")
    layout, kind = (
        row_major(broadcast_shape([each._layout for each in tensors], op)),
        tensors[0]._kind,
    )
    if not isinstance(std, Tensor):
        return deliver(op, _normal(op, layout, kind, 0, std, generator).add_(mean), out)
    if std.dtype.is_complex or not reductions.all(std >= 0):
        raise RuntimeError(f"{op}() expects all elements of std >= 0.0")
    return deliver(op, _normal(op, layout, kind, 0, 1, generator).mul_(std).add_(mean), out)


def _tosses(op: str, layout: Layout, kind: Kind, p: Any, generator: Generator | None) -> Tensor:
    """As in PyTorch, a number or a float64 meets a float64 draw, and all else a float32."""
    if isinstance(p, Tensor):
        require_float(op, p._kind)
        double, chances = p.dtype is dtypes.float64, _in_memory_order(p, layout)
    else:
        double, chances = True, np.broadcast_to(float(number(op, p).real), layout.numel or 1)
    if (
        kind.dtype.is_complex
        or chances.dtype.kind == "c"
        or not ((chances >= 0) & (chances <= 1)).all()
    ):
        raise RuntimeError(f"{op}() expects real probabilities from 0 to 1")

    def draw(source: Generator, target: Array, of: DType) -> None:
        store(target, of, source._uniform(len(target), double) < chances[: len(target)])

    return drawn(op, layout, kind, generator, None, draw)


def _in_memory_order(tensor: Tensor, layout: Layout) -> Array:
    dense = copied(cpu(tensor).expand(layout.shape), layout, cpu(tensor)._kind)
    return values(dense.as_strided((layout.numel,), (1,)))


def bernoulli(
    input: Tensor,
    p: float | None = None,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Ones with the probabilities in `input`, or with `p`, and otherwise zeros."""
    layout = row_major(checked(input, "bernoulli")._layout.shape)
    result = _tosses("bernoulli", layout, input._kind, input if p is None else p, generator)
    return (
        result
        if out is None
        else deliver("bernoulli", cast(result, checked(out, "bernoulli").dtype), out)
    )


def bernoulli_(
    self: Tensor, p: float | Tensor = 0.5, *, generator: Generator | None = None
) -> Tensor:
    """Fill with ones at the probability `p`, and otherwise zeros."""
    return copy_(self, _tosses("bernoulli_", *_target("bernoulli_", self), p, generator))


def randperm(
    n: int,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """The integers from 0 up to `n`, in a random order."""
    op, count = "randperm", integer(n, "randperm")
    kind, source = new_kind(op, dtype, device, options, out, dtypes.int64), source_of(generator)
    of = kind.dtype
    most = 2 / finfo(of).eps if of.is_floating_point else 1 << (8 * of.itemsize - of.is_signed)
    if not 0 <= count <= most + of.is_floating_point or of is dtypes.bool_ or of.is_complex:
        raise RuntimeError(f"{op}(): n must be non-negative and suit {of}, got {count}")
    with source._lock:
        words = source._words(max(count - 1, 0))
    order = shuffled(count, words % np.arange(count, 1, -1))
    return deliver(op, convert(from_numpy(order), kind), out)


def multinomial(
    input: Tensor,
    num_samples: int,
    replacement: bool = False,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Indices drawn in proportion to the weights in a vector, or in each row of a matrix."""
    op, count, source = "multinomial", integer(num_samples, "multinomial"), source_of(generator)
    if checked(input, op).ndim not in (1, 2) or not input.dtype.is_floating_point:
        raise RuntimeError(
            f"{op}(): expected a float vector or matrix, got {input.dtype} {input.shape}"
        )
    if count < 1 or (count > input.shape[-1] and not replacement):
        raise RuntimeError(f"{op}(): cannot draw {count} of {input.shape[-1]} without replacement")
    # Past 2^24 weights, a running sum stalls in float32 as well.
    of = dtypes.float64 if input.shape[-1] > 1 << 24 else at_least_single(input.dtype)
    weights = cast(cpu(input), of)
    if input.ndim == 2 and not len(input):
        return deliver(op, input.new_empty((0, count), dtype=dtypes.int64), out)
    largest = weights.amax(-1, True) if input.numel() else weights.new_zeros(1)
    low, high = largest.amin().item(), largest.amax().item()
    if not (0 < low <= high < math.inf and (least := weights.amin().item()) >= 0):
        raise RuntimeError(f"{op}(): weights must be finite, not negative, and not all zero")
    possible = None if least else weights != 0
    if (
        possible is not None
        and count > 1
        and not replacement
        and (fewest := possible.sum(-1).amin().item()) < count
    ):
        raise RuntimeError(f"{op}(): each row needs {count} weights above zero, got {fewest}")
    if low < 1e-20 or high > 1e20:
        weights = weights / largest  # or their sums and quotients would leave the range
    if replacement and count > 1:
        sums, shape = values(weights).cumsum(-1), row_major((*input.shape[:-1], count))
        draws = drawn(op, shape, weights._kind.siblings[dtypes.float64], source, None, draw_uniform)
        result = searchsorted(from_numpy((sums / sums[..., -1:]).astype(float)), draws, right=True)
    else:
        # The largest of the weights over exponential waiting times are a fair draw.
        def waits(source: Generator, target: Array, of: DType) -> None:
            in_chunks(target, of, lambda count: -np.log1p(-source._uniform(count, True)))

        layout = formats.like(weights._layout, None, op)
        race = weights / drawn(op, layout, weights._kind, source, None, waits)
        race = race if possible is None else race.where(possible, -1)  # a quotient can underflow
        result = (
            reductions.argmax(race, -1, True) if count == 1 else sorting.topk(race, count).indices
        )
    return deliver(op, convert(result, input._kind.siblings[dtypes.int64]), out)
