"""The plans of attention. A decoder asks for one on every token, so they do little."""

import math
from typing import Any, NamedTuple

from ...._core import dtypes
from ...._core.integers import ceil_div, round_up
from ...._core.records import size_of
from ...._primitives.attention import Attention
from ...._primitives.spec import Operand, Spec
from ...interface import Launch
from ...registry import Staged
from .. import implements, kernel
from ..runtime.abi import LINE, MAX_SCRATCH
from ..runtime.launcher import WORKSPACE, get_num_threads, launch_of

FORMATS = dtypes.float32, dtypes.bfloat16, dtypes.float16, dtypes.float64, dtypes.bool_
"""A kernel knows an operand's dtype by its place here."""
PANEL_BYTES = 4 * LINE
"""A row of the widest panel. Units are whole numbers of these, so they suit any target."""
DECODE_KEY_BLOCK = 64
"""A block's keys stay in the first cache while one tile of rows after another reads them."""

_DECODE_ROWS = 8
"""Rows as few as this would leave most of a vector's lanes idle."""
_DECODE_MAX_ROWS = 32
"""Up to so many, copying the keys costs more than tiles save."""
_DECODE_MIN_KEYS_PER_ROW = 16
"""With fewer, the folding of lanes for each row is much of the work."""
_DECODE_MIN_PART_KEYS = 256
"""Fewer keys do not repay the merging of a part."""
_KEY_BLOCKS = 96, 48
"""Whole register tiles and vectors. The second leaves room for the largest heads."""
_UNIT_BYTES = 208 << 10
"""A unit's queries and totals stay in the second-level cache, beside a block of keys."""
_UNITS_PER_THREAD = 4
"""With so many, it matters little that the threads cannot have equal numbers."""


class Strided(NamedTuple):
    """How an operand lies. Strides count bytes, and are 0 where it is broadcast."""

    batch_stride: int
    group_stride: int
    member_stride: int
    row_stride: int
    column_stride: int
    format: int


class Problem(NamedTuple):
    batch: int
    groups: int
    members: int
    rows: int
    """The queries of all the members of a group."""
    keys: int
    key_size: int
    value_size: int
    scale: float
    out: Strided
    query: Strided
    key: Strided
    value: Strided
    mask: Strided


class AttentionOperands(NamedTuple):
    out: Operand
    query: Operand
    key: Operand
    value: Operand
    mask: Operand
    parts: Operand = None
    """A count of the finished units, in a cache line, and then the states of each."""


class RowPlace(NamedTuple):
    """An entry of a unit's table of rows: the row's offset in three operands."""

    out: int
    query: int
    mask: int
    position: int


class Softmax(NamedTuple):
    """The state of the running softmax: the address of a vector for each of these."""

    maximum: Any
    sum: Any
    sees: Any
    """Not 0 once a key was not hidden. A query that sees none gives zeros, whatever it met."""


class FlashScratch(NamedTuple):
    """Offsets in the scratch memory, which starts with the table of rows, and pitches there."""

    scores: int
    factors: int
    staging: int
    """A vector's worth of rows, before or after they are transposed."""
    keys: int
    values: int
    panels: int
    staging_pitch: int
    key_pitch: int
    value_pitch: int
    panel_height: int
    """The rows of a panel: its queries, its totals and its softmax."""


class FlashParams(NamedTuple):
    problem: Problem
    is_causal: int
    unit_rows: int
    key_block: int
    scratch: FlashScratch


class DecodeScratch(NamedTuple):
    """Offsets in the scratch memory, which starts with the table of rows, and pitches there."""

    queries: int
    scores: int
    biases: int
    states: int
    query_pitch: int
    state_pitch: int
    """A row's state is a cache line for each part of its softmax, and then its totals."""
    end: int


class DecodeParams(NamedTuple):
    problem: Problem
    parts: int
    """The units among which a group's keys are cut."""
    part_keys: int
    scratch: DecodeScratch


_ABSENT = Strided(0, 0, 0, 0, 0, 0)
_MAX_LANES = LINE // dtypes.float32.itemsize


@implements(Attention)
def plan_attention(
    attention: Attention, out: Spec, query: Spec, key: Spec, value: Spec, mask: Spec | None
) -> Launch | Staged | None:
    of = out.dtype._opmath
    if out.ndim > 4 or out.strides[-1] != 1 or not key.numel:
        return None
    if mask and mask.dtype is not dtypes.bool_ and mask.dtype._opmath is not of:
        return None  # a float32 mask for float64
    given = mask
    if mask and mask.ndim and mask.strides[-1] != 1 and 0 not in mask.strides:
        mask = mask.contiguous()  # as a table of relative positions needs
    operands = AttentionOperands(out, query, key, value, mask)
    p = _describe(attention, operands)
    if p is None:
        return None
    if _suits_decode(p, out.width) and not attention.is_causal:
        launch = _launch_decode(p, operands, of)
    else:
        launch = _launch_flash(p, operands, of, attention.is_causal)
    return launch if launch is None or mask is given else Staged(launch, operands)


def _describe(attention: Attention, operands: AttentionOperands) -> Problem | None:
    out, query, key, value, mask, _ = operands
    batch, heads, queries, value_size = (1, 1, *out.shape)[-4:]
    key_heads, keys, key_size = (1, *key.shape)[-3:]
    value_heads = (1, *value.shape)[-3]
    groups = max(key_heads, value_heads)
    if min(key_heads, value_heads) not in (1, groups):
        return None
    members = heads // groups
    return Problem(
        batch=batch,
        groups=groups,
        members=members,
        rows=queries * members,
        keys=keys,
        key_size=key_size,
        value_size=value_size,
        scale=int(key_size) ** -0.5 if attention.scale is None else attention.scale,
        out=_strided(out, members),
        query=_strided(query, members),
        key=_strided(key, 1),
        value=_strided(value, 1),
        mask=_strided(mask, members) if mask else _ABSENT,
    )


