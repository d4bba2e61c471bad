"""Programs for `kernels/cat.py`."""

import struct
from collections.abc import Sequence
from typing import Any

from ...._core import caches
from ...._planner.nest import MAX_CHANNELS
from ...interface import Launch
from .. import kernel
from ..legacy import abi
from ..runtime.launcher import bind, launcher, program

_MANY_ROWS = 4096
"""Fewer do not repay the search for a special kernel."""
_BYTES_PER_INPUT = 160
"""Roughly what a plan and its key keep of each."""
_ONE_WORD = {1}, {2}, {4}, {8}


def cat(width: int, rows: int, pieces: Sequence[int], steps: Sequence[int]) -> Launch:
    inputs, interleave = len(pieces), 0
    if rows >= _MANY_ROWS and 1 < inputs <= MAX_CHANNELS and {*pieces, *steps} in _ONE_WORD:
        interleave = kernel("movement.interleave", "interleave_inputs", pieces[0], inputs).address
    caches.charge(inputs * _BYTES_PER_INPUT)
    launch, pack, start = _template(width, interleave, inputs)
    return bind(launch, pack(start, *pieces, *steps))


@caches.small
def _template(width: int, interleave: int, inputs: int) -> tuple[Launch, Any, bytes]:
    body = abi.Cat(width, interleave, inputs)
    start = program(
        kernel("movement.cat", "cat"), body, traffic=2 * width, scratch=abi.CAT_BUFFER_BYTES
    )
    return launcher(), struct.Struct(f"{len(start)}s{2 * inputs}q").pack, start
