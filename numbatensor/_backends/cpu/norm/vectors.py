"""A run-time loop over the vectors of a row."""

from collections.abc import Iterator

from ..simd.flow import loop, when
from ..simd.formats import Simd
from ..simd.value import Value


def each_vector(simd: Simd, length: Value) -> Iterator[tuple[Value, Value | None]]:
    """Give each vector's first element, and its count for `Stored` if the row does not fill one.

    A partial store is slow, so the last vector of a longer row overlaps the one before.
    """
    with when(length < simd.lanes):
        yield length.like(0), length
    with when(length >= simd.lanes):
        for first in loop(0, length - simd.lanes, simd.lanes):
            yield first, None
        yield length - simd.lanes, None
