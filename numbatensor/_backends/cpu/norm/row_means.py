"""The mean of some term over a row, which both normalisations start from."""

from typing import Any

from numba import float64

from ...._core.dtypes import dtype
from ...._jit.codegen.scalars import inlined
from ...._scalar.library.intrinsics import plus
from ...._scalar.reductions import SUM
from ..reduction.states import run_of
from ..simd.rows import fold_row


def row_mean(of: dtype, term: Any, summed_in: dtype | None = None) -> Any:
    """`mean(address, count, idle)`, as a float64. `term` and `idle` are those of `fold_row`.

    A long row is summed in runs, so that its error does not grow with its length.
    """
    fold = fold_row(of, plus, term, summed_in)
    run = run_of(SUM, of, of).length
    width = of.itemsize

    @inlined
    def mean(at: int, count: int, idle: Any) -> Any:
        total = float64(0)
        done = 0
        while done < count:
            total += fold(at + done * width, min(run, count - done), idle)
            done += run
        return total / count

    return mean
