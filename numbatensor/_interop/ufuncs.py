"""What NumPy's operators and ufuncs do when an operand is a tensor."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._core import dtypes
from .._dispatch.elementwise import apply, as_operand
from .._dispatch.host import from_numpy
from .._ops.arguments import tensor_like
from .._ops.declaration import method
from .._ops.elementwise.arithmetic import pow as power
from .._scalar.op import OPS
from .._tensor.overrides import offer, overrides
from .._tensor.tensor import Tensor

# These follow PyTorch's promotion, so that `np.sqrt(2) * tensor` keeps the tensor's dtype.
_OPS = {
    np.add: "add", np.subtract: "sub", np.multiply: "mul", np.floor_divide: "floor_divide",
    np.remainder: "remainder", np.bitwise_and: "bitwise_and", np.bitwise_or: "bitwise_or",
    np.bitwise_xor: "bitwise_xor", np.left_shift: "bitwise_left_shift",
    np.right_shift: "bitwise_right_shift", np.equal: "eq", np.not_equal: "ne", np.less: "lt",
    np.less_equal: "le", np.greater: "gt", np.greater_equal: "ge",
}  # fmt: skip


def _run(name: str, a: Any, b: Any) -> Tensor:
    return apply(OPS[name], None, a, b)


_OPERATORS: dict[np.ufunc, Callable[[Any, Any], Tensor]] = {
    **{ufunc: partial(_run, name) for ufunc, name in _OPS.items()},
    np.divide: lambda a, b: a / b if isinstance(a, Tensor) else b.__rtruediv__(a),
    np.power: power,
    np.matmul: lambda a, b: operator.matmul(
        tensor_like(a, "matmul", "input"), tensor_like(b, "matmul", "other")
    ),
}


_SPECIAL_METHODS = {
    np.add: ("__add__", "__radd__"),
    np.subtract: ("__sub__", "__rsub__"),
    np.multiply: ("__mul__", "__rmul__"),
    np.divide: ("__truediv__", "__rtruediv__"),
    np.floor_divide: ("__floordiv__", "__rfloordiv__"),
    np.remainder: ("__mod__", "__rmod__"),
    np.power: ("__pow__", "__rpow__"),
    np.matmul: ("__matmul__", "__rmatmul__"),
    np.bitwise_and: ("__and__", "__rand__"),
    np.bitwise_or: ("__or__", "__ror__"),
    np.bitwise_xor: ("__xor__", "__rxor__"),
    np.left_shift: ("__lshift__", "__rlshift__"),
    np.right_shift: ("__rshift__", "__rrshift__"),
    np.equal: ("__eq__", "__eq__"),
    np.not_equal: ("__ne__", "__ne__"),
    np.less: ("__lt__", "__gt__"),
    np.less_equal: ("__le__", "__ge__"),
    np.greater: ("__gt__", "__lt__"),
    np.greater_equal: ("__ge__", "__le__"),
}
"""What Python calls for each operator on its left operand, and on its right."""


def _run_operator(ufunc: np.ufunc, left: Any, right: Any) -> Any:
    """A subclass is asked by its special methods, as it is beside a Python number or a tensor."""
    if not (_is_subclass(left) or _is_subclass(right)):
        return _OPERATORS[ufunc](left, right)
    forward, reflected = _SPECIAL_METHODS[ufunc]
    if isinstance(left, Tensor):
        return getattr(left, forward)(as_operand(right))
    return getattr(right, reflected)(as_operand(left))


def _is_subclass(value: Any) -> bool:
    return type(value) is not Tensor and isinstance(value, Tensor)


def _as_arrays(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_as_arrays, value))
    return value.numpy() if isinstance(value, Tensor) else value


@method
def __array_ufunc__(
    self: Tensor, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any
) -> Any:
    """A new result is a tensor. With `out`, as in `array += tensor`, NumPy writes to that."""
    plain_call = method == "__call__" and not keywords
    if plain_call and ufunc in _OPERATORS and all(as_operand(each) is not None for each in inputs):
        return _run_operator(ufunc, *inputs)
    arguments = {name: _as_arrays(value) for name, value in keywords.items()}
    result = getattr(ufunc, method)(*_as_arrays(inputs), **arguments)
    results = result if isinstance(result, tuple) else (result,)
    outs = keywords.get("out") or [None] * len(results)
    results = tuple([_wrap(self, new) if out is None else out for new, out in zip(results, outs)])
    return results if isinstance(result, tuple) else results[0]


def _wrap(operand: Tensor, result: Any) -> Any:
    """NumPy's result as a tensor, whose class the operand's `__torch_function__` chooses."""
    if not (isinstance(result, np.ndarray) and result.dtype in dtypes.BY_NUMPY):
        return result
    return offer(_wrap, (operand, result), {}) if overrides(operand) else from_numpy(result)