def _strided(spec: Spec, members: int) -> Strided:
    layout, width = spec.layout, spec.width
    steps = [
        stride * width if size > 1 else 0 for size, stride in zip(layout.shape, layout.strides)
    ]
    batch, head, row, column = (0, 0, 0, 0, *steps)[-4:]
    return Strided(batch, head * members, head, row, column, FORMATS.index(spec.dtype))


def _suits_decode(p: Problem, width: int) -> bool:
    return (
        p.rows <= min(max(p.keys // _DECODE_MIN_KEYS_PER_ROW, _DECODE_ROWS), _DECODE_MAX_ROWS)
        and min(p.key_size, p.value_size) >= _MAX_LANES
        and p.key.column_stride == p.value.column_stride == width
    )


def _decode_scratch(rows: int, key_size: int, value_size: int, width: int) -> DecodeScratch:
    query_pitch = round_up(max(key_size, value_size) * width, LINE)  # the results pass through too
    state_pitch = len(Softmax._fields) * LINE + round_up(value_size * width, LINE)
    queries = round_up(rows * size_of(RowPlace), LINE)
    scores = queries + rows * query_pitch
    biases = scores + rows * DECODE_KEY_BLOCK * width
    states = biases + rows * DECODE_KEY_BLOCK * width
    end = states + rows * state_pitch
    return DecodeScratch(queries, scores, biases, states, query_pitch, state_pitch, end)


def _launch_decode(p: Problem, operands: AttentionOperands, of: dtypes.dtype) -> Launch | None:
    scratch = _decode_scratch(p.rows, p.key_size, p.value_size, of.itemsize)
    if scratch.end > MAX_SCRATCH:
        return None
    groups, threads = p.batch * p.groups, get_num_threads()
    parts = 1
    if groups < threads * _UNITS_PER_THREAD:
        even_parts = threads // math.gcd(int(groups), threads)
        parts = min(even_parts, p.keys // _DECODE_MIN_PART_KEYS or 1)
    # A key is read once for all the rows, whose arithmetic each counts as a quarter of that.
    traffic = p.keys * (p.key_size + p.value_size) * (operands.key.width + p.rows)
    return launch_of(
        kernel("attention.decode", "decode_attention", of._name),
        operands._replace(parts=WORKSPACE) if parts > 1 else operands,
        DecodeParams(p, parts, ceil_div(p.keys, parts), scratch),
        traffic=ceil_div(traffic, p.rows * p.value_size),
        scratch=scratch.end,
        units=groups * parts,
        workspace=LINE + groups * parts * p.rows * scratch.state_pitch if parts > 1 else 0,
    )


def _odd_pitch(nbytes: int) -> int:
    """An odd number of cache lines, which spreads a column over the cache's sets."""
    return round_up(nbytes, LINE) | LINE


def _panel_height(p: Problem) -> int:
    sizes = round_up(p.key_size, _MAX_LANES) + round_up(p.value_size, _MAX_LANES)
    return sizes + len(Softmax._fields)


def _unit_rows(p: Problem, width: int) -> int:
    """As many as the cache holds, since they share the packing; but fewer if threads would idle."""
    panel_rows = PANEL_BYTES // width
    panels = ceil_div(p.rows, panel_rows)
    most_panels = max(_UNIT_BYTES // (_panel_height(p) * PANEL_BYTES), 1)
    threads = get_num_threads()
    units = ceil_div(threads * _UNITS_PER_THREAD, p.batch * p.groups) if threads > 1 else 1
    return ceil_div(panels, max(units, ceil_div(panels, most_panels))) * panel_rows


def _flash_scratch(p: Problem, width: int, unit_rows: int, key_block: int) -> FlashScratch:
    staging_pitch = _odd_pitch(max(p.key_size, p.value_size, key_block) * width)
    key_pitch, value_pitch = _odd_pitch(p.key_size * width), _odd_pitch(p.value_size * width)
    scores = unit_rows * size_of(RowPlace)
    factors = scores + key_block * PANEL_BYTES
    staging = factors + PANEL_BYTES
    keys = staging + LINE // width * staging_pitch
    values = keys + key_block * key_pitch
    panels = values + key_block * value_pitch
    offsets = scores, factors, staging, keys, values, panels
    return FlashScratch(*offsets, staging_pitch, key_pitch, value_pitch, _panel_height(p))


def _launch_flash(
    p: Problem, operands: AttentionOperands, of: dtypes.dtype, is_causal: bool
) -> Launch | None:
    width = of.itemsize
    unit_rows = _unit_rows(p, width)
    for key_block in _KEY_BLOCKS:
        scratch = _flash_scratch(p, width, unit_rows, key_block)
        end = scratch.panels + unit_rows * scratch.panel_height * width
        if end <= MAX_SCRATCH:
            # Spare lanes cost as much as full ones, and moving a row as much as some keys.
            rows = round_up(p.rows, _MAX_LANES)
            work = rows * (p.keys + _MAX_LANES) * (p.key_size + p.value_size)
            return launch_of(
                kernel("attention.flash", "flash_attention", of._name),
                operands,
                FlashParams(p, is_causal, unit_rows, key_block, scratch),
                traffic=ceil_div(work * width, 4 * p.rows * p.value_size),
                scratch=end,
                units=p.batch * p.groups * ceil_div(p.rows, unit_rows),
            )
    return None
