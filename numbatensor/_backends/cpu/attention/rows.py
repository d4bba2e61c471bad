"""Find an operand's rows, and move them to and from scratch memory, where floats are widened."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from ...._core import dtypes
from ...._core.records import size_of
from ...._jit.codegen.machine import helper
from ..loops.elements import reader, writer
from ..simd.flow import Variable, loop, when
from ..simd.formats import Simd
from ..simd.lanes import minimum, select
from ..simd.moves import load_word, store
from ..simd.stored import Stored
from ..simd.tracing import unrolled
from ..simd.value import Operand, Value
from .plan import FORMATS, RowPlace

PLACE_BYTES = size_of(RowPlace)
OUT_AT, QUERY_AT, MASK_AT, POSITION_AT = range(0, PLACE_BYTES, 8)
"""Where each column of a table of rows starts."""
_BFLOAT16, _FLOAT16 = FORMATS.index(dtypes.bfloat16), FORMATS.index(dtypes.float16)


class Group(NamedTuple):
    """The address of one group of heads in each operand."""

    out: Any
    query: Any
    key: Any
    value: Any
    mask: Any


class Rows(NamedTuple):
    """Some columns of some of an operand's rows."""

    address: Any
    offsets: Any
    """A column of a table of rows, or 0 if they lie a `row_stride` apart."""
    count: Any
    columns: Any
    strided: Any


@unrolled
def group_at(p: Any, ops: Any, index: Value) -> Any:
    batch, group = index // p.groups, index % p.groups
    operands = zip(ops, (p.out, p.query, p.key, p.value, p.mask))
    return tuple([at + batch * of.batch_stride + group * of.group_stride for at, of in operands])


@unrolled
def place_rows(p: Any, table: Value, first: Value, count: Value, room: Value) -> None:
    """Fill a table with `count` rows, and repeat the last in the rest of its `room`."""
    position, member = Variable(first // p.members), Variable(first % p.members)
    for row in loop(room):
        for at, of in (OUT_AT, p.out), (QUERY_AT, p.query), (MASK_AT, p.mask):
            offset = position.value * of.row_stride + member.value * of.member_stride
            store(table + row * PLACE_BYTES + at, offset)
        store(table + row * PLACE_BYTES + POSITION_AT, position.value)
        following = select(row + 1 < count, member.value + 1, member.value)
        position.value += select(following == p.members, row.like(1), 0)
        member.value = select(following == p.members, 0, following)


@unrolled
def table_entry(column: Value, row: Operand) -> Value:
    return load_word(column + row * PLACE_BYTES)


def each_float(simd: Simd, format: Value) -> Iterator[dtypes.dtype]:
    """Branch on a format. The caller's loop body is compiled for each float that `simd` widens."""
    for index, of in enumerate(FORMATS):
        if of.is_floating_point and of._opmath.itemsize == simd.width:
            with when(format == index):
                yield of


def _float_loader(of: dtypes.dtype, simd: Simd) -> Callable[[Value], Value]:
    return Stored(simd, of).load


def _bias_loader(simd: Simd) -> Callable[[Value], Value]:
    """`load(address)`: what some truths add to the scores."""
    truths = Simd(dtypes.uint8, lanes=simd.lanes)
    return lambda address: select(truths.load(address) != 0, simd.zeros(), -math.inf)


def widener(of: dtypes.dtype) -> Any:
    """`widen(target, pitch, rows)`, which copies rows as floats of a dtype that is computed."""
    simd, single = Simd(of), Simd(of, lanes=1)

    def copy(target: Value, pitch: Value, rows: Rows, width: int, loader: Any) -> None:
        column_stride = rows.strided.column_stride
        has_vectors = (rows.columns >= simd.lanes) & (column_stride == width)
        for form, applies in (simd, has_vectors), (single, ~has_vectors):
            load = loader(form)
            for row in loop(select(applies, rows.count, 0)):
                offset = Variable(row * rows.strided.row_stride)
                with when(rows.offsets != 0):
                    offset.value = table_entry(rows.offsets, row)
                for start in loop(0, rows.columns, form.lanes):
                    column = minimum(start, rows.columns - form.lanes)
                    source = rows.address + offset.value + column * column_stride
                    form.store(target + row * pitch + column * simd.width, load(source))

    @unrolled
    def copy_any(target: Value, pitch: Value, rows: Rows) -> None:
        for stored in each_float(simd, rows.strided.format):
            copy(target, pitch, rows, stored.itemsize, partial(_float_loader, stored))
        with when(rows.strided.format == FORMATS.index(dtypes.bool_)):
            copy(target, pitch, rows, 1, _bias_loader)

    @helper
    def widen(target: int, pitch: int, rows: Any) -> None:
        copy_any(target, pitch, rows)

    return widen


def narrower(of: dtypes.dtype) -> Any:
    """`narrow(rows, source, pitch)`, which rounds results into rows that a table gives."""
    simd = Simd(of)
    lanes, width = simd.lanes, simd.width
    read = reader(of, rewritten=True)
    write_bfloat16, write_float16 = writer(dtypes.bfloat16), writer(dtypes.float16)
    has_narrow_floats = of is dtypes.float32

    @helper
    def narrow(rows: Any, source: int, pitch: int) -> None:
        for row in range(rows.count):
            out = rows.address + table_entry(rows.offsets, row)
            results = source + row * pitch
            if has_narrow_floats and rows.strided.format == _BFLOAT16:
                for k in range(rows.columns):
                    write_bfloat16(out, k, read(results, k))
            elif has_narrow_floats and rows.strided.format == _FLOAT16:
                for k in range(rows.columns):
                    write_float16(out, k, read(results, k))
            elif rows.columns < lanes:
                simd.store_first(out, rows.columns, simd.load(results))
            else:
                copy_vectors(out, results, rows.columns)

    @unrolled
    def copy_vectors(target: Value, source: Value, columns: Value) -> None:
        for start in loop(0, columns, lanes):
            offset = minimum(start, columns - lanes) * width
            simd.store(target + offset, simd.load(source + offset))

    return narrow
