"""The inner loop of filters: each element of a row joins its *taps*, elements at fixed distances.

LLVM vectorises only innermost loops, and here that is the one over the taps. So the vectors are
written out, several abreast, and their totals stay in registers until the last tap.
"""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ...._core import dtypes
from ...._core.dtypes import dtype
from ...._jit import target
from ...._jit.codegen.machine import I32, I64, call_llvm
from .vectors import load, shuffle, splat, store

I8, I16 = ir.IntType(8), ir.IntType(16)
_AVX = 32


def _at(builder: Any, address: Any, index: Any, step: Any) -> Any:
    return builder.add(address, builder.mul(index, step))


def _cover(builder: Any, count: Any, widths: tuple[int, ...], emit: Callable[..., None]) -> None:
    """Call `emit(first, lanes)` all over a row. A last vector steps back to end with the row."""
    done = cgutils.alloca_once(builder, I64)
    builder.store(I64(0), done)
    for lanes, narrower in pairwise((*widths, 0)):
        last = builder.sub(count, I64(lanes))
        fits = builder.icmp_signed(">=", last, I64(0))
        end = builder.select(fits, builder.sub(count, I64(narrower)), I64(0))
        with cgutils.for_range_slice(builder, builder.load(done), end, I64(lanes)) as (k, _):
            emit(builder.select(builder.icmp_signed("<", k, last), k, last), lanes)
            builder.store(builder.add(k, I64(lanes)), done)


def _fold(builder: Any, taps: Any, step: int, starts: list[Any], join: Callable[..., Any]) -> Any:
    """The totals after `join(tap, *totals)` has taken every tap."""
    totals = [cgutils.alloca_once_value(builder, start) for start in starts]
    with cgutils.for_range_slice(builder, I64(0), taps, I64(step)) as (tap, _):
        for total, value in zip(totals, join(tap, *map(builder.load, totals))):
            builder.store(value, total)
    return [builder.load(total) for total in totals]


def _row_function(emit: Callable[..., None]) -> Any:
    @intrinsic
    def run(
        _: Any, dst: Any, src: Any, step: Any, count: Any, taps: Any, places: Any, weights: Any
    ) -> Any:
        return types.void(*[types.int64] * 7), lambda _, builder, __, args: emit(builder, *args)

    return run


