"""Scatter. The first dimension is the indexed one, and the indices have been checked."""

from itertools import product
from typing import Any

from ...._core import dtypes
from ...._jit.codegen.scalars import compilable
from ...._jit.registry import registered
from ...._scalar.op import OPS
from ...._scalar.rules import Signature
from ..loops.access import cuda, device, load, store
from ..loops.offsets import Int, over, thread_loop
from ..loops.sweeps import NARROW


@registered(lambda wanted: product(wanted.widths(), [NARROW]), ops=["scatter"])
def scatter(width: int, mode: str) -> Any:
    """Overwrite elements. Of several for one place, any may stay."""
    Shape, Operands, unravel, address = over(mode, 3)

    @device
    def fetch(index: Any, shape: Any, operands: Any, stride: Any) -> Any:
        dst, src, indices = operands
        position = unravel(index, shape)
        place = address(dst, position) + load(address(indices, position), 8) * stride
        return place, load(address(src, position), width)

    sweep = thread_loop(fetch, width)

    @cuda.jit
    def scatter(count: Int, shape: Shape, operands: Operands, stride: Int) -> None:
        sweep(cuda.grid(1), cuda.gridsize(1), count, (shape, operands, stride))

    return scatter


@registered(lambda wanted: product(["add"], wanted.summed(), [NARROW]), ops=["scatter"])
def scatter_with(op: str, element: str, mode: str) -> Any:
    """Combine elements with those already there. One thread takes all that can meet, in order."""
    of = dtypes.BY_NAME[element]
    function = compilable(OPS[op].function_for(Signature(of, (of, of))))
    Shape, Operands, unravel, address = over(mode, 3)

    @cuda.jit
    def scatter_with(count: Int, shape: Shape, operands: Operands, stride: Int) -> None:
        dst, src, indices = operands
        first = cuda.grid(1) * shape[0]
        while first < count:
            for index in range(first, first + shape[0]):
                position = unravel(index, shape)
                place = address(dst, position) + load(address(indices, position), 8) * stride
                value = function(load(place, element), load(address(src, position), element))
                store(place, element, value)
            first += cuda.gridsize(1) * shape[0]

    return scatter_with
