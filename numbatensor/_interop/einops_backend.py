"""The backend that einops finds for tensors."""

from collections.abc import Sequence
from typing import Any

from einops._backends import AbstractBackend

from .._backends.interface import Array
from .._core.arguments import Ints
from .._core.dtypes import int64
from .._dispatch.host import from_numpy
from .._ops.creation.ranges import counting
from .._ops.linalg.einsum import einsum
from .._ops.manipulation.joining import cat, stack
from .._tensor.tensor import Tensor
from .._tensor.types import HOST_TYPES


class NumbatensorBackend(AbstractBackend):
    framework_name = "numbatensor"

    def is_appropriate_type(self, tensor: object) -> bool:
        return isinstance(tensor, Tensor)

    def is_float_type(self, x: Tensor) -> bool:
        return x.dtype.is_floating_point

    def from_numpy(self, x: Array) -> Tensor:
        return from_numpy(x)

    def to_numpy(self, x: Tensor) -> Array:
        return x.numpy(force=True)

    def arange(self, start: int, stop: int) -> Tensor:
        return counting(stop - start, HOST_TYPES[int64], start)

    def transpose(self, x: Tensor, axes: Sequence[int]) -> Tensor:
        return x.permute(axes)

    def reduce(self, x: Tensor, operation: str, axes: Ints) -> Any:
        return getattr(x, {"min": "amin", "max": "amax"}.get(operation, operation))(axes)

    def add_axis(self, x: Tensor, new_position: int) -> Tensor:
        return x.unsqueeze(new_position)

    def add_axes(self, x: Tensor, n_axes: int, pos2len: dict[int, int]) -> Tensor:
        places = tuple([None if axis in pos2len else slice(None) for axis in range(n_axes)])
        return x[places].expand([pos2len.get(axis, -1) for axis in range(n_axes)])

    def tile(self, x: Tensor, repeats: Ints) -> Tensor:
        return x.repeat(repeats)

    def stack_on_zeroth_dimension(self, tensors: list[Tensor]) -> Tensor:
        return stack(tensors)

    def concat(self, tensors: list[Tensor], axis: int) -> Tensor:
        return cat(tensors, axis)

    def einsum(self, pattern: str, *x: Tensor) -> Tensor:
        return einsum(pattern, *x)
