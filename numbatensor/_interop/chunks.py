"""Between tensors and the chunks of a Dask array, which are NumPy arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._core.arguments import type_name
from .._dispatch.host import array_dtype
from .._ops.creation.data import as_tensor
from .._tensor.tensor import Tensor, host_array


class StandIn:
    """One element like a tensor's, hidden from Dask, which would take it for a NumPy array."""

    def __init__(self, tensor: Tensor) -> None:
        self.tensor = tensor.new_zeros((1,) * tensor.ndim)


def _as_tensor(value: Any) -> Any:
    if isinstance(value, StandIn):
        return value.tensor
    if not isinstance(value, np.ndarray | np.number | np.bool_):
        return value
    if isinstance(value, np.ma.MaskedArray):
        raise TypeError("map_blocks(): a tensor has no mask; use dask.array.ma.filled first")
    chunk = np.asarray(value).view()
    chunk.flags.writeable = False  # other tasks, and retries of this one, read the same chunk
    return as_tensor(chunk)


class OnChunks:
    """A function of tensors, as a function of chunks. It pickles if the function does."""

    def __init__(self, function: Callable[..., Tensor]) -> None:
        # Dask looks in the signature for `block_info` and `block_id`, and names tasks by the name.
        self.__wrapped__ = function
        self.__name__ = getattr(function, "__name__", type(function).__name__)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        result = self.__wrapped__(*map(_as_tensor, arguments), **keywords)
        if not isinstance(result, Tensor):
            raise TypeError(
                f"map_blocks(): {self.__name__} must return a Tensor, got {type_name(result)}"
            )
        return host_array(result.cpu()).view(array_dtype(result.dtype, "map_blocks"))
