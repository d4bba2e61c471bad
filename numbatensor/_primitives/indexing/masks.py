"""Compaction: find, pick or replace the elements at which a contiguous bool mask is true.

The size of a result depends on the mask's values, so an op counts them first, with `CountTrue`. The
other primitives take those `counts`, which tell a thread where its part starts. All are for
`run_flat`, and fail if the mask has changed since it was counted.
"""

from typing import NamedTuple

STRETCH = 1 << 14
"""The most elements of a mask that one count covers."""


class CountTrue(NamedTuple):
    """`(mask, counts)`. It fills a bytearray with an int64 for each stretch of the mask.

    The caller leaves room for stretches of `STRETCH`. A device that wants shorter ones adds more.
    """


class FindTrue(NamedTuple):
    """`(mask, counts, out)`: the positions of the true elements."""


class SelectTrue(NamedTuple):
    """`(mask, counts, out, source)`: the source's elements at the true places."""


class UnravelTrue(NamedTuple):
    """`(mask, counts, out, shape, ndim)`: the true elements' indices, a column for each dimension.

    The mask is no longer than `STRETCH`, and `shape` is a table of its sizes.
    """


class ReplaceTrue(NamedTuple):
    """`(mask, counts, out, input, source)`: a copy, with the source in the true places."""
