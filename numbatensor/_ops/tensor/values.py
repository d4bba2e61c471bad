"""A tensor's values as NumPy's and Python's own."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core import views
from ..._core.arguments import Array
from ..._core.dtypes import Category
from ..._core.tensor_types import same_dtype
from ..._dispatch.access import check_writable, hand_out
from ..._dispatch.copying import copy_into, on_host
from ..._dispatch.host import array_dtype, item, number, readable
from ..._tensor.tensor import Tensor, host_array, view_of
from ..creation.data import as_tensor
from ..declaration import method, op

method(item)


@method
def numpy(self: Tensor, *, force: bool = False) -> Array:
    """A NumPy array that shares a CPU tensor's memory. With `force`, a GPU's tensor is copied.

    For bfloat16 and float8 it needs the package ml_dtypes.
    """
    array = host_array(on_host(hand_out(self)) if force else hand_out(self))
    of = self._type.dtype
    return array if of._in_numpy else array.view(array_dtype(of, "numpy"))


@method
def __array__(self: Tensor, dtype: Any = None, copy: bool | None = None) -> Array:
    """`np.asarray(tensor)` shares the tensor's memory unless asked for a copy or another dtype."""
    return np.array(numpy(self), dtype, copy=copy)


@method
def tolist(self: Tensor) -> Any:
    """The values as nested lists of Python numbers."""
    return readable(self).tolist()


def _only(tensor: Tensor) -> Any:
    if tensor._layout.numel != 1:
        raise ValueError(
            f"only one element tensors can be converted to Python scalars, got {tensor.shape}"
        )
    return item(tensor)


def _real(tensor: Tensor) -> Any:
    value = _only(tensor)
    if value.imag:
        raise RuntimeError(f"{value} cannot be converted to a real number")
    return value.real


@method
def __bool__(self: Tensor) -> bool:
    if self._layout.numel != 1:
        how_many = "more than one value" if self._layout.numel else "no values"
        raise RuntimeError(f"Boolean value of Tensor with {how_many} is ambiguous")
    return bool(item(self))


@op
def is_nonzero(input: Tensor) -> bool:
    """`bool(input)`, for a tensor of one element."""
    return __bool__(input)


@method
def apply_(self: Tensor, callable: Callable[[Any], Any]) -> Tensor:
    """Replace each element by what a Python function gives for it. `elementwise` is far quicker."""
    return _map("apply_", callable, self)


@method
def map_(self: Tensor, tensor: Tensor, callable: Callable[[Any, Any], Any]) -> Tensor:
    """`apply_`, with the element of another tensor, which broadcasts, as a second argument."""
    return _map("map_", callable, self, tensor)


@method
def map2_(self: Tensor, x: Tensor, y: Tensor, callable: Callable[[Any, Any, Any], Any]) -> Tensor:
    """`map_` with two other tensors."""
    return _map("map2_", callable, self, x, y)


def _map(op: str, function: Callable[..., Any], out: Tensor, *others: Tensor) -> Tensor:
    check_writable(out, op)
    same_dtype(op, out._type, *[each._type for each in others])
    operands = out, *[view_of(x, views.expand(x._layout, out._layout.shape)) for x in others]
    columns = [readable(each).ravel().tolist() for each in operands]
    results = [number(function(*arguments), op) for arguments in zip(*columns)]
    return copy_into(out, as_tensor(results, out.dtype).view(out.shape))


@method
def __int__(self: Tensor) -> int:
    return int(_real(self))


@method
def __float__(self: Tensor) -> float:
    return float(_real(self))


@method
def __complex__(self: Tensor) -> complex:
    return complex(_only(self))


@method
def __index__(self: Tensor) -> int:
    if self._layout.numel != 1 or self._type.dtype._category > Category.INTEGER:
        raise TypeError("only integer tensors of a single element can be converted to an index")
    return int(item(self))
