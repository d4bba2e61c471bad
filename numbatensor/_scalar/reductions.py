"""The table of reductions, scans and softmax. The elements along their axes form a *line*."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from enum import Enum
from typing import NamedTuple

from .._core import dtypes
from .._core.dtypes import Category, dtype
from .._core.limits import iinfo
from .._core.numbers import Number
from .library import parts
from .library.intrinsics import Scalar, larger, larger_number, plus, smaller, smaller_number, times
from .op import TypedOp
from .table import SQUARED_DISTANCE, SQUARED_SIZE, typed_copy

REDUCTIONS: dict[str, "Reduction"] = {}
_WIDE = dtypes.int64, dtypes.float32, dtypes.float64
STATE_BYTES = 32
"""The most that a line's state takes, with its extra."""
RUN = 2048
"""Elements that the CPU takes in one vector loop, unless a row says otherwise."""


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
    """A line's state starts as the identity, takes each element by a step, and is finished."""

    name: str
    form: Form
    identity: Callable[[dtype], Number]
    """Given the elements' dtype, as the other fields that take one are."""
    state: Callable[[dtype], dtype]
    step: Scalar
    """`step(state, element)`."""
    join: Scalar
    """`join(state, state)`, for two parts of a line."""
    _: KW_ONLY
    finish: Callable[[dtype], Scalar] = lambda of: parts.finish_exact
    """It gives `finish(state, divisor, root)`."""
    paired_join: Callable[[dtype], Scalar | None] = lambda of: None
    """The join of states that each have an extra: an index, or a sum's rounding error."""
    run: Callable[[dtype], tuple[dtype, int]] | None = None
    """A cheaper dtype than the state's for a run of elements, and how many that can take."""
    quick_step: Scalar | None = None
    """For floats that hold no NaN."""
    selects: bool = False
    """It picks one of the elements, so an empty line has no result."""
    prologues: Callable[[dtype], Iterable[tuple[TypedOp, dtype]]] = lambda of: ()
    """Those that the warm-up compiles besides a plain copy, each with the output's dtype."""

    def __post_init__(self) -> None:
        REDUCTIONS[self.name] = self

    def variants(self, of: dtype) -> Iterator["TypedReduction"]:
        """What a tensor of a dtype leads to."""
        needs_floats = self.form is Form.NORMALISE
        if (self.selects and of.is_complex) or (needs_floats and not of.is_floating_point):
            return
        if of in dtypes.FLOAT8:
            return
        yield from (TypedReduction(self, typed_copy(of, of), to) for to in self._results(of))
        yield from (TypedReduction(self, *each) for each in self.prologues(of))

    def _results(self, of: dtype) -> list[dtype]:
        """With any `dtype=`. For those that are not here, the elements are cast first."""
        if self.form is Form.LOCATE:
            return [dtypes.int64]
        if self.selects:  # `any` and `all` of bytes give bytes
            return [of, dtypes.uint8] if of is dtypes.bool_ and self.form is Form.REDUCE else [of]
        counts = [dtypes.int64] * _is_exact(of)
        return [*counts, of, *[to for to in _WIDE if widens(of, to)]]

    def __repr__(self) -> str:
        return self.name


class TypedReduction(NamedTuple):
    """A reduction of the results of an elementwise op, which are never stored."""

    reduction: Reduction
    prologue: TypedOp
    out: dtype

    @property
    def element(self) -> dtype:
        return self.prologue.signature.result

    @property
    def widths(self) -> list[int]:
        """Of every operand."""
        after = {Form.REDUCE: [8], Form.LOCATE: [self.element.itemsize, 1]}
        stored = self.out, *self.prologue.stored[1:]
        return [of.itemsize for of in stored] + after.get(self.reduction.form, [])


def widens(of: dtype, to: dtype) -> bool:
    """Whether a reduction into `to` can read the elements as they are."""
    is_alike = to.is_floating_point == of.is_floating_point and not of.is_complex
    return to in _WIDE and is_alike and of.itemsize < to.itemsize and of not in dtypes.FLOAT8


def _is_exact(of: dtype) -> bool:
    return of._category <= Category.INTEGER


def _widest(of: dtype) -> dtype:
    return dtypes.int64 if _is_exact(of) else dtypes.complex128 if of.is_complex else dtypes.float64


def _own(of: dtype) -> dtype:
    return dtypes.uint8 if of is dtypes.bool_ else of._opmath


def _lowest(of: dtype) -> Number:
    return 0 if of is dtypes.bool_ else -math.inf if of.is_floating_point else iinfo(of).min


def _highest(of: dtype) -> Number:
    return 1 if of is dtypes.bool_ else math.inf if of.is_floating_point else iinfo(of).max


def _run_of_terms(of: dtype) -> tuple[dtype, int]:
    """16 floats in each of 32 lanes are as accurate as pairwise summation."""
    if _is_exact(of):
        return dtypes.int32 if of.itemsize <= 2 else dtypes.int64, RUN
    return of._opmath, 512 if of.is_floating_point else RUN


def _finish_sum(of: dtype) -> Scalar:
    inexact = parts.finish_complex if of.is_complex else parts.finish_real
    return parts.finish_exact if _is_exact(of) else inexact


def _compensation(of: dtype) -> Scalar | None:
    return parts.add_compensated if of in (dtypes.float64, dtypes.complex128) else None


def _for_variances_and_norms(of: dtype) -> Iterator[tuple[TypedOp, dtype]]:
    if of.is_floating_point:
        for prologue in (*SQUARED_SIZE.variants(of), *SQUARED_DISTANCE.variants(dtypes.float64)):
            yield prologue, of
        yield typed_copy(of._opmath, of._opmath), of  # after the products of `vecdot`


# fmt: off
SUM = Reduction("sum", Form.REDUCE, lambda of: 0, _widest, plus, plus, finish=_finish_sum,
                paired_join=_compensation, run=_run_of_terms, prologues=_for_variances_and_norms)
PROD = Reduction("prod", Form.REDUCE, lambda of: 1, _widest, times, times,
                 run=lambda of: (dtypes.int64 if _is_exact(of) else of._opmath, RUN))
MAX = Reduction("amax", Form.REDUCE, _lowest, _own, larger, larger, quick_step=larger_number,
                selects=True)
MIN = Reduction("amin", Form.REDUCE, _highest, _own, smaller, smaller, quick_step=smaller_number,
                selects=True)
# fmt: on
ARGMAX = replace(MAX, name="argmax", form=Form.LOCATE, paired_join=lambda of: parts.keep_largest)
ARGMIN = replace(MIN, name="argmin", form=Form.LOCATE, paired_join=lambda of: parts.keep_smallest)
CUMSUM = Reduction("cumsum", Form.SCAN, lambda of: 0, _widest, plus, plus)
CUMPROD = Reduction("cumprod", Form.SCAN, lambda of: 1, _widest, times, times)
CUMMAX = replace(MAX, name="cummax", form=Form.SCAN)
CUMMIN = replace(MIN, name="cummin", form=Form.SCAN)
SOFTMAX = replace(MAX, name="softmax", form=Form.NORMALISE)
LOG_SOFTMAX = replace(MAX, name="log_softmax", form=Form.NORMALISE)
