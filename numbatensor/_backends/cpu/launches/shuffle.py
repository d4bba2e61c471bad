"""The launch of `kernels/shuffle.py`."""

import numpy as np

from ...interface import Array
from ..kernels import kernel
from ..runtime.launcher import simple


def shuffled(count: int, distances: Array) -> Array:
    """A range in which each element but the last was swapped, in turn, with one so far ahead."""
    order, ahead = np.arange(count, dtype=np.int64), np.ascontiguousarray(distances, np.int64)
    # With no traffic it stays on one thread, as it must.
    launch = simple(kernel("shuffle", "shuffle"), traffic=0)
    launch(len(ahead), order.ctypes.data, ahead.ctypes.data)
    return order
