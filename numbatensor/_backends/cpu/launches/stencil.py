"""Programs for `kernels/stencil.py`, over the output, each window's first element and a divisor."""

from collections.abc import Sequence
from functools import cache

from ...._core.dtypes import dtype
from ...._planner.nest import Nest, words
from ...interface import Launch
from .. import abi
from ..kernels import kernel
from . import routines, walks


@cache
def _walker(of: dtype, join: str, traffic: int) -> walks.Walker:
    routine = routines.single(kernel("stencil", "stencil", of._name, join), (*[of.itemsize] * 3, 1))
    return walks.Walker(abi.RESAMPLING, lambda _: routine, (), of.itemsize, traffic)


def stencil(of: dtype, join: str, nest: Nest, offsets: Sequence[int]) -> Launch:
    launch = _walker(of, join, 8 + (1 << len(offsets).bit_length())).launch(nest)
    settings = words([len(offsets), *[offset * of.itemsize for offset in offsets]])
    return lambda count, out, source, divisor: launch(count, out, source, divisor, settings)
