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
from ..._dispatch.host import number, require_host
from ..._dispatch.reducing import reduced
from ..._primitives.plans import refuse_float8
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

EXP_OF_DIFFERENCE = Op("exp_of_difference", 2, parts.exp_of_difference, rules.fine, INEXACT,
                       for_complex=complexes.exp_of_difference, is_long=True,
                       is_step=True)  # fmt: skip
VARIANCE = Reducer("var", SUM, prologue=SQUARED_DISTANCE, averages=True)
_DEVIATION = Reducer("std", SUM, prologue=SQUARED_DISTANCE, averages=True, root=True)
_CENTRES = {name: Reducer(name, SUM, averages=True) for name in ("var", "std")}
_SUM_OF_EXP = Reducer("logsumexp", SUM, prologue=EXP_OF_DIFFERENCE)
_NORMS: dict[Any, Reducer] = {
    2: Reducer("norm", SUM, prologue=SQUARED_SIZE, root=True),
    1: Reducer("norm", SUM, prologue=ABS),
    math.inf: Reducer("norm", MAX, prologue=ABS),
    -math.inf: Reducer("norm", MIN, prologue=ABS),
}
_NORMS["fro"] = _NORMS[None] = _NORMS[2]
_PLAIN = {int, float, str, type(None)}
_SHIFT = Op("shift_of_exp", 1, parts.unless_infinite, rules.fine, FLOATS, is_step=True)


def are_alike(a: Tensor, b: Tensor) -> bool:
    """Whether a prologue of these two gives what its op alone would."""
    same = a._type is b._type and a._layout.shape == b._layout.shape
    return same and a._type.dtype in WIDE_FLOATS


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
    # A mean in float64 keeps a small spread around a large value accurate.
    wide = dtypes.complex128 if of.is_complex else dtypes.float64
    mean, shape = reduced(_CENTRES[name], input, dim, True, wide), input._layout.shape
    if count := mean._layout.numel:
        length = input._layout.numel // count
    else:
        length = math.prod([shape[each] for each in chosen_dims(dim, len(shape), name)])
    if length <= lost:
        warn(f"{name}(): degrees of freedom is <= 0")
    return reduced(how, input, dim, keepdim, of.to_real(), mean, lost)


@op(axis=True, out="cast")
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


@op(axis=True, out="cast")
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


@function(axis=True)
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


@function(axis=True)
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
    if dtype is None and input._type.dtype in FLOATS and type(p) in _PLAIN and p in _NORMS:
        return reduced(_NORMS[p], input, dim, keepdim, input._type.dtype)
    if dtype is not None:
        if promote_types(inexact("norm", input.dtype), dtype) is not dtype:
            raise RuntimeError(f"norm(): the dtype {dtype} is narrower than {input.dtype}")
        input = cast(input, dtype)
    to, order = inexact("norm", input.dtype).to_real(), 2 if p is None else p
    order = order if isinstance(order, str) else number(order, "norm")  # type: ignore[assignment]
    if order in _NORMS:
        return reduced(_NORMS[order], input, dim, keepdim, to)
    if order == "nuc":
        return _nuclear(input, dim, keepdim)
    if isinstance(order, str):
        raise RuntimeError(f"norm(): p must be a number, 'fro' or 'nuc', got {p!r}")
    refuse_float8("norm", input.dtype, to)
    if order == 0:
        return cast((input != 0).sum(dim, keepdim, dtype=to._opmath), to)
    powers = cast(input, input.dtype._opmath).abs() ** order
    return cast(powers.sum(dim, keepdim) ** (1 / order), to)


def _nuclear(input: Tensor, dim: Axes, keepdim: bool) -> Tensor:
    require_host("norm", input)
    refuse_float8("norm", input.dtype)
    axes = chosen_dims(dim, input.ndim, "norm")
    if len(axes) != 2 or input.dtype in dtypes.HALVES:
        raise RuntimeError("norm(): 'nuc' takes two dimensions, of float32 or wider")
    total = svdvals(input.movedim(tuple(axes), (-2, -1))).sum(-1)
    return (
        total.view([1 if k in axes else n for k, n in enumerate(input.shape)]) if keepdim else total
    )


@op(axis=True, out="cast")
def logsumexp(input: Tensor, dim: OneOrMore, keepdim: bool = False) -> Tensor:
    """`log(sum(exp(input)))` over some dimensions, without overflow."""
    if input.dtype._category < Category.FLOAT:
        input = cast(input, dtypes.get_default_dtype())
    if not input.numel():
        return input.sum(dim, keepdim).fill_(-math.inf)
    fine = input.dtype._opmath
    shift = cast(apply(_SHIFT, None, input.real.amax(dim, True)), fine)
    total = reduced(_SUM_OF_EXP, input, dim, keepdim, fine, shift)
    return cast(total.log() + shift.view(total.shape), input.dtype)
