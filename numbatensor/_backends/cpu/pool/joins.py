"""The running sum or maximum of some vectors, for the kernels that resize and pool."""

import math

from ..legacy import vectors
from ..legacy.emitting import Total, Value


class Join(Total):
    """A "weighted" sum, the sum for a "mean", or a "max", in each lane of a vector."""

    def __init__(self, join: str, zero: Value) -> None:
        self.join = join
        # Adding -0 changes nothing, not even another -0.
        super().__init__(zero.like({"weighted": -0.0, "mean": 0.0, "max": -math.inf}[join]))

    def take(self, x: Value) -> None:
        self.set(self._of_two(self.value, x))

    def take_weighted(self, x: Value, weight: Value) -> None:
        self.take(x * weight if self.join == "weighted" else x)

    def take_masked(self, x: Value, weight: Value) -> None:
        """Leave out each lane whose weight is 0, even if it holds NaN or an infinity."""
        idle = x.like(-math.inf if self.join == "max" else 0.0)
        self.take_weighted(weight.equals(0.0).choose(idle, x), weight)

    def _of_two(self, total: Value, x: Value) -> Value:
        if self.join != "max":
            return total + x
        return x.equals(x).choose((x > total).choose(x, total), x)

    def of_lanes(self) -> Value:
        """The join of all the lanes, in each of them."""
        total, builder = self.value, self._builder
        count = total.raw.type.count
        for bit in range(count.bit_length() - 1):
            picks = [lane ^ 1 << bit for lane in range(count)]
            others = vectors.shuffle(builder, total.raw, total.raw, picks)
            total = self._of_two(total, Value(builder, others))
        return total
