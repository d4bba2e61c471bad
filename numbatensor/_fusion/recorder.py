"""One compiled call's record: the values that wait, and their computation when they are needed."""

import os
import threading
import weakref
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from .._backends.cpu.runtime.launcher import get_num_threads
from .._core.arguments import Ints
from .._core.layout import Layout
from .._core.native import allocator
from .._tensor.overrides import PLAIN, PLAIN_OPERANDS, transparent
from .._tensor.tensor import Tensor, allocate, assemble, byte_range, recorders, scopes
from .banding import launches
from .lowering import MOST_COST, TOO_LONG, Loop, MustStore, bound, loops
from .values import LONG_OP_COST, Argument, Operands, Value, Window, copy_of_span

_MOST_WAITING = 64
"""Every write searches the pending tensors. At twice so many, all but so many are computed."""
_SHARED = "another library can write to its input"

_new = tuple.__new__
"""It makes a named tuple from all its fields, at half the cost of calling the class."""

Lowered = TypeVar("Lowered")
Witness = Callable[[Sequence[str], Ints, list[Loop], int, str], None]
"""It is told of each kernel: its ops, shape and loops, the bytes that it writes, and why it ran."""


class Memory:
    """What a pending tensor and its views share. A write in place gives it another value."""

    __slots__ = ("recorder", "value")

    def __init__(self, recorder: "Recorder", value: Value) -> None:
        self.recorder, self.value = recorder, value


class Pending(Tensor):
    """A tensor without memory yet. Whatever asks for that gets it, and leaves a plain Tensor."""

    __slots__ = ()
    __torch_function__ = transparent
    # The same two slots under other names, until they are needed for their own purpose.
    _memory: Memory = vars(Tensor)["_storage"]
    _shift: int = vars(Tensor)["_address"]

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        """For `type(x)(...)`."""
        return Tensor(*args, **kwargs)

    @staticmethod
    def _defer_view(base: Any, layout: Layout, shift: int) -> Tensor | None:
        if memory := memory_of(base):
            with memory.recorder.lock:
                if type(base) is Pending:
                    return memory.recorder.pending(memory, layout, base._shift + shift)
        return None


_storage_slot = vars(Tensor)["_storage"].__get__


def memory_of(tensor: Tensor) -> Memory | None:
    """A pending tensor's memory, read in one step: another thread may be settling it."""
    held = _storage_slot(tensor)
    return held if type(held) is Memory else None


def settled(tensor: Any, reason: str = "") -> Tensor:
    """The same tensor, with its memory."""
    if memory := memory_of(tensor):
        with memory.recorder.lock:
            if type(tensor) is Pending:
                stored = memory.recorder.compute(memory.value, reason)
                tensor._shift = stored._address + tensor._shift * stored._type.width
                tensor._memory = stored._storage  # type: ignore[assignment]
                tensor.__class__ = Tensor
    elif type(tensor) is Pending:  # another thread has only this left to do
        tensor.__class__ = Tensor
    return tensor


def _settling_field(name: str) -> Any:
    return property(
        lambda self: getattr(settled(self), name),
        lambda self, value: setattr(settled(self), name, value),
    )


def _settling_method(name: str) -> Any:
    return lambda self, *args: getattr(settled(self), name)(*args)


for _name in ("_address", "_storage"):
    setattr(Pending, _name, _settling_field(_name))
for _name in ("__repr__", "__reduce_ex__", "__copy__", "__deepcopy__"):  # they show the class
    setattr(Pending, _name, _settling_method(_name))
Pending.__name__ = Pending.__qualname__ = "Tensor"
Pending.__module__ = "numbatensor"
_blank = allocator(Pending)
PLAIN_OPERANDS.add(Pending)  # so that no op asks it for a `__torch_function__`
PLAIN.add(Pending)


