"""Which route a matrix product takes, and the implementations of the family's primitives."""

import math
from collections.abc import Callable
from enum import Enum, auto

import numpy as np

from ...._core import dtypes
from ...._core.integers import ceil_div
from ...._primitives.gemm import BiasedMatmul, EuclideanDistances, InnerProducts, Matmul
from ...._primitives.spec import Spec
from ...common.product import Matrix, Product, as_matrices, as_vectors, describe_matmul
from ...interface import Launch
from ...registry import Staged
from .. import implements
from ..runtime import memory
from .blas_plan import in_blas_layout, launch_blas
from .blocked_plan import DOT_TILES_MAX_A_BYTES, launch_blocked, launch_dot_tiles, packed_a_bytes
from .kernel_plan import (
    dots_table,
    launch_distances,
    launch_dot,
    launch_gemm,
    launch_gemv,
    launch_short_dots,
)

SHORT_DOTS_MAX_K = 224
"""Up to this length, adding up a vector's lanes is much of the time that an inner product takes."""
SHORT_DOTS_MIN_COUNT = 6
"""The kernel computes a whole vector of results at once, so fewer would waste most of it."""
GEMV_MAX_VECTORS = 4
"""With more vectors, arithmetic and not memory sets the speed."""
GEMV_MIN_SIDE = 32
"""A shorter side of the matrix leaves nothing to vectorise."""
GEMV_MAX_K = 1 << 15
"""GEMV keeps running totals, which would lose accuracy over more terms."""
WIDEN_ABOVE_MNK = 4096
"""Up to this many multiplications of 16-bit floats take GEMV less time than a cast would."""
GEMM_MAX_K = 4096
"""GEMM packs the whole of k at once, and a longer panel would not fit its scratch memory."""
SPLIT_K_MAX_SIDE = 64
"""If neither m nor n exceeds this, threads have too few tiles to share, so they share k."""
SPLIT_K_PIECE = 512
"""The terms in each partial product. A product that suits GEMV has `GEMM_MAX_K` instead."""
DOT_TILES_MAX_M = 64
"""With more rows, packing `b` costs less than adding up the lanes of every inner product."""
DOT_TILES_MIN_K = 128
"""Adding up the lanes would take longer than a shorter inner product."""
BLOCKED_MIN_SIDE = 32
"""With a shorter n or k, most of a block would be edges."""
BLOCKED_ABOVE_NK = 1 << 14
"""A smaller `b` is one block, which the kernel for small products takes with less ado."""
DISTANCES_MIN_N = 4
"""With fewer points on the right, most of each vector would be idle."""

_KERNEL_DTYPES = dtypes.float32, dtypes.float64
_ONES = {of: np.ones(1, of._numpy) for of in _KERNEL_DTYPES}


class Route(Enum):
    SHORT_DOTS = auto()
    """Many inner products of short vectors, a vector of them at a time."""
    DOT = auto()
    """One inner product."""
    GEMV = auto()
    """A few vectors times a matrix, which is read once and never copied."""
    WIDEN = auto()
    """Cast narrow floats to float32, and choose again."""
    SPLIT_K = auto()
    """A batch of partial products over pieces of k, and then their sum."""
    DOT_TILES = auto()
    """A few rows times contiguous columns, which are read once and never copied."""
    BLOCKED = auto()
    """Register tiles within cache blocks."""
    GEMM = auto()
    """Register tiles, for small or narrow matrices and batches of them."""
    BLAS = auto()
    """`np.matmul`: for integers and complex numbers, a k of 0, and a long k with a short side."""


def select_route(p: Product) -> Route:
    """The one place where a product's route is chosen."""
    m, n, k = p.m, p.n, p.k
    short_side, long_side = (m, n) if m < n else (n, m)
    if k and p.dtype in dtypes.FLOATS:
        if short_side == 1 and _suits_short_dots(p):
            return Route.SHORT_DOTS
        if long_side == 1 == math.prod(p.batch) and p.is_contiguous_in_k:
            return Route.DOT
        # For one row GEMV is ahead, since it reads four distant streams.
        if (m > 1 or p.dtype._is_narrow) and _suits_dot_tiles(p):
            return Route.DOT_TILES
        if _suits_gemv(p, short_side, long_side):
            return Route.GEMV
        if _is_large(p) and min(n, k) >= BLOCKED_MIN_SIDE and m > GEMV_MAX_VECTORS:
            return Route.BLOCKED
    if p.dtype._opmath is not p.dtype:
        return Route.WIDEN
    if not k or p.dtype not in _KERNEL_DTYPES:
        return Route.BLAS
    # BLAS would keep one running total for each result of a thin product, and lose digits.
    if k > GEMM_MAX_K and (long_side <= SPLIT_K_MAX_SIDE or short_side <= GEMV_MAX_VECTORS):
        return Route.SPLIT_K
    return Route.BLAS if k > GEMM_MAX_K else Route.GEMM


