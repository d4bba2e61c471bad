"""The op table. A row is all there is to an elementwise op: its function, method, operator,
in-place form and kernels are derived from it.
"""

import operator
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any, NamedTuple

from .._core import dtypes
from .._core.dtypes import Category, dtype
from .._core.promotion import Term, Weight
from . import rules, scalar
from .rules import Rule, Signature

Scalar = Callable[..., Any]

ANY = dtypes.ALL
REAL = (dtypes.bool_, *dtypes.INTEGERS, *dtypes.WIDE_UNSIGNED, *dtypes.FLOATS)
NUMBERS = (*dtypes.INTEGERS, *dtypes.FLOATS, *dtypes.COMPLEXES)
REAL_NUMBERS = (*dtypes.INTEGERS, *dtypes.FLOATS)

OPS: dict[str, "Op"] = {}


@dataclass(frozen=True, eq=False, repr=False)
class Op:
    """One elementwise op."""

    name: str
    arity: int
    function: Scalar
    """What it does to one element."""
    rule: Rule
    dtypes: tuple[dtype, ...]
    """The dtypes it can compute in."""
    summary: str
    _: KW_ONLY
    for_integers: Scalar | None = None
    for_complex: Scalar | None = None
    refuses_masks: bool = False
    """A bool operand is an error, even where promotion would turn it into a number."""
    numbers_must_fit: bool = False
    """A Python number that the dtype cannot hold is an error, where other ops let it wrap."""
    divides: bool = False
    """A zero on the right is an error for integers."""

    called: str = ""
    """The public function that errors name, if it is not the row's own name."""
    common: bool = True
    """Whether the default warm-up compiles it."""

    def __post_init__(self) -> None:
        OPS[self.name] = self

    @property
    def public_name(self) -> str:
        return self.called or self.name

    def function_for(self, computed_in: dtype) -> Scalar:
        if computed_in._category <= Category.INTEGER:
            return self.for_integers or self.function
        return (self.for_complex if computed_in.is_complex else None) or self.function

    def works(self, of: dtype) -> Iterator["Work"]:
        """What tensors of a dtype lead to, by themselves or with a number on the right."""
        tensors = [Term(of, Weight.TENSOR)] * self.arity
        for terms in [tensors, [*tensors[1:], Term(of, Weight.NUMBER)]][: self.arity]:
            result, inputs = signature = self.rule(terms)
            stored = [of if term.weight else to for term, to in zip(terms, inputs)]
            if self.rule is rules.selection:
                stored[0] = dtypes.bool_
            if inputs[-1] in self.dtypes:
                yield Work(self, signature, (result, *stored))

    def __repr__(self) -> str:
        return self.name


class Work(NamedTuple):
    """An op with its dtypes settled. Where a stored dtype differs, the backend casts on the way."""

    op: Op
    signature: Signature
    stored: tuple[dtype, ...]
    """The dtypes in memory: the output's, then each input's."""

    @property
    def is_plain_copy(self) -> bool:
        return self.op is COPY and self.stored[0] is self.stored[1]


@cache
def copy_work(to: dtype, source: dtype) -> Work:
    return Work(COPY, Signature(to, (source,)), (to, source))


_multiplied, _divided = rules.keeping_factor(rules.common), rules.keeping_factor(rules.floating)

# fmt: off
COPY = Op("copy", 1, scalar.identity, rules.common, ANY, "The input, in the output's dtype.")
WHERE = Op("where", 3, scalar.select, rules.selection, ANY,
           "`input` where `condition` holds, else `other`.", numbers_must_fit=True)

NEG = Op("neg", 1, operator.neg, rules.common, NUMBERS, "`-input`.", refuses_masks=True)
ADD = Op("add", 2, operator.add, rules.common, ANY, "`input + other`.")
SUB = Op("sub", 2, operator.sub, rules.common, NUMBERS, "`input - other`.", refuses_masks=True)
MUL = Op("mul", 2, operator.mul, _multiplied, ANY, "`input * other`.")
DIV = Op("div", 2, operator.truediv, _divided, ANY, "`input / other`.",
         for_complex=scalar.divide_complex)
ADD_SCALED = Op("add_scaled", 3, scalar.add_scaled, rules.scaled, ANY, "`input + alpha * other`.",
                called="add")
TRUNC_DIVIDE = Op("trunc_divide", 2, scalar.trunc_divide, _multiplied, REAL_NUMBERS,
                  "`input / other`, rounded toward zero.",
                  for_integers=scalar.trunc_divide_integers, divides=True, called="div")
FLOOR_DIVIDE = Op("floor_divide", 2, scalar.floor_divide, _multiplied, REAL_NUMBERS,
                  "`input / other`, rounded down.",
                  for_integers=scalar.floor_divide_integers, divides=True, called="div")

EQ = Op("eq", 2, operator.eq, rules.predicate, ANY, "`input == other`.")
NE = Op("ne", 2, operator.ne, rules.predicate, ANY, "`input != other`.")
LT = Op("lt", 2, operator.lt, rules.predicate, REAL, "`input < other`.")
LE = Op("le", 2, operator.le, rules.predicate, REAL, "`input <= other`.")
GT = Op("gt", 2, operator.gt, rules.predicate, REAL, "`input > other`.")
GE = Op("ge", 2, operator.ge, rules.predicate, REAL, "`input >= other`.")
# fmt: on