@cache
def blender(of: dtype, join: str, stride: int | None = 1) -> Any:
    """`blend(dst, src, step, count, taps, places, weights)`, which writes a row of floats.

    "weighted" taps are `places` bytes apart. For the others that is the address of their offsets,
    and a "mean" has one weight, which divides the sum. The source's stride is 1, 2 or `step` bytes.
    """
    real, width = ir.FloatType() if of is dtypes.float32 else ir.DoubleType(), I64(of.itemsize)
    vectors = (8, 4, 1) if stride == 1 else (4, 1)
    widths = (*[n * _AVX // of.itemsize for n in vectors], 1) if stride else (8, 1)

    def emit(builder: Any, *args: Any) -> None:
        dst, src, step, count, taps, places, weights = args

        def blend(k: Any, lanes: int) -> None:
            vector, name = ir.VectorType(real, lanes), f"llvm.fmuladd.v{lanes}{real.intrinsic_name}"

            def weight(tap: Any) -> Any:
                return splat(builder, load(builder, _at(builder, weights, tap, width), real), lanes)

            def read(at: Any) -> Any:
                at = _at(builder, at, k, I64(stride * of.itemsize) if stride else step)
                if stride == 1 or lanes == 1:
                    return load(builder, at, vector)
                if stride == 2:  # the second load ends with the last element that is wanted
                    halves = [
                        load(builder, _at(builder, at, I64(n), width), vector)
                        for n in (0, lanes - 1)
                    ]
                    picks = [*range(0, lanes, 2), *range(lanes + 1, 2 * lanes, 2)]
                    return shuffle(builder, halves[0], halves[1], picks)
                values = vector(None)
                for lane in range(lanes):
                    value = load(builder, _at(builder, at, I64(lane), step), real)
                    values = builder.insert_element(values, value, I32(lane))
                return values

            def take(tap: Any, total: Any) -> list[Any]:
                if join == "weighted":
                    x = read(_at(builder, src, tap, places))
                    return [call_llvm(builder, name, vector, x, weight(tap), total)]
                x = read(builder.add(src, load(builder, _at(builder, places, tap, I64(8)), I64)))
                if join == "mean":
                    return [builder.fadd(total, x)]
                larger = builder.select(builder.fcmp_ordered(">", x, total), x, total)
                return [builder.select(builder.fcmp_unordered("uno", x, x), x, larger)]

            start = vector(float("-inf") if join == "max" else 0.0)
            (total,) = _fold(builder, taps, 1, [start], take)
            total = builder.fdiv(total, weight(I64(0))) if join == "mean" else total
            store(builder, _at(builder, dst, k, width), total)

        _cover(builder, count, widths, blend)

    return _row_function(emit)


def _blend_bytes(builder: Any, *args: Any) -> None:
    dst, src, shift, count, taps, step, weights = args
    shift, has_avx2 = builder.trunc(shift, I32), target.has_avx2()
    half = builder.lshr(builder.shl(I32(1), shift), I32(1))

    def weight(tap: Any) -> Any:
        return load(builder, _at(builder, weights, tap, I64(4)), I32)

    def one_by_one(k: Any, lanes: int) -> None:
        narrow, wide = ir.VectorType(I8, lanes), ir.VectorType(I32, lanes)

        def take(tap: Any, total: Any) -> list[Any]:
            x = builder.zext(
                load(builder, _at(builder, builder.add(src, k), tap, step), narrow), wide
            )
            factor = builder.sext(builder.trunc(weight(tap), I16), I32)  # 16 bits multiply faster
            return [builder.add(total, builder.mul(x, splat(builder, factor, lanes)))]

        (total,) = _fold(builder, taps, 1, [splat(builder, half, lanes)], take)
        total = builder.ashr(total, splat(builder, shift, lanes))
        for beyond, limit in (("<", wide(0)), (">", wide(255))):
            total = builder.select(builder.icmp_signed(beyond, total, limit), limit, total)
        store(builder, builder.add(dst, k), builder.trunc(total, narrow))

    def in_pairs(k: Any, lanes: int) -> None:
        """One instruction multiplies by two taps and adds. Packing undoes the unpacking's order."""
        bytes_, shorts, ints = (ir.VectorType(of, 8 * _AVX // of.width) for of in (I8, I16, I32))
        starts = [builder.add(k, I64(part)) for part in range(0, lanes, _AVX)]

        def avx2(name: str, result: Any, a: Any, b: Any) -> Any:
            return call_llvm(builder, f"llvm.x86.avx2.{name}", result, a, b)

        def unpacked(a: Any, b: Any) -> list[Any]:
            low = [lane + i // 2 + i % 2 * _AVX for lane in (0, 16) for i in range(16)]
            return [shuffle(builder, a, b, [pick + 8 * high for pick in low]) for high in (0, 1)]

        def take(tap: Any, *totals: Any) -> list[Any]:
            after = builder.add(tap, I64(1))  # past an odd number of taps, there is a weight of 0
            other = builder.select(builder.icmp_signed("<", after, taps), after, tap)
            rows = _at(builder, src, tap, step), _at(builder, src, other, step)
            both = builder.or_(
                builder.and_(weight(tap), I32(0xFFFF)), builder.shl(weight(after), I32(16))
            )
            factors = builder.bitcast(splat(builder, both, ints.count), shorts)
            products = [
                avx2("pmadd.wd", ints, builder.bitcast(quarter, shorts), factors)
                for start in starts
                for pairs in unpacked(
                    *[load(builder, builder.add(row, start), bytes_) for row in rows]
                )
                for quarter in unpacked(pairs, bytes_(None))
            ]
            return list(map(builder.add, totals, products))

        totals = _fold(builder, taps, 2, [splat(builder, half, ints.count)] * 4 * len(starts), take)
        totals = [builder.ashr(total, splat(builder, shift, ints.count)) for total in totals]
        for name, result in (("packssdw", shorts), ("packuswb", bytes_)):
            totals = [avx2(name, result, *pair) for pair in zip(totals[::2], totals[1::2])]
        for start, total in zip(starts, totals):
            store(builder, builder.add(dst, start), total)

    def blend(k: Any, lanes: int) -> None:
        (in_pairs if has_avx2 and lanes >= _AVX else one_by_one)(k, lanes)

    _cover(builder, count, (2 * _AVX, _AVX, 8, 1) if has_avx2 else (_AVX, 8, 1), blend)


blend_bytes = _row_function(_blend_bytes)
"""The same for contiguous bytes. In place of `step` it takes the weights' fractional bits."""
