"""Sort short lines, one in each lane of a vector, with no branch that depends on the data.

A key's rank is the number of earlier keys that are no greater, and of later keys that are less.
"""

from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._primitives.sort import NAN_LAST
from ..loops.elements import reader, writer
from ..runtime.abi import LINE
from ..runtime.jobs import operands_of, params_of
from ..simd.lanes import add_where
from .keys import first_rank, key_dtype, key_function, key_vectors, largest_key, sorted_dtypes
from .plan import RANK_SORT_HEAD_BYTES, SelectOperands, SelectParams


@registered(sorted_dtypes, ops=["sort"])
def rank_sort(element: str) -> Any:
    """A unit is a vector's worth of lines. The last line repeats in any spare lanes."""
    of = dtypes.BY_NAME[element]
    is_float = of.is_floating_point
    width = of.itemsize
    largest = largest_key(of)
    to_key = key_function(of)
    read, write = reader(key_dtype(of), rewritten=True), writer(key_dtype(of))
    simd = key_vectors(of)
    lanes = simd.lanes

    @inlined
    def count_numbers(keys: int, length: int) -> Any:
        numbers = simd.zeros()
        for j in range(length):
            numbers = add_where(numbers, simd.load(keys + j * LINE) < simd.splat(largest))
        return numbers

    @inlined
    def rank_of(keys: int, length: int, index: int) -> Any:
        own = simd.load(keys + index * LINE)
        earlier_greater = later_less = simd.zeros()
        for j in range(index):
            earlier_greater = add_where(earlier_greater, own < simd.load(keys + j * LINE))
        for j in range(index + 1, length):
            later_less = add_where(later_less, simd.load(keys + j * LINE) < own)
        return simd.splat(index) - earlier_greater + later_less

    @njit(**KERNEL)
    def rank_sort(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(SelectOperands, job)
        params = params_of(SelectParams, job)
        length, stride = params.length, params.stride
        # For each lane: its line's address, the offset of its results, and their first rank.
        line_at = words(scratch)
        out_offset = words(scratch + 2 * LINE)
        first = words(scratch + 4 * LINE)
        spilled = scratch + 6 * LINE
        # Each of these has a vector for each index within a line, or for each rank.
        elements = scratch + RANK_SORT_HEAD_BYTES
        keys = elements + length * LINE
        index_by_rank = keys + length * LINE

        outer, inner = divmod(start * lanes, stride)
        for unit in range(start, stop):
            for lane in range(lanes):
                line_at[lane] = ops.input + (outer * length * stride + inner) * width
                out_offset[lane] = outer * params.k * stride + inner
                first[lane] = params.first
                inner += unit * lanes + lane + 1 < params.lines
                outer, inner = (outer + 1, 0) if inner == stride else (outer, inner)

            for j in range(length):
                for lane in range(lanes):
                    write(elements, j * lanes + lane, read(line_at[lane], j * stride))
            for j in range(length * lanes):
                write(keys, j, to_key(read(elements, j), params.flip))
            if is_float and params.nans != NAN_LAST:
                simd.store(spilled, count_numbers(keys, length))
                for lane in range(lanes):
                    first[lane] = first_rank(params, read(spilled, lane))

            for j in range(length):
                simd.store(spilled, rank_of(keys, length, j))
                for lane in range(lanes):
                    write(index_by_rank, read(spilled, lane) * lanes + lane, j)

            for j in range(params.k):
                for lane in range(lanes):
                    index = read(index_by_rank, (first[lane] + j) * lanes + lane)
                    offset = out_offset[lane] + j * stride
                    words(ops.indices)[offset] = index
                    if ops.values:
                        write(ops.values, offset, read(elements, index * lanes + lane))
        return 0

    return rank_sort
