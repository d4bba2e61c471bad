"""The records that the product kernels read, and the launches that cut a product into units.

Strides in these records count bytes. A table `batch` is one that `loops/batches.py` reads.
"""

import math
from typing import NamedTuple

from ...._core.integers import ceil_div, round_up
from ...._core.records import pack_words
from ...._jit.kernel import Kernel
from ...._primitives.spec import Operand
from ...common.product import Product
from ...interface import Launch
from .. import kernel
from ..loops.batch_table import WORDS_PER_DIM, batch_words
from ..runtime.abi import LINE
from ..runtime.launcher import WORKSPACE, get_num_threads, launch_of

MR = 6
"""Rows in GEMM's register tile."""
NR_VECTORS = 2
"""Vectors in each row. The totals, a row of `b` and an element of `a` fill 15 of 16 registers."""
NARROW_VECTOR_BYTES = 32
"""No target has narrower vectors. Reading a shorter row takes a masked load, which can be slow."""
TOTALS_BYTES = MR * NR_VECTORS * 2 * LINE
"""GEMM's scratch memory starts with a tile's totals, which may be widened. The panels follow."""
DOT_BLOCK = 2048
"""A long inner product is summed in blocks of so many terms, whose sums are added in float64."""

_PACKED_BLOCK_BYTES = 192 << 10
"""A packed block of `b` should stay in the second-level cache while the rows of `a` pass."""
_WIDE_PANEL_MAX_K = 2048
"""With a longer k, a panel is one cache line wide and not two, to fit the scratch memory."""
_UNPACKED_MAX_BYTES = 16 << 10
"""Rows of `b` that lie within so many bytes stay in the first-level cache without packing."""
_PACK_FOR_ONE_TILE_FROM_K = 32
"""A single row of tiles reads `b` once, so packing helps it only if `b` has so many rows."""
_STREAMING_ROW_BYTES = 2 * LINE
"""Nor does packing help it if those rows are no further apart than this."""
_UNIT_MULTIPLICATIONS = 1 << 16
"""A unit of GEMM has at least so many, to repay finding its operands."""
_GEMV_BLOCK_BYTES = 512 << 10
"""A unit of GEMV reads about so much of a matrix with contiguous columns."""
_GEMV_MIN_COLUMNS = 128
"""A unit takes no shorter piece of a matrix's contiguous rows, which would stream poorly."""
_GEMV_MAX_COLUMNS = 4096
"""A unit takes no longer piece of the rows than this, so that its totals stay in the cache."""


class ProductOperands(NamedTuple):
    out: Operand
    a: Operand
    b: Operand
    bias: Operand
    batch: Operand


class GemmParams(NamedTuple):
    m: int
    n: int
    k: int
    a_row_stride: int
    a_column_stride: int
    b_row_stride: int
    b_column_stride: int
    bias_row_stride: int
    """0 if one row of bias serves all."""
    mc: int
    """Rows in a unit: a multiple of `MR`."""
    nc: int
    """Columns in a unit: whole cache lines, and so whole vectors on any target."""
    packs_b: int
    batch_ndim: int


class GemvParams(NamedTuple):
    """`a` holds the few vectors, and `b` is the matrix."""

    m: int
    n: int
    k: int
    a_row_stride: int
    a_column_stride: int
    b_row_stride: int
    b_column_stride: int
    out_row_stride: int
    out_column_stride: int
    out_item_stride: int
    bias_row_stride: int
    bias_column_stride: int
    bias_item_stride: int
    widens: int
    """Whether narrow floats give a result of float32."""
    nc: int
    """Columns in a unit."""
    batch_ndim: int


class ShortDotsParams(NamedTuple):
    k: int
    batch_ndim: int


class DotParams(NamedTuple):
    k: int
    widens: int


class DotOperands(NamedTuple):
    out: Operand
    a: Operand
    b: Operand
    sums: Operand
    """If there are several blocks: a count of those that are done, and then each one's sum."""


def product_operands(p: Product, batch: list[int]) -> ProductOperands:
    return ProductOperands(out=p.out, a=p.a.spec, b=p.b.spec, bias=p.bias, batch=pack_words(batch))


def shared_params(p: Product, batch: list[int]) -> dict[str, int]:
    """The fields that GEMM, GEMV and the blocked kernels all have among their parameters."""
    return {
        "m": p.m,
        "n": p.n,
        "k": p.k,
        "a_row_stride": p.a.row_stride * p.a.spec.width,
        "a_column_stride": p.a.column_stride * p.a.spec.width,
        "b_row_stride": p.b.row_stride * p.b.spec.width,
        "b_column_stride": p.b.column_stride * p.b.spec.width,
        "batch_ndim": len(batch) // WORDS_PER_DIM,
    }


def batch_table(p: Product) -> list[int]:
    a_strides = [stride * p.a.spec.width for stride in p.a.batch_strides]
    b_strides = [stride * p.b.spec.width for stride in p.b.batch_strides]
    return batch_words(p.batch, a_strides, b_strides, 1)


def dots_table(p: Product) -> list[int]:
    """The table of a batch whose items are single results. It starts with the innermost size."""
    a_strides = (*p.a.batch_strides, p.a.row_stride, 0)
    b_strides = (*p.b.batch_strides, 0, p.b.column_stride)
    return batch_words((*p.batch, p.m, p.n), a_strides, b_strides, p.dtype.itemsize)


