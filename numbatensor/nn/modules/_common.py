"""What the families of layers share: making parameters, drawing them, and printing settings."""

import math

from ..._core.devices import DeviceLike
from ..._core.dtypes import dtype as DType
from ..._generated.functions import empty
from ..._tensor.tensor import Tensor
from .. import init
from ..parameter import Parameter
from .module import Module


def new_parameter(*shape: int, device: DeviceLike | None, dtype: DType | None) -> Parameter:
    """A parameter whose values `reset_parameters` has yet to set."""
    return Parameter(empty(shape, device=device, dtype=dtype))


def register_affine(
    norm: Module,
    shape: tuple[int, ...],
    affine: bool,
    bias: bool,
    device: DeviceLike | None,
    dtype: DType | None,
) -> None:
    """Give a norm its `weight` and its `bias`, with None for one that is not wanted."""
    for name, is_wanted in ("weight", affine), ("bias", affine and bias):
        made = new_parameter(*shape, device=device, dtype=dtype) if is_wanted else None
        norm.register_parameter(name, made)


def reset_by_fan_in(weight: Tensor, bias: Tensor | None) -> None:
    """Draw both evenly within `1 / sqrt(fan_in)` of zero."""
    init.kaiming_uniform_(weight, a=math.sqrt(5))  # the slope that gives this bound
    if bias is not None:
        fan_in = math.prod(weight.shape[1:])
        bound = 1 / math.sqrt(fan_in) if fan_in else 0
        init.uniform_(bias, -bound, bound)


def reset_to_identity(weight: Tensor | None, bias: Tensor | None) -> None:
    """Make a norm's scale and shift change nothing."""
    if weight is not None:
        init.ones_(weight)
    if bias is not None:
        init.zeros_(bias)


def settings(layer: object, *names: str, **values: object) -> str:
    """For `extra_repr`: `name=value` for these attributes, and then for these values."""
    shown = {name: getattr(layer, name) for name in names} | values
    return ", ".join(f"{name}={value}" for name, value in shown.items())


def changed_settings(layer: object, **defaults: object) -> str:
    """For `extra_repr`: `, name=value` for each attribute that has not its default."""
    changed = [name for name, default in defaults.items() if getattr(layer, name) != default]
    return "".join(f", {settings(layer, name)}" for name in changed)
