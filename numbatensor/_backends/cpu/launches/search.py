"""The launch of `kernels/search.py`."""

from functools import cache

from ...._core.dtypes import dtype
from ...interface import Launch
from ..kernels import kernel
from ..runtime.launcher import simple


@cache
def searcher(of: dtype) -> Launch:
    return simple(kernel("search", "search", of._name), traffic=128)
