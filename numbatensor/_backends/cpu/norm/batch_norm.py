"""The kernel of batch norm by given statistics, which gives the bits of its decomposition.

Each channel's four numbers are first folded into a scale and a shift, in the scratch memory.
"""

from functools import partial
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL
from ...._jit.registry import registered
from ..runtime.jobs import operands_of, params_of
from ..simd.flow import Variable, when
from ..simd.formats import Simd
from ..simd.lanes import sqrt
from ..simd.stored import Stored
from ..simd.tracing import unrolled
from ..simd.value import Value, call_intrinsic
from .plan import BatchNormOperands, BatchNormParams
from .vectors import each_vector


def _fold_channels(
    simd: Simd, stored: Stored, p: Any, ops: Any, scales: Value, shifts: Value
) -> None:
    for first, count in each_vector(simd, p.channels):
        weight, bias = Variable(simd.splat(1)), Variable(simd.zeros())
        at = first * stored.width
        for each, address in (weight, ops.weight), (bias, ops.bias):
            with when(address != 0):
                each.value = stored.load(address + at, count)
        scale = weight.value / sqrt(stored.load(ops.variance + at, count) + p.eps)
        shift = call_intrinsic("fma", -stored.load(ops.mean + at, count), scale, bias.value)
        simd.store(scales + first * simd.width, scale)
        simd.store(shifts + first * simd.width, shift)


def _write_run(
    simd: Simd,
    stored: Stored,
    p: Any,
    ops: Any,
    start: Value,
    length: Value,
    scales: Value,
    shifts: Value,
) -> None:
    """Some elements of one plane, or some channels of one pixel."""

    def write(first: Value, count: Value | None, scale: Value, shift: Value) -> None:
        at = (start + first) * stored.width
        result = call_intrinsic("fma", stored.load(ops.input + at, count), scale, shift)
        stored.store(ops.out + at, result, count)

    with when(p.plane > 1):
        factors = simd.broadcast(scales), simd.broadcast(shifts)
        for first, count in each_vector(simd, length):
            write(first, count, *factors)
    with when(p.plane == 1):
        for first, count in each_vector(simd, length):
            offset = first * simd.width
            write(first, count, simd.load(scales + offset), simd.load(shifts + offset))


@registered(lambda wanted: zip(wanted.floats()), ops=["normalisation"])
def batch_norm(element: str) -> Any:
    """The task over a range of elements."""
    of = dtypes.BY_NAME[element]
    simd = Simd(of._opmath)
    width = simd.width
    fold_channels = unrolled(partial(_fold_channels, simd, Stored(simd, of)))
    write_run = unrolled(partial(_write_run, simd, Stored(simd, of)))

    @njit(**KERNEL)
    def batch_norm(job: int, start: int, stop: int, scales: int) -> int:
        ops = operands_of(BatchNormOperands, job)
        p = params_of(BatchNormParams, job)
        shifts = scales + p.table_bytes
        fold_channels(p, ops, scales, shifts)
        run = p.plane if p.plane > 1 else p.channels
        length = run - start % run
        channel = start // p.plane % p.channels
        while start < stop:
            offset = channel * width
            write_run(p, ops, start, min(length, stop - start), scales + offset, shifts + offset)
            start += length
            length = run
            channel = channel + 1 if p.plane > 1 and channel + 1 < p.channels else 0
        return 0

    return batch_norm
