"""The state of a Mersenne Twister, as kernels draw from it and as PyTorch stores it."""

import itertools
import os
import struct
import threading
from collections.abc import Sequence
from typing import NamedTuple, Self

from .arguments import integer

WORDS = 624
UNSEEDED = -1
SEEDING_FACTOR = 1812433253


class Twister(NamedTuple):
    """The head of a state. Its 32-bit words follow."""

    place: int
    """The index of the next word; or `UNSEEDED`, if the words have yet to be made from the seed."""
    seed: int
    has_spare: int
    spare: float
    """Box-Muller makes numbers in pairs. This float64 was left over."""


_HEAD = struct.Struct("=qQqd")
_BODY = struct.Struct(f"={WORDS}I")
_STATE = struct.Struct(f"<QiiQ{WORDS}Q8xd8xi4x8s")
"""PyTorch's: the seed; one more than the words that are left; whether it is seeded; the next word;
the words; a spare normal number, and whether it counts; the same for float32, which no op uses."""

# A fork must wait for every draw. So generators share a fixed set of locks, which it takes.
_LOCKS = [threading.RLock() for _ in range(64)]
_made = itertools.count()
for _lock in _LOCKS if hasattr(os, "register_at_fork") else ():
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def _seed_words(seed: int) -> list[int]:
    words = [seed & 0xFFFFFFFF]
    for k in range(1, WORDS):
        words.append((SEEDING_FACTOR * (words[-1] ^ words[-1] >> 30) + k) & 0xFFFFFFFF)
    return words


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
        state = bytearray(_HEAD.size + _BODY.size)
        _HEAD.pack_into(state, 0, UNSEEDED, value % (1 << 64), 0, 0)
        with self._lock:
            self._state, self._spare_single = state, b""
        return self

    def seed(self) -> int:
        """Restart the stream from a seed that the system chooses, and return that."""
        return self.manual_seed(int.from_bytes(os.urandom(8))).initial_seed()

    def initial_seed(self) -> int:
        """The seed from which the stream started."""
        return int(_HEAD.unpack_from(self._state)[1])

    def _pack(self) -> bytes:
        """The state, as PyTorch stores it."""
        with self._lock:
            head = Twister(*_HEAD.unpack_from(self._state))
            words: Sequence[int] = _BODY.unpack_from(self._state, _HEAD.size)
            spare_single = self._spare_single
        place = head.place
        if place == UNSEEDED:
            place, words = WORDS, _seed_words(head.seed)
        is_fresh = place == WORDS and words[0] == head.seed & 0xFFFFFFFF
        header = head.seed, WORDS + 1 - place, 1, 0 if is_fresh else place
        spare = head.spare if head.has_spare else 0
        return _STATE.pack(*header, *words, spare, head.has_spare, spare_single)

    def _unpack(self, state: bytes) -> None:
        if len(state) != _STATE.size:
            raise RuntimeError(
                f"set_state(): the state of a CPU generator has {_STATE.size} bytes, "
                f"got {len(state)}"
            )
        seed, left, seeded, place, *words, spare, has_spare, single = _STATE.unpack(state)
        words = [word & 0xFFFFFFFF for word in words]
        is_consistent = left == 1 or (place and left + place == WORDS + 1)
        is_alive = words[0] >> 31 or any(words[1:])  # or else it would give zeros for ever
        if not (seeded and is_consistent and place <= WORDS and is_alive):
            raise RuntimeError("set_state(): Invalid mt19937 state; pass what get_state() gave")
        head = Twister(place=WORDS + 1 - left, seed=seed, has_spare=bool(has_spare), spare=spare)
        new = bytearray(_HEAD.pack(*head) + _BODY.pack(*words))
        with self._lock:
            self._state, self._spare_single = new, single
