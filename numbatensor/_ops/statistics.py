"""Variances, norms and `logsumexp`: reductions of an elementwise op's results."""

import math
import warnings
from typing import Any, Unpack

import numpy as np

from .._core import dtypes
from .._core.dtypes import Category, as_dtype
from .._core.dtypes import dtype as DType
from .._core.promotion import promote_types
from .._dispatch.folding import Dims, as_dims, chosen_dims, reduce_op, settings
from .._dispatch.host import from_numpy, values
from .._dispatch.results import copy_to_out, require_host
from .._scalar import reductions as folds
from .._scalar import table
from .._scalar.rules import at_least_single
from .._tensor.tensor import Tensor, check_tensor
from . import binary, reductions, unary
from .arithmetic import where
from .conversion import cast
from .factories import full_like, number
from .reductions import NumpyNames, renamed
from .shaping import real

__all__ = ["logsumexp", "norm", "std", "var"]


def _inexact(op: str, input: Tensor) -> DType:
    of = check_tensor(input, op)._type.dtype
    if of._category < Category.FLOAT:
        raise RuntimeError(f"{op}(): the dtype must be floating or complex, got {of}; use .float()")
    return of


def _spread(
    op: str,
    input: Tensor,
    dim: Any,
    unbiased: bool | None,
    keepdim: bool,
    correction: float | None,
    out: Tensor | None,
    names: NumpyNames,
) -> Tensor:
    if isinstance(dim, bool):  # var(input, unbiased)
        dim, unbiased = None, dim
    if unbiased is not None and correction is not None:
        raise TypeError(f"{op}(): give either `unbiased` or `correction`")
    dim, keepdim = renamed(op, dim, keepdim, names) if names else (dim, keepdim)
    of, dim = _inexact(op, input), as_dims(dim, op)
    lost = unbiased in (None, True) if correction is None else number(op, correction).real
    count = math.prod([input.shape[each] for each in chosen_dims(dim, input.ndim, op)])
    if count <= lost:
        warnings.warn(f"{op}(): degrees of freedom is <= 0", stacklevel=3)
    # A mean in float64 keeps a small spread around a large value accurate.
    mean = reductions.mean(input, dim, True, dtype=promote_types(of, dtypes.float64))
    how = settings(max(count - lost, 0), op == "std")
    operands, to = (input, mean), of.to_real()
    result = reduce_op(op, folds.SUM, table.SQUARED_DISTANCE, operands, to, dim, keepdim, how)
    return copy_to_out(op, result, out, casting=True)


def var(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
    out: Tensor | None = None,
    **names: Unpack[NumpyNames],
) -> Tensor:
    """The variance over some dimensions or all, divided by the count less `correction` (1)."""
    return _spread("var", input, dim, unbiased, keepdim, correction, out, names)


def std(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
    out: Tensor | None = None,
    **names: Unpack[NumpyNames],
) -> Tensor:
    """The square root of `var`."""
    return _spread("std", input, dim, unbiased, keepdim, correction, out, names)


_ROOT = settings(1, True)


def norm(
    input: Tensor,
    p: float | str | None = "fro",
    dim: Dims = None,
    keepdim: bool = False,
    out: Tensor | None = None,
    dtype: DType | None = None,
) -> Tensor:
    """The p-norm over some dimensions or all. `"fro"` is 2, and `"nuc"` needs the CPU."""
    if dtype is not None:
        if promote_types(_inexact("norm", input), as_dtype(dtype, "norm")) is not dtype:
            raise RuntimeError(f"norm(): the dtype {dtype} is narrower than {input.dtype}")
        input = cast(input, dtype)
    to = _inexact("norm", input).to_real()
    order = 2 if p is None or p == "fro" else p
    if order == 2:
        result = reduce_op("norm", folds.SUM, table.SQUARED_SIZE, (input,), to, dim, keepdim, _ROOT)
    elif order == "nuc":
        result = _nuclear(input, dim, keepdim)
    elif isinstance(order, str):
        raise RuntimeError(f"norm(): p must be a number, 'fro' or 'nuc', got {p!r}")
    elif reduction := {1: folds.SUM, math.inf: folds.MAX, -math.inf: folds.MIN}.get(order):
        result = reduce_op("norm", reduction, table.ABS, (input,), to, dim, keepdim)
    elif order == 0:
        result = reductions.sum(input != 0, dim, keepdim, dtype=at_least_single(to))
    else:
        powers = binary.pow(unary.abs(cast(input, at_least_single(input.dtype))), order)
        result = binary.pow(reductions.sum(powers, dim, keepdim), 1 / order)
    return copy_to_out("norm", cast(result, to), out)


def _nuclear(input: Tensor, dim: Dims, keepdim: bool) -> Tensor:
    require_host("norm", input)
    axes = chosen_dims(as_dims(dim, "norm"), input.ndim, "norm")
    if len(axes) != 2 or input.dtype in dtypes.HALVES:
        raise RuntimeError("norm(): 'nuc' takes two dimensions, of float32 or wider")
    return from_numpy(np.array(np.linalg.norm(values(input), "nuc", (axes[0], axes[1]), keepdim)))


def logsumexp(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    **names: Unpack[NumpyNames],
) -> Tensor:
    """`log(sum(exp(input)))` over some dimensions, without overflow."""
    op = "logsumexp"
    dim, keepdim = renamed(op, dim, keepdim, names)
    if dim is None:
        raise TypeError("logsumexp() needs the argument 'dim'")
    if check_tensor(input, op).dtype._category < Category.FLOAT:
        input = cast(input, dtypes.get_default_dtype())
    if not input.numel():
        return copy_to_out(op, full_like(reductions.sum(input, dim, keepdim), -math.inf), out, True)
    highest, fine = reductions.amax(real(input), dim, True), at_least_single(input.dtype)
    shift = cast(where(unary.isinf(highest), 0, highest), fine)
    total = reduce_op(op, folds.SUM, table.EXP_OF_DIFFERENCE, (input, shift), fine, dim, keepdim)
    return copy_to_out(op, cast(unary.log(total) + shift.view(total.shape), input.dtype), out, True)
