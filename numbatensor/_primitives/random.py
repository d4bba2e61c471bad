"""Random draws. They have no decomposition: what defines them is PyTorch's bits for a seed."""

from typing import Any, NamedTuple


class Draw(NamedTuple):
    """For `run_flat`, with `(out, stream, settings)`: fill `out` in its memory's order.

    It advances the `Stream`. A complex number is drawn as two real ones.

    | distribution   | settings          | draws                                                |
    | -------------- | ----------------- | ---------------------------------------------------- |
    | `unit`         | `UniformSettings` | `uniform` from 0 up to 1, with less arithmetic       |
    | `uniform`      | `UniformSettings` |                                                      |
    | `normal`       | `NormalSettings`  | in blocks, as PyTorch does for a contiguous tensor   |
    | `normal_pairs` | `NormalSettings`  | in pairs, as it does for any other                   |
    | `exponential`  | `MeanSettings`    |                                                      |
    | `bernoulli`    | `MeanSettings`    | ones and zeros                                       |
    | `bernoulli_of` | a tensor          | ones and zeros, with a probability for each element  |
    | `poisson`      | a tensor          | float64 counts, with a float64 mean for each element |
    | `integers`     | `IntegerSettings` |                                                      |
    | `permutation`  | None              | the indices of an int64 vector, shuffled             |

    A record of settings is packed. A tensor is float32 or float64, and has the layout of `out`.
    """

    distribution: str


Distribution = tuple[Draw, Any]
"""A `Draw` with its settings, which are an operand so that new ones need no new plan."""


class UniformSettings(NamedTuple):
    low: float
    high: float


class NormalSettings(NamedTuple):
    mean: float
    deviation: float


class MeanSettings(NamedTuple):
    mean: float


class IntegerSettings(NamedTuple):
    low: int
    span: int
    """How many integers there are to draw from, modulo 2^64. Its bits have no sign."""
    words: int
    """How many of the stream's 32-bit words each takes: 1 or 2."""
