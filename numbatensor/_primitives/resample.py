"""Weighted sums of neighbours along one dimension, by a table."""

from .._backends.cpu.resize.resample_plan import across
from .._backends.interface import Launch
from .._backends.legacy import Taps
from .._core.layout import Layout
from .._core.tensor_types import TensorType
from .._planner import nest
from .._tensor.types import HOST


def resample(dim: int, table: Taps, ttype: TensorType, layout: Layout, source: Layout) -> Launch:
    """The table has an entry for each index of the result along `dim`."""
    of, after = ttype.dtype, layout.ndim - dim - 1
    if not after and ttype.backend is HOST and (launch := across(of, layout, source, table)):
        return launch
    still = source.strides[:dim] + (0,) + source.strides[dim + 1 :]
    loops = nest.merge(layout.shape, None, layout, still, (table.words,) + (0,) * after)
    return ttype.backend.prepare_resample(of, loops, table.taps, source.strides[dim], table.shift)
