"""Make a tensor and have a launch write it: the step below the runner, for copies and `apply`."""

import operator
from collections.abc import Callable
from typing import Any

from .._backends.interface import Launch
from .._core.layout import Layout
from .._core.tensor_types import TensorType
from .._tensor.tensor import Tensor, allocate
from .native.binding import bind_kernel, refuse
from .traces.kinds import remembered


def _produce(launch: Launch, layout: Layout, ttype: TensorType, *inputs: Any) -> Tensor:
    result = allocate(layout, ttype)
    if not launch(layout.numel, result._address, *inputs):
        refuse()
    return result


produce: Callable[..., Tensor] = bind_kernel("tensors", "produce", _produce)
"""`produce(launch, layout, ttype, *inputs)`: a new, dense tensor, written by `launch`."""
empty: Callable[[Layout, TensorType], Tensor] = bind_kernel("tensors", "empty", allocate)
"""`allocate` in compiled code, for a tensor that a kernel is about to write anyway."""
plan: Callable[..., Any] = remembered(operator.call)
"""`plan(function, *arguments)`: the result of a function of types and layouts, remembered."""
