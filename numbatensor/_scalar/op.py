"""An elementwise op, and that op with its dtypes settled."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, NamedTuple

from .._core import dtypes
from .._core.dtypes import Category, dtype
from .._core.promotion import Term, Weight
from . import rules
from .library.intrinsics import Scalar
from .rules import Rule, Signature

if TYPE_CHECKING:
    from .graph import Graph

OPS: dict[str, "Op"] = {}
"""By name: the package's own, and the fused and users' ops that this process has made."""
ROWS: dict[str, "Op"] = {}
"""The package's own, which the warm-up compiles."""


class Shortcut(NamedTuple):
    """A form of a function that vectorises. Where it applies, it gives the same bits."""

    applies: Scalar
    function: Scalar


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
    summary: str = ""
    _: KW_ONLY
    for_integers: Scalar | None = None
    for_doubles: Scalar | None = None
    for_complex: Scalar | None = None
    shortcut: Shortcut | None = None
    """For `for_doubles` if there is one, and otherwise for `function`."""
    integer_shortcut: Shortcut | None = None
    refuses_masks: bool = False
    """A bool operand is an error, even where promotion would turn it into a number."""
    numbers_must_fit: bool = False
    """A Python number that the dtype cannot hold is an error, where other ops let it wrap."""
    halves_must_fit: bool = False
    """So is one that would become an infinite 16-bit float, which `numbers_must_fit` allows."""
    needs_tensor: bool = False
    """Its operands may not all be numbers."""
    row_major: bool = False
    """Its result is contiguous, where other ops follow their inputs' strides."""
    divides: bool = False
    """A zero on the right is an error for integers."""
    exact_out: bool = False
    """`out=` must have the result's dtype, where other ops cast to it."""
    calls: bool = False
    """Some form of it calls a library or loops, which LLVM must not be told to vectorise. If
    it has a form for doubles, then `function` is not such a one."""
    is_long: bool = False
    """It is a long chain of steps, so that a loop should take several vectors at once."""
    graph: "Graph | None" = None
    """For a fused op, the rows that it is made of."""
    cacheable: bool = True
    """Whether its name stands for the same code in every process."""
    is_step: bool = False
    """It is part of a larger operation, whose operands may differ in dtype even in strict mode."""
    called: str = ""
    """The public function that errors name, if it is not the row's own name."""
    common: bool = False
    """Whether the default warm-up compiles it for every usual dtype, and not just for float32."""
    built_in: bool = True
    """It is neither fused nor a user's."""

    def __post_init__(self) -> None:
        OPS[self.name] = self
        if self.built_in:
            ROWS[self.name] = self

    @property
    def public_name(self) -> str:
        return self.called or self.name

    @property
    def may_repeat_right(self) -> bool:
        """Whether its CPU loop takes a right operand that is one value for a whole row."""
        return self.arity == 2 and not (self.is_long or self.shortcut or self.graph)

    def function_for(self, signature: Signature) -> Scalar:
        of = signature.inputs[-1]
        if of._category <= Category.INTEGER:
            return self.for_integers or self.function
        if of.is_complex:
            return self.for_complex or self.function
        return (self.for_doubles if of is dtypes.float64 else None) or self.function

    def shortcut_for(self, signature: Signature) -> Shortcut | None:
        if signature.inputs[-1]._category <= Category.INTEGER:
            return self.integer_shortcut
        is_float = signature.inputs[-1].is_floating_point
        main = self.function_for(signature) is (self.for_doubles or self.function)
        return self.shortcut if is_float and main else None

    def takes(self, signature: Signature) -> bool:
        """Float8 is computed only with itself, and so not with a finer factor or setting."""
        values = {*signature.inputs} - {dtypes.bool_}
        is_mixed = len(values) > 1 and not values.isdisjoint(dtypes.FLOAT8)
        return signature.inputs[-1] in self.dtypes and not is_mixed

    def variants(self, of: dtype) -> Iterator["TypedOp"]:
        """What tensors of a dtype lead to, by themselves or with a number on the right."""
        if of in dtypes.WIDE_UNSIGNED and self.rule not in (rules.predicate, *rules.MASKED):
            return
        if of in dtypes.FLOAT8 and of not in self.dtypes:
            return
        tensors = [Term(of, Weight.TENSOR)] * self.arity
        for terms in [tensors, [*tensors[1:], Term(of, Weight.NUMBER)]][: self.arity]:
            result, inputs = signature = self.rule(terms)
            stored = [of if term.weight else to for term, to in zip(terms, inputs)]
            if self.rule in rules.MASKED:
                stored[0] = dtypes.bool_
            if self.takes(signature):
                yield TypedOp(self, signature, (result, *stored))

    def __repr__(self) -> str:
        return self.name


class TypedOp(NamedTuple):
    """An op with its dtypes settled. Where a stored dtype differs, the backend casts on the way."""

    op: Op
    signature: Signature
    stored: tuple[dtype, ...]
    """The dtypes in memory: the output's, then each input's."""

    @property
    def is_plain_copy(self) -> bool:
        return self.op.name == "copy" and self.stored[0] is self.stored[1]
