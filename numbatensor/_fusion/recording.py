"""What the dispatcher calls while some thread is inside a compiled function."""

from collections.abc import Sequence
from threading import get_ident
from typing import Any

from .._core.dtypes import dtype
from .._core.layout import Layout, check_bytes
from .._core.tensor_types import TensorType
from .._scalar.op import TypedOp
from .._tensor.tensor import Tensor, may_overlap, recorders, scopes
from .lowering import TOO_WIDE, Loop, bound, loops
from .recorder import Memory, Pending, Recorder, memory_of, settled
from .values import Operands, Value

_MOST_TENSORS_OF_LINES = 8
"""A reduction or a scan may need a larger buffer for each input than an elementwise op does."""
_LEAST_SHARE = 64
"""A small op on so small a part of a pending tensor may be one of thousands, as in a loop."""


def wants(count: int, ttype: TensorType, operands: Sequence[object] = ()) -> bool:
    """Whether this thread is recording, and a result of so many elements gains by waiting.

    A small one does if it would otherwise have a much larger operand stored.
    """
    if count >= ttype.backend.fuse_from:
        payoff = scopes.get(get_ident())
        if payoff is None or not payoff.skips(count):
            return payoff is not None
    recorder = recorders.get(get_ident()) if recorders else None
    if recorder is None or count <= 1:
        return False
    for memory in filter(None, map(_own_memory, operands)):
        if memory.value.stored is None and count * _LEAST_SHARE >= memory.value.layout.numel:
            return True
    return bool(recorder.any_size)


def may_want(operands: Sequence[object]) -> bool:
    """`wants`, for the most that the operands could broadcast to. That is quick to find."""
    most, last = 1, None
    for operand in operands:
        if type(operand) is Pending:
            return True
        if isinstance(operand, Tensor) and (last is None or operand._layout is not last._layout):
            last = operand
            most *= operand._layout.numel
    return last is not None and wants(most, last._type)


def _own_memory(tensor: Any) -> Memory | None:
    """That of a tensor which is pending in this thread's call."""
    memory = memory_of(tensor) if type(tensor) is Pending else None
    return memory if memory and memory.recorder is recorders.get(get_ident()) else None


def may_replace(out: Any) -> bool:
    """A write can wait only if it replaces the whole of a value that is itself waiting."""
    memory = _own_memory(out)
    return memory is not None and memory.value.stored is None and out._layout is memory.value.layout


def _own_recorder() -> Recorder:
    thread = get_ident()
    recorder: Recorder | None = recorders.get(thread)
    if recorder is None:
        recorder = recorders[thread] = Recorder()
    return recorder


def defer(
    name: str, typed: TypedOp, operands: Sequence[Tensor | bytes], layout: Layout, ttype: TensorType
) -> Tensor:
    check_bytes(layout.numel * ttype.width)
    recorder = _own_recorder()
    value = Value(name, typed, recorder.arguments(operands), layout, ttype)
    with recorder.lock:
        return recorder.add(value)


def replace(name: str, typed: TypedOp, operands: Sequence[Tensor | bytes], out: Tensor) -> bool:
    """Defer a write, unless `out` has been computed since `may_replace` was asked."""
    recorder = _own_recorder()
    value = Value(name, typed, recorder.arguments(operands), out._layout, out._type)
    with recorder.lock:
        if possible := may_replace(out):
            recorder.add(value, out)
        return possible


def defer_join(
    name: str, pieces: Sequence[tuple[Tensor, Layout]], layout: Layout, ttype: TensorType, dim: int
) -> Tensor:
    recorder = _own_recorder()
    args = [recorder.argument(*piece) for piece in pieces]
    with recorder.lock:
        return recorder.add(Value(name, None, args, layout, ttype, dim))


def as_one_loop(
    name: str, tensor: Any, to: dtype, written: int = 0
) -> tuple[Loop, Operands] | None:
    """The loop that gives a pending tensor's elements, for a reduction or a copy to run."""
    memory = _own_memory(tensor)
    if memory is None or not tensor._layout.numel:
        return None
    recorder = memory.recorder
    with recorder.lock:
        if type(tensor) is not Pending:
            return None
        # The program may want the values again, and storing is cheap beside computing these twice.
        slow = [
            each.typed.op for each in memory.value.chain() if each.typed and each.typed.op.is_long
        ]
        if not written and (recorder.reuses or len(slow) > 1 or any(op.calls for op in slow)):
            settled(tensor, "computing it again would cost more than storing it")
            return None
        found, operands = recorder.lowered(memory.value, loops, tensor._layout, tensor._shift, to)
        if len(found) != 1 or found[0].box.shape != tensor._layout.shape:
            settled(tensor, f"`{name}` cannot take it in pieces")
            return None
        (loop,) = found
        if sum([any(each.strides) for each in loop.layouts]) > _MOST_TENSORS_OF_LINES:
            settled(tensor, TOO_WIDE)
            return None
        recorder.has_fused = True
        if recorder.witness:
            names = *loop.names, name
            recorder.witness(names, loop.box.shape, found, written, f"`{name}` takes its values")
        return loop, bound(loop.reads, operands)


def before_write(target: Tensor) -> None:
    """Compute whatever was to be made from this memory as it is now.

    The search takes no lock, so a write waits only for the kernels that read its target.
    """
    settled(target, "it is written to, or its memory is handed out")
    for recorder in recorders.copy().values():
        for tensor in recorder.waiting():
            memory = memory_of(tensor)
            if memory and any(may_overlap(target, each) for each in memory.value.reads()):
                settled(tensor, "one of its inputs is about to be written to")
