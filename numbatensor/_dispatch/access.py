"""What comes before a tensor's memory is written, or is given to another library."""

from .._backends.cpu.runtime import memory
from .._core.overlap import overlaps_itself
from .._fusion import recording
from .._tensor.sharing import share_for_life
from .._tensor.tensor import Tensor, recorders


def check_writable(out: Tensor, op: str, may_overlap: bool = False) -> None:
    """Whatever writes to an existing tensor calls this first."""
    if recorders:
        recording.before_write(out)
    if not out._storage.writable:
        raise RuntimeError(f"{op}(): the tensor's memory is read-only; clone() it to write")
    if not (may_overlap or out._layout.is_contiguous) and overlaps_itself(out._layout):
        raise RuntimeError(
            f"{op}(): unsupported operation: more than one element of the written-to tensor refers "
            f"to a single memory location ({out._layout}); clone() it before writing"
        )


def hand_out(tensor: Tensor) -> Tensor:
    """A tensor whose memory another library is about to get, and may write to."""
    if recorders:
        recording.before_write(tensor)
    return tensor


def hand_out_pointer(tensor: Tensor) -> Tensor:
    """A tensor whose bare address is about to be given out, for as long as its memory lasts."""
    share_for_life(hand_out(tensor)._storage)
    return tensor


def make_room(error: MemoryError) -> None:
    """NumPy cannot use the freed blocks that the pool holds. Release them, for a second try."""
    if isinstance(error, RuntimeError):  # our own allocators have done so already
        raise error
    memory.empty_cache()
