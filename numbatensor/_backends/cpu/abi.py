"""The memory layouts that Python writes and kernels read. All are arrays of 64-bit words.

A *program* is a bytes object that names a *task* and describes its work. The launcher pairs it with
operand addresses in a *job*, and calls `task(job, start, stop, scratch)` on ranges of the job's
units, from one thread or several. Most tasks walk 2-D blocks and call *steps* on each:
`step(block, rows, columns, stream)`, where `block[k]` is operand k's address, row step and column
step, in bytes. Tasks and steps return 0, or 1 if they met an index out of range.
"""

LINE = 64
"""Bytes in a cache line."""
LANE = 16
"""Shuffles within this many bytes are the cheap ones on every CPU."""
MAX_SCRATCH = 512 << 10
"""Bytes of scratch memory that a task may ask for."""

# A job.
JOB_PROGRAM = 0
JOB_UNITS = 1
JOB_STREAM = 2  # whether the data is too large for the cache, so that stores should bypass it
JOB_OPERANDS = 3  # their addresses follow, the output's first

# The head of every program.
UNITS = 0  # how many there are to share out; 0 if they are the output's elements
TASK = 1
TRAFFIC = 2  # bytes read and written per element of the output
SCRATCH = 3
BODY = 4

# The body of a walk. Each operand's width and each stage's width follow, then the steps.
WALK_OPERANDS = BODY
WALK_STAGES = BODY + 1
WALK_STAGE_BYTES = BODY + 2
WALK_STREAMING = BODY + 3
WALK_STEPS = BODY + 4
WALK_GEOMETRY = BODY + 5  # where the geometry starts
WALK_WIDTHS = BODY + 6

# How a walk writes an output that is too large for the cache.
STREAM_NEVER = 0
STREAM_BY_STEP = 1  # its last step can stream
STREAM_FROM_STAGE = 2  # its last step writes to the last stage, which the walk streams out

# A step of a walk. The windows that it works on follow.
STEP_KERNEL = 0
STEP_SOURCE = 1  # the operand that it prepares, or 0 if it must run on every block
STEP_WINDOWS = 2
STEP_HEAD = 3

# A walk's geometry. The shape follows, then each operand's strides in elements.
BLOCK_COLUMNS = 0
BLOCK_ROWS = 1
ROW_DIM = 2  # the dimension of a block's rows; its columns are dimension 0
NDIM = 3
SHAPE = 4

# A walk along lines has these words before its geometry.
LINES_DEPTH = -5  # how many dimensions run along a line; they come first
LINES_COLUMN_DIM = -4
LINES_BLOCKS = -3  # along one line
LINES_PARTS = -2  # into which they are cut, for several threads
LINES_STATE_BYTES = -1  # for the lines of one block

# Its first stage is the lines' state, and the address of its second is a sum of these phases.
PHASE_FIRST = 1
PHASE_LAST = 2
PHASE_MERGE = 4  # join the states of all the parts, in place of reading a block
STATE_BYTES = 32  # at most, for one line

# A mask is counted in stretches of this many elements.
MASK_STRETCH = 1 << 14

# The body of a transposition. Four groups of dimensions follow; see `kernels/transpose.py`.
STRIP_KERNEL = BODY
ELEMENT_BYTES = BODY + 1
ACROSS = BODY + 2  # elements in a row of the output
DOWN = BODY + 3  # elements in a row of the input
TILE_ACROSS = BODY + 4
TILE_DOWN = BODY + 5
STRIP_DOWN = BODY + 6
STRIP_GRAIN = BODY + 7
LINE_ELEMENTS = BODY + 8
ALIGNED_ROWS = BODY + 9  # whether all output rows start at the same place in a cache line
PACK_INPUT = BODY + 10
STAGE_OUTPUT = BODY + 11
GROUPS = BODY + 12
GROUP_WORDS = 24  # a count, then (size, stride) pairs; the last two groups take what they need

# The body of a concatenation. Each input's bytes per row follow, then each one's row step.
CAT_WIDTH = BODY
CAT_INTERLEAVE = BODY + 1  # a kernel for whole rows, if each piece is one word; or 0
CAT_ROW_BYTES = BODY + 2
CAT_INPUTS = BODY + 3
CAT_PIECES = BODY + 4
CAT_STAGE_BYTES = 112 << 10

# The thread pool. Words that different threads write lie in different cache lines.
POOL_THREADS = 0  # the caller included
POOL_HIRED = 1
POOL_SERVE = 2  # the address of the workers' main function
POOL_STREAM_ABOVE = 3
POOL_TAKEN = 8
POOL_UNCLAIMED = 16  # the range of parts that no thread has claimed: first << 32 | end
POOL_JOB = 17
POOL_PARTS = 18
POOL_DONE = 24
POOL_FAILED = 25
POOL_WORKERS = 32  # their addresses follow
MAX_THREADS = 1024
