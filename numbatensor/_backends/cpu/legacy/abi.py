"""The memory layouts that Python writes and kernels read. All are arrays of 64-bit words.

A *program* is a bytes object that holds a *task* and its parameters. The launcher pairs it with
operand addresses in a *job*, and calls `task(job, start, stop, scratch)` on ranges of the job's
units, from one thread or several. Most tasks walk 2-D blocks and call *steps* on each:
`step(block, rows, columns, stream)`, where `block[k]` is operand k's address, row step and column
step, in bytes. Tasks and steps return 0, or 1 if they met an index out of range.
"""

from typing import NamedTuple

from ...._core.layout import MAX_DIMS

LINE = 64
"""Bytes in a cache line."""
LANE = 16
"""Shuffles within this many bytes are the cheap ones on every CPU."""
VECTOR = 32
"""Bytes in the vectors that kernels write out by hand."""
SLACK_SHIFT = 2
"""A block of the memory pool serves a request that it exceeds by up to a quarter."""
MAX_SCRATCH = 512 << 10
"""Bytes of scratch memory that a task may ask for."""


class Job(NamedTuple):
    """The operands' addresses follow, the output's first."""

    program: int
    units: int
    stream: int
    """By how many times the traffic is too much for the cache. If any, stores should bypass it."""


class Head(NamedTuple):
    """Every program starts with one, and its body follows."""

    units: int
    """How many there are to share out; 0 if they are the output's elements."""
    task: int
    traffic: int
    """Bytes read and written per element of the output."""
    scratch: int


# A walk's program is a Head, a Scratch, a Walk, a mover for each operand, a Routine and a nest.
class Scratch(NamedTuple):
    """The scratch memory holds the lines' states, the buffers, and then the windows."""

    operands: int
    buffer_bytes: int
    windows_at: int


class Walk(NamedTuple):
    columns: int
    rows: int
    column_dim: int = 0
    row_dim: int = 1
    streaming: int = 0
    blocks: int = 0
    """Along one line. This and the rest are 0 unless the walk is along lines."""
    parts: int = 0
    """Into which those blocks are cut, for several threads."""
    state_bytes: int = 0
    """For the lines of one block."""
    effort: int = 1
    """Slow steps repay a second thread sooner, so the `Head` gives so many times the traffic."""


class Routine(NamedTuple):
    """Each window's width follows, and then the steps."""

    windows: int
    steps: int
    nbytes: int


class Step(NamedTuple):
    """The windows that it works on follow."""

    kernel: int
    source: int
    """The operand that it prepares, or 0 if it must run on every block."""
    windows: int


class Demand(NamedTuple):
    """What the choice of a walk depends on, apart from the nest. For each operand, its width
    follows, or 0 if it is never moved."""

    task: int
    method: int
    operands: int
    buffers: int
    """Those that the routine has without any mover."""
    widest: int
    """Of a buffer's elements."""
    width: int
    """That by which blocks are sized."""
    traffic: int
    out_width: int = 0
    index_traffic: int = 0
    """The more traffic of a gather whose indices do not pick whole runs."""
    short_line: int = 32
    """A line of fewer elements is too short for the step, unless it is put beside others."""
    few_lines: int = 16
    """Fewer lines than this, side by side, are no use to the step."""


class Cat(NamedTuple):
    """The body of a concatenation. Each input's bytes per row follow, then each one's row step."""

    width: int
    interleave: int
    """A kernel for whole rows, if each piece is one word; or 0."""
    inputs: int


class Run(NamedTuple):
    """Neighbours along one dimension of a pad or a roll, and where the input has them, in bytes."""

    length: int
    start: int
    step: int
    is_blank: int
    """They hold the constant."""


