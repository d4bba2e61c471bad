"""Inner products of contiguous vectors: one that may be long, or many short ones."""

from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._core.integers import ceil_div
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, atomic_add, barrier, words
from ...._jit.registry import registered
from ...._scalar.library.intrinsics import plus
from ..loops.batches import locate
from ..loops.elements import reader, writer
from ..runtime.jobs import operands_of, params_of
from ..simd.flow import Variable, loop, when
from ..simd.formats import Simd
from ..simd.lanes import minimum, multiply_add, sum_each
from ..simd.moves import prefetch
from ..simd.rows import ROW_VECTOR_BYTES
from ..simd.tracing import unrolled
from ..simd.value import Value
from .gemv import result_writer
from .kernel_plan import DOT_BLOCK, DotOperands, DotParams, ProductOperands, ShortDotsParams

_PREFETCH_BYTES = 2048
"""How far ahead to prefetch, since the CPU does not look ahead of masked loads."""


@registered(lambda wanted: zip(wanted.floats()), ops=["matmul"])
def dot(element: str) -> Any:
    """The task for one inner product. A unit is a block of its terms.

    Whichever thread finishes last adds up the blocks' sums, in order.
    """
    of = dtypes.BY_NAME[element]
    read = reader(of)
    write = result_writer(of)
    number = value_type(of)
    read_sum = reader(dtypes.float64, rewritten=True)
    write_sum = writer(dtypes.float64)

    @njit(**KERNEL)
    def dot(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(DotOperands, job)
        p = params_of(DotParams, job)
        blocks = ceil_div(p.k, DOT_BLOCK)
        for block in range(start, stop):
            block_sum = number(0)
            for k in range(block * DOT_BLOCK, min((block + 1) * DOT_BLOCK, p.k)):
                block_sum = plus(block_sum, read(ops.a, k) * read(ops.b, k))
            if blocks == 1:
                write(ops.out, block_sum, p.widens)
                return 0
            write_sum(ops.sums, 1 + block, block_sum)
        barrier()
        done_before = atomic_add(words(ops.sums), 0, stop - start)
        if done_before + stop - start == blocks:
            total = 0.0
            for block in range(blocks):
                total += read_sum(ops.sums, 1 + block)
            write(ops.out, number(total), p.widens)
        return 0

    return dot


class _Vectors(NamedTuple):
    """Evenly spaced vectors, by the address of the first."""

    first: Any
    stride: Any


def _dots(simd: Simd, pairs: list[tuple[Value, Value]], length: Value) -> Value:
    """The inner products of as many pairs of addresses as there are lanes, side by side."""
    totals = [Variable(simd.zeros()) for _ in pairs]
    whole = length & -simd.lanes
    for k in loop(0, whole, simd.lanes):
        for total, pair in zip(totals, pairs):
            a, b = [simd.load(address + k * simd.width) for address in pair]
            total.value = multiply_add(a, b, total.value)
    with when(whole < length):
        for total, pair in zip(totals, pairs):
            for address in pair:
                prefetch(address + _PREFETCH_BYTES)
            a, b = [simd.load_first(each + whole * simd.width, length - whole) for each in pair]
            total.value = multiply_add(a, b, total.value)
    return sum_each([total.value for total in totals])


@registered(lambda wanted: zip(wanted.computed()), ops=["matmul"])
def short_dots(element: str) -> Any:
    """The task for many short inner products, plus a bias for each if any. A unit is one of them.

    Adding up one vector's lanes would take longer than the product itself, so as many products as
    there are lanes are added up together.
    """
    simd = Simd(dtypes.BY_NAME[element], most_bytes=ROW_VECTOR_BYTES)
    lanes = simd.lanes
    width = simd.width

    @unrolled
    def compute_run(
        out: Value, bias: Value, a: _Vectors, b: _Vectors, count: Value, length: Value
    ) -> None:
        """Compute `count` results."""

        def results(first: Value, indices: list[Value], wanted: Value) -> Value:
            pairs = [(a.first + k * a.stride, b.first + k * b.stride) for k in indices]
            found = Variable(_dots(simd, pairs, length))
            with when(bias != 0):
                found.value += simd.load_first(bias + first * width, wanted)
            return found.value

        whole = count & -lanes
        for first in loop(0, whole, lanes):
            indices = [first + lane for lane in range(lanes)]
            simd.store(out + first * width, results(first, indices, count.like(lanes)))
        with when(whole < count):  # the last product stands in for the missing ones
            indices = [minimum(whole + lane, count - 1) for lane in range(lanes)]
            rest = count - whole
            simd.store_first(out + whole * width, rest, results(whole, indices, rest))

    @njit(**KERNEL)
    def short_dots(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(ProductOperands, job)
        p = params_of(ShortDotsParams, job)
        a_stride, b_stride = words(ops.batch)[1], words(ops.batch)[2]
        while start < stop:
            a_offset, b_offset, evenly_spaced = locate(start, ops.batch, p.batch_ndim)
            count = min(evenly_spaced, stop - start)
            bias = ops.bias + start * width if ops.bias else 0
            a = _Vectors(ops.a + a_offset, a_stride)
            b = _Vectors(ops.b + b_offset, b_stride)
            compute_run(ops.out + start * width, bias, a, b, count, p.k)
            start += count
        return 0

    return short_dots
