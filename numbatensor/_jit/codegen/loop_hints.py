"""Loops that tell LLVM how to vectorise them, where its own choice is poor."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .machine import I32
from .scalars import emit_call


@contextmanager
def vector_loop(
    builder: Any, count: Any, lanes: int, together: int, may_unroll: bool = True
) -> Iterator[Any]:
    """Emit a loop over `count` elements, a turn of which takes `together` vectors of `lanes`.

    0 leaves either to LLVM. It prints a remark if it is given lanes and cannot vectorise.
    """
    with cgutils.for_range(builder, count) as loop:
        yield loop.index
        latch = builder.block
    module, hints = builder.module, {"vectorize.width": lanes, "interleave.count": together}
    given = [module.add_metadata([f"llvm.loop.{name}", I32(n)]) for name, n in hints.items() if n]
    if not may_unroll:  # a short loop of a known length would be unrolled before it is vectorised
        given.append(module.add_metadata(["llvm.loop.unroll.disable"]))
    latch.terminator.set_metadata("llvm.loop", _LoopId(module, given))


def keep_rolled(latch: Any) -> None:
    """Forbid LLVM to unroll the loop that this block closes."""
    hint = latch.module.add_metadata(["llvm.loop.unroll.disable"])
    latch.terminator.set_metadata("llvm.loop", _LoopId(latch.module, [hint]))


def for_each(body: Any, lanes: int, together: int = 0) -> Any:
    """`run(count, args)`, which calls `body(k, *args)` for each k below the count."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        values, of = cgutils.unpack_tuple(builder, args[1]), signature.args[1]
        with vector_loop(builder, args[0], lanes, together) as k:
            emit_call(context, builder, body, [k, *values], [types.int64, *of])

    @intrinsic
    def run(_: Any, count: Any, args: Any) -> Any:
        return types.void(types.int64, args), emit

    return run


class _LoopId(ir.MDValue):
    """A loop's metadata must list itself first, which llvmlite's hashing cannot digest."""

    def __init__(self, module: Any, hints: list[Any]) -> None:
        super().__init__(module, hints, str(len(module.metadata)))
        self.operands = (self, *hints)

    __hash__ = object.__hash__
