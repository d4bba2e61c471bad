"""Where results go: into a new tensor, or into one that the caller gave."""

import warnings
from collections.abc import Callable
from typing import Any

from .._backends.cpu.runtime.memory import BorrowedStorage, InlineStorage
from .._backends.interface import Launch
from .._core.layout import Layout
from .._core.overlap import overlaps_itself
from .._fusion.recording import before_write
from .._tensor.tensor import Tensor, allocate, blank, check_tensor, recorders, view_of
from .._tensor.types import TensorType


def produce(launch: Launch, layout: Layout, ttype: TensorType, *inputs: Any) -> Tensor:
    """A new tensor, written by `launch`. Every small call ends here, so nothing is factored out."""
    result = blank()
    count = layout.numel
    nbytes = count * ttype.width
    if nbytes <= ttype.inline_bytes:
        result._storage = inline = InlineStorage(nbytes)
        result._address = launch(count, inline, *inputs)
    else:
        result._storage = storage = ttype.backend.allocate(nbytes)
        result._address = launch(count, storage.address, *inputs)
    result._layout = layout
    result._type = ttype
    return result


def check_writable(out: Tensor, op: str, may_overlap: bool = False) -> None:
    if recorders:
        before_write(out)
    if not out._storage.writable:
        raise RuntimeError(f"{op}(): the tensor's memory is read-only; clone() it to write")
    if not (may_overlap or out._layout.is_contiguous) and overlaps_itself(out._layout):
        raise RuntimeError(
            f"{op}(): unsupported operation: more than one element of the written-to tensor refers "
            f"to a single memory location ({out._layout}); clone() it before writing"
        )


def write_out(out: Tensor, layout: Layout, op: str, write: Callable[[Tensor], object]) -> Tensor:
    """Have `write` fill an `out=` argument, resized if need be. An error leaves `out` as it was."""
    old = check_tensor(out, op, "out")._layout
    if old.shape == layout.shape:
        check_writable(out, op)
        write(out)
        return out
    if old.numel:
        warnings.warn(
            f"{op}(): an output with one or more elements was resized from {list(old.shape)} to "
            f"{list(layout.shape)}; pass one of the right shape, or an empty one",
            stacklevel=3,
        )
    storage, ttype = out._storage, out._type
    fits = 0 <= out._address - storage.address <= storage.nbytes - layout.numel * ttype.width
    if not fits and old.numel and isinstance(storage, BorrowedStorage):
        raise RuntimeError(f"{op}(): `out` is too small, and its memory is not resizable")
    target = view_of(out, layout) if fits else allocate(layout, ttype)
    check_writable(target, op)
    write(target)
    out._storage, out._address, out._layout = target._storage, target._address, layout
    return out