def launch_short_dots(p: Product) -> Launch:
    """Many short inner products of contiguous vectors. A bias is as large as the result."""
    batch = dots_table(p)
    return launch_of(
        kernel("gemm.dot", "short_dots", p.dtype._name),
        product_operands(p, batch),
        ShortDotsParams(k=p.k, batch_ndim=len(batch) // WORDS_PER_DIM),
        traffic=(p.k + 16) * p.dtype.itemsize // 2,
    )


def launch_dot(p: Product) -> Launch:
    """One inner product of contiguous vectors."""
    blocks = ceil_div(p.k, DOT_BLOCK)
    return launch_of(
        kernel("gemm.dot", "dot", p.dtype._name),
        DotOperands(out=p.out, a=p.a.spec, b=p.b.spec, sums=WORKSPACE if blocks > 1 else None),
        DotParams(k=p.k, widens=p.out.dtype is not p.dtype),
        traffic=p.k * p.dtype.itemsize,
        units=blocks,
        workspace=8 * (1 + blocks) if blocks > 1 else 0,
    )


def launch_gemv(p: Product) -> Launch:
    """A few vectors times a matrix with contiguous rows or columns, on either side."""
    width = p.dtype.itemsize
    out_width = p.out.width
    out_row_stride, out_column_stride = p.n * out_width, out_width
    bias_row_stride, bias_column_stride = p.bias_row_stride * width, width
    bias_item_stride = p.m * bias_row_stride
    if p.m > p.n:
        p = p.transpose()
        out_row_stride, out_column_stride = out_column_stride, out_row_stride
        bias_row_stride, bias_column_stride = bias_column_stride, bias_row_stride
    items = math.prod(p.batch)
    if p.is_contiguous_in_k:
        task = kernel("gemm.gemv", "gemv_by_columns", p.dtype._name)
        blocks = ceil_div(p.n * p.k * width, _GEMV_BLOCK_BYTES)
        if items == 1:  # so that the threads have equal shares
            blocks = round_up(blocks, get_num_threads())
        nc = round_up(ceil_div(p.n, blocks), 4)
        scratch = 0
    else:
        task = kernel("gemm.gemv", "gemv_by_rows", p.dtype._name)
        blocks = max(ceil_div(get_num_threads(), items), ceil_div(p.n, _GEMV_MAX_COLUMNS))
        nc = min(p.n, round_up(max(ceil_div(p.n, blocks), _GEMV_MIN_COLUMNS), 16))
        scratch = p.m * round_up(nc * p.dtype._opmath.itemsize, LINE)
    batch = batch_table(p)
    params = GemvParams(
        **shared_params(p, batch),
        out_row_stride=out_row_stride,
        out_column_stride=out_column_stride,
        out_item_stride=p.m * p.n * out_width,
        bias_row_stride=bias_row_stride,
        bias_column_stride=bias_column_stride,
        bias_item_stride=bias_item_stride,
        widens=p.out.dtype is not p.dtype,
        nc=nc,
    )
    traffic = p.k * width
    units = items * ceil_div(p.n, nc)
    operands = product_operands(p, batch)
    return launch_of(task, operands, params, traffic=traffic, scratch=scratch, units=units)


def launch_gemm(p: Product) -> Launch:
    """A product of float32 or float64 with any strides."""
    name = "narrow_gemm" if p.n * p.dtype.itemsize <= NARROW_VECTOR_BYTES else "gemm"
    return _launch_tiles(kernel("gemm.gemm", name, p.dtype._name), p)


def launch_distances(p: Product) -> Launch:
    """The Euclidean distances from the rows of `a` to the columns of `b`, in float32."""
    return _launch_tiles(kernel("gemm.gemm", "euclidean_distances"), p)


def _launch_tiles(task: Kernel, p: Product) -> Launch:
    m, n, k = p.m, p.n, p.k
    width = p.dtype.itemsize
    items = math.prod(p.batch)
    nc = _columns_in_a_unit(p, items)
    mc = MR * ceil_div(_UNIT_MULTIPLICATIONS, MR * nc * (k + 4))
    packs_b = _should_pack(p)
    batch = batch_table(p)
    params = GemmParams(
        **shared_params(p, batch),
        bias_row_stride=p.bias_row_stride * width,
        mc=mc,
        nc=nc,
        packs_b=packs_b,
    )
    return launch_of(
        task,
        product_operands(p, batch),
        params,
        # A row takes as long as a whole vector, however narrow it is.
        traffic=(k + 8) * max(n * width, NARROW_VECTOR_BYTES) // (4 * n),
        scratch=TOTALS_BYTES + nc * (k | 1) * width * packs_b,
        units=items * ceil_div(m, mc) * ceil_div(n, nc),
    )


def _columns_in_a_unit(p: Product, items: int) -> int:
    """nc: cut n into the fewest equal blocks of whole panels that each fit the cache."""
    panel_bytes = NR_VECTORS * LINE if p.k <= _WIDE_PANEL_MAX_K else LINE
    panel_columns = panel_bytes // p.dtype.itemsize
    panels = ceil_div(p.n, panel_columns)
    blocks = ceil_div(panels, max(_PACKED_BLOCK_BYTES // (p.k * panel_bytes), 1))
    if items == 1 and p.m < p.n:  # threads that shared rows would each pack every column
        blocks = round_up(blocks, min(get_num_threads(), panels))
    return ceil_div(panels, blocks) * panel_columns


def _should_pack(p: Product) -> bool:
    """Whether GEMM copies `b` into panels. It must, unless the rows of `b` are contiguous."""
    width = p.dtype.itemsize
    if p.b.column_stride != 1:
        return True
    row_bytes = abs(p.b.row_stride) * width
    is_scattered = p.k * row_bytes > _UNPACKED_MAX_BYTES
    if p.m <= MR:
        return (
            is_scattered and p.k >= _PACK_FOR_ONE_TILE_FROM_K and row_bytes > _STREAMING_ROW_BYTES
        )
    return is_scattered or p.n * width < NARROW_VECTOR_BYTES