class Transposition(NamedTuple):
    """The body for `kernels/transpose.py`. Four groups of dimensions follow."""

    strip_kernel: int
    element_bytes: int
    across: int
    """Elements in a row of the output."""
    down: int
    """Elements in a row of the input."""
    tile_across: int
    tile_down: int
    strip_down: int
    strip_grain: int
    line_elements: int
    aligned_rows: int
    """Whether all output rows start at the same place in a cache line."""
    pack_input: int
    buffer_output: int


class Pattern(NamedTuple):
    """The body for `kernels/pattern.py`. Each move's two offsets follow, the output's first, and
    then each outer dimension's size and two steps."""

    moves: int
    dst_row: int
    src_row: int
    """Steps between the rows of a square."""
    ndim: int


class Across(NamedTuple):
    """The body for `kernels/resample_across.py`. The rows' dimensions follow: a size and a step."""

    rows: int
    channels: int
    old: int
    new: int
    """Pixels in a row of the result, as `old` in one of the source."""
    piece: int
    """Those of them in a unit."""
    taps: int
    entry_bytes: int
    shift: int
    ndim: int


class Separable(NamedTuple):
    """The body for `kernels/separable.py`. Steps and all that follows them are in bytes."""

    rows: int
    """In a plane of the result."""
    old: int
    new: int
    """Elements in a row of the result, as `old` in one of the source."""
    group: int
    """Those of them in one vector; or 0, if each one's window fills vectors."""
    taps: int
    gap: int
    by_plane: int
    down: int
    direct_below: int
    """A row of the source at a lower offset is read where it lies."""
    row_bytes: int
    group_bytes: int
    """Of an entry in either table."""
    pitch: int
    """Of the buffers, which follow two cache lines of the scratch memory."""
    staged_at: int
    """Where the rows of the result wait there, if they are to be streamed."""


class Pooling(NamedTuple):
    """The body for `kernels/pooling.py`. Three `Slide`s follow. Steps are in the source's bytes."""

    planes: int
    channels: int
    """An image of the result has so many planes, whose pixels have so many channels each."""
    by_image: int
    by_plane: int
    deep: int
    down: int
    across: int
    piece: int
    """The pixels of a row that make a unit."""
    whole_start: int
    whole_end: int
    """The pixels of a row between these have evenly spaced windows that hold no padding."""


class Convolution(NamedTuple):
    """The body for `kernels/convolution.py`. Steps are in bytes.

    Three `Patch`es follow, then three offsets in the source for each piece, and then the phases.
    """

    groups: int
    ins: int
    outs: int
    """Channels in a group."""
    block: int
    """Those of them in a unit."""
    blocks: int
    pieces: int
    phases: int
    by_image: int
    by_channel: int
    by_group: int
    by_filter: int
    """The weights' steps, as the two before are the source's."""
    plane_bytes: int
    """Of one channel of a piece."""
    staged_bytes: int
    """Of one filter's results."""


class Patch(NamedTuple):
    """Along one dimension of a convolution."""

    length: int
    step: int
    stride: int
    """So far, of the source."""
    new: int
    spacing: int
    """The result's length, and the distance between two outputs of a phase."""
    patches: int
    extent: int
    """Each has so many of those outputs."""
    packed: int
    """The length of a piece."""


class Phase(NamedTuple):
    """Its first output. Each tap's offsets follow: in the packed patch, and in a filter."""

    layer: int
    row: int
    column: int
    taps: int


class Warp(NamedTuple):
    """The body for `kernels/warp.py`: sizes, steps in bytes, and modes."""

    points: int
    """In one image's grid."""
    channels: int
    depth: int
    height: int
    width: int
    by_grid: int
    by_image: int
    by_channel: int
    deep: int
    down: int
    across: int
    padding: int
    beyond: int
    """The padding of a point's neighbours, which only the cubic mode has."""
    aligned: int


class Product(NamedTuple):
    """The body for `kernels/tiles.py`. Steps are in bytes, and the batch's dimensions follow."""

    rows: int
    columns: int
    length: int
    down: int
    along: int
    """The left operand's steps, as the next two are the right one's."""
    step: int
    across: int
    band: int
    block: int
    """The rows and the columns of a unit."""
    packs: int
    ndim: int


