"""The launch of `kernels/pooling.py`."""

from collections.abc import Sequence

from ...._core.dtypes import dtype
from ...._core.layout import Layout
from ...interface import Launch
from ...windows import Slide
from .. import kernel
from ..runtime.context import Context


def pool(
    gpu: Context, of: dtype, join: str, slides: Sequence[Slide], layout: Layout, source: Layout
) -> Launch:
    """See `Backend.prepare_pool`."""
    chosen = kernel("pool.pooling", "pool", of._name, join)
    shape = (*layout.shape[::-1], 1)
    steps = [
        (*[stride * width * (size > 1) for size, stride in zip(each.shape, each.strides)][::-1], 0)
        for each, width in ((layout, of.itemsize), (source, of.itemsize), (layout, 8))
    ]

    def launch(count: int, *addresses: int) -> int:
        operands = tuple([(address, *own) for address, own in zip(addresses, steps)])
        gpu.run(chosen, count, count, shape, operands, *map(tuple, slides))
        return addresses[0]

    return launch
