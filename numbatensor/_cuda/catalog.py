"""Which CUDA kernels an op can need on tensors under 2 GiB. The list derives from the op table."""

from collections.abc import Collection, Iterator
from itertools import product

from .._core.dtypes import dtype, uint8
from .._cpu.jit.kernel import Kernel
from .._plan import table
from .._plan.folds import FOLDS, Form
from .._plan.op import Work
from .._plan.rules import at_least_single
from .._plan.table import ROWS, copy_work
from .driver import Driver
from .launches import FLAT, NARROW, fold_kernel, map_kernel, scatter_kernel

_WORDS = (1, 2, 4, 8, 16)


def kernels(ops: Collection[str], dtypes: Collection[dtype]) -> Iterator[Kernel]:
    widths = sorted({each.itemsize for each in dtypes})
    yield from (Kernel("contiguous_copy", "contiguous_copy", (word,)) for word in _WORDS)
    yield from (
        Kernel("transpose", "transpose", (width, Driver.threads, NARROW)) for width in widths
    )
    if "cat" in ops:
        yield from (Kernel("cat", "cat", (word, NARROW)) for word in _WORDS)
    if "gather" in ops:
        for constants in product(widths, (4, 8), [NARROW]):
            yield Kernel("strided_gather", "indexed_gather", constants)
    if "where" in ops:
        yield Kernel("masks", "count_true")
        yield from (Kernel("masks", "select_true", (width,)) for width in (0, *widths))
    for fold, of in product(FOLDS.values(), dtypes):
        if fold.name in ops and fold.form is not Form.NORMALISE:
            yield from (fold_kernel(work, NARROW) for work in fold.works(of))
    for of in dtypes:
        if "scatter" in ops:
            yield from (scatter_kernel(op, of, NARROW) for op in (table.COPY, table.ADD))
            yield scatter_kernel(table.ADD, at_least_single(of), NARROW)
        if "interpolate" in ops and (of.is_floating_point or of is uint8):
            yield Kernel("resample", "resample", (of._name, NARROW))
    for work, indexing in product(_works(ops, dtypes), (FLAT, NARROW)):
        yield map_kernel(work, indexing)


def _works(ops: Collection[str], dtypes: Collection[dtype]) -> Iterator[Work]:
    yield from (copy_work(a, b) for a, b in product(dtypes, dtypes) if a is b or "cast" in ops)
    for op, of in product(ROWS.values(), dtypes):
        if op.name in ops and op is not table.COPY:
            yield from op.works(of)
