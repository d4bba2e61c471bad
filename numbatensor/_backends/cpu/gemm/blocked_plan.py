"""The plans of the two kernels for large products: their block sizes, and their units."""

import math
from typing import NamedTuple

from ...._core.integers import ceil_div, equal_part, round_up
from ...._jit.kernel import Kernel
from ...common.product import Product
from ...interface import Launch
from .. import kernel
from ..runtime.abi import LINE
from ..runtime.launcher import get_num_threads, launch_of
from .kernel_plan import MR, batch_table, product_operands, shared_params

PANEL_BYTES = 4 * LINE
"""A row of the widest register tile. Blocks are whole numbers of these, so they suit any target."""
K_CHUNK = 16
"""The steps of k between two rounds of prefetching: a cache line of float32."""
DOT_TILE_COLUMNS = 4
"""The columns of `b` that a tile of inner products reads side by side."""
DOT_TILES_MAX_A_BYTES = 384 << 10
"""The kernel of inner products keeps all of `a` in its scratch memory."""

KC = 256
"""The terms in a block. They share a running total, and so many rows of `a` fit the first cache."""
_BLOCK_ROW_BYTES = 3 * PANEL_BYTES
"""A packed block of `KC` such rows stays in the second-level cache, beside its totals."""
_MC = 384
"""Each unit packs its columns anew, which beside so many rows of arithmetic costs a hundredth."""
_UNITS_PER_THREAD = 2
"""More would even out a slow thread, but each starts with a block that nothing has prefetched."""
_DOT_BLOCK_BYTES = 4096
"""A tile of inner products takes so much of each row at a time, which stays in the first cache."""


class BlockedParams(NamedTuple):
    """Strides count bytes."""

    m: int
    n: int
    k: int
    a_row_stride: int
    a_column_stride: int
    """Neither kernel reads it: both need rows of `a` that are contiguous."""
    b_row_stride: int
    b_column_stride: int
    bias_row_stride: int
    """0 if one row of bias serves all."""
    out_width: int
    """The bytes in a result, which tell whether narrow floats are widened."""
    mc: int
    """Rows in a unit."""
    unit_columns: int
    nc: int
    """Columns in a block, of which a unit may have several."""
    kc: int
    totals_stride: int
    """Between two rows of a block's totals, with which the scratch memory starts."""
    batch_ndim: int


class _Blocking(NamedTuple):
    mc: int
    unit_columns: int
    nc: int
    kc: int
    packed_bytes: int


def _unit_columns(p: Product, row_blocks: int, multiple: int) -> int:
    """Cut the columns so that the threads have equal shares, in a few units each."""
    threads = get_num_threads()
    strips = ceil_div(p.n, multiple)
    pieces = ceil_div(threads * _UNITS_PER_THREAD, row_blocks * math.prod(p.batch))

    def longest_share(pieces: int) -> int:
        strips_in_unit = ceil_div(strips, pieces)
        units = row_blocks * math.prod(p.batch) * ceil_div(strips, strips_in_unit)
        return ceil_div(units, threads) * strips_in_unit

    choices = [pieces + more for more in range(threads)]
    return ceil_div(strips, min(choices, key=longest_share)) * multiple


def launch_blocked(p: Product) -> Launch:
    """A product in cache blocks. `a` has contiguous rows, in the dtype that is computed."""
    assert p.a.column_stride == 1
    width = p.dtype._opmath.itemsize
    panel_columns = PANEL_BYTES // width
    mc = equal_part(p.m, _MC, MR)
    unit_columns = _unit_columns(p, ceil_div(p.m, mc), panel_columns)
    nc = equal_part(unit_columns, _BLOCK_ROW_BYTES // width, panel_columns)
    kc = equal_part(p.k, KC, K_CHUNK)
    blocking = _Blocking(mc, unit_columns, nc, kc, packed_bytes=kc * nc * width)
    return _launch(kernel("gemm.blocked", "blocked_gemm", p.dtype._name), p, blocking)


def packed_a_bytes(p: Product) -> int:
    """The room for `a` in the kernel of inner products."""
    return round_up(p.m, MR) * round_up(p.k * p.dtype._opmath.itemsize, LINE)


def launch_dot_tiles(p: Product) -> Launch:
    """A few rows times a matrix with contiguous columns, which is read once as it lies."""
    width = p.dtype._opmath.itemsize
    unit_columns = _unit_columns(p, 1, LINE // width)
    kc = equal_part(p.k, _DOT_BLOCK_BYTES // width, LINE // width)
    mc, nc = round_up(p.m, MR), PANEL_BYTES // width
    blocking = _Blocking(mc, unit_columns, nc, kc, packed_a_bytes(p))
    return _launch(kernel("gemm.dot_tiles", "dot_tiles", p.dtype._name), p, blocking)


def _launch(task: Kernel, p: Product, blocking: _Blocking) -> Launch:
    mc, unit_columns, nc, kc, packed_bytes = blocking
    width = p.dtype.itemsize
    batch = batch_table(p)
    params = BlockedParams(
        **shared_params(p, batch),
        bias_row_stride=p.bias_row_stride * width,
        out_width=p.out.width,
        mc=mc,
        unit_columns=unit_columns,
        nc=nc,
        kc=kc,
        totals_stride=nc * p.dtype._opmath.itemsize,
    )
    return launch_of(
        task,
        product_operands(p, batch),
        params,
        traffic=(p.k + 8) * width // 4 + p.k * width // (2 * p.m),
        scratch=mc * params.totals_stride + packed_bytes,
        units=math.prod(p.batch) * ceil_div(p.m, mc) * ceil_div(p.n, unit_columns),
    )
