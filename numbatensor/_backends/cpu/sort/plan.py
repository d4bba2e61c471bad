"""The plans that sort, search and count."""

import math
from typing import Any, NamedTuple

from ...._core import dtypes
from ...._core.integers import ceil_div
from ...._core.layout import row_major, strided
from ...._jit.kernel import Kernel
from ...._primitives.sort import (
    Bincount,
    CountRuns,
    EncodeRuns,
    Histc,
    IntegerRange,
    IsIn,
    Mode,
    NonMaximumSuppression,
    SearchSorted,
    SelectRanks,
    Sort,
)
from ...._primitives.spec import Operand, Spec
from ...interface import Launch
from ...registry import Staged
from .. import implements, kernel
from ..runtime import memory
from ..runtime.abi import LINE, MAX_SCRATCH
from ..runtime.launcher import WORKSPACE, get_num_threads, launch_of, with_workspace

INDEX_BITS = 31
"""The radix sort keeps an index within a line in so many bits, below 32 bits of its key."""
MAX_LENGTH = (1 << INDEX_BITS) - 1
DIGIT_BITS = 11
"""The most that one pass of the radix sort takes, so that its counts stay in the first cache."""
DIGIT_COUNTS_BYTES = 4 << DIGIT_BITS
KEYS_PER_MASK = 64
"""A long line's keys are tested so many at a time, for a word with a bit for each."""
RANK_SORT_HEAD_BYTES = 7 * LINE
"""Three int64 for each of up to 16 lanes, and a vector of ranks."""
SEARCHES_AT_ONCE = 64
"""This many searches take each step together, so that their loads overlap."""
HISTC_BATCH = 512
"""The bins of so many floats are found in vectors, before they are counted one by one."""
HISTC_BATCH_BYTES = 4 * HISTC_BATCH

_RANK_SORT_MAX_LENGTH = {4: 160, 8: 64}
"""By the width of a key. Ranking compares every pair, which longer lines cannot afford."""
_RANK_SELECT_MAX_LENGTH = {4: 40, 8: 24}
"""Lower limits for when few ranks are wanted, since a radix select then sorts few keys."""
_TRANSPOSE_ABOVE_NUMEL = 1 << 16
_TRANSPOSE_ABOVE_STRIDE = 4
"""Beyond both, reading a long line in place wastes most of each cache line that it fetches."""
_SORT_TRAFFIC = 96
_SELECT_TRAFFIC = 24
"""To sort an element, or to pass one over, takes as long as moving so many bytes does."""
_ISIN_SORT_ABOVE_TESTS = 16
"""With no more to look for, comparing with each is quicker than sorting them."""
_PRIVATE_MAX_BINS = 1 << 13
"""Each thread can count in so many bins of its own, in its scratch memory."""
_PRIVATE_MIN_LENGTH = 1 << 14
_PRIVATE_MIN_LENGTH_PER_BIN = 64
"""With fewer elements, the threads' own bins do not repay being cleared and added up."""


class SelectParams(NamedTuple):
    """The input is contiguous, in the shape `(lines / stride, length, stride)`."""

    lines: int
    length: int
    stride: int
    """The elements from one of a line to the next."""
    first: int
    k: int
    flip: int
    """The bits to invert in each key: all to descend, and the top one if it has no sign."""
    nans: int
    units: int
    array_bytes: int
    """The size of each of the three arrays in which a long line is sorted."""


class SelectOperands(NamedTuple):
    indices: Operand
    values: Operand
    input: Operand
    workspace: Operand = None
    """The arrays of every unit, if they are too large for the scratch memory."""


def _as_keys(spec: Spec) -> Spec:
    """The form in which the kernels take elements. uint64 passes for int64, as it is."""
    of = spec.dtype
    return (spec if of is dtypes.uint64 else spec.cast(dtypes.ordered_as(of))).contiguous()