class Recorder:
    """Any thread can come to need a pending tensor, so whatever changes the record holds `lock`."""

    def __init__(self, witness: Witness | None = None, any_size: bool = False) -> None:
        self.witness, self.any_size = witness, any_size
        self.thread, self.lock = threading.get_ident(), threading.RLock()
        self._tensors: list[weakref.ref[Any]] = []
        self.reuses = False
        """The program has come back to values that were computed without being stored."""
        self.has_fused = False
        """Some kernel has done the work of several ops."""
        self.largest = 0
        """The most elements in any value."""

    def waiting(self) -> list[Pending]:
        """The pending tensors that the program still holds, oldest first."""
        return [tensor for each in self._tensors if type(tensor := each()) is Pending]

    def finish(self) -> None:
        """Compute all that the program can still reach, and as much as fits if memory runs out."""
        failure = None
        for tensor in self.waiting():
            try:
                settled(tensor, "it outlives the call")
            except MemoryError as error:
                failure = error
        if failure:
            raise failure

    def pending(self, memory: Memory, layout: Layout, shift: int) -> Tensor:
        if len(self._tensors) >= 2 * _MOST_WAITING:
            for oldest in self.waiting()[:-_MOST_WAITING]:
                settled(oldest, "too many other tensors were waiting")
            self._tensors = list(map(weakref.ref, self.waiting()))
        tensor = _blank()
        tensor._memory, tensor._shift = memory, shift
        tensor._layout, tensor._type, tensor._base = layout, memory.value.ttype, None
        self._tensors.append(weakref.ref(tensor))
        return tensor

    def argument(self, tensor: Tensor, layout: Layout) -> Argument:
        """What a tensor holds now, whatever is done to it later, in this layout.

        Call it without the lock, since it may need another recorder's.
        """
        if type(tensor) is Pending:
            with self.lock:
                memory = _storage_slot(tensor)
                if type(memory) is Memory and memory.recorder is self:
                    return _new(Window, (memory.value, layout, tensor._shift))
            settled(tensor)
        return assemble(tensor._storage, tensor._address, layout, tensor._type)

    def arguments(self, operands: Sequence[Tensor | bytes]) -> list[Argument]:
        return [x if isinstance(x, bytes) else self.argument(x, x._layout) for x in operands]

    def add(self, value: Value, out: Tensor | None = None) -> Tensor:
        """A tensor for the value; or `out`, which is the whole of some pending memory."""
        while value.most_cost > MOST_COST:
            value.most_cost = sum([each.cost for each in value.chain()])
            if value.most_cost > MOST_COST:
                waits_for = [arg.value for arg in value.args if isinstance(arg, Window)]
                longest = max(waits_for, key=lambda each: len(each.chain()) * (each.stored is None))
                self.compute(longest, TOO_LONG)
        if shared := value.shared_inputs():
            self._read_at_once(value, shared)
        if value.layout.numel > self.largest:
            self.largest = value.layout.numel
        if isinstance(out, Pending):
            out._memory.value = value
            return out
        return self.pending(Memory(self, value), value.layout, 0)

    def _read_at_once(self, value: Value, shared: dict[int, Tensor]) -> None:
        """Read at once whatever another library could overwrite while the value waits.

        That takes a copy of those inputs, or the value itself. Either is written once and read
        once more, so the smaller is the cheaper.
        """
        by_range = {byte_range(each): each for each in shared.values()}
        if value.layout.numel * value.ttype.width <= sum([end - start for start, end in by_range]):
            self.compute(value, _SHARED)
            return
        copies = {key: self.compute(copy_of_span(each), _SHARED) for key, each in by_range.items()}
        for position, tensor in shared.items():
            copy = copies[byte_range(tensor)]
            first = copy._address + tensor._address - byte_range(tensor)[0]
            value.args[position] = assemble(copy._storage, first, tensor._layout, tensor._type)

    def lowered(
        self, value: Value, lower: Callable[..., list[Lowered]], *how: Any
    ) -> tuple[list[Lowered], Operands]:
        """`lower(outline, *how)` and the chain's operands, once all that must be stored has been.

        Both are empty if that is the value itself.
        """
        if recorders.get(self.thread) is not self and value.stored is None:
            raise RuntimeError(
                "this tensor has no values: the compiled call that made it was cut short by an "
                "error, an interrupt or a fork, and its inputs may have changed; call it again"
            )
        self._store_reused(value)
        while value.stored is None:
            chain, outline, operands = value.outline()
            try:
                found = lower(outline, *how)
            except MustStore as cut:
                step, reason = cut.step, cut.reason
            else:
                for each in chain:
                    each.has_run = True
                self.has_fused |= len(chain) > 1
                return found, operands
            self.compute(chain[step], reason)
        return [], []

    def _store_reused(self, value: Value) -> None:
        """A loop that tests its state every round must not compute it from the start each time."""
        chain = value.chain()
        self.reuses |= sum([each.cost for each in chain if each.has_run]) >= LONG_OP_COST
        for tensor in self.waiting() if self.reuses else ():
            if (memory := memory_of(tensor)) and memory.value in chain[1:]:
                self.compute(memory.value, "the function comes back to its earlier values")

    def compute(self, value: Value, reason: str) -> Tensor:
        if value.stored is None:
            layout, ttype = value.layout, value.ttype
            calls, operands = self.lowered(value, launches, layout, ttype, get_num_threads())
            result = allocate(layout, ttype)
            operands.append(result._address)
            for launch, count, places in calls:
                launch(count, *bound(places, operands))
            if self.witness:
                chain, outline, _ = value.outline()
                found = loops(outline, layout, 0, ttype.dtype)
                names = found[0].names if len(found) == 1 else [x.name for x in reversed(chain)]
                self.witness(names, layout.shape, found, result.nbytes, reason)
            value.stored, value.args = result, []
        return value.stored


def _forget_other_threads() -> None:
    """They do not exist in a forked child, where a new thread may get one's identifier."""
    for recorder in recorders.values():
        recorder.lock = threading.RLock()
    for thread in scopes.keys() - {threading.get_ident()}:
        del scopes[thread]
        recorders.pop(thread, None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_other_threads)
