"""TO BE DELETED."""

from typing import NamedTuple


class Taps(NamedTuple):
    taps: int
    shift: int
    words: int
    steepest: int
