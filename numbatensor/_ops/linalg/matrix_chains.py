"""Products of several matrices, in the order that takes the fewest multiplications."""

from collections.abc import Sequence
from itertools import pairwise

from ..._core import caches
from ..._dispatch.runner import run
from ..._primitives.gemm import Matmul
from ..._tensor.tensor import Tensor, check_tensor
from ..declaration import function
from .products import check_ranks

Cuts = dict[tuple[int, int], tuple[int, int]]
"""For each part of a chain, the fewest multiplications, and where to cut it for those."""

_MULTI_DOT = Matmul("multi_dot")


@function(namespace="linalg", out="copy")
def multi_dot(tensors: Sequence[Tensor]) -> Tensor:
    """The product of a chain of matrices, in the cheapest order. The ends may be vectors."""
    if len(tensors) < 2:
        raise RuntimeError(f"multi_dot(): expected at least 2 tensors, got {len(tensors)}")
    first, *middle, last = (check_tensor(each, "multi_dot", "tensors") for each in tensors)
    chain = [first[None] if first.ndim == 1 else first, *middle]
    chain.append(last[:, None] if last.ndim == 1 else last)
    for a, b in pairwise(chain):
        check_ranks("multi_dot", a, b, 2, 2)
    cuts = _cheapest_cuts(*[each._layout.shape[0] for each in chain], chain[-1]._layout.shape[1])
    result = _multiply_chain(chain, cuts, 0, len(chain))
    return result.view(first._layout.shape[:-1] + last._layout.shape[1:])


@function(out="copy")
def chain_matmul(*matrices: Tensor) -> Tensor:
    """`linalg.multi_dot`, for one matrix or more."""
    shapes = [check_tensor(each, "chain_matmul", "matrices").shape for each in matrices]
    if {*map(len, shapes)} != {2}:
        raise RuntimeError(f"chain_matmul(): expected one matrix or more, got the shapes {shapes}")
    return multi_dot(matrices) if len(matrices) > 1 else matrices[0].clone()


@caches.tables
def _cheapest_cuts(*sizes: int) -> Cuts:
    """Plan a chain of matrices with these sides, by dynamic programming."""
    best = {(start, start + 1): (0, 0) for start in range(len(sizes) - 1)}
    for length in range(2, len(sizes)):
        for start, stop in enumerate(range(length, len(sizes))):
            ends = sizes[start] * sizes[stop]
            best[start, stop] = min(
                (best[start, cut][0] + best[cut, stop][0] + ends * sizes[cut], cut)
                for cut in range(start + 1, stop)
            )
    return best


def _multiply_chain(chain: list[Tensor], cuts: Cuts, start: int, stop: int) -> Tensor:
    if not (cut := cuts[start, stop][1]):
        return chain[start]
    left = _multiply_chain(chain, cuts, start, cut)
    right = _multiply_chain(chain, cuts, cut, stop)
    return run(_MULTI_DOT, left, right)
