"""PyTorch's CPU random numbers, made from the words of NumPy's Mersenne Twister."""

import itertools
import math
import os
import struct
import threading
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from .arguments import integer

Array = np.ndarray[Any, Any]

BLOCK = 16
"""Normal numbers are made in blocks of this many: radii from the first half, angles the second."""
_TWO_WORD_RANGE, _FEW = 1 << 28, 1 << 12

_WORDS = 624
_STATE = struct.Struct(f"<QiiQ{_WORDS}Q8xd8xi4x8s")
"""PyTorch's: the seed; one more than the words that are left; whether it is seeded; the next word;
the words; a spare normal number, and whether it counts; the same for float32, which no op uses."""

# A fork must wait for every draw. So generators share a fixed set of locks, which it takes.
_LOCKS = [threading.RLock() for _ in range(64)]
_made = itertools.count()
for _lock in _LOCKS if hasattr(os, "register_at_fork") else ():
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def _twister(words: Array, place: int) -> Any:
    twister = np.random.MT19937(0)
    twister.state = {"bit_generator": "MT19937", "state": {"key": words, "pos": place}}
    return twister


class Stream:
    """All of a `Generator` that needs no Tensor."""

    def __init__(self) -> None:
        self._lock = _LOCKS[next(_made) % len(_LOCKS)]
        self.seed()

    def manual_seed(self, seed: int) -> Self:
        """Restart the stream. The same seed gives the same numbers as in PyTorch on the CPU."""
        value = integer(seed, "manual_seed")
        if not -(1 << 63) <= value < 1 << 64:
            raise ValueError(f"manual_seed(): the seed {value} does not fit in 64 bits")
        with self._lock:
            self._seed = value % (1 << 64)
            self._twister: Any = None  # importing numpy.random can wait until the first draw
            self._spare_normal: float | None = None
            self._spare_single = b""
        return self

    def seed(self) -> int:
        """Restart the stream from a seed that the system chooses, and return that."""
        return self.manual_seed(int.from_bytes(os.urandom(8))).initial_seed()

    def initial_seed(self) -> int:
        """The seed from which the stream started."""
        return self._seed

    def _packed(self) -> bytes:
        with self._lock:
            state, spare = self._started().state["state"], self._spare_normal
            words, place = state["key"].tolist(), state["pos"]
            is_fresh = place == _WORDS and words[0] == self._seed & 0xFFFFFFFF
            header = self._seed, _WORDS + 1 - place, 1, 0 if is_fresh else place
            return _STATE.pack(*header, *words, spare or 0, spare is not None, self._spare_single)

    def _unpack(self, state: bytes) -> None:
        if len(state) != _STATE.size:
            raise RuntimeError(
                f"set_state(): the state of a CPU generator has {_STATE.size} bytes, "
                f"got {len(state)}"
            )
        seed, left, seeded, place, *words, spare, has_spare, single = _STATE.unpack(state)
        is_consistent = left == 1 or (place and left + place == _WORDS + 1)
        # Without these bits it would give zeros for ever.
        is_alive = words[0] >> 31 & 1 or any(word & 0xFFFFFFFF for word in words[1:])
        if not (seeded and is_consistent and place <= _WORDS and is_alive):
            raise RuntimeError("set_state(): Invalid mt19937 state; pass what get_state() gave")
        twister = _twister(np.array(words, np.uint64).astype(np.uint32), _WORDS + 1 - left)
        spare = spare if has_spare else None
        with self._lock:
            self._seed, self._twister = seed, twister
            self._spare_normal, self._spare_single = spare, single

    def _draw(self, count: int, draw: Callable[..., Any], *args: Any) -> Any:
        """`draw(self, *args)`, for about so many numbers, with no other thread's in between. If
        many run out of memory, the stream is left as it was, for a second try."""
        with self._lock:
            twister, spare = self._twister, self._spare_normal
            state = twister and count > _FEW and twister.state
            try:
                return draw(self, *args)
            except MemoryError:
                self._twister, self._spare_normal = twister, spare
                if state:
                    twister.state = state
                raise

    def _started(self) -> Any:
        if self._twister is None:
            seeded: Any = np.random.RandomState(self._seed & 0xFFFFFFFF).get_state(False)
            self._twister = _twister(seeded["state"]["key"], _WORDS)
        return self._twister

    def _words(self, count: int) -> Array:
        words: Array = self._started().random_raw(count).astype(np.uint32)
        return words

    def _double_words(self, count: int) -> Array:
        words = self._words(2 * count).astype(np.uint64)
        return words[::2] << 32 | words[1::2]

    def _uniform(self, count: int, double: bool) -> Array:
        if double:
            return (self._double_words(count) & (1 << 53) - 1) * 2.0**-53
        return (self._words(count) & (1 << 24) - 1).astype(np.float32) * np.float32(2.0**-24)

    def _below(self, count: int, span: int) -> Array:
        """Integers from 0 up to `span`, as uint64."""
        if span >= _TWO_WORD_RANGE:
            return self._double_words(count) % np.uint64(span)
        return (self._words(count) % np.uint32(span)).astype(np.uint64)

    def _normal_blocks(self, count: int, double: bool) -> Array:
        """Box-Muller, for a multiple of `BLOCK`."""
        blocks = self._uniform(count, double).reshape(-1, 2, BLOCK // 2)
        radius = np.sqrt(-2 * np.log(1 - blocks[:, 0]))
        angle = math.tau * blocks[:, 1]
        return np.stack([radius * np.cos(angle), radius * np.sin(angle)], 1).ravel()

    def _normals(self, count: int) -> list[float]:
        """Box-Muller makes numbers in pairs, and one that is left is kept for the next call."""
        numbers = [] if self._spare_normal is None else [self._spare_normal]
        pairs = (count - len(numbers) + 1) // 2
        uniform = self._uniform(2 * pairs, double=True).tolist()
        for turn, depth in zip(uniform[::2], uniform[1::2]):
            radius = math.sqrt(-2 * math.log1p(-depth))
            numbers += radius * math.cos(math.tau * turn), radius * math.sin(math.tau * turn)
        self._spare_normal = numbers.pop() if len(numbers) > count else None
        return numbers
