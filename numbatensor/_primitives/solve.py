"""Small linear systems, inverses and determinants, on the CPU."""

from .._backends.interface import Launch
from .._core import dtypes
from .._core.broadcasting import broadcast_strides
from .._core.layout import Layout, row_major
from .._tensor.types import HOST, TensorType


def solve(ttype: TensorType, a: Layout, b: Layout | None) -> tuple[Launch | None, Layout]:
    """Without `b`, the determinants. There is a launch only for valid operands that suit it."""
    from .._backends.cpu.launches.elimination import systems  # most programs never need it

    right = b or a
    is_real = ttype.backend is HOST and ttype.dtype in (dtypes.float32, dtypes.float64)
    if not (is_real and a.ndim > 1 < right.ndim and a.numel and right.numel):
        return None, a
    batch, order, sides = max(a.shape[:-2], right.shape[:-2], key=len), a.shape[-1], right.shape[-1]
    if {a.shape[:-2], right.shape[:-2]} - {batch, ()} or not order == a.shape[-2] == right.shape[
        -2
    ]:
        return None, a
    strides = [broadcast_strides(each, batch + each.shape[-2:]) for each in (a, right)]
    launch = systems(ttype.dtype, batch, order, sides if b else 0, *strides)
    return launch, row_major((*batch, order, sides) if b else batch)