class Matrices(NamedTuple):
    """The body for `kernels/matrices.py`, with steps and dimensions as a `Product` has them."""

    rows: int
    columns: int
    sides: int
    """The columns of a system's right side, or 0."""
    mode: int
    width: int
    pitch: int
    """Of the rows in scratch memory."""
    down: int
    along: int
    step: int
    across: int
    ndim: int


class Lines(NamedTuple):
    """The body for `kernels/fourier.py`. The batch's dimensions follow."""

    lines: int
    step: int
    ndim: int


class Transform(NamedTuple):
    """The start of a Fourier transform's tables. Its stages follow, and then what they refer to."""

    reads: int
    parts: int
    """Of each number that is read: 1 or 2."""
    writes: int
    """Real numbers in a line of the output."""
    stages: int
    spare: int
    """The offset of the first slot that holds nothing."""
    sources: int
    results: int
    """The offsets of two tables: the vector for each real number that is read, and written."""
    scale: int
    """The offset of the results' factor."""


class Stage(NamedTuple):
    kind: int
    """A radix, or CLEAR, MULTIPLY or UNTANGLE."""
    size: int
    part: int
    first: int
    places: int
    factors: int


class Order(NamedTuple):
    """The body for `kernels/order.py`. Its operands are contiguous."""

    lines: int
    length: int
    inner: int
    """The elements from one of a line to the next."""
    first: int
    places: int
    """So many are wanted, from the first."""
    flip: int
    """-1 for a descending order, or else 0."""
    nans: int
    array_bytes: int = 0
    """Of each of the three arrays that a long line takes."""


# Some steps have a fourth operand, which holds their settings. Steps are in bytes.
class Bounds(NamedTuple):
    """Of the dimension that a gather indexes."""

    size: int
    step: int


class Share(NamedTuple):
    """The range of indices that a block of a scatter writes."""

    step: int
    low: int
    span: int
    is_all: int


class Taps(NamedTuple):
    taps: int
    step: int
    shift: int


class Inner(NamedTuple):
    """The dimension along which a matrix product sums."""

    length: int
    vector_step: int
    matrix_step: int


class Objects(NamedTuple):
    """What `kernels/dispatch.py` knows of Python: the offsets of slots, and objects' addresses."""

    storage_at: int
    address_at: int
    layout_at: int
    type_at: int
    numel_at: int
    is_standard_at: int
    width_at: int
    inline_bytes_at: int
    capacity_at: int
    places_at: int
    block_address_at: int
    finaliser_at: int
    block_at: int
    pooled_address_at: int
    nbytes_at: int
    none: int
    true: int
    zero: int
    number: int
    scalar: int
    flat: int
    tensor: int
    inline_storage: int
    pooled_storage: int
    pop_block: int
    return_block: int
    allocate: int
    recorders: int
    address_name: int
    writable_name: int
    routes: int = 0
    """This and the rest are for `apply`, beside which they are described."""
    route: int = 0
    recorded: int = 0
    otherwise: int = 0
    class_at: int = object.__basicsize__ - 8
    items_at: int = tuple.__basicsize__
    """These two differ between Pythons, and one kernel's code serves them all."""


class Route(NamedTuple):
    """How `apply` runs one kind of call. It is the rest of a tuple that starts with the key."""

    launch: int
    """None if the call is not for compiled code."""
    ttype: int
    layout: int
    reach: int
    """How far from `out` an input is sure not to overlap it. For a flat key, per element."""
    check: int
    """None, or what to call first."""
    arity: int
    packers: int
    singles: int
    """A bit for each operand that is a number to be packed as float32."""


def size_of(record: type[tuple[int, ...]]) -> int:
    return 8 * len(record.__annotations__)


