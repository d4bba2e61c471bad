"""The fold table: work along lines of a tensor. Reductions, scans and softmax are its rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from .._core import dtypes
from .._core.dtypes import Category, dtype
from .._core.limits import iinfo
from .._core.numbers import Number
from .library import intrinsics, parts
from .library.intrinsics import Scalar
from .op import TypedOp
from .rules import at_least_single
from .table import SQUARED_DISTANCE, SQUARED_SIZE, typed_copy

REDUCTIONS: dict[str, "Reduction"] = {}


class Form(Enum):
    """What comes of a line. Each is the name of a kernel."""

    REDUCE = "reduce"
    """One value. After the inputs comes an operand of two float64: a divisor, and whether to take
    the square root."""
    LOCATE = "locate"
    """One index. After the inputs come an output for the value there, and an operand at address 0
    whose strides count indices."""
    SCAN = "scan"
    """The running value at each element."""
    NORMALISE = "normalise"
    """Each element, scaled by the whole line."""


@dataclass(frozen=True, eq=False, repr=False)
class Reduction:
    name: str
    form: Form
    combine: Scalar
    """How two values become one."""

    def __post_init__(self) -> None:
        REDUCTIONS[self.name] = self

    @property
    def selects(self) -> bool:
        return self.combine in (intrinsics.larger, intrinsics.smaller)

    def state(self, of: dtype) -> dtype:
        """The dtype in which elements accumulate."""
        if self.selects:
            return dtypes.uint8 if of is dtypes.bool_ else at_least_single(of)
        if of._category <= Category.INTEGER:
            return dtypes.int64
        return dtypes.complex128 if of.is_complex else dtypes.float64

    def identity(self, of: dtype) -> Number:
        if not self.selects:
            return int(self.combine is intrinsics.times)
        low, high = -math.inf, math.inf
        if of is dtypes.bool_:
            low, high = 0, 1
        elif not of.is_floating_point:
            low, high = iinfo(of).min, iinfo(of).max
        return low if self.combine is intrinsics.larger else high

    def paired(self, of: dtype) -> Scalar | None:
        """How two states join, if each has an extra: an index, or a sum's rounding error."""
        if self.form is Form.LOCATE:
            return parts.keep_largest if self.combine is intrinsics.larger else parts.keep_smallest
        nothing_wider = of in (dtypes.float64, dtypes.complex128)
        return parts.add_compensated if self is SUM and nothing_wider else None

    def conclusion(self, of: dtype) -> Scalar:
        if self is not SUM or of._category <= Category.INTEGER:
            return parts.conclude_exact
        return parts.conclude_complex if of.is_complex else parts.conclude

    def variants(self, of: dtype) -> Iterator["TypedReduction"]:
        """What a tensor of a dtype leads to."""
        if self.selects and (
            of.is_complex or (self.form is Form.NORMALISE and not of.is_floating_point)
        ):
            return
        counts = self.form is Form.LOCATE or (not self.selects and of._category <= Category.INTEGER)
        yield TypedReduction(self, typed_copy(of, of), dtypes.int64 if counts else of)
        if self is SUM and of.is_floating_point:  # for a variance, and for a norm
            yield TypedReduction(self, typed_copy(of, of), dtypes.float64)
            for prologue in (
                *SQUARED_SIZE.variants(of),
                *SQUARED_DISTANCE.variants(dtypes.float64),
            ):
                yield TypedReduction(self, prologue, of)

    def __repr__(self) -> str:
        return self.name


class TypedReduction(NamedTuple):
    """A fold over the results of some elementwise work, which are never stored."""

    reduction: Reduction
    prologue: TypedOp
    out: dtype

    @property
    def element(self) -> dtype:
        return self.prologue.signature.result

    @property
    def widths(self) -> list[int]:
        """Of every operand."""
        after = {Form.REDUCE: [8], Form.LOCATE: [self.element.itemsize, 1]}.get(
            self.reduction.form, []
        )
        return [of.itemsize for of in (self.out, *self.prologue.stored[1:])] + after


SUM = Reduction("sum", Form.REDUCE, intrinsics.plus)
PROD = Reduction("prod", Form.REDUCE, intrinsics.times)
MAX = Reduction("amax", Form.REDUCE, intrinsics.larger)
MIN = Reduction("amin", Form.REDUCE, intrinsics.smaller)
ARGMAX = Reduction("argmax", Form.LOCATE, intrinsics.larger)
ARGMIN = Reduction("argmin", Form.LOCATE, intrinsics.smaller)
CUMSUM = Reduction("cumsum", Form.SCAN, intrinsics.plus)
CUMPROD = Reduction("cumprod", Form.SCAN, intrinsics.times)
SOFTMAX = Reduction("softmax", Form.NORMALISE, intrinsics.larger)
LOG_SOFTMAX = Reduction("log_softmax", Form.NORMALISE, intrinsics.larger)
