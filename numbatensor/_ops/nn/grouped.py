"""Matrix products in groups of uneven sizes, as in a mixture of experts."""

from itertools import pairwise

from ..._core.dtypes import dtype as DType
from ..._dispatch.copying import cast, copy_into
from ..._dispatch.runner import results_of, run
from ..._primitives.gemm import GroupedMatmul, Matmul
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor
from ..declaration import function


@function(namespace="nn.functional")
def grouped_mm(
    mat_a: Tensor,
    mat_b: Tensor,
    *,
    offs: Tensor | None = None,
    bias: Tensor | None = None,
    out_dtype: DType | None = None,
) -> Tensor:
    """A product for each group, of a 3-D operand's matrix or of the part of a 2-D one.

    The parts end at `offs`: in the rows of `mat_a`, the columns of `mat_b`, or if both are 2-D the
    dimension that they share. All groups get the same `bias`. `out_dtype` may ask for float32.
    """
    of = mat_a._type.dtype
    if out_dtype not in (None, of, of._opmath):
        raise RuntimeError(f"grouped_mm(): a product of {of} cannot have the out_dtype {out_dtype}")
    widens = bias is not None or out_dtype is of._opmath
    result = run(GroupedMatmul(widens), mat_a, mat_b, offs)
    if bias is not None:
        rows = 1 if mat_a.ndim < mat_b.ndim else result.shape[-2]
        columns = 1 if mat_b.ndim < mat_a.ndim else result.shape[-1]
        result.add_(cast(bias, result.dtype).expand(rows, columns))
    return cast(result, out_dtype or of)


@decomposes(GroupedMatmul)
def _grouped_matmul(grouped: GroupedMatmul, a: Tensor, b: Tensor, ends: Tensor | None) -> Tensor:
    matmul = Matmul("grouped_mm", grouped.widens)
    if ends is None:
        return run(matmul, a, b)
    (spec,) = results_of(grouped, a, b, ends)
    out = a.new_zeros(spec.shape, dtype=spec.dtype)
    length = a.shape[0] if b.ndim == 3 else b.shape[1] if a.ndim == 3 else b.shape[0]
    for group, part in _parts(ends, length):
        if b.ndim == 3:
            copy_into(out[part], run(matmul, a[part], b[group]))
        elif a.ndim == 3:
            copy_into(out[:, part], run(matmul, a[group], b[:, part]))
        else:
            copy_into(out[group], run(matmul, a[:, part], b[part]))
    return out


def _parts(ends: Tensor, length: int) -> list[tuple[int, slice]]:
    """The number and the slice of each group that is not empty."""
    bounds = [0, *ends.tolist()]
    if bounds != sorted(bounds) or bounds[-1] > length:
        raise RuntimeError(f"grouped_mm(): offs must be sorted, in 0..{length}, got {bounds[1:]}")
    parts = enumerate(pairwise(bounds))
    return [(group, slice(start, stop)) for group, (start, stop) in parts if start < stop]
