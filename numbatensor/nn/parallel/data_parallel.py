"""A wrapper that takes a module's inputs to its GPU."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from ... import cuda
from ..._core.devices import DeviceLike, device
from ..._tensor.tensor import Tensor
from ...utils._pytree import tree_map
from ..modules.module import Module

__all__ = ["DataParallel"]

Wrapped = TypeVar("Wrapped", bound=Module)


class DataParallel(Module, Generic[Wrapped]):
    """It runs its child `module`: on the first of the GPUs, or with none wherever that is.

    It never splits a batch among several GPUs.
    """

    module: Wrapped

    def __init__(
        self,
        module: Wrapped,
        device_ids: Sequence[DeviceLike] | None = None,
        output_device: DeviceLike | None = None,
        dim: int = 0,
    ) -> None:
        super().__init__()
        self.module = module
        self.device_ids: list[int] = []
        if not cuda.is_available():
            return
        places = range(cuda.device_count()) if device_ids is None else device_ids
        self.device_ids = [_gpu_index(each) for each in places]
        if not self.device_ids:
            raise RuntimeError("DataParallel(): device_ids must name a GPU, or be None")
        self.dim = dim
        self.output_device = _gpu_index(places[0] if output_device is None else output_device)
        self.src_device_obj = device("cuda", self.device_ids[0])
        if len(self.device_ids) == 1:
            module.to(self.src_device_obj)

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        if not self.device_ids or not cuda.is_available():  # it may have been pickled elsewhere
            return self.module(*inputs, **kwargs)
        inputs, kwargs = _moved((inputs, kwargs), self.device_ids[0])
        output = self.module(*inputs, **kwargs)
        return output if len(self.device_ids) == 1 else _moved(output, self.output_device)


def _gpu_index(place: DeviceLike) -> int:
    index = device(place).index
    return cuda.current_device() if index is None else index


def _moved(tree: Any, gpu: int) -> Any:
    return tree_map(lambda leaf: leaf.cuda(gpu) if isinstance(leaf, Tensor) else leaf, tree)
