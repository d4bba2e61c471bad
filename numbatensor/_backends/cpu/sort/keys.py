"""Sort keys: signed integers that compare as the elements do."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from ...._core import dtypes
from ...._core.dtypes import dtype
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted
from ...._primitives.sort import NAN_LAST, NAN_WINS
from ..runtime.abi import LINE
from ..simd.formats import Simd
from .plan import SelectParams


def sorted_dtypes(wanted: Wanted) -> Iterator[tuple[str]]:
    """The variants of a kernel that takes elements in the dtypes in which they are sorted."""
    yield ("int64",)
    for of in wanted.dtypes:
        yield (dtypes.ordered_as(of)._name,)


def key_dtype(of: dtype) -> dtype:
    return dtypes.int32 if of.itemsize == 4 else dtypes.int64


def largest_key(of: dtype) -> int:
    """In an ascending order of floats, only NaN has it."""
    return (1 << 8 * of.itemsize - 1) - 1


@cache
def key_vectors(of: dtype) -> Simd:
    """Vectors of one cache line on every target, since the plans lay out memory by them."""
    return Simd(key_dtype(of), lanes=LINE // of.itemsize)


@cache
def key_function(of: dtype) -> Any:
    """`to_key(bits, flip)`, with the bits of `flip` inverted. Both zeros have one key."""
    word = value_type(key_dtype(of))
    if not of.is_floating_point:
        return inlined(lambda bits, flip: word(bits ^ flip))
    largest = largest_key(of)
    infinity = of._encoding.overflow

    @inlined
    def to_key(bits: Any, flip: int) -> Any:
        magnitude = word(bits & largest)
        signed = word(-magnitude) if bits < 0 else magnitude
        return word((word(largest) if magnitude > infinity else signed) ^ word(flip))

    return to_key


@inlined
def first_rank(params: SelectParams, numbers: int) -> int:
    """The first rank that is wanted of a line that has so many elements other than NaN."""
    if params.nans == NAN_LAST or numbers == params.length:
        return params.first
    return numbers if params.nans == NAN_WINS else max(numbers - 1, 0) >> 1
