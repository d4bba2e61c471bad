"""The running sum or maximum of some vectors, for the kernels that resize and pool."""

import math

from ..simd.flow import Variable
from ..simd.formats import Simd
from ..simd.lanes import maximum, multiply_add, select
from ..simd.value import Value, shuffle

_INITIAL = {"weighted": -0.0, "mean": 0.0, "max": -math.inf}
"""A weighted sum starts at -0, since adding that changes nothing, not even another -0."""


class Accumulator(Variable):
    """In each lane: a "weighted" sum, the sum for a "mean", or a "max", which keeps any NaN."""

    def __init__(self, reduction: str, simd: Simd) -> None:
        super().__init__(simd.splat(_INITIAL[reduction]))
        self._reduction = reduction

    def add(self, x: Value) -> None:
        self.value = self._combine(self.value, x)

    def add_weighted(self, x: Value, weight: Value) -> None:
        """Add a tap. Only a weighted sum heeds its weight."""
        if self._reduction == "weighted":
            self.value = multiply_add(x, weight, self.value)
        else:
            self.add(x)

    def add_masked(self, x: Value, weights: Value) -> None:
        """Add a tap, but not in the lanes whose weight is 0, even if they hold NaN or infinity."""
        nothing = -math.inf if self._reduction == "max" else 0.0
        self.add_weighted(select(weights == 0.0, nothing, x), weights)

    def across_lanes(self) -> Value:
        """The sum or the maximum of all the lanes, in each of them."""
        total = self.value
        for bit in range(total.lanes.bit_length() - 1):
            partners = [lane ^ 1 << bit for lane in range(total.lanes)]
            total = self._combine(total, shuffle(total, total, partners))
        return total

    def _combine(self, total: Value, x: Value) -> Value:
        return select(x == x, maximum(x, total), x) if self._reduction == "max" else total + x