def _is_large(p: Product) -> bool:
    """Whether `b` is worth cutting into blocks, and threads can share the result."""
    is_mostly_k = p.k > GEMM_MAX_K and max(p.m, p.n) <= SPLIT_K_MAX_SIDE
    return p.n * p.k > BLOCKED_ABOVE_NK and not is_mostly_k


def _suits_dot_tiles(p: Product) -> bool:
    has_few_rows = p.m <= DOT_TILES_MAX_M and p.k >= DOT_TILES_MIN_K and p.is_contiguous_in_k
    return has_few_rows and _is_large(p) and packed_a_bytes(p) <= DOT_TILES_MAX_A_BYTES


def _suits_short_dots(p: Product) -> bool:
    is_short = 1 < p.k <= SHORT_DOTS_MAX_K and p.is_contiguous_in_k
    return is_short and p.dtype in _KERNEL_DTYPES and dots_table(p)[0] >= SHORT_DOTS_MIN_COUNT


def _suits_gemv(p: Product, vectors: int, outputs: int) -> bool:
    """Whether GEMV should multiply so many vectors by a matrix that gives each so many outputs."""
    is_contiguous_in_outputs = (p.a.row_stride if p.m > p.n else p.b.column_stride) == 1
    if not (p.is_contiguous_in_k or is_contiguous_in_outputs):
        return False
    if p.dtype._is_narrow and math.prod(p.batch) * p.m * p.n * p.k <= WIDEN_ABOVE_MNK:
        return True
    if vectors > GEMV_MAX_VECTORS or not GEMV_MIN_SIDE <= p.k <= GEMV_MAX_K:
        return False
    if p.is_contiguous_in_k:
        return True
    return outputs >= GEMV_MIN_SIDE and (p.k <= GEMM_MAX_K or outputs > SPLIT_K_MAX_SIDE)


def _launch_split_k(p: Product) -> Launch:
    """Multiply each piece of k into a partial result, and sum those by a product with ones.

    All the pieces but the last, which may be shorter, are one more dimension of the batch.
    """
    streams = p.is_contiguous_in_k and min(p.m, p.n) <= GEMV_MAX_VECTORS
    piece = GEMM_MAX_K if streams else SPLIT_K_PIECE
    whole_pieces = ceil_div(p.k, piece) - 1
    a_piece_stride = piece * p.a.column_stride
    b_piece_stride = piece * p.b.row_stride
    outputs = math.prod(p.batch) * p.m * p.n
    width = p.dtype.itemsize

    pieces = p._replace(
        batch=(whole_pieces, *p.batch),
        k=piece,
        a=p.a._replace(batch_strides=(a_piece_stride, *p.a.batch_strides)),
        b=p.b._replace(batch_strides=(b_piece_stride, *p.b.batch_strides)),
    )
    multiply_pieces = _launch_part(pieces)
    multiply_last = _launch_part(p._replace(k=p.k - whole_pieces * piece))
    ones = Matrix(p.a.spec, (), row_stride=1, column_stride=0)
    rows = Matrix(p.b.spec, (), row_stride=outputs, column_stride=1)
    add_up = _launch_part(p._replace(batch=(), m=1, n=outputs, k=whole_pieces + 1, a=ones, b=rows))
    one = _ONES[p.dtype].ctypes.data

    def launch(count: int, out: int, a: int, b: int) -> object:
        storage = memory.allocate((whole_pieces + 1) * outputs * width)
        partials = storage.address
        multiply_pieces(whole_pieces * outputs, partials, a, b)
        last_partial = partials + whole_pieces * outputs * width
        last_a = a + whole_pieces * a_piece_stride * width
        last_b = b + whole_pieces * b_piece_stride * width
        multiply_last(outputs, last_partial, last_a, last_b)
        return add_up(outputs, out, one, partials)

    return launch


