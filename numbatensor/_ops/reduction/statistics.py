"""Variances, norms and `logsumexp`: reductions of an elementwise op's results."""

import math
from typing import Any

from ..._core import dtypes
from ..._core.arguments import chosen_dims, one_or_more
from ..._core.callers import warn
from ..._core.dtypes import Category
from ..._core.dtypes import dtype as DType
from ..._core.promotion import promote_types
from ..._dispatch.copying import cast
from ..._dispatch.elementwise import apply
from ..._dispatch.fallback import through_host
from ..._dispatch.host import item, number
from ..._dispatch.reducing import run_reduce
from ..._primitives.errors import refuse_float8
from ..._primitives.reduction import Reducer
from ..._scalar import rules
from ..._scalar.library import complexes, parts
from ..._scalar.op import Op
from ..._scalar.reductions import MAX, MIN, SUM
from ..._scalar.table import FLOATS, INEXACT, SQUARED_DISTANCE, SQUARED_SIZE, WIDE_FLOATS
from ..._tensor.tensor import Tensor
from ..arguments import Axes, Dims, OneOrMore, Real
from ..declaration import function, op
from ..elementwise.arithmetic import ABS
from ..linalg.decompositions import svdvals
from .reductions import inexact

_DOUBLES = dtypes.float64, dtypes.complex128
EXP_OF_DIFFERENCE = Op("exp_of_difference", 2, parts.exp_of_difference, rules.fine, INEXACT,
                       for_complex=complexes.exp_of_difference, is_long=True,
                       is_step=True)  # fmt: skip
VARIANCE = Reducer("var", SUM, prologue=SQUARED_DISTANCE, averages=True)
_DEVIATION = Reducer("std", SUM, prologue=SQUARED_DISTANCE, averages=True, root=True)
_CENTRES = {name: Reducer(name, SUM, averages=True) for name in ("var", "std", "cov", "layer_norm")}
_DIFFERENCE = Op("difference", 2, parts.difference, rules.common, _DOUBLES, is_step=True)
_MEAN_DIFFERENCE = Reducer("mean", SUM, prologue=_DIFFERENCE, averages=True)
_USABLE_SCALE = Op("usable_scale", 1, parts.usable_scale, rules.common, WIDE_FLOATS, is_step=True)
_SQUARES_LOSE_DIGITS_BELOW = 1e-140
"""The root of a float64 sum of squares that is smaller may have lost terms to underflow."""
_SUM_OF_EXP = Reducer("logsumexp", SUM, prologue=EXP_OF_DIFFERENCE)
_NORMS: dict[Any, Reducer] = {
    2: Reducer("norm", SUM, prologue=SQUARED_SIZE, root=True),
    1: Reducer("norm", SUM, prologue=ABS),
    math.inf: Reducer("norm", MAX, prologue=ABS),
    -math.inf: Reducer("norm", MIN, prologue=ABS),
}
_NORMS["fro"] = _NORMS[None] = _NORMS[2]
_NARROWER_THAN_DOUBLE = dtypes.float32, *dtypes.HALVES
_PLAIN = {int, float, str, type(None)}
_SHIFT = Op("shift_of_exp", 1, parts.unless_infinite, rules.fine, FLOATS, is_step=True)


def are_alike(a: Tensor, b: Tensor) -> bool:
    """Whether a prologue of these two gives what its op alone would."""
    same = a._type is b._type and a._layout.shape == b._layout.shape
    return same and a._type.dtype in WIDE_FLOATS


def accurate_mean(name: str, input: Tensor, dim: Axes) -> Tensor:
    """The means in float64 or complex128, with the dimensions kept.

    That keeps a small spread around a large value accurate, and the mean of equal values is that
    very value. A sum of doubles is not exact, so a second pass measures what the first one missed.
    """
    of = input._type.dtype
    wide = dtypes.complex128 if of.is_complex else dtypes.float64
    mean = run_reduce(_CENTRES[name], input, dim, True, wide)
    if of is wide:
        mean += run_reduce(_MEAN_DIFFERENCE, input, dim, True, of, mean)
    return mean


def mean_square(input: Tensor, dim: Axes) -> Tensor:
    """The means of `input * input` in float64 or complex128, where a float32's square fits."""
    if input._type.dtype.is_complex:
        return cast(input, dtypes.complex128).square().mean(dim, True)
    zero = input.new_zeros(1, dtype=dtypes.float64)
    return run_reduce(VARIANCE, input, dim, True, dtypes.float64, zero)


def squares_were_in_range(roots: Tensor) -> bool:
    """Whether these roots of sums of squares can be trusted.

    Squares are taken in float64, so only those of doubles can overflow or underflow.
    """
    if roots._type.dtype is not dtypes.float64 or not roots._layout.numel:
        return True
    lowest, highest = roots.aminmax() if roots._layout.numel > 1 else (roots, roots)
    return item(lowest) > _SQUARES_LOSE_DIGITS_BELOW and item(highest) < math.inf


def _scale_of_lines(input: Tensor, order: float, dim: Axes) -> Tensor:
    """The size of the element that weighs most in each norm, with the dimensions kept.

    Once a line is divided by that, its powers can neither overflow nor all vanish.
    """
    heaviest = _NORMS[math.copysign(math.inf, order)]
    return apply(_USABLE_SCALE, None, run_reduce(heaviest, input, dim, True, input.dtype.to_real()))


