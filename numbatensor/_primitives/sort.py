"""Sorting and selection, and what builds on an order: searches, runs, bins and suppression.

A *line* is the elements along one dimension. Every order is stable, and NaN is its largest value.

The primitives from `SearchSorted` on are for `run_flat`, since their sizes often depend on data.
Their tensors are contiguous, and their docstrings list the operands.
"""

from typing import NamedTuple

from .._core import dtypes, formats
from .._core.layout import Layout, row_major
from .._core.tensor_types import same_device
from .spec import Spec, traced

NAN_LAST = 0
"""NaN has no say in which ranks are selected, as in `topk`."""
NAN_WINS = 1
"""A line that has a NaN gives its first NaN, as in `median`."""
NAN_SKIPPED = 2
"""A line that has a NaN gives the lower median of its numbers, as in `nanmedian`."""


class Sort(NamedTuple):
    """The indices that sort each line, and the values. Both have the strides of a dense input."""

    dim: int
    descending: bool
    with_values: bool

    def results(self, input: Spec) -> tuple[Spec, Spec | None]:
        layout = input.layout if formats.is_dense(input.layout) else row_major(input.shape)
        indices, values = _indices_and_values(input, layout)
        return indices, values if self.with_values else None


@traced("first", "k")
class SelectRanks(NamedTuple):
    """The indices and the values at `k` ranks of each line's order, from the rank `first`."""

    dim: int
    first: int
    k: int
    descending: bool = False
    keepdim: bool = True
    """It can be false only if `k` is 1."""
    nans: int = NAN_LAST
    """Any other rule needs an ascending order, and `k` to be 1."""
    with_values: bool = True

    def results(self, input: Spec) -> tuple[Spec, Spec | None]:
        layout = _resize_lines(input, self.dim, self.k, self.keepdim)
        indices, values = _indices_and_values(input, layout)
        return indices, values if self.with_values else None


class Mode(NamedTuple):
    """The index and the value at the end of each sorted line's first longest run of equals."""

    dim: int
    keepdim: bool

    def results(self, sorted_values: Spec, sorted_indices: Spec) -> tuple[Spec, Spec]:
        layout = _resize_lines(sorted_values, self.dim, 1, self.keepdim)
        return _indices_and_values(sorted_values, layout)


class IsIn(NamedTuple):
    """Whether each element equals any in a vector of tests, which has the same dtype."""

    def results(self, elements: Spec, tests: Spec) -> tuple[Spec]:
        same_device("isin", (elements.ttype, tests.ttype))
        return (Spec(elements.ttype.siblings[dtypes.bool_], row_major(elements.shape)),)


def _resize_lines(input: Spec, dim: int, length: int, keepdim: bool) -> Layout:
    shape = input.layout.shape
    return row_major(shape[:dim] + (length,) * keepdim + shape[dim + 1 :])


def _indices_and_values(input: Spec, layout: Layout) -> tuple[Spec, Spec]:
    return Spec(input.ttype.siblings[dtypes.int64], layout), Spec(input.ttype, layout)


class SearchSorted(NamedTuple):
    """`(out, rows, sought, row_length, sought_per_row)`: where each value would go in its row."""

    right: bool
    """Whether a value goes after its equals."""


class CountRuns(NamedTuple):
    """`(input, length, found)`: how many runs of equal neighbours there are. Each NaN is one.

    The input is not empty. `found` is an `array` of one int64.
    """


class EncodeRuns(NamedTuple):
    """`(input, length, runs, values, counts, inverse, order)`: the runs that `CountRuns` found.

    `values` gets the first element of each run, and `counts` its length. `inverse` gets the number
    of each element's run, at the index that `order` has for it. Each of the last three may be None.
    """


class IntegerRange(NamedTuple):
    """`(input, length, found)`: the lowest and the highest of some integers, in an `array`."""


class Bincount(NamedTuple):
    """`(input, totals, length, bins, low, weights)`: add 1 to `totals[x - low]` for each `x`.

    Integers outside the bins are ignored. If there are weights, they are added instead, in order;
    they have the dtype of the totals, and the input is int64.
    """


class Histc(NamedTuple):
    """`(input, totals, length, limits)`: count floats in equal bins, and ignore those outside.

    `limits` is an `array` of two float64, the low and the high.
    """

    bins: int


class NonMaximumSuppression(NamedTuple):
    """`(kept, boxes, order, length, found)`: go through the boxes in order, and keep the index of
    each that no kept one overlaps too much. `found` is an `array`, for how many were kept."""

    threshold: float
    """The largest intersection over union that is allowed."""
