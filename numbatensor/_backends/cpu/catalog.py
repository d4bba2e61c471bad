"""Which kernels an op can need. The list derives from the op table."""

from collections.abc import Collection, Iterator
from itertools import product

from ..._core.dtypes import dtype, uint8, uint64
from ..._jit.kernel import Kernel
from ..._planner.nest import MAX_CHANNELS
from ..._scalar import table
from ..._scalar.op import ROWS, Op
from ..._scalar.reductions import MAX, REDUCTIONS
from ..._scalar.rules import at_least_single
from .abi import RGB
from .launches.routines import loop_kernel, reduction_kernel, scatter_kernel
from .launches.walks import FIXED_TAPS
from .runtime.launcher import LAUNCH, SERVE


def kernels(ops: Collection[str], dtypes: Collection[dtype]) -> Iterator[Kernel]:
    """All that the named ops can need on these dtypes, whatever the shapes; slow ones first."""
    # Short runs move as one wider element, so a dtype can need every width above its own.
    narrowest = min(each.itemsize for each in dtypes)
    widths = [width for width in (1, 2, 4, 8, 16) if width >= narrowest]
    yield from (LAUNCH, SERVE, Kernel("walk", "walk_flat"), Kernel("walk", "walk_blocks"))
    yield from (Kernel("_planner.merging", "merge"), Kernel("blocks", "choose_blocks"))
    yield Kernel("masks", "count_true")
    yield from _copying(widths)  # any op may have to copy or stage an operand
    if "cat" in ops:
        yield Kernel("cat", "cat")
        for constants in product((1, 2, 4, 8), range(2, MAX_CHANNELS + 1)):
            yield Kernel("interleave", "interleave_inputs", constants)
    if "gather" in ops:
        for constants in product(widths, (4, 8)):
            yield Kernel("strided_gather", "indexed_gather", constants)
        yield from (Kernel("search", "search", (of._name,)) for of in dtypes if not of.is_complex)
    if {"scatter", *REDUCTIONS} & {*ops}:
        yield from (Kernel("walk", "walk_lines"), Kernel("blocks", "choose_lines"))
    for reduction, of in product(REDUCTIONS.values(), dtypes):
        yield from map(reduction_kernel, reduction.variants(of) if reduction.name in ops else ())
    if "scatter" in ops:
        yield from map(reduction_kernel, MAX.variants(uint64))  # it checks the indices
        yield from (scatter_kernel(op, of) for op in (table.COPY, ROWS["add"]) for of in dtypes)
        yield from (scatter_kernel(ROWS["add"], at_least_single(of)) for of in dtypes)
        yield Kernel("shuffle", "shuffle")
    if "interpolate" in ops:
        for of, taps in product(dtypes, (0, *FIXED_TAPS)):
            if of.is_floating_point or of is uint8:
                yield Kernel("resample", "resample", (of._name, taps))
    if "matmul" in ops:
        for of, name in product(dtypes, ("by_columns", "by_rows")):
            if of.is_floating_point:
                yield Kernel("matmul", name, (of._name,))
    if "where" in ops:
        yield from (Kernel("masks", "select_true", (width,)) for width in (0, *widths))
    if "cast" in ops:
        yield from (loop_kernel(table.COPY, a, b) for a, b in product(dtypes, dtypes) if a is not b)
    for op in ROWS.values():
        if op.name in ops and op is not table.COPY:
            yield from _loops(op, dtypes)


def _copying(widths: list[int]) -> Iterator[Kernel]:
    yield Kernel("transpose", "transpose")
    yield Kernel("transpose", "transpose_runs")
    yield Kernel("contiguous_copy", "contiguous_copy")
    for width in widths:
        yield Kernel("strided_gather", "strided_gather", (width,))
        yield Kernel("strided_gather", "indexed_gather", (width, 8))
        yield Kernel("transpose", "transpose_strip", (width,))
        if width <= 8:
            yield Kernel("transpose", "transpose_block", (width,))
            yield Kernel("interleave", "mirror", (width, RGB))
            for name, channels in product(
                ("interleave", "deinterleave"), range(2, MAX_CHANNELS + 1)
            ):
                yield Kernel("interleave", name, (width, channels))


def _loops(op: Op, dtypes: Collection[dtype]) -> Iterator[Kernel]:
    for of in dtypes:
        for _, (result, inputs), stored in op.variants(of):
            yield loop_kernel(op, result, *inputs)
            for have, want in zip(stored[1:], inputs):
                if have is not want:  # as when integers are divided
                    yield loop_kernel(table.COPY, want, have)