_LAUNCHERS: dict[Route, Callable[[Product], Launch]] = {
    Route.SHORT_DOTS: launch_short_dots,
    Route.DOT: launch_dot,
    Route.GEMV: launch_gemv,
    Route.SPLIT_K: _launch_split_k,
    Route.DOT_TILES: launch_dot_tiles,
    Route.BLOCKED: launch_blocked,
    Route.GEMM: launch_gemm,
    Route.BLAS: launch_blas,
}
"""`WIDEN` has none: it changes the operands, and leads to one of these."""
_ADD_ROWS_OF_BIAS = Route.GEMV, Route.DOT_TILES, Route.BLOCKED, Route.GEMM


def _launch_part(p: Product) -> Launch:
    """A part of a split product. Its operands cannot be staged, so they are read as they lie."""
    route = select_route(p)
    if route is Route.BLOCKED and p.a.column_stride != 1:
        route = Route.GEMM
    return _LAUNCHERS[route](p)


def _adds_bias(route: Route, p: Product, bias: Spec) -> bool:
    """Whether a route's kernel can add this bias as it stores its results."""
    if not (bias.layout.is_contiguous and bias.shape == p.out.shape[-bias.ndim :]):
        return False
    if bias.numel == p.out.numel:
        return route is Route.SHORT_DOTS or route in _ADD_ROWS_OF_BIAS
    return bias.shape == (p.n,) and route in _ADD_ROWS_OF_BIAS


@implements(BiasedMatmul)
@implements(Matmul)
def plan_matmul(
    matmul: Matmul | BiasedMatmul, out: Spec, a: Spec, b: Spec, bias: Spec | None = None
) -> Launch | Staged | None:
    """This accepts every product. It declines only a bias that the route cannot add."""
    p = describe_matmul(out, a, b, bias)
    route = select_route(p)
    if route is Route.WIDEN:
        of = p.dtype._opmath
        bias = bias and bias.cast(of)
        p = describe_matmul(out.cast(of), a.cast(of), b.cast(of), bias)
        route = select_route(p)
    if bias and not _adds_bias(route, p, bias):
        return None
    if route is Route.BLAS:
        suitable = in_blas_layout(p.a, p.m, p.k), in_blas_layout(p.b, p.k, p.n)
        p = describe_matmul(p.out, *suitable, None)
    if route is Route.BLOCKED:
        rows = p.a.spec.cast(p.dtype._opmath)  # which may reorder dimensions that overlap
        rows = rows if rows.strides[-1] == 1 else rows.contiguous()
        p = describe_matmul(p.out, rows, p.b.spec, bias)
    launch = _LAUNCHERS[route](p)
    if p.out is out and p.a.spec is a and p.b.spec is b:
        return launch
    return Staged(launch, (p.out, p.a.spec, p.b.spec, bias))


@implements(InnerProducts)
def plan_inner_products(inner: InnerProducts, out: Spec, a: Spec, b: Spec) -> Launch | None:
    """Each pair of vectors is a product of 1 x k by k x 1."""
    if a.shape[-1] != b.shape[-1]:
        return None
    batch = out.shape[:-1] if inner.keepdim else out.shape
    row, column = as_vectors(a, batch), as_vectors(b, batch).transpose()
    p = Product(a.dtype, batch, m=1, n=1, k=a.shape[-1], out=out, a=row, b=column)
    return launch_short_dots(p) if _suits_short_dots(p) else None


@implements(EuclideanDistances)
def plan_distances(_: EuclideanDistances, out: Spec, a: Spec, b: Spec) -> Launch | None:
    """GEMM on `a` and `b.T`, with squared differences in place of products."""
    batch = out.shape[:-2]
    m, n = out.shape[-2:]
    k = a.shape[-1]
    if a.dtype is not dtypes.float32 or n < DISTANCES_MIN_N or not 0 < k <= GEMM_MAX_K:
        return None
    rows, columns = as_matrices(a, batch), as_matrices(b, batch).transpose()
    return launch_distances(Product(a.dtype, batch, m=m, n=n, k=k, out=out, a=rows, b=columns))
