"""Share a tensor's memory with other processes. `_dispatch/segments.py` says how."""

from ..._tensor.sharing import piece_of
from ..._tensor.tensor import Tensor
from ..declaration import method


@method
def is_shared(self: Tensor) -> bool:
    """Whether other processes can be given the memory itself. As in PyTorch, True on a GPU."""
    return self.device.type == "cuda" or piece_of(self._storage) is not None


@method
def share_memory_(self: Tensor) -> Tensor:
    """Move the storage to memory that forked children, and processes that are sent the tensor by
    `multiprocessing`, share with this one. Its views follow. On a GPU nothing changes."""
    share_memory([self])
    return self


def share_memory(tensors: list[Tensor]) -> None:
    """`share_memory_` for several tensors, which together take one file."""
    from ..._dispatch.segments import share

    if any(each.is_meta for each in tensors):
        raise RuntimeError("share_memory_(): a tensor on the device 'meta' has no memory to share")
    share(each for each in tensors if each.device.type == "cpu")
