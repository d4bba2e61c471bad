"""The plan of a Fourier transform. It accepts lines whose slots fit in the scratch memory."""

from typing import NamedTuple

from ...._core.integers import ceil_div
from ...._core.records import pack_words, size_of
from ...._primitives.fft import FFT
from ...._primitives.spec import Operand, Spec
from ...interface import Launch
from ...registry import Staged
from .. import implements, kernel
from ..loops.batch_table import WORDS_PER_DIM, batch_words
from ..runtime.launcher import launch_of
from .radix_plan import MAX_RADIX
from .stages_plan import SLOT, VECTOR, Stage
from .tables_plan import SLOTS_AT, tables_for

STAGE_BYTES = size_of(Stage)


class FftParams(NamedTuple):
    lines: int
    batch_ndim: int
    stride: int
    """Between the numbers of an input line, in bytes."""
    reads: int
    """The numbers that are read of an input line."""
    parts: int
    """The real numbers in each of those: 1 or 2."""
    writes: int
    """The real numbers in an output line."""
    stage_count: int
    slots: int
    scale: float


class FftOperands(NamedTuple):
    """The output's lines are contiguous. The last five are the `Tables` of those names."""

    out: Operand
    input: Operand
    window: Operand
    batch_dims: Operand
    input_vectors: Operand
    output_vectors: Operand
    stages: Operand
    slot_lists: Operand
    factors: Operand


@implements(FFT)
def plan_fft(fft: FFT, out: Spec, input: Spec, window: Spec | None) -> Launch | Staged | None:
    layout = input.layout
    width = input.ttype.width
    if not layout.numel:
        return None
    batch = list(layout.shape)
    batch_strides = list(layout.strides)
    length = batch.pop(fft.dim)
    stride = batch_strides.pop(fft.dim)
    points = fft.points(length)
    reads = min(length, points // 2 + 1 if fft.kind == "irfft" else points)
    real = input.ttype.dtype.to_real()
    parts = width // real.itemsize
    tables = tables_for(fft.kind, real, points, reads, parts)
    if tables is None:
        return None

    lines = layout.numel // length
    out_length = out.layout.numel // lines
    dims = batch_words(batch, batch_strides, batch_strides, width)
    operands = FftOperands(
        out=out,
        input=input,
        window=window and window.contiguous(),
        batch_dims=pack_words(dims),
        input_vectors=tables.input_vectors,
        output_vectors=tables.output_vectors,
        stages=tables.stages,
        slot_lists=tables.slot_lists,
        factors=tables.factors,
    )
    params = FftParams(
        lines=lines,
        batch_ndim=len(dims) // WORDS_PER_DIM,
        stride=stride * width if length > 1 else 0,
        reads=reads,
        parts=parts,
        writes=out_length * out.ttype.width // real.itemsize,
        stage_count=len(tables.stages) // STAGE_BYTES,
        slots=tables.slots,
        scale=fft.scale(points) * tables.gain,
    )
    launch = launch_of(
        kernel("fft.transform", "transform", real._name),
        operands,
        params,
        traffic=int(tables.cycles * real.itemsize / 2) // out_length,
        scratch=SLOTS_AT + (tables.slots + MAX_RADIX - 1) * SLOT,
        units=ceil_div(lines, VECTOR // real.itemsize),
    )
    return Staged(launch, operands) if window else launch
