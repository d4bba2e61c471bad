"""What ops call while some thread is inside a compiled function."""

from collections.abc import Sequence
from threading import get_ident
from typing import Any

from ..._core.dtypes import dtype
from ..._core.layout import Layout, check_bytes
from ..._kinds import Kind
from ..._plan.op import Work
from ..._tensor import Tensor, may_overlap, recorders
from .lowering import Loop, bound
from .recorder import Pending, Recorder, lock, settled
from .values import Operands, Value, Window


def wants(count: int, kind: Kind) -> bool:
    """Whether this thread is recording, and a result of so many elements gains by waiting."""
    if count >= kind.backend.fuse_from:
        return get_ident() in recorders
    recorder = recorders.get(get_ident())
    return recorder is not None and recorder.any_size and count > 1


def may_want(operands: Sequence[object]) -> bool:
    """`wants`, for the most that the operands could broadcast to. That is quick to find."""
    most, last = 1, None
    for operand in operands:
        if isinstance(operand, Tensor) and (last is None or operand._layout is not last._layout):
            last = operand
            most *= operand._layout.numel
    return last is not None and wants(most, last._kind)


def may_replace(out: Any) -> bool:
    """A write can wait only if it replaces the whole of a value that is itself waiting."""
    if type(out) is not Pending:
        return False
    with lock:
        if type(out) is not Pending or out._memory.recorder is not recorders.get(get_ident()):
            return False
        value = out._memory.value
        return value.stored is None and out._layout is value.layout


def _own_recorder() -> Recorder:
    recorder: Recorder = recorders[get_ident()] or Recorder()
    recorders[get_ident()] = recorder
    return recorder


def defer(
    name: str,
    work: Work,
    operands: Sequence[Tensor | bytes],
    layout: Layout,
    kind: Kind,
    out: Tensor | None = None,
) -> Tensor:
    check_bytes(layout.numel * kind.width)
    with lock:
        recorder = _own_recorder()
        args = [each if isinstance(each, bytes) else recorder.argument(each) for each in operands]
        return recorder.add(Value(name, work, args, layout, kind), out)


def replace(name: str, work: Work, operands: Sequence[Tensor | bytes], out: Tensor) -> bool:
    """Defer a write, unless `out` has been computed since `may_replace` was asked."""
    with lock:
        if possible := may_replace(out):
            defer(name, work, operands, out._layout, out._kind, out)
        return possible


def defer_join(
    name: str, pieces: Sequence[tuple[Tensor, Layout]], layout: Layout, kind: Kind, dim: int
) -> Tensor:
    with lock:
        recorder = _own_recorder()
        args = [recorder.argument(*piece) for piece in pieces]
        return recorder.add(Value(name, None, args, layout, kind, dim))


def as_one_loop(
    name: str, tensor: Any, to: dtype, written: int = 0
) -> tuple[Loop, Operands] | None:
    """The loop that gives a pending tensor's elements, for a reduction or a copy to run."""
    if type(tensor) is not Pending or not tensor._layout.numel:
        return None
    with lock:
        if type(tensor) is not Pending or tensor._memory.recorder is not recorders.get(get_ident()):
            return None
        recorder, value = _own_recorder(), tensor._memory.value
        found, _, operands = recorder.lowered(Window(value, tensor._layout, tensor._shift), to)
        if len(found) != 1 or found[0].box.shape != tensor._layout.shape:
            settled(tensor, f"`{name}` cannot take it in pieces")
            return None
        (loop,) = found
        if recorder.witness:
            names = *loop.names, name
            recorder.witness(names, loop.box.shape, found, written, f"`{name}` takes its values")
        return loop, bound(loop.reads, operands)


def before_write(target: Tensor) -> None:
    """Compute whatever was to be made from this memory as it is now."""
    with lock:
        settled(target, "it is written to, or its memory is handed out")
        for recorder in [*recorders.values()]:
            for tensor in recorder.waiting() if recorder else ():
                value = tensor._memory.value if type(tensor) is Pending else None
                if value and any(may_overlap(target, each) for each in value.reads()):
                    settled(tensor, "one of its inputs is about to be written to")


def finish() -> None:
    """End this thread's recording. Nothing that the program can still reach stays pending."""
    try:
        with lock:
            for tensor in recorders[get_ident()].waiting():
                settled(tensor, "it outlives the call")
    finally:
        del recorders[get_ident()]
