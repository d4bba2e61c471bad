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
        return _OPERATORS[ufunc](*inputs)
    arguments = {name: _as_arrays(value) for name, value in keywords.items()}
    result = getattr(ufunc, method)(*_as_arrays(inputs), **arguments)
    results = result if isinstance(result, tuple) else (result,)
    outs = keywords.get("out") or [None] * len(results)
    results = tuple([_as_tensor(new) if out is None else out for new, out in zip(results, outs)])
    return results if isinstance(result, tuple) else results[0]


def _as_tensor(result: Any) -> Any:
    if isinstance(result, np.ndarray) and result.dtype in dtypes.BY_NUMPY:
        return from_numpy(result)
    return result
