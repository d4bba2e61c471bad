"""Changing the dtype and device of a module's tensors."""

from collections.abc import Callable
from typing import Any, Self

from ..._core import dtypes
from ..._core.devices import DeviceLike
from ..._generated import functions
from ..._ops.storage.processes import share_memory
from ..._ops.tensor.conversion import targets
from ..._tensor.tensor import Tensor
from ..parameter import Parameter, is_lazy
from ._traversal import Traversal


class Conversion(Traversal):
    """The methods of `Module` that convert all of its tensors, in place."""

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        """Convert each tensor. A parameter stays the same object, so that whoever else holds it
        follows; but not to or from the meta device, where they would lose its values."""
        for child in self.children() if recurse else ():
            child._apply(fn)
        for name, parameter in self._parameters.items():
            if parameter is not None:
                converted = fn(parameter)
                if converted.is_meta == parameter.is_meta or is_lazy(parameter):
                    parameter.data = converted
                else:
                    self._parameters[name] = Parameter(converted, parameter.requires_grad)
        for name, buffer in self._buffers.items():
            if is_lazy(buffer):
                buffer.data = fn(buffer)
            elif buffer is not None:
                self._buffers[name] = fn(buffer)
        return self

    def to(
        self,
        *args: Any,
        device: DeviceLike | None = None,
        dtype: Any = None,
        non_blocking: bool = False,
        memory_format: Any = None,
    ) -> Self:
        """Convert every tensor, as `Tensor.to` does. Integers and bools keep their dtype."""
        device, dtype, _ = targets(args, device, dtype)
        if dtype is not None and not (dtype.is_floating_point or dtype.is_complex):
            raise TypeError(f"Module.to(): expected a floating-point or complex dtype, got {dtype}")

        def convert(tensor: Tensor) -> Tensor:
            is_inexact = tensor.dtype.is_floating_point or tensor.dtype.is_complex
            format = memory_format if tensor.ndim in (4, 5) else None
            try:
                return tensor.to(
                    device=device, dtype=dtype if is_inexact else None, memory_format=format
                )
            except NotImplementedError as error:
                if tensor.is_meta:
                    error.add_note("Module.to_empty() moves a module off the meta device.")
                raise

        return self._apply(convert)

    def to_empty(self, *, device: DeviceLike | None, recurse: bool = True) -> Self:
        """Give every tensor new memory on a device, with arbitrary values."""

        def allocate(tensor: Tensor) -> Tensor:
            return functions.empty_like(tensor, device=tensor.device if device is None else device)

        return self._apply(allocate, recurse=recurse)

    def share_memory(self) -> Self:
        """`share_memory_` for every parameter and buffer."""
        tensors = [*self.parameters(), *self.buffers()]
        if any(map(is_lazy, tensors)):
            raise RuntimeError("share_memory(): a lazy module has none yet; call it once")
        share_memory([each for each in tensors if not each.is_sparse])
        for each in tensors:
            each.share_memory_()  # a sparse tensor, or another subclass, may have more to share
        return self

    def type(self, dst_type: Any) -> Self:
        """Convert every tensor, of whatever dtype, as `Tensor.type` does."""
        return self._apply(lambda tensor: tensor.type(dst_type))

    def cpu(self) -> Self:
        """Move every tensor to the host."""
        return self._apply(lambda tensor: tensor.cpu())

    def cuda(self, device: DeviceLike | None = None) -> Self:
        """Move every tensor to a GPU."""
        return self._apply(lambda tensor: tensor.cuda(device))

    def half(self) -> Self:
        """Cast the floating-point tensors to float16."""
        return self._apply(_cast_floats(dtypes.float16))

    def bfloat16(self) -> Self:
        """Cast the floating-point tensors to bfloat16."""
        return self._apply(_cast_floats(dtypes.bfloat16))

    def float(self) -> Self:
        """Cast the floating-point tensors to float32."""
        return self._apply(_cast_floats(dtypes.float32))

    def double(self) -> Self:
        """Cast the floating-point tensors to float64."""
        return self._apply(_cast_floats(dtypes.float64))


def _cast_floats(to: dtypes.dtype) -> Callable[[Tensor], Tensor]:
    return lambda tensor: tensor.to(to) if tensor.is_floating_point() else tensor
