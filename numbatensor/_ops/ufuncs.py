"""What NumPy's operators and ufuncs do when an operand is a tensor."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._core import dtypes
from .._dispatch.elementwise import as_operand
from .._dispatch.host import from_numpy, numpy
from .._tensor.tensor import Tensor
from . import arithmetic, binary, products

# These follow PyTorch's promotion, so that `np.sqrt(2) * tensor` keeps the tensor's dtype.
_OPERATORS: dict[np.ufunc, Callable[..., Tensor]] = {
    np.add: arithmetic.add,
    np.subtract: arithmetic.sub,
    np.multiply: arithmetic.mul,
    np.divide: lambda a, b: a / b if isinstance(a, Tensor) else arithmetic.reflected_div(b, a),
    np.floor_divide: binary.floor_divide,
    np.remainder: binary.remainder,
    np.power: binary.pow,
    np.bitwise_and: binary.bitwise_and,
    np.bitwise_or: binary.bitwise_or,
    np.bitwise_xor: binary.bitwise_xor,
    np.left_shift: binary.bitwise_left_shift,
    np.right_shift: binary.bitwise_right_shift,
    np.matmul: lambda a, b: products.matmul(as_operand(a), as_operand(b)),  # type: ignore[arg-type]
    np.equal: arithmetic.eq,
    np.not_equal: arithmetic.ne,
    np.less: arithmetic.lt,
    np.less_equal: arithmetic.le,
    np.greater: arithmetic.gt,
    np.greater_equal: arithmetic.ge,
}


def _as_arrays(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_as_arrays, value))
    return numpy(value) if isinstance(value, Tensor) else value


def array_ufunc(self: Tensor, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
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
