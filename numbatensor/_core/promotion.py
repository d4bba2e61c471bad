"""Which dtype results when dtypes meet, and the strict mode in which they may not."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum
from functools import reduce
from typing import NamedTuple

from . import dtypes
from .dtypes import Category, as_dtype, dtype


class Weight(IntEnum):
    """A lighter operand affects the result only by being of a higher category."""

    NUMBER = 0
    ZERO_DIM = 1
    TENSOR = 2


class Term(NamedTuple):
    """All that promotion needs to know about an operand."""

    dtype: dtype
    weight: Weight


def number_dtype(kind: type) -> dtype:
    """The dtype that a Python `bool`, `int`, `float` or `complex` takes by itself."""
    if kind is float:
        return dtypes.get_default_dtype()
    if kind is complex:
        return dtypes.get_default_dtype().to_complex()
    return dtypes.bool_ if kind is bool else dtypes.int64


def promote_types(type1: dtype, type2: dtype) -> dtype:
    """The smallest dtype that is no narrower and of no lower category than either."""
    pair = as_dtype(type1, "promote_types"), as_dtype(type2, "promote_types")
    low, high = sorted(pair, key=lambda each: (each._category, each.itemsize))
    if low is not high and (low in dtypes.FLOAT8 or high in dtypes.FLOAT8):
        raise RuntimeError(
            f"Promotion for Float8 Types is not supported, got {low} and {high}; "
            "convert with .float() or .to(dtype)"
        )
    if low is not high and not high.is_floating_point and {low, high} & {*dtypes.WIDE_UNSIGNED}:
        raise RuntimeError(
            f"Promotion for uint16, uint32 and uint64 is not supported, got {low} and {high}; "
            "convert one with .to(dtype)"
        )
    if high.is_complex and low is dtypes.float64:
        return dtypes.complex128
    if low is not high and low._category is high._category and low.itemsize == high.itemsize:
        return dtypes.float32 if high.is_floating_point else dtypes.int16
    return high


def can_cast(from_: dtype, to: dtype) -> bool:
    """Whether a result of one dtype may be written to a tensor of the other."""
    return as_dtype(from_, "can_cast")._category <= as_dtype(to, "can_cast")._category


def common_dtype(terms: Iterable[Term]) -> dtype:
    """The dtype in which the operands combine."""
    by_weight: dict[Weight, dtype] = {}
    for each, weight in terms:
        by_weight[weight] = promote_types(by_weight.get(weight, each), each)
    return reduce(_defer_to_heavier, (by_weight[weight] for weight in sorted(by_weight)))


def _defer_to_heavier(light: dtype, heavy: dtype) -> dtype:
    if light._category <= heavy._category:
        return heavy
    if light in dtypes.FLOAT8 or heavy in dtypes.FLOAT8:
        return promote_types(light, heavy)
    return heavy.to_complex() if heavy._category is Category.FLOAT else light


_strict_by_default = os.environ.get("NUMBATENSOR_STRICT_DTYPES", "0") not in ("", "0")
_strict_here: ContextVar[bool | None] = ContextVar("strict_dtypes", default=None)


def set_strict_dtypes(enabled: bool) -> None:
    """Turn strict dtypes on or off for the whole process, outside `strict_dtypes` blocks."""
    global _strict_by_default
    _strict_by_default = bool(enabled)


@contextmanager
def strict_dtypes(enabled: bool = True) -> Iterator[None]:
    """Within the block, in this thread or task, only tensors of one dtype combine."""
    token = _strict_here.set(bool(enabled))
    try:
        yield
    finally:
        _strict_here.reset(token)


def check_mixing(op: str, first: dtype, second: dtype, target: dtype | None = None) -> None:
    """Raise if strict dtypes are on: these two dtypes are about to meet, perhaps in `target`."""
    here = _strict_here.get()
    if _strict_by_default if here is None else here:
        common = target or promote_types(first, second)
        which = " and ".join(str(each) for each in (first, second) if each is not common)
        raise RuntimeError(
            f"{op}(): strict dtypes are on, and the operands are {first} and {second}; "
            f"convert {which} with .to({common})"
        )
