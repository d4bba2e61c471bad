"""One compiled call's record: the values that wait, and their computation when they are needed."""

import os
import threading
import weakref
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from .._core.layout import CACHE_SIZE, Layout, strided
from .._core.native import allocator
from .._core.views import resized
from .._kinds import HOST, Kind
from .._plan.backend import Launch
from .._plan.op import Work
from .._tensor import Tensor, allocate, view_of
from .lowering import MOST_COST, TOO_LONG, Loop, MustStore, loops
from .recipes import prepare
from .values import Argument, Value, Window

lock = threading.RLock()
"""Any thread can come to need a pending tensor, or write to what one is to be made from."""

_MOST_WAITING = 64
_BAND_BYTES = 1 << 20
"""The loops for the pieces of one result take turns on this much of it, which stays in the cache."""

Witness = Callable[[Value | None, list[Loop], str], None]
"""It is told of each value that is computed (None for the feed of a reduction), and why."""


class Memory:
    """What a pending tensor and its views share. A write in place gives it another value."""

    __slots__ = ("recorder", "value")

    def __init__(self, recorder: "Recorder", value: Value) -> None:
        self.recorder, self.value = recorder, value


class Pending(Tensor):
    """A tensor without memory yet. Whatever asks for that gets it, and leaves a plain Tensor."""

    __slots__ = ()
    # The same two slots under other names, until they are needed for their own purpose.
    _memory: Memory = vars(Tensor)["_storage"]
    _shift: int = vars(Tensor)["_address"]

    @staticmethod
    def _defer_view(base: Any, layout: Layout, shift: int) -> Tensor | None:
        with lock:
            if type(base) is Pending:
                return base._memory.recorder.pending(base._memory, layout, base._shift + shift)
        return None


def settled(tensor: Any, reason: str = "") -> Tensor:
    """The same tensor, with its memory."""
    with lock:
        if type(tensor) is Pending:
            memory, shift = tensor._memory, tensor._shift
            stored = memory.recorder.compute(memory.value, reason)
            tensor._memory, tensor._shift = (
                stored._storage,
                stored._address + shift * stored._kind.width,
            )
            tensor.__class__ = Tensor
    return tensor


def _settling(name: str) -> Any:
    return property(
        lambda self: getattr(settled(self), name),
        lambda self, value: setattr(settled(self), name, value),
    )


# These either need the memory or show the class.
for _name in ("_address", "_storage", "__repr__", "__reduce_ex__", "__copy__", "__deepcopy__"):
    setattr(Pending, _name, _settling(_name))
Pending.__name__ = Pending.__qualname__ = "Tensor"
Pending.__module__ = "numbatensor"
_blank = allocator(Pending)


@lru_cache(CACHE_SIZE)
def _launch(work: Work, kind: Kind, out: Layout, *inputs: Layout) -> Launch:
    return prepare(kind.backend, work, out, inputs)


class Recorder:
    """Its methods are called with `lock` held."""

    def __init__(self, witness: Witness | None = None) -> None:
        self.witness = witness
        self._tensors: list[weakref.ref[Any]] = []

    def waiting(self) -> list[Pending]:
        """The pending tensors that the program still holds, oldest first."""
        alive = [tensor for each in self._tensors if type(tensor := each()) is Pending]
        self._tensors = list(map(weakref.ref, alive))
        return alive

    def pending(self, memory: Memory, layout: Layout, shift: int) -> Tensor:
        if len(self._tensors) >= 2 * _MOST_WAITING:
            for oldest in self.waiting()[:-_MOST_WAITING]:
                settled(oldest, "too many other tensors were waiting")
        tensor = _blank()
        tensor._memory, tensor._shift = memory, shift
        tensor._layout, tensor._kind = layout, memory.value.kind
        self._tensors.append(weakref.ref(tensor))
        return tensor

    def argument(self, tensor: Tensor, layout: Layout | None = None) -> Argument:
        """What a tensor holds now, whatever is done to it later."""
        if type(tensor) is Pending and tensor._memory.recorder is self:
            return Window(tensor._memory.value, layout or tensor._layout, tensor._shift)
        return view_of(settled(tensor), layout or tensor._layout)

    def add(self, value: Value, out: Tensor | None = None) -> Tensor:
        """A tensor for the value; or `out`, which is the whole of some pending memory."""
        while sum([each.cost for each in value.chain()]) > MOST_COST:
            waits_for = [arg.value for arg in value.args if isinstance(arg, Window)]
            self.compute(
                max(waits_for, key=lambda each: len(each.chain()) * (each.stored is None)), TOO_LONG
            )
        if isinstance(out, Pending):
            out._memory.value = value
            return out
        return self.pending(Memory(self, value), value.layout, 0)

    def lowered(self, window: Window, to: Any) -> list[Loop]:
        """The loops for a view of a value, once whatever must be stored first has been."""
        while True:
            try:
                return loops(window, to)
            except MustStore as cut:
                self.compute(cut.value, cut.reason)

    def compute(self, value: Value, reason: str) -> Tensor:
        if value.stored is None:
            found = self.lowered(Window(value, value.layout, 0), value.kind.dtype)
            result = allocate(value.layout, value.kind)
            _run(found, result)
            if self.witness:
                self.witness(value, found, reason)
            value.stored, value.args = result, ()
        return value.stored


def _run(found: list[Loop], result: Tensor) -> None:
    kind, layout = result._kind, result._layout
    dim = max(range(layout.ndim), key=lambda k: layout.strides[k] * (layout.shape[k] > 1))
    size, stride = layout.shape[dim], layout.strides[dim]
    band = size
    whole = all(len(box.shape) == layout.ndim and box.shape[dim] == size for box, *_ in found)
    if len(found) > 1 and whole and kind.backend is HOST:
        band = max(_BAND_BYTES // (stride * kind.width), 1)
    for start in range(0, size, band):
        for (shape, (strides, shift)), work, layouts, operands, _ in found:
            out = strided(shape, strides)
            if band < size:
                out, *layouts = (
                    resized(each, dim, min(band, size - start)) for each in (out, *layouts)
                )
                operands = [
                    at if isinstance(at, bytes) else at + start * each.strides[dim] * of.itemsize
                    for at, each, of in zip(operands, layouts, work.stored[1:])
                ]
            address = result._address + (shift + start * stride) * kind.width
            _launch(work, kind, out, *layouts)(out.numel, address, *operands)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
    )