def _spread(
    how: Reducer, input: Tensor, dim: Any, unbiased: Any, keepdim: bool, correction: Any
) -> Tensor:
    name, of = how.name, inexact(how.name, input._type.dtype)
    if isinstance(dim, bool):  # var(input, unbiased)
        dim, unbiased = None, dim
    if unbiased is not None and correction is not None:
        raise TypeError(f"{name}(): give either `unbiased` or `correction`")
    dim = None if dim is None else one_or_more(dim, name)
    lost = unbiased in (None, True) if correction is None else correction
    mean, shape = accurate_mean(name, input, dim), input._layout.shape
    if count := mean._layout.numel:
        length = input._layout.numel // count
    else:
        length = math.prod([shape[each] for each in chosen_dims(dim, len(shape), name)])
    if length <= lost:
        warn(f"{name}(): degrees of freedom is <= 0")
    spread = run_reduce(how, input, dim, keepdim, of.to_real(), mean, lost)
    if not (how.root and length) or squares_were_in_range(spread):
        return spread
    scale = _scale_of_lines(input, 2, dim)
    input = input / cast(scale, of)
    spread = run_reduce(
        how, input, dim, keepdim, of.to_real(), accurate_mean(name, input, dim), lost
    )
    return spread.mul_(scale.view(spread.shape))


@op(out="cast")
def var(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: Real | None = None,
) -> Tensor:
    """The variance over some dimensions or all, divided by the count less `correction` (1)."""
    return _spread(VARIANCE, input, dim, unbiased, keepdim, correction)


@op(out="cast")
def std(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: Real | None = None,
) -> Tensor:
    """The square root of `var`."""
    return _spread(_DEVIATION, input, dim, unbiased, keepdim, correction)


def _with_mean(
    how: Reducer, input: Tensor, dim: Any, unbiased: Any, keepdim: bool, correction: Any
) -> tuple[Tensor, Tensor]:
    spread = _spread(how, input, dim, unbiased, keepdim, correction)
    return spread, input.mean(None if isinstance(dim, bool) else dim, keepdim)


@function
def var_mean(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: Real | None = None,
) -> tuple[Tensor, Tensor]:
    """`var` and `mean`."""
    return _with_mean(VARIANCE, input, dim, unbiased, keepdim, correction)


@function
def std_mean(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: Real | None = None,
) -> tuple[Tensor, Tensor]:
    """`std` and `mean`."""
    return _with_mean(_DEVIATION, input, dim, unbiased, keepdim, correction)


@op(out="copy")
def norm(
    input: Tensor,
    p: float | str | None = "fro",
    dim: Axes = None,
    keepdim: bool = False,
    out: Tensor | None = None,
    dtype: DType | None = None,
) -> Tensor:
    """The p-norm over some dimensions or all. `"fro"` is 2, and `"nuc"` needs the CPU."""
    of = input._type.dtype
    if dtype is None and of in _NARROWER_THAN_DOUBLE and type(p) in _PLAIN and p in _NORMS:
        return run_reduce(_NORMS[p], input, dim, keepdim, of)
    if dtype is not None:
        if promote_types(inexact("norm", input.dtype), dtype) is not dtype:
            raise RuntimeError(f"norm(): the dtype {dtype} is narrower than {input.dtype}")
        input = cast(input, dtype)
    to, order = inexact("norm", input.dtype).to_real(), 2 if p is None else p
    order = order if isinstance(order, str) else number(order, "norm")  # type: ignore[assignment]
    if order in _NORMS:
        norms = run_reduce(_NORMS[order], input, dim, keepdim, to)
        if not (_NORMS[order].root and input._layout.numel) or squares_were_in_range(norms):
            return norms
        scale = _scale_of_lines(input, 2, dim)
        norms = run_reduce(_NORMS[order], input / cast(scale, input.dtype), dim, keepdim, to)
        return norms.mul_(scale.view(norms.shape))
    if order == "nuc":
        return _nuclear(input, dim, keepdim)
    if isinstance(order, str):
        raise RuntimeError(f"norm(): p must be a number, 'fro' or 'nuc', got {p!r}")
    refuse_float8("norm", input.dtype, to)
    if order == 0:
        return cast((input != 0).sum(dim, keepdim, dtype=to._opmath), to)
    return cast(_p_norm(cast(input, input.dtype._opmath).abs(), order, dim, keepdim), to)


def _p_norm(sizes: Tensor, order: float, dim: Axes, keepdim: bool) -> Tensor:
    """The norms of any other order. It overwrites `sizes`."""
    if not sizes._layout.numel:
        return sizes.sum(dim, keepdim) ** (1 / order)
    scale = _scale_of_lines(sizes, order, dim)
    norms = sizes.div_(scale).pow_(order).sum(dim, keepdim) ** (1 / order)
    return norms.mul_(scale.view(norms.shape))


def _nuclear(input: Tensor, dim: Axes, keepdim: bool) -> Tensor:
    refuse_float8("norm", input.dtype)
    axes = chosen_dims(dim, input.ndim, "norm")
    if len(axes) != 2 or input.dtype in dtypes.HALVES:
        raise RuntimeError("norm(): 'nuc' takes two dimensions, of float32 or wider")
    total = through_host("linalg.svdvals", svdvals, input.movedim(tuple(axes), (-2, -1))).sum(-1)
    return (
        total.view([1 if k in axes else n for k, n in enumerate(input.shape)]) if keepdim else total
    )


@function(namespace="special", out="cast")
@op(out="cast")
def logsumexp(input: Tensor, dim: OneOrMore, keepdim: bool = False) -> Tensor:
    """`log(sum(exp(input)))` over some dimensions, without overflow."""
    if input.dtype._category < Category.FLOAT:
        input = cast(input, dtypes.get_default_dtype())
    if not input.numel():
        return input.sum(dim, keepdim).fill_(-math.inf)
    fine = input.dtype._opmath
    shift = cast(apply(_SHIFT, None, input.real.amax(dim, True)), fine)
    total = run_reduce(_SUM_OF_EXP, input, dim, keepdim, fine, shift)
    return cast(total.log() + shift.view(total.shape), input.dtype)
