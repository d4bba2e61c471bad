"""Promotion rules: from an op's operands to the dtypes in which its kernel sees them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .._core import dtypes
from .._core.dtypes import Category, dtype
from .._core.promotion import Term, Weight, common_dtype


class Signature(NamedTuple):
    """The dtypes that a kernel writes and reads."""

    result: dtype
    inputs: tuple[dtype, ...]


Rule = Callable[[Sequence[Term]], Signature]


def common(terms: Sequence[Term]) -> Signature:
    """Everything has the operands' common dtype."""
    shared = common_dtype(terms)
    return Signature(shared, (shared,) * len(terms))


def floating(terms: Sequence[Term]) -> Signature:
    """As `common`, but integers and bools become the default float."""
    shared = common_dtype(terms)
    if shared._category < Category.FLOAT:
        shared = dtypes.get_default_dtype()
    return Signature(shared, (shared,) * len(terms))


def predicate(terms: Sequence[Term]) -> Signature:
    """The operands are compared in their common dtype, giving bool."""
    return Signature(dtypes.bool_, common(terms).inputs)


def selection(terms: Sequence[Term]) -> Signature:
    """A mask, then values that share a dtype."""
    values = common(terms[1:])
    return Signature(values.result, (dtypes.bool_, *values.inputs))


def scaled(terms: Sequence[Term]) -> Signature:
    """As `common`, with a last operand that is a factor and has no say."""
    shared = common_dtype(terms[:-1])
    return Signature(shared, (shared,) * len(terms))


def keeping_factor(rule: Rule) -> Rule:
    """As `rule`, but a scalar on the right of a 16-bit float keeps float32's precision."""

    def apply(terms: Sequence[Term]) -> Signature:
        signature = rule(terms)
        factor = terms[1]
        if signature.result in dtypes.HALVES and (
            factor.weight is Weight.NUMBER
            or (factor.weight is Weight.ZERO_DIM and factor.dtype is not signature.result)
        ):
            return Signature(signature.result, (signature.result, dtypes.float32))
        return signature

    return apply
