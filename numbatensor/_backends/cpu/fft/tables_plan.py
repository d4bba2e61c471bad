"""The tables for each kind of transform: where each number goes, and the stages in between."""

from typing import NamedTuple

import numpy as np

from ...._core import caches
from ...._core.dtypes import dtype
from ...interface import Array
from ..runtime.abi import LINE, MAX_SCRATCH
from .radix_plan import (
    MAX_RADIX,
    bluestein_cycles,
    bluestein_length,
    digit_reversal,
    direct_cycles,
    twiddles,
)
from .stages_plan import SLOT, VECTOR, StageList

SLOTS_AT = LINE
"""The scratch memory has each lane's line's address, the slots, and room for a prime butterfly."""
_MAX_SLOTS = (MAX_SCRATCH - SLOTS_AT) // SLOT - MAX_RADIX


class Tables(NamedTuple):
    """All that the kernel needs to know of one transform, whatever its input's layout."""

    input_vectors: bytes
    """For each real number of a line that is read, the vector in the slots that takes it."""
    output_vectors: bytes
    """For each real number of a line that is written, the vector that holds it."""
    stages: bytes
    slot_lists: bytes
    factors: bytes
    gain: float
    """The factor by which the stages' results must be multiplied."""
    slots: int
    """How many the stages use."""
    cycles: float
    """Roughly what one vector of lines costs."""


def _vectors(slots: Array, parts: int = 2) -> Array:
    """The vector of each slot's real part, and with 2 `parts` that of its imaginary one too."""
    return (slots[:, None] + (0, VECTOR)[:parts]).ravel()


def _reverse_frequencies(slots: Array) -> Array:
    """From the slots of a forward transform's results to those of the inverse's."""
    return slots[-np.arange(len(slots))]


class _Core:
    """The complex forward transform of `n` points that every kind comes down to.

    Only its first `given` inputs may be other than 0, and only its first `wanted` results are read.
    """

    def __init__(self, real: dtype, n: int, given: int, wanted: int, convolution: int) -> None:
        self.n = n
        self.given = given
        self.wanted = wanted
        self.convolution = convolution
        """The length of Bluestein's convolution, or 0."""
        self.nyquist = (2 * convolution or n) * SLOT
        """A slot after the others, for the highest frequency of a real line."""
        self.inputs = digit_reversal(self.convolution or n) * SLOT
        """The slot in which each point starts, and then those of the convolution's padding."""
        self.stages = StageList(real)

    def zero_all_but(self, slots: Array, filled: Array) -> None:
        self.stages.zero(np.setdiff1d(_vectors(slots), filled))

    def transform(self) -> Array:
        """Add its stages, and give the slots of its results."""
        if self.convolution:
            inputs = self.inputs[: self.given]
            return self.stages.bluestein(self.n, self.convolution, inputs, self.wanted)
        self.stages.transform(self.n)
        return np.arange(self.wanted) * SLOT

    def finish(self, input_vectors: Array, output_vectors: Array, gain: float = 1.0) -> Tables:
        cycles = bluestein_cycles(self.convolution) if self.convolution else direct_cycles(self.n)
        return Tables(
            input_vectors=input_vectors.astype(np.int64).tobytes(),
            output_vectors=output_vectors.astype(np.int64).tobytes(),
            stages=bytes(self.stages.stages),
            slot_lists=bytes(self.stages.slot_lists),
            factors=bytes(self.stages.factors),
            gain=gain,
            slots=self.nyquist // SLOT + 1,
            cycles=cycles + 8 * self.n + 60,  # with the moves to the slots and back
        )


def _fft(core: _Core, reads: int, parts: int, is_inverse: bool) -> Tables:
    input_vectors = _vectors(core.inputs[:reads], parts)
    core.zero_all_but(core.inputs, input_vectors)
    outputs = core.transform()
    return core.finish(
        input_vectors, _vectors(_reverse_frequencies(outputs) if is_inverse else outputs)
    )


def _odd_rfft(core: _Core, reads: int) -> Tables:
    """Transform the line as complex numbers, and keep half of the results."""
    input_vectors = core.inputs[:reads]
    core.zero_all_but(core.inputs, input_vectors)
    outputs = core.transform()
    core.stages.zero(outputs[:1] + VECTOR)  # the lowest frequency is real, whatever rounding does
    return core.finish(input_vectors, _vectors(outputs))


def _even_rfft(core: _Core, reads: int) -> Tables:
    """Transform the line's pairs as complex numbers, and untangle the spectrum."""
    n = core.n
    input_vectors = _vectors(core.inputs)[:reads]
    core.zero_all_but(core.inputs, input_vectors)
    tangled = core.transform()
    outputs = np.append(tangled, core.nyquist)
    k = np.arange(n // 2 + 1)
    core.stages.untangle(tangled[k], tangled[-k], -1j * twiddles(k, 2 * n), outputs[n - k])
    return core.finish(input_vectors, _vectors(outputs), gain=0.5)


def _odd_irfft(core: _Core, reads: int, parts: int) -> Tables:
    """Leave the negative frequencies 0, count the positive ones twice, and keep the real parts."""
    input_vectors = _vectors(core.inputs[:reads], parts)
    core.zero_all_but(core.inputs, np.setdiff1d(input_vectors, VECTOR))  # the lowest is real
    core.stages.multiply(core.inputs[:1], np.array([0.5]), core.inputs[:1])
    return core.finish(input_vectors, _reverse_frequencies(core.transform()), gain=2.0)


def _even_irfft(core: _Core, reads: int, parts: int) -> Tables:
    """Tangle the spectrum into that of the line's pairs, and transform that."""
    n = core.n
    inputs = np.insert(core.inputs, n, core.nyquist)
    input_vectors = _vectors(inputs[:reads], parts)
    ignored = VECTOR, core.nyquist + VECTOR  # the lowest and the highest frequency are real
    core.zero_all_but(inputs, np.setdiff1d(input_vectors, ignored))
    k = np.arange(n // 2 + 1)
    core.stages.untangle(inputs[k], inputs[n - k], (-1j * twiddles(k, 2 * n)).conj(), inputs[n - k])
    return core.finish(input_vectors, _vectors(_reverse_frequencies(core.transform())))


@caches.tables
def tables_for(kind: str, real: dtype, points: int, reads: int, parts: int) -> Tables | None:
    """The tables that read so many numbers of 1 or 2 `parts`, unless the slots would not fit."""
    is_halved = kind in ("rfft", "irfft") and points % 2 == 0
    if is_halved:
        n = given = wanted = points // 2
    else:
        n = points
        given = reads
        wanted = points // 2 + 1 if kind == "rfft" else points
    convolution = bluestein_length(n, max(given + wanted - 1, 2))
    if max(2 * convolution, n) >= _MAX_SLOTS:
        return None
    core = _Core(real, n, given, wanted, convolution)
    if kind == "rfft":
        return _even_rfft(core, reads) if is_halved else _odd_rfft(core, reads)
    if kind == "irfft":
        return _even_irfft(core, reads, parts) if is_halved else _odd_irfft(core, reads, parts)
    return _fft(core, reads, parts, is_inverse=kind == "ifft")
