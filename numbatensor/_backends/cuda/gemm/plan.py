"""The implementation of matrix products: it chooses a kernel, and lays out its tiles."""

import math
from typing import Any, NamedTuple

from ...._core import dtypes, views
from ...._core.integers import ceil_div
from ...._core.layout import row_major
from ...._core.reshaping import reshape
from ...._jit.kernel import Kernel
from ...._primitives.gemm import BiasedMatmul, Matmul
from ...._primitives.spec import Spec
from ...common.product import Matrix, Product, as_matrices, describe_matmul
from ...interface import Launch
from ...registry import Staged
from .. import implements, kernel
from ..loops.sweeps import sweep_of
from ..runtime.context import Context

REGISTER_TILE = 4
"""A thread keeps the sums of so many rows, and in GEMM of as many columns."""
GEMV_MAX_SIDE = 8
"""A product with no more rows or columns would leave most of each GEMM tile empty."""
_MAX_K_PER_RESULT = 1 << 14
"""No two blocks share a sum. Few and long sums are better left to a reduction, where they do."""


class Operands(NamedTuple):
    """Batches of matrices, in the order in which the kernels take them."""

    out: Matrix
    a: Matrix
    b: Matrix
    bias: Matrix

    def transpose(self) -> "Operands":
        """The operands of `b.T @ a.T + bias.T`, which goes to `out.T`."""
        out, a, b, bias = (each.transpose() for each in self)
        return Operands(out, b, a, bias)


class Sizes(NamedTuple):
    """The kernels get this as a plain tuple."""

    m: int
    n: int
    k: int
    tile_rows: int
    tile_columns: int


@implements(BiasedMatmul)
@implements(Matmul)
def plan_matmul(
    _: Matmul | BiasedMatmul, out: Spec, a: Spec, b: Spec, bias: Spec | None = None
) -> Staged | None:
    p = describe_matmul(out, a, b, bias)
    if p.dtype not in dtypes.FLOATS or p.k > _MAX_K_PER_RESULT * out.numel:
        return None
    operands = _operands_of(p)
    if operands is None:
        return None
    gpu: Any = out.ttype.backend
    threads = gpu.driver.threads
    side = math.isqrt(threads)
    m, n = p.m, p.n
    if min(m, n) > GEMV_MAX_SIDE:
        task = kernel("gemm.gemm", "gemm", p.dtype._name, out.dtype._name, threads)
        tile = side * REGISTER_TILE, side * REGISTER_TILE
    else:
        if n < m:
            m, n, operands = n, m, operands.transpose()
        task = kernel("gemm.gemv", "gemv", p.dtype._name, out.dtype._name, threads)
        tile = REGISTER_TILE, min(side, 1 << (n - 1).bit_length())
    launch = _launch_tiles(gpu, task, p, operands, Sizes(m, n, p.k, *tile))
    return Staged(launch, (p.a.spec, p.b.spec))


def _operands_of(p: Product) -> Operands | None:
    """None if the bias has no strides over the result's rows, as when a batch became more rows."""
    shape = (*p.batch, p.m, p.n)
    out = as_matrices(p.out.with_layout(row_major(shape)), p.batch)
    if p.bias is None:
        return Operands(out, p.a, p.b, bias=Matrix(p.out, (0,) * len(p.batch), 0, 0))
    bias = reshape(views.expand(p.bias.layout, p.out.shape), shape)
    if bias is None:
        return None
    return Operands(out, p.a, p.b, as_matrices(p.bias.with_layout(bias), p.batch))


def _launch_tiles(
    gpu: Context, task: Kernel, p: Product, operands: Operands, sizes: Sizes
) -> Launch:
    out, a, b, bias = operands
    across, down = sizes.tile_columns, sizes.tile_rows
    # From one tile to the next: across the result, down it, and through the batch.
    steps = [
        (out.column_stride * across, out.row_stride * down, *out.batch_strides),
        (0, a.row_stride * down, *a.batch_strides),
        (b.column_stride * across, 0, *b.batch_strides),
        (bias.column_stride * across, bias.row_stride * down, *bias.batch_strides),
    ]
    shape = ceil_div(sizes.n, across), ceil_div(sizes.m, down), *p.batch
    sweep = sweep_of(shape, steps, [each.spec.width for each in operands])
    tiles = math.prod(sweep.shape)
    strides = tuple(
        [(x.row_stride * x.spec.width, x.column_stride * x.spec.width) for x in operands]
    )
    arguments = strides, tuple(sizes)
    left, right = a.spec.slot, b.spec.slot

    def launch(_: int, *given: int) -> bool:
        addresses = given[0], given[left], given[right], given[-1] if p.bias else 0
        for each in sweep.launches(addresses):
            gpu.run(task, tiles * gpu.driver.threads, tiles, sweep.shape, each, *arguments)
        return True

    return launch
