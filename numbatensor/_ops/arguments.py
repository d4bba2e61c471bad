"""The annotations from which an op's argument checks follow.

Beside those named here, `Tensor`, `int`, `Ints` and `DType` are checked, with or without `| None`,
and so is `Number`, for which a 0-d tensor will do. Any other argument arrives as it was given.
"""

from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np

from .._core import dtypes, formats
from .._core.arguments import Array, Ints
from .._core.callers import warn
from .._core.devices import DeviceLike
from .._core.dtypes import as_dtype
from .._core.numbers import Number
from .._core.tensor_types import TensorType, same_device
from .._dispatch.host import from_numpy
from .._tensor.tensor import Tensor, check_tensor
from .._tensor.types import HOST_TYPES, types_on

Sizes = int | Sequence[int]
Dims = int | Sequence[int] | None
Operand = Tensor | Number | Array
Tensors = tuple[Tensor, ...]

Shape = Ints
"""Given as `f(2, 3)`, as `f((2, 3))`, or by its name."""
OneOrMore = Ints
"""Given as an int or several."""
Axes = int | Ints | None
"""Given as `Dims`."""
Position = int
"""Given as an int or a tensor."""
Flag = bool
"""Given as nothing but a bool."""
Real = float
"""Given as a `Number`."""
New = TensorType
"""Given as a factory's `dtype`, `device` and `Options`. An `out` stands for the first two."""
Like = TensorType
"""The same, with the first argument's type as the default."""
Place = DeviceLike | None
"""Given as a device, or as None for the thread's default one, if it has chosen any."""


class Options(TypedDict, total=False):
    """Keywords that PyTorch's factories take, and that change no value here."""

    requires_grad: bool
    pin_memory: bool
    layout: formats.layout | None


def _check_options(op: str, options: Options) -> None:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"{op}() got an unexpected keyword argument {min(unknown)!r}")
    if options.get("layout") not in (None, formats.strided):
        raise NotImplementedError(
            f"{op}(): it makes only strided tensors; call .to_sparse() on one"
        )


def with_options(made: Tensor, options: Options) -> Tensor:
    """A factory's result, flagged as its options ask."""
    return made.requires_grad_() if options.get("requires_grad") else made


def new_type(
    op: str, dtype: Any, device: DeviceLike | None, options: Options, out: Tensor | None = None
) -> TensorType:
    if options:
        _check_options(op, options)
    if out is None:
        of = dtypes.get_default_dtype() if dtype is None else as_dtype(dtype, op)
        return (HOST_TYPES if device is None else types_on(device))[of]
    ttype = check_tensor(out, op, "out")._type
    if dtype is not None and as_dtype(dtype, op) is not ttype.dtype:
        raise RuntimeError(f"{op}(): dtype {dtype} does not match that of out, {ttype.dtype}")
    same_device(op, (ttype, ttype if device is None else types_on(device)[ttype.dtype]))
    return ttype


def type_like(op: str, model: Tensor, dtype: Any, device: Any, options: Options) -> TensorType:
    place = model.device if device is None and not model.is_cpu else device
    return new_type(op, model.dtype if dtype is None else dtype, place, options)


def tensor_like(value: Any, op: str, argument: str) -> Tensor:
    """A tensor, or a NumPy array as one."""
    return from_numpy(value) if isinstance(value, np.ndarray) else check_tensor(value, op, argument)


def positional_factor(op: str, name: str, factor: Any, keyword: Any) -> Any:
    """A factor that was given before the other operands. Its keyword must have its default."""
    if keyword != 1:
        raise TypeError(f"{op}() got {name} both by position and by name")
    warn(f"{op}(): giving {name} by position is deprecated; pass {name}=")
    return factor