def _with_contiguous_lines(spec: Spec, dim: int) -> Spec:
    shape = spec.shape
    strides = row_major((*shape[:dim], *shape[dim + 1 :], shape[dim])).strides
    return spec.with_layout(strided(shape, (*strides[:dim], 1, *strides[dim:-1])))


@implements(Sort)
def plan_sort(sort: Sort, indices: Spec, values: Spec | None, input: Spec) -> Any:
    every_rank = SelectRanks(sort.dim, 0, input.layout.shape[sort.dim], sort.descending)
    return plan_select_ranks(every_rank, indices, values, input)


@implements(SelectRanks)
def plan_select_ranks(select: SelectRanks, indices: Spec, values: Spec | None, input: Spec) -> Any:
    dim = select.dim
    layout = input.layout
    length = layout.shape[dim]
    given = input.ttype.dtype
    # The values of 16-bit floats are better gathered, since casts would lose the bits of a NaN.
    if length > MAX_LENGTH or (values and given in dtypes.HALVES):
        return None
    of = dtypes.ordered_as(given)
    lines = layout.numel // length
    stride = math.prod(layout.shape[dim + 1 :])
    limits = _RANK_SORT_MAX_LENGTH if 4 * select.k > length else _RANK_SELECT_MAX_LENGTH
    is_short = length <= limits[of.itemsize]
    sign_bit = -1 << 63 if given is dtypes.uint64 else 0

    needs_copies = given is not of or not layout.is_contiguous
    if needs_copies:
        indices = indices.contiguous()
        values = values and _as_keys(values)
        input = _as_keys(input)
    if not is_short and layout.numel > _TRANSPOSE_ABOVE_NUMEL and stride > _TRANSPOSE_ABOVE_STRIDE:
        needs_copies = True
        stride = 1
        input = _with_contiguous_lines(input, dim)
        if select.k > 1:
            indices = _with_contiguous_lines(indices, dim)
            values = values and _with_contiguous_lines(values, dim)

    lanes = LINE // of.itemsize
    array_bytes = workspace = 0
    if is_short and 4 * lines >= min(2 * lanes, length):  # or most lanes would idle
        task = kernel("sort.rank_sort", "rank_sort", of._name)
        units = ceil_div(lines, lanes)
        scratch = RANK_SORT_HEAD_BYTES + 3 * length * LINE
    else:
        task = kernel("sort.radix_select", "radix_select", of._name)
        units = lines
        # An odd number of cache lines keeps the three arrays in different sets of the cache.
        array_bytes = ((length + KEYS_PER_MASK) * 8 // LINE + 1 | 1) * LINE
        scratch = DIGIT_COUNTS_BYTES + 3 * array_bytes
        if scratch > MAX_SCRATCH:
            units = min(lines, get_num_threads())
            scratch = DIGIT_COUNTS_BYTES
            workspace = 3 * array_bytes * units

    operands = SelectOperands(
        indices=indices, values=values, input=input, workspace=WORKSPACE if workspace else None
    )
    params = SelectParams(
        lines=lines,
        length=length,
        stride=stride,
        first=select.first,
        k=select.k,
        flip=-select.descending ^ sign_bit,
        nans=select.nans,
        units=units,
        array_bytes=array_bytes,
    )
    traffic = _SORT_TRAFFIC + _SELECT_TRAFFIC * (length - select.k) // select.k
    launch = launch_of(
        task, operands, params, traffic=traffic, scratch=scratch, units=units, workspace=workspace
    )
    return Staged(launch, operands) if needs_copies else launch


class ModeParams(NamedTuple):
    length: int
    stride: int
    """The elements from one of a line to the next."""


class ModeOperands(NamedTuple):
    indices: Operand
    values: Operand
    sorted_values: Operand
    sorted_indices: Operand


@implements(Mode)
def plan_mode(
    mode: Mode, indices: Spec, values: Spec, sorted_values: Spec, sorted_indices: Spec
) -> Staged:
    shape = sorted_values.shape
    operands = ModeOperands(
        indices=indices,
        values=_as_keys(values),
        sorted_values=_as_keys(sorted_values),
        sorted_indices=sorted_indices.contiguous(),
    )
    params = ModeParams(length=shape[mode.dim], stride=math.prod(shape[mode.dim + 1 :]))
    task = kernel("sort.runs", "longest_run", dtypes.ordered_as(values.dtype)._name)
    return Staged(launch_of(task, operands, params, traffic=24 * params.length), operands)


class SearchOperands(NamedTuple):
    out: Operand
    rows: Operand
    sought: Operand
    row_length: Operand
    sought_per_row: Operand
    right: bool = False
    finds_equal: bool = False
    """Whether `out` gets bools in place of indices: whether the row has each value."""


@implements(SearchSorted)
def plan_search_sorted(
    search: SearchSorted, out: Spec, rows: Spec, sought: Spec, row_length: Spec, per_row: Spec
) -> Launch:
    operands = SearchOperands(
        out=out,
        rows=rows,
        sought=sought,
        row_length=row_length,
        sought_per_row=per_row,
        right=search.right,
    )
    return _search_launch(operands)


def _search_launch(operands: SearchOperands) -> Launch:
    task = kernel("sort.binary_search", "binary_search", operands.rows.dtype._name)
    return launch_of(task, operands, traffic=96, scratch=2 * 8 * SEARCHES_AT_ONCE)


@implements(IsIn)
def plan_isin(_: IsIn, out: Spec, elements: Spec, tests: Spec) -> Staged | None:
    """Sort the tests into a workspace, and search that for each element."""
    length = tests.numel
    if length <= _ISIN_SORT_ABOVE_TESTS:
        return None
    elements = _as_keys(elements)
    tests = _as_keys(tests)
    # The slots of these specs are their places in the calls below.
    indices = Spec(tests.ttype.siblings[dtypes.int64], tests.layout, slot=0)
    every_rank = SelectRanks(dim=0, first=0, k=length)
    sort = plan_select_ranks(every_rank, indices, tests._replace(slot=1), tests._replace(slot=2))
    if sort is None:
        return None
    sort_tests = sort.launch if type(sort) is Staged else sort
    search = _search_launch(
        SearchOperands(
            out=out,
            sought=elements,
            rows=tests,
            row_length=length,
            sought_per_row=out.numel,
            finds_equal=True,
        )
    )
    values_offset = 8 * length
    workspace_bytes = values_offset + length * tests.width

    def launch(count: int, out: int, elements: int, tests: int) -> object:
        workspace = memory.allocate(workspace_bytes)
        sorted_tests = workspace.address + values_offset
        sort_tests(length, workspace.address, sorted_tests, tests)
        return search(count, out, elements, sorted_tests)

    return Staged(launch, (elements, tests))


class SummaryOperands(NamedTuple):
    """For a kernel that reads a vector, and writes a few int64 about it to `found`."""

    input: Operand
    length: Operand
    found: Operand


@implements(CountRuns)
def plan_count_runs(_: CountRuns, input: Spec, length: Spec, found: Spec) -> Launch | None:
    if dtypes.ordered_as(input.dtype) is not input.dtype:
        return None
    operands = SummaryOperands(input=input, length=length, found=found)
    task = kernel("sort.runs", "count_runs", input.dtype._name)
    return launch_of(task, operands, traffic=8, units=1)


class RunOperands(NamedTuple):
    """The operands of `EncodeRuns`, in its order."""

    input: Operand
    length: Operand
    runs: Operand
    values: Operand
    counts: Operand
    inverse: Operand
    order: Operand


@implements(EncodeRuns)
def plan_encode_runs(_: EncodeRuns, input: Spec, *others: Spec | None) -> Launch | None:
    if dtypes.ordered_as(input.dtype) is not input.dtype:
        return None
    task = kernel("sort.runs", "encode_runs", input.dtype._name)
    return launch_of(task, RunOperands(input, *others), traffic=8, units=1)


@implements(IntegerRange)
def plan_integer_range(_: IntegerRange, input: Spec, length: Spec, found: Spec) -> Launch:
    operands = SummaryOperands(input=input, length=length, found=found)
    task = kernel("sort.histogram", "integer_range", input.dtype._name)
    return launch_of(task, operands, traffic=8, units=1)


class BinOperands(NamedTuple):
    input: Operand
    totals: Operand
    length: Operand
    bins: Operand
    low: Operand = None
    """For integers: the one that belongs in the first bin."""
    limits: Operand = None
    """For floats: the address of their `Limits`."""
    weights: Operand = None
    is_parallel: bool = False
    """Whether each range of elements is counted in bins of its own, which are then added up."""


class Limits(NamedTuple):
    low: float
    high: float


def _suits_private_bins(length: int, bins: int) -> bool:
    is_long = length >= _PRIVATE_MIN_LENGTH and length >= _PRIVATE_MIN_LENGTH_PER_BIN * bins
    return is_long and bins <= _PRIVATE_MAX_BINS


def _serial_and_parallel(task: Kernel, operands: BinOperands) -> tuple[Launch, Launch]:
    serial = launch_of(task, operands, traffic=8, scratch=HISTC_BATCH_BYTES, units=1)
    scratch = HISTC_BATCH_BYTES + 8 * _PRIVATE_MAX_BINS
    return serial, launch_of(task, operands._replace(is_parallel=True), traffic=16, scratch=scratch)


@implements(Bincount)
def plan_bincount(
    _: Bincount,
    input: Spec,
    totals: Spec,
    length: Spec,
    bins: Spec,
    low: Spec,
    weights: Spec | None,
) -> Launch:
    operands = BinOperands(
        input=input, totals=totals, length=length, bins=bins, low=low, weights=weights
    )
    if weights:
        task = kernel("sort.histogram", "weighted_bincount", totals.dtype._name)
        return launch_of(task, operands, traffic=8, units=1)
    task = kernel("sort.histogram", "count_in_bins", input.dtype._name)
    serial, parallel = _serial_and_parallel(task, operands)
    bins_slot = bins.slot

    def launch(count: int, *arguments: Any) -> object:
        is_parallel = _suits_private_bins(count, arguments[bins_slot])
        return (parallel if is_parallel else serial)(count, *arguments)

    return launch


@implements(Histc)
def plan_histc(
    histc: Histc, input: Spec, totals: Spec, length: Spec, limits: Spec
) -> Launch | None:
    bins = histc.bins
    if bins >> 31:  # the kernel numbers them in int32
        return None
    operands = BinOperands(input=input, totals=totals, length=length, bins=bins, limits=limits)
    task = kernel("sort.histogram", "count_in_bins", input.dtype._name)
    serial, parallel = _serial_and_parallel(task, operands)

    def launch(count: int, *arguments: Any) -> object:
        return (parallel if _suits_private_bins(count, bins) else serial)(count, *arguments)

    return launch


class SuppressionParams(NamedTuple):
    threshold: float


class SuppressionOperands(NamedTuple):
    kept: Operand
    boxes: Operand
    order: Operand
    length: Operand
    found: Operand
    workspace: Operand = WORKSPACE
    """Five rows as long as the order: each coordinate of the kept boxes, and their areas."""


@implements(NonMaximumSuppression)
def plan_suppression(
    nms: NonMaximumSuppression, kept: Spec, boxes: Spec, order: Spec, length: Spec, found: Spec
) -> Launch:
    """It is one unit of work, since each box waits for the verdict on those before it."""
    launch = launch_of(
        kernel("sort.nms", "non_maximum_suppression", boxes.dtype._name),
        SuppressionOperands(kept=kept, boxes=boxes, order=order, length=length, found=found),
        SuppressionParams(threshold=nms.threshold),
        traffic=128,
        units=1,
    )
    bytes_per_box = 5 * boxes.width
    return lambda count, *rest: with_workspace(launch, count * bytes_per_box, count, *rest)
