"""The inner loop of resampling: each element of a row sums its *taps*, at fixed distances.

LLVM vectorises only innermost loops, and here that is the one over the taps. So the vectors are
written out, several abreast, and their totals stay in registers until the last tap.
"""

from collections.abc import Callable
from functools import cache, partial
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
from ..legacy.abi import LONG_SUM
from ..legacy.vectors import load, shuffle, splat, store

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
        _: Any, dst: Any, src: Any, shift: Any, count: Any, taps: Any, step: Any, weights: Any
    ) -> Any:
        return types.void(*[types.int64] * 7), lambda _, builder, __, args: emit(builder, *args)

    return run


@cache
def blender(of: dtype) -> Any:
    """`blend(dst, src, shift, count, taps, step, weights)`, which writes a row of floats.

    The taps are `step` bytes apart, and one with a weight of 0 is left out. `shift` is ignored.
    """
    real, width = ir.FloatType() if of is dtypes.float32 else ir.DoubleType(), I64(of.itemsize)

    def emit(builder: Any, *args: Any) -> None:
        dst, src, _, count, taps, step, weights = args

        def blend(exact: Any, k: Any, lanes: int) -> None:
            stored, vector = ir.VectorType(real, lanes), ir.VectorType(exact, lanes)
            name = f"llvm.fmuladd.v{lanes}{exact.intrinsic_name}"

            def take(tap: Any, total: Any) -> list[Any]:
                weight = load(builder, _at(builder, weights, tap, width), real)
                factor = splat(builder, builder.fpext(weight, exact), lanes)
                x = load(builder, _at(builder, _at(builder, src, tap, step), k, width), stored)
                more = call_llvm(builder, name, vector, builder.fpext(x, vector), factor, total)
                return [builder.select(builder.fcmp_ordered("==", weight, real(0)), total, more)]

            (total,) = _fold(builder, taps, 1, [vector(0.0)], take)
            store(builder, _at(builder, dst, k, width), builder.fptrunc(total, stored))

        widths = (*[n * _AVX // of.itemsize for n in (8, 4, 1)], 1)
        is_long = builder.icmp_signed(">", taps, I64(LONG_SUM))
        with builder.if_else(is_long) as (long, short):
            with long:
                _cover(builder, count, (16, 1), partial(blend, ir.DoubleType()))
            with short:
                _cover(builder, count, widths, partial(blend, real))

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
"""Writes a row of bytes, with `blender`'s arguments. The weights have `shift` fractional bits."""
