"""Which CUDA kernels an op can need on tensors under 2 GiB. The list derives from the op table."""

from collections.abc import Collection, Iterator
from itertools import product

from ..._core.dtypes import dtype, uint8
from ..._jit.kernel import Kernel
from ..._scalar import table
from ..._scalar.op import ROWS, TypedOp
from ..._scalar.reductions import REDUCTIONS, Form
from ..._scalar.rules import at_least_single
from ..._scalar.table import typed_copy
from .launches import FLAT, NARROW, map_kernel, reduction_kernel, scatter_kernel
from .runtime.driver import Driver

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
    for reduction, of in product(REDUCTIONS.values(), dtypes):
        if reduction.name in ops and reduction.form is not Form.NORMALISE:
            yield from (reduction_kernel(typed, NARROW) for typed in reduction.variants(of))
    for of in dtypes:
        if "scatter" in ops:
            yield from (scatter_kernel(op, of, NARROW) for op in (table.COPY, ROWS["add"]))
            yield scatter_kernel(ROWS["add"], at_least_single(of), NARROW)
        if "interpolate" in ops and (of.is_floating_point or of is uint8):
            yield Kernel("resample", "resample", (of._name, NARROW))
    for typed, indexing in product(_variants(ops, dtypes), (FLAT, NARROW)):
        yield map_kernel(typed, indexing)


def _variants(ops: Collection[str], dtypes: Collection[dtype]) -> Iterator[TypedOp]:
    yield from (typed_copy(a, b) for a, b in product(dtypes, dtypes) if a is b or "cast" in ops)
    for op, of in product(ROWS.values(), dtypes):
        if op.name in ops and op is not table.COPY:
            yield from op.variants(of)
