"""The plan of a product with int8 weights: its units, and the instructions that it may use."""

import ctypes
import math
from functools import cache
from typing import NamedTuple

from ...._core.dtypes import dtype, float32
from ...._core.integers import ceil_div, round_up
from ...._jit import levels
from ...._primitives.quantized import BLOCK, PANEL, QuantizedLinear
from ...._primitives.spec import Operand, Spec
from ...registry import Staged
from .. import implements, kernel
from ..runtime.abi import MAX_SCRATCH
from ..runtime.launcher import get_num_threads, launch_of

MR = 6
"""The rows of the highest register tile."""
STRIP = 4 * PANEL
"""The columns of the widest. Units are whole numbers of these, so they suit any target."""
TOTALS_BYTES = MR * STRIP * float32.itemsize
"""The scratch memory starts with a tile's totals, and the rounded rows follow."""
BLOCK_HEADER_BYTES = 8
"""A rounded block starts with its float32 scale and the int32 from which its sums start."""
_MAX_BLOCK_BYTES = BLOCK_HEADER_BYTES + 2 * BLOCK
"""Some forms of the product keep the activations as int16."""

_MAX_UNIT_ROWS = 16 * MR
"""This many rounded rows stay in the second-level cache, and repay reading the weights again."""
_SPLIT_ROWS_FROM = 8 * MR
"""With so many rows each, threads share the rows. With fewer they share the columns, which saves
reading weights twice, but each must round all the rows."""
_PRODUCTS_PER_BYTE = 16
"""The multiplications that take about as long as copying a byte."""


class QuantizedParams(NamedTuple):
    m: int
    n: int
    k: int
    row_blocks: int
    column_blocks: int
    """The units are a grid of so many nearly equal parts of the rows, and of the strips."""
    row_step: int
    """A block of rows starts at a multiple of this."""
    extensions: int
    """The `levels.Extension`s that the task may use."""


class QuantizedOperands(NamedTuple):
    out: Operand
    input: Operand
    packed: Operand
    scales: Operand
    bias: Operand


@cache
def extensions() -> levels.Extension:
    """The extensions that this process may use."""
    found = levels.extensions()
    if levels.requested() == levels.AVX2 and not levels.is_chosen():
        has_avx_vnni = ctypes.CFUNCTYPE(ctypes.c_int64)(
            kernel("quantized.probe", "has_avx_vnni").address
        )
        if has_avx_vnni():
            found |= levels.Extension.AVX_VNNI
    return found


def kernel_dtype(of: dtype) -> dtype:
    """16-bit floats are read and written as they are. int8 has no use for float64's digits."""
    return of if of._is_narrow else float32


@implements(QuantizedLinear)
def plan_quantized_linear(
    linear: QuantizedLinear, out: Spec, input: Spec, packed: Spec, scales: Spec, bias: Spec | None
) -> Staged | None:
    k, n = linear.in_features, scales.numel
    m = out.numel // n
    row_bytes = max(ceil_div(k, BLOCK), 1) * _MAX_BLOCK_BYTES
    most_rows = min((MAX_SCRATCH - TOTALS_BYTES) // row_bytes, _MAX_UNIT_ROWS)
    if not most_rows:
        return None
    row_step = min(MR, most_rows)
    steps = ceil_div(m, row_step)
    threads = get_num_threads()
    row_blocks = ceil_div(steps, most_rows // row_step)
    if m >= threads * _SPLIT_ROWS_FROM:
        row_blocks = min(round_up(row_blocks, threads), steps)
    column_blocks = min(threads // math.gcd(threads, row_blocks), ceil_div(n, STRIP))
    of = kernel_dtype(input.dtype)
    operands = QuantizedOperands(
        out=out.cast(of),
        input=input.contiguous().cast(of),
        packed=packed.contiguous(),
        scales=scales.contiguous().cast(float32),
        bias=bias and bias.contiguous().cast(float32),
    )
    launch = launch_of(
        kernel("quantized.int8_gemm", "int8_gemm", of._name),
        operands,
        QuantizedParams(m, n, k, row_blocks, column_blocks, row_step, extensions()),
        traffic=out.width + k // _PRODUCTS_PER_BYTE + 2 * k // m,
        scratch=TOTALS_BYTES + ceil_div(steps, row_blocks) * row_step * row_bytes,
        units=row_blocks * column_blocks,
    )
    return Staged(launch, operands)
