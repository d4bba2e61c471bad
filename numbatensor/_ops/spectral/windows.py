"""Windows: periodic, as `stft` wants them, or symmetric."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from ..._core.arguments import Array
from ..._primitives.plans import refuse_float8
from ..._tensor.tensor import Tensor
from ..._tensor.types import TensorType
from ..arguments import New, Real
from ..creation.ranges import vector
from ..declaration import function


def _window(
    name: str, length: int, periodic: bool, ttype: TensorType, shape: Callable[[Array], Array]
) -> Tensor:
    """`shape` is given the angles of one turn, rounded as PyTorch's are."""
    of = ttype.dtype
    refuse_float8(name, of)
    if length < 0 or not of.is_floating_point:
        raise RuntimeError(f"{name}(): expected a length and a float dtype, got {length} and {of}")
    real = of._opmath._numpy.type
    angles = np.arange(length, dtype=real) * real(math.tau / max(length - (not periodic), 1))
    return vector(shape(angles) if length != 1 else np.ones(1), ttype)


def _cos(angles: Array) -> Array:
    return np.cos(angles, dtype=np.float64).astype(angles.dtype)


def _raised(alpha: float, beta: float, angles: Array) -> Array:
    return alpha - beta * _cos(angles)


@function
def hann_window(window_length: int, periodic: bool = True, *, ttype: New) -> Tensor:
    """The Hann window: periodic, as `stft` wants it, or symmetric."""
    return _window("hann_window", window_length, periodic, ttype, partial(_raised, 0.5, 0.5))


@function
def hamming_window(
    window_length: int, periodic: bool = True, alpha: Real = 0.54, beta: Real = 0.46, *, ttype: New
) -> Tensor:
    """The Hamming window."""
    return _window("hamming_window", window_length, periodic, ttype, partial(_raised, alpha, beta))


def _blackman(angles: Array) -> Array:
    return 0.08 * _cos(2 * angles) - 0.5 * _cos(angles) + 0.42


@function
def blackman_window(window_length: int, periodic: bool = True, *, ttype: New) -> Tensor:
    """The Blackman window."""
    return _window("blackman_window", window_length, periodic, ttype, _blackman)


def _triangle(angles: Array) -> Array:
    return 1 - abs(angles / math.pi - 1)


@function
def bartlett_window(window_length: int, periodic: bool = True, *, ttype: New) -> Tensor:
    """The triangular window."""
    return _window("bartlett_window", window_length, periodic, ttype, _triangle)


def _kaiser(beta: float, angles: Array) -> Array:
    squares = np.linspace(-1, 1, len(angles)) ** 2
    return np.i0(beta * np.sqrt(1 - squares)) / np.i0(beta)


@function
def kaiser_window(
    window_length: int, periodic: bool = True, beta: Real = 12.0, *, ttype: New
) -> Tensor:
    """The Kaiser window."""
    length = window_length + (bool(periodic) and window_length > 1)
    return _window("kaiser_window", length, False, ttype, partial(_kaiser, beta))[:window_length]
