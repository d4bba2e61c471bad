"""The stages of a transform, as the kernel reads them. A slot is named by its offset in bytes."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...._core.dtypes import dtype
from ...._core.records import pack
from ...interface import Array
from .radix_plan import UNROLLED_RADICES, digit_reversal, radices, twiddles

VECTOR = 32
"""Bytes in a vector, on every target. The tables hold offsets that depend on it, and a wider one
would halve the longest line that fits in the scratch memory."""
SLOT = 2 * VECTOR


class StageKind(IntEnum):
    """Each has a function of its name in `stages.py`."""

    BUTTERFLIES = 0
    PRIME_BUTTERFLIES = 1
    MULTIPLY = 2
    UNTANGLE = 3
    ZERO = 4


class Stage(NamedTuple):
    """One pass over some slots, in place."""

    kind: StageKind
    size: int
    """The slots that butterflies cover, or else the entries in the stage's list of slots."""
    factors_at: int
    """Where its complex factors start in their table, in bytes."""
    slots_at: int = 0
    """Where its list of slots starts in their table, in bytes."""
    first_slot: int = 0
    radix: int = 0
    span: int = 0
    """The points in each of the `radix` transforms that butterflies join into one."""


class StageList:
    """Gathers stages, and the two tables that they refer to."""

    def __init__(self, real: dtype) -> None:
        self._complex = real.to_complex()._numpy
        self.stages = bytearray()
        self.slot_lists = bytearray()
        self.factors = bytearray()

    def _add_factors(self, factors: Array) -> int:
        start = len(self.factors)
        self.factors += factors.astype(self._complex).tobytes()
        return start

    def _add_listed(self, kind: StageKind, columns: list[Array], factors: Array) -> None:
        """Add a stage whose list has a slot of each column in every entry."""
        stage = Stage(
            kind,
            size=len(columns[0]),
            factors_at=self._add_factors(factors),
            slots_at=len(self.slot_lists),
        )
        self.stages += pack(stage)
        self.slot_lists += np.stack(columns, 1, dtype=np.int64).tobytes()

    def zero(self, vectors: Array) -> None:
        if len(vectors):
            self._add_listed(StageKind.ZERO, [vectors], np.zeros(0))

    def multiply(self, sources: Array, factors: Array, targets: Array) -> None:
        self._add_listed(StageKind.MULTIPLY, [sources, targets], factors)

    def untangle(self, low: Array, high: Array, factors: Array, high_targets: Array) -> None:
        self._add_listed(StageKind.UNTANGLE, [low, high, high_targets], factors)

    def transform(self, n: int, first_slot: int = 0) -> None:
        """Transform `n` consecutive slots, which start in digit-reversed order and end in order."""
        span = 1
        for radix in radices(n):
            exponents = np.outer(np.arange(span), np.arange(1, radix)).ravel()
            factors = twiddles(exponents, span * radix)
            kind = StageKind.BUTTERFLIES
            if radix not in UNROLLED_RADICES:
                kind = StageKind.PRIME_BUTTERFLIES
                half = np.arange(1, radix // 2 + 1)
                factors = np.append(factors, twiddles(-np.outer(half, half), radix))
            stage = Stage(
                kind,
                size=n,
                factors_at=self._add_factors(factors),
                first_slot=first_slot,
                radix=radix,
                span=span,
            )
            self.stages += pack(stage)
            span *= radix

    def bluestein(self, n: int, length: int, inputs: Array, wanted: int) -> Array:
        """Transform `n` points by a convolution with a chirp, in two runs of `length` slots.

        `inputs` are the slots of the points that may be other than 0. It gives those of the first
        `wanted` frequencies.
        """
        k = np.arange(n)
        given = len(inputs)
        chirp = twiddles(k * k % (2 * n), 2 * n)
        wrapped = np.zeros(length, complex)
        wrapped[:wanted] = chirp[:wanted]
        wrapped[-k[1:given]] = chirp[1:given]
        spectrum = np.fft.fft(wrapped.conj()) / length
        second_run = length * SLOT
        self.multiply(inputs, chirp[:given], inputs)
        self.transform(length)
        self.multiply(
            np.arange(length) * SLOT, spectrum, second_run + digit_reversal(length) * SLOT
        )
        self.transform(length, second_run)
        outputs = second_run + -k[:wanted] % length * SLOT  # backwards, which makes it the inverse
        self.multiply(outputs, chirp[:wanted], outputs)
        return outputs
