"""The records of a walk, which `blocks.py` chooses and `walk.py` follows.

A walk is a task that visits 2-D *blocks* of its operands, and calls *steps* on each. A step is a
kernel `step(block, rows, columns, stream)`, where `block[k]` is a *window*: the address, the row
stride and the column stride of an operand or a buffer, in bytes. It returns what a task does.

A walk's program is a `Head`, a `Scratch`, a `Walk`, each operand's mover, a `Routine` and a nest.
"""

from typing import NamedTuple

from ...._core.layout import MAX_DIMS
from ...._core.records import size_of
from ...._primitives.spec import Operand
from ..runtime.abi import PARAMS_AT

Window = tuple[int, int, int]


class Scratch(NamedTuple):
    """The scratch memory holds the lines' states, the buffers, and then the windows."""

    operands: int
    buffer_bytes: int
    windows_at: int


class Walk(NamedTuple):
    """The shape of a block, and which dimensions of the nest it lies in."""

    columns: int
    rows: int
    column_dim: int = 0
    row_dim: int = 1
    streaming: int = 0
    blocks: int = 0
    """The blocks along one line. Unless the walk is along lines, the next two are 0 as well."""
    parts: int = 0
    """The parts into which a line is cut, for several threads."""
    state_bytes: int = 0
    """The room for the states of one block's lines."""
    effort: int = 1
    """Slow steps repay a second thread sooner, so the `Head` gives so many times the traffic."""


class Routine(NamedTuple):
    """The counts of a routine. Each window's width follows it, and then the steps."""

    windows: int
    steps: int
    nbytes: int


class Step(NamedTuple):
    """One call in a routine. The numbers of its windows follow it."""

    kernel: int
    source: int
    """The operand that it prepares, or 0 if it must run on every block."""
    windows: int


class Parts(NamedTuple):
    """The two operands that follow the others, where lines are cut into parts."""

    states: Operand
    """Room for the states of each unit."""
    counters: Operand
    """A word for each group of lines, which starts at 0 and counts its finished parts."""


class Demand(NamedTuple):
    """What the choice of a walk depends on, apart from the nest. For each operand, its width
    follows, or 0 if it is never moved."""

    task: int
    method: int
    operands: int
    buffers: int
    """The buffers that the routine has without any mover."""
    widest: int
    """The bytes in the widest element of any buffer."""
    width: int
    """The bytes that an element counts as, when blocks are sized."""
    traffic: int
    out_width: int = 0
    short_line: int = 32
    """A line of fewer elements is too short for the step, unless it is put beside others."""
    few_lines: int = 16
    """Fewer lines than this, side by side, are no use to the step."""
    outer_dims: int = 0
    """Along lines, so many of the nest's last dimensions lie in no block."""


WALK_AT = PARAMS_AT + size_of(Scratch)
MOVERS_AT = WALK_AT + size_of(Walk)
ROUTINE_BYTES = size_of(Routine)
STEP_BYTES = size_of(Step)
DEMAND_BYTES = size_of(Demand)
WINDOW_BYTES = 56
"""Scratch memory for each window: itself, its copy among a step's arguments, and a flag."""
ODOMETER_BYTES = 8 * (2 * MAX_DIMS + 32)
SMALL = 4096
"""Fewer elements than this get a plain walk: they do not repay the search for anything better."""
BLOCK_BYTES = 8 << 10
"""The size of a block's widest operand, so that a few buffers fit in the first-level cache."""

# Methods: what a walk is for. From REDUCING on, it goes along lines.
COMPUTING, COPYING, GATHERING, RESAMPLING, REDUCING, SCANNING, NORMALISING, SCATTERING = range(8)

# Movers: the steps that bring a block into rows. The last two have the number of channels added.
MOVE_NOT, MOVE_GATHER, MOVE_REPEAT, MOVE_TRANSPOSE, MOVE_MIRROR = range(5)
MOVE_INTERLEAVE, MOVE_DEINTERLEAVE = 8, 16
RGB = 3
"""A pixel of this many channels cannot move as one wider element."""

# How a walk writes an output that is too large for the cache.
STREAM_NEVER = 0
STREAM_BY_STEP = 1  # its last step can stream
STREAM_FROM_BUFFER = 2  # its last step writes to a spare buffer, which the walk streams out

# Along lines, the two windows after the operands are the lines' state, and a sum of these phases.
PHASE_FIRST = 1
PHASE_LAST = 2
PHASE_MERGE = 4  # join the states of all the parts, in place of reading a block
