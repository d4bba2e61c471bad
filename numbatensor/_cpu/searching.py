"""The launch of `kernels/search.py`."""

from functools import cache

from .._core.dtypes import dtype
from .._plan.backend import Launch
from .runtime import Program, address


@cache
def searcher(of: dtype) -> Launch:
    return Program(address("search", "search", of._name), (), traffic=128).completed()
