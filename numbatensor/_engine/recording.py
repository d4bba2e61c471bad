"""What ops call while some thread is inside a compiled function."""

from collections.abc import Sequence
from threading import get_ident

from .._core.dtypes import dtype
from .._core.layout import Layout, check_bytes
from .._kinds import Kind
from .._plan.op import Work
from .._plan.planner import TINY
from .._tensor import Tensor, may_overlap, recorders
from .lowering import Loop
from .recorder import Pending, Recorder, lock, settled
from .values import Value, Window


def wants(operands: Sequence[object], out: Tensor | None = None) -> bool:
    """Whether this thread is recording, and the result may be large enough to gain by waiting.

    A write can wait only if it replaces the whole of a value that is itself waiting.
    """
    if out is not None:
        with lock:
            if type(out) is not Pending or out._memory.recorder is not recorders.get(get_ident()):
                return False
            value = out._memory.value
            return value.stored is None and out._layout is value.layout
    most, last = 1, None
    for operand in operands:
        if isinstance(operand, Tensor) and operand._layout is not last:
            last = operand._layout
            most *= last.numel
    return most > TINY and get_ident() in recorders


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
        value = Value(name, work, args, layout if out is None else out._layout, kind)
        return recorder.add(value, out)


def defer_join(
    name: str, pieces: Sequence[tuple[Tensor, Layout]], layout: Layout, kind: Kind, dim: int
) -> Tensor:
    with lock:
        recorder = _own_recorder()
        args = [recorder.argument(*piece) for piece in pieces]
        return recorder.add(Value(name, None, args, layout, kind, dim))


def as_one_loop(name: str, tensor: Tensor, to: dtype) -> Loop | None:
    """The loop that gives a pending tensor's elements, for a reduction to take as its feed."""
    with lock:
        if type(tensor) is not Pending or tensor._memory.recorder is not recorders.get(get_ident()):
            return None
        recorder, value = tensor._memory.recorder, tensor._memory.value
        if value.stored is not None or not tensor._layout.numel:
            return None
        found = recorder.lowered(Window(value, tensor._layout, tensor._shift), to)
        if value.stored is not None or len(found) > 1 or found[0].box.shape != tensor._layout.shape:
            settled(tensor, f"`{name}` cannot take it in pieces")
            return None
        if recorder.witness:
            recorder.witness(
                None, [found[0]._replace(names=[*found[0].names, name])], "a reduction ends it"
            )
        return found[0]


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
