"""The kernel for batches of Fourier transforms. A unit is as many lines as a vector has lanes."""

from functools import partial
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, fields, words
from ...._jit.registry import registered
from ..loops.batch_table import BatchDim
from ..loops.batches import locate
from ..runtime.jobs import operands_of, params_of
from ..simd.formats import Simd
from ..simd.tracing import unrolled
from . import lines, stages
from .plan import STAGE_BYTES, FftOperands, FftParams
from .stages_plan import SLOT, VECTOR, Stage, StageKind
from .tables_plan import SLOTS_AT


@registered(lambda wanted: zip(wanted.computed()), ops=["fft"])
def transform(real: str) -> Any:
    """The task that loads each unit's lines, runs the stages on them, and stores the results."""
    simd = Simd(dtypes.BY_NAME[real], most_bytes=VECTOR)

    def for_njit(function: Any) -> Any:
        return unrolled(partial(function, simd))

    load_rows = for_njit(lines.load_rows)
    load_columns = for_njit(lines.load_columns)
    load_strided = for_njit(lines.load_strided)
    apply_window = for_njit(lines.apply_window)
    store_rows = for_njit(lines.store_rows)
    butterflies = for_njit(stages.butterflies)
    prime_butterflies = for_njit(stages.prime_butterflies)
    multiply = for_njit(stages.multiply)
    untangle = for_njit(stages.untangle)
    zero = for_njit(stages.zero)

    @njit(**KERNEL)
    def transform(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(FftOperands, job)
        p = params_of(FftParams, job)
        starts = scratch
        slots = scratch + SLOTS_AT
        number_bytes = p.parts * simd.width
        line_stride = fields(BatchDim, ops.batch_dims).first_stride
        line = 0
        remaining = 0  # the lines after this one in the batch's innermost dimension
        for unit in range(start, stop):
            first_line = unit * simd.lanes
            count = min(simd.lanes, p.lines - first_line)
            are_side_by_side = line_stride == number_bytes and count == simd.lanes
            for lane in range(simd.lanes):
                if lane < count:
                    if remaining:
                        line += line_stride
                    else:
                        offset, _, remaining = locate(
                            first_line + lane, ops.batch_dims, p.batch_ndim
                        )
                        line = ops.input + offset
                        are_side_by_side &= lane == 0
                    remaining -= 1
                words(starts)[lane] = line

            if p.stride == number_bytes and p.reads * number_bytes >= VECTOR:
                load_rows(p, ops, slots, starts)
            elif are_side_by_side:
                load_columns(p, ops, slots, starts)
            else:
                load_strided(p, ops, slots, starts)
            if ops.window:
                apply_window(p, ops, slots)

            for index in range(p.stage_count):
                stage = fields(Stage, ops.stages + index * STAGE_BYTES)
                factors = ops.factors + stage.factors_at
                listed = ops.slot_lists + stage.slots_at
                if stage.kind == StageKind.BUTTERFLIES:
                    butterflies(stage, slots, factors)
                elif stage.kind == StageKind.PRIME_BUTTERFLIES:
                    prime_butterflies(stage, slots, factors, slots + p.slots * SLOT)
                elif stage.kind == StageKind.MULTIPLY:
                    multiply(stage, slots, factors, listed)
                elif stage.kind == StageKind.UNTANGLE:
                    untangle(stage, slots, factors, listed)
                else:
                    zero(stage, slots, listed)
            store_rows(p, ops, slots, first_line)
        return 0

    return transform
