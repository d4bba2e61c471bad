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


def filling(terms: Sequence[Term]) -> Signature:
    """A mask, a value that has no say, and a tensor."""
    return Signature(terms[2].dtype, (dtypes.bool_, terms[2].dtype, terms[2].dtype))


MASKED = selection, filling


def scaled(terms: Sequence[Term]) -> Signature:
    """As `common`, with a last operand that is a factor and has no say."""
    shared = common_dtype(terms[:-1])
    return Signature(shared, (shared,) * len(terms))


def keeping_factor(rule: Rule) -> Rule:
    """As `rule`, but a scalar on the right of a 16-bit float keeps float32's precision."""

    def apply(terms: Sequence[Term]) -> Signature:
        signature = rule(terms)
        factor = terms[1]
        if signature.result in dtypes.FLOAT8 and terms[0].weight is Weight.NUMBER:
            return Signature(signature.result, (dtypes.float32, signature.result))
        if signature.result._is_narrow and (
            factor.weight is Weight.NUMBER
            or (factor.weight is Weight.ZERO_DIM and factor.dtype is not signature.result)
        ):
            return Signature(signature.result, (signature.result, dtypes.float32))
        return signature

    return apply


def first(terms: Sequence[Term]) -> Signature:
    """Everything takes the first operand's dtype."""
    return Signature(terms[0].dtype, (terms[0].dtype,) * len(terms))


def counting(terms: Sequence[Term]) -> Signature:
    """As `common`, but bools become int64."""
    return common(terms) if common_dtype(terms) is not dtypes.bool_ else _all(dtypes.int64, terms)


def logical(terms: Sequence[Term]) -> Signature:
    """All that matters of an operand is whether it is zero."""
    return _all(dtypes.bool_, terms)


def magnitude(terms: Sequence[Term]) -> Signature:
    """As `common`, with a real result."""
    result, inputs = common(terms)
    return Signature(result.to_real(), inputs)


def floating_magnitude(terms: Sequence[Term]) -> Signature:
    """As `floating`, with a real result."""
    result, inputs = floating(terms)
    return Signature(result.to_real(), inputs)


def fine(terms: Sequence[Term]) -> Signature:
    """As `common`, and no coarser than float32."""
    return _all(common_dtype(terms)._opmath, terms)


def fine_magnitude(terms: Sequence[Term]) -> Signature:
    """As `fine`, with a real result."""
    result, inputs = fine(terms)
    return Signature(result.to_real(), inputs)


def double_magnitude(terms: Sequence[Term]) -> Signature:
    """As `fine`, with a result of float64."""
    return Signature(dtypes.float64, fine(terms).inputs)


def pairing(terms: Sequence[Term]) -> Signature:
    """Two floats make a complex number."""
    result, inputs = common(terms)
    return Signature(result.to_complex() if result.is_floating_point else result, inputs)


def finely_scaled(terms: Sequence[Term]) -> Signature:
    """As `scaled`, but beside 16-bit floats the factor keeps float32's precision."""
    result, inputs = scaled(terms)
    return Signature(result, (*inputs[:-1], result._opmath))


def finely_tuned(terms: Sequence[Term]) -> Signature:
    """The first operand decides. Beside a 16-bit float, the others keep float32's precision."""
    of = terms[0].dtype
    return Signature(of, (of, *[of._opmath] * (len(terms) - 1)))


def tolerant(terms: Sequence[Term]) -> Signature:
    """Two operands are compared as floats, by the settings that follow."""
    compared, _ = floating(terms[:2])
    settings = (compared._opmath,) * (len(terms) - 2)
    return Signature(dtypes.bool_, (compared, compared, *settings))


def exponent(terms: Sequence[Term]) -> Signature:
    """As `common`, giving int32."""
    return Signature(dtypes.int32, common(terms).inputs)


def wide_integer(terms: Sequence[Term]) -> Signature:
    return _all(dtypes.int64, terms)


def _all(of: dtype, terms: Sequence[Term]) -> Signature:
    return Signature(of, (of,) * len(terms))
