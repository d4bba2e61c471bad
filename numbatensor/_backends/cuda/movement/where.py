"""The `where` kernel."""

from typing import Any

from ...._jit.registry import registered
from ..elementwise.elementwise import variants
from ..loops.access import cuda, device, load
from ..loops.offsets import Int, over, thread_loop


@registered(variants("where"))
def where(width: int, mode: str) -> Any:
    """Select by a mask."""
    Shape, Operands, unravel, address = over(mode, 4)

    @device
    def select(index: Any, shape: Any, operands: Any) -> Any:
        dst, mask, if_true, if_false = operands
        position = unravel(index, shape)
        # Loading both sides keeps a warp together, and the loads need not wait for the mask.
        a, b = load(address(if_true, position), width), load(address(if_false, position), width)
        return address(dst, position), a if load(address(mask, position), 1) else b

    sweep = thread_loop(select, width)

    @cuda.jit
    def where(count: Int, shape: Shape, operands: Operands) -> None:
        sweep(cuda.grid(1), cuda.gridsize(1), count, (shape, operands))

    return where
