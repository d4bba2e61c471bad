"""The launch of `kernels/search.py`."""

from functools import cache

from ...._core.dtypes import dtype
from ...interface import Launch
from ..runtime.launcher import Program, address


@cache
def searcher(of: dtype) -> Launch:
    return Program(address("search", "search", of._name), (), traffic=128).completed()
