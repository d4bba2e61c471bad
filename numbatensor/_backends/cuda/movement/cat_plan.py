"""The launch of `kernels/cat.py`."""

from collections.abc import Sequence
from itertools import accumulate

from ...._planner.nest import words
from ...interface import Launch
from .. import kernel
from ..loops.sweeps import PER_THREAD, indexing_for, widest_word
from ..runtime.context import Context


def cat(gpu: Context, width: int, rows: int, pieces: Sequence[int], steps: Sequence[int]) -> Launch:
    starts = list(accumulate(pieces, initial=0))
    filled = [k for k, piece in enumerate(pieces) if piece]
    aligned_to = widest_word(*pieces, *(steps if rows > 1 else ()))

    def launch(_: int, dst: int, *inputs: int) -> int:
        word = widest_word(aligned_to, dst, *[inputs[k] for k in filled])
        entries = [value for k in filled for value in (starts[k] // word, inputs[k], steps[k])]
        table = gpu.sent(words(entries))
        row = starts[-1] // word
        count = rows * row
        chosen = kernel("movement.cat", "cat", word, indexing_for(count))
        gpu.run(chosen, -(-count // PER_THREAD), dst, count, row, table.address, len(filled))
        return dst

    return launch
