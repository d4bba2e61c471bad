"""Whether recording repays a compiled function.

A function of one op, or one that needs each result at once, has nothing to fuse. On tensors of a
middling size, recording would double its time. So such a function stops recording them, and only
now and then looks again.
"""

_RECORDING_SHOWS_BELOW = 1 << 22
"""An op with more results takes ten times as long as recording it does."""
_VAIN_CALLS = 2
"""So many calls must fuse nothing. The first may have begun to record only half way through."""
_SKIPS_BETWEEN_TRIES = 500


class Payoff:
    """What one function's calls have shown. A race between threads can only cost time."""

    __slots__ = ("_skips", "_vain_calls", "_vain_up_to", "has_fused")

    def __init__(self) -> None:
        self.has_fused = False
        """Once this is set, the function always records."""
        self._vain_calls = self._vain_up_to = self._skips = 0

    def note_call(self, has_fused: bool, largest: int) -> None:
        """Take in a call whose largest recorded op had so many results."""
        self.has_fused |= has_fused
        self._vain_calls += 1
        if self.has_fused:
            self._vain_up_to = 0
        elif self._vain_calls >= _VAIN_CALLS:
            self._vain_up_to = max(self._vain_up_to, min(largest, _RECORDING_SHOWS_BELOW))

    def skips(self, count: int) -> bool:
        """Whether an op with so many results had better run at once."""
        if count > self._vain_up_to:
            return False
        self._skips += 1
        if self._skips > _SKIPS_BETWEEN_TRIES:
            self._vain_calls = self._vain_up_to = self._skips = 0
        return True
