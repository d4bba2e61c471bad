"""The softmax step. Its block holds whole lines, which stay in the cache for its three passes."""

import math
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, Block
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.library.exponential import exp, log
from ...._scalar.library.intrinsics import larger, plus
from ...._scalar.reductions import Form
from .reductions import OUT, SOURCE, STATE, variants
from .typed import reader, writer


@registered(variants(Form.NORMALISE))
def normalise(name: str, element: str, result: str) -> Any:
    """`softmax` or `log_softmax`, of float32 or float64."""
    of, logarithmic = dtypes.BY_NAME[element], name == "log_softmax"
    read, reread, write = reader(of), reader(of, rewritten=True), writer(dtypes.BY_NAME[result])
    number, width = value_type(of), of.itemsize

    @inlined
    def share(out: int, at: int, k: int, highest: Any) -> Any:
        value = exp(read(at, k) - highest)
        if not logarithmic:
            write(out, k, value)
        return value

    @inlined
    def prepare(total: Any) -> Any:
        return log(total) if logarithmic else number(1) / total

    @inlined
    def finish(out: int, at: int, k: int, highest: Any, prepared: Any) -> None:
        write(
            out, k, read(at, k) - highest - prepared if logarithmic else reread(out, k) * prepared
        )

    @njit(**KERNEL)
    def normalise(block: Block, rows: int, columns: int, stream: int) -> int:
        (dst, dst_row, _), (src, src_row, _) = block[OUT], block[SOURCE]
        highs, _, across = block[STATE]
        if not across:
            for row in range(rows):
                out, at = dst + row * dst_row, src + row * src_row
                highest, total = number(-math.inf), number(0)
                for k in range(columns):
                    highest = larger(highest, read(at, k))
                for k in range(columns):
                    total = plus(total, share(out, at, k, highest))
                prepared = prepare(total)
                for k in range(columns):
                    finish(out, at, k, highest, prepared)
            return 0
        totals = highs + columns * width
        for k in range(columns):
            write(highs, k, -math.inf)
            write(totals, k, 0)
        for row in range(rows):
            for k in range(columns):
                write(highs, k, larger(reread(highs, k), read(src + row * src_row, k)))
        for row in range(rows):
            out, at = dst + row * dst_row, src + row * src_row
            for k in range(columns):
                write(totals, k, reread(totals, k) + share(out, at, k, reread(highs, k)))
        for k in range(columns):
            write(totals, k, prepare(reread(totals, k)))
        for row in range(rows):
            out, at = dst + row * dst_row, src + row * src_row
            for k in range(columns):
                finish(out, at, k, reread(highs, k), reread(totals, k))
        return 0

    return normalise
