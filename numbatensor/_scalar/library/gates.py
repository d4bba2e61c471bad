"""The gates of recurrent cells. Each takes the gate's input, before its sigmoid."""

from typing import Any

from .exponential import sigmoid, tanh
from .intrinsics import fma


def gated_tanh(gate: Any, value: Any) -> Any:
    """What an LSTM writes to its cell, and what it shows of that."""
    return sigmoid(gate) * tanh(value)


def gated_sum(gate: Any, value: Any, addend: Any) -> Any:
    """An LSTM's next cell."""
    return fma(sigmoid(gate), value, addend)


def tanh_of_gated_sum(gate: Any, value: Any, addend: Any) -> Any:
    """A GRU's candidate for its next state."""
    return tanh(gated_sum(gate, value, addend))


def gated_mix(gate: Any, old: Any, new: Any) -> Any:
    """A GRU's next state."""
    return fma(sigmoid(gate), old - new, new)
