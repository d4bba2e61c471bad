"""Tensors whose elements follow from their indices: ranges, windows and triangles."""

from typing import NamedTuple

from .._core.layout import row_major
from .._core.tensor_types import TensorType
from .spec import Spec


class Arange(NamedTuple):
    """For `run_flat`, with `(out, start, step)`: `out[i] = start + i * step`.

    Each of the two numbers is the bytes of a float64 if `out` holds floats, and else of an int64.
    """


class SampleCurve(NamedTuple):
    """For `run_flat`, with `(out, packed Sampling)`: a function's values at evenly spaced points.

    | curve           | value at `x`                              |
    | --------------- | ----------------------------------------- |
    | `line`          | `x`                                       |
    | `quotient`      | `x / a`                                   |
    | `power`         | `2 ** (x * a)`                            |
    | `raised_cosine` | `a - b * cos(x)`                          |
    | `blackman`      | `0.08 * cos(2 * x) - 0.5 * cos(x) + 0.42` |
    | `bartlett`      | `1 - abs(x / pi - 1)`                     |

    The first three are computed in float64, and the windows in the dtype of `out`'s arithmetic.
    """

    curve: str


class Sampling(NamedTuple):
    """The point `i` is `start + i * step` before the `turn`, and `end + (i - last) * step` from it.

    Counting the second part from the end makes both ends exact.
    """

    start: float
    step: float
    turn: float
    end: float = 0
    last: float = 0
    a: float = 0
    b: float = 0


class TriangleIndices(NamedTuple):
    """The rows and then the columns of the elements on one side of a diagonal, and on it."""

    rows: int
    columns: int
    offset: int
    """From `-rows` to `columns`, since no diagonal beyond those gives anything new."""
    is_upper: bool
    ttype: TensorType
    """The result's, which is int64."""

    def results(self) -> tuple[Spec]:
        everything = row_major((self.rows, self.columns)).numel  # it refuses impossible sizes
        offset = self.offset - self.is_upper
        lower = _staircase(self.rows + offset, self.columns) - _staircase(offset, self.columns)
        return (Spec(self.ttype, row_major((2, everything - lower if self.is_upper else lower))),)


def _staircase(rows: int, columns: int) -> int:
    """The elements in so many rows, which grow from 1 element to the full width."""
    growing = min(max(rows, 0), columns)
    return growing * (growing + 1) // 2 + max(rows - columns, 0) * columns