OPERANDS_AT, BODY_AT = size_of(Job), size_of(Head)
PIECES_AT, GROUPS_AT = BODY_AT + size_of(Cat), BODY_AT + size_of(Transposition)
PATTERN_AT = BODY_AT + size_of(Pattern)
RUN_BYTES, RUNS = size_of(Run), 3
WALK_AT = BODY_AT + size_of(Scratch)
MOVERS_AT = WALK_AT + size_of(Walk)
ROUTINE_BYTES, STEP_BYTES, DEMAND_BYTES = size_of(Routine), size_of(Step), size_of(Demand)
WINDOW_BYTES, ODOMETER_BYTES = 56, 8 * (2 * MAX_DIMS + 32)
KEY_WORDS, ROUTES = 9, 2048
"""A key is an op, and four types and layouts. Its hash picks one of so many places for a route."""
SMALL = 4096
"""Fewer elements than this get a plain walk: they do not repay the search for anything better."""
BLOCK_BYTES = 8 << 10
"""Of a block's widest operand, so that a few buffers fit in the first-level cache."""

COMPUTING, COPYING, GATHERING, RESAMPLING, REDUCING, SCANNING, NORMALISING, SCATTERING = range(8)

# Movers. The last two have the number of channels added.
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

MASK_STRETCH = 1 << 14
"""A mask is counted in stretches of this many elements."""
GROUP_WORDS = 24
"""A count, then (size, stride) pairs. A transposition's last two groups take what they need."""
SQUARE = 4
"""Elements in a side of the squares that a pattern transposes."""
BAND_BYTES = 8 << 10
"""The rows of a pad or a roll that are made together."""
CAT_BUFFER_BYTES = 112 << 10
NORMALISED_ROWS = 64
"""The most that `layer_norm` takes at once."""
FIXED_TAPS = 1, 2, 4
"""Those of nearest, bilinear and bicubic resampling."""
LONG_SUM = 512
"""A filter with more taps than this would lose digits in one running float32 total."""
ROWS_ABREAST = 4
"""Those of a separable filter that share each load from its table."""
FILTERS = 8
"""A convolution computes up to so many output channels from one load."""
ZEROS, BORDER, REFLECTION = range(3)
WARP_POINTS = 256
"""Those of a grid that are located together."""
NAN_LAST, NAN_WINS, NAN_SKIPPED = range(3)
"""As in `sort`, `median` and `nanmedian`."""
PLACE_BITS, DIGIT_BITS = 31, 11
"""A radix sort's: of a position in a line, and the most in one pass."""
SEARCH_ABREAST, TALLY_BATCH = 64, 512
DRAW_BATCH = 512
"""Random numbers that are made together."""
DRAW_SCRATCH = 3 * 8 * DRAW_BATCH

DOT_STRETCH = 2048
"""An inner product is summed in stretches of this many terms."""
TILE_ROWS = 6
"""Their totals, two vectors and a factor fill 15 of 16 registers."""
PANELS_AT = 2 * VECTOR * (1 + 2 * TILE_ROWS)

# What to give of LU or of QR; and the steps of solving a system, which are added up.
FACTORS, DETERMINANT, LOGARITHM, SIGN_AND_LOGARITHM = range(4)
REDUCED, COMPLETE, RANK, PSEUDOINVERSE, TRANSPOSED_PSEUDOINVERSE = range(1, 6)
LEAST_SQUARES, SHORTEST_SOLUTION = 6, 7
ELIMINATE, READ_PIVOTS, LOWER, UNIT_LOWER, UPPER, UNIT_UPPER = 1, 2, 4, 8, 16, 32
SYMMETRIC = 64  # the upper triangle is the lower one's transpose

SLOT, SLOTS_AT = 2 * VECTOR, LINE
"""A Fourier transform's scratch memory has each line's address, and then the slots."""
RADICES = 2, 3, 4, 5, 7, 8
"""Those whose butterflies are written out."""
CLEAR, MULTIPLY, UNTANGLE = 0, -1, -2
TABLES_AT = size_of(Transform) + 24 * size_of(Stage)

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
