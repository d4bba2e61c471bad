"""A tensor as an argument of a user's `@njit` function, where it is an array on the same memory."""

from functools import cache
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, lower_cast, models, register_model, typeof_impl, unbox

from .._core import dtypes
from .._core.views import reverse_dims
from .._tensor.tensor import Tensor


class TensorArray(types.Array):
    """An array in all but how it is taken from its Python object."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.name: str = f"tensor {self.name}"

    def copy(self, *args: Any, **kwargs: Any) -> Any:
        """What is made from a tensor is a plain array."""
        return self.plain.copy(*args, **kwargs)

    @property
    def plain(self) -> Any:
        return types.Array(
            self.dtype, self.ndim, self.layout, not self.mutable, aligned=self.aligned
        )


register_model(TensorArray)(models.ArrayModel)


@lower_cast(TensorArray, TensorArray)
@lower_cast(TensorArray, types.Array)
@lower_cast(types.Array, TensorArray)
def _cast(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return value


@unbox(TensorArray)
def _unbox(ttype: TensorArray, tensor: Any, c: Any) -> Any:
    """By way of a NumPy view, which the compiled code keeps alive for as long as it needs."""
    array = c.pyapi.call_method(tensor, "numpy")
    value = cgutils.alloca_once(c.builder, c.context.get_value_type(ttype), zfill=True)
    failed = cgutils.alloca_once_value(c.builder, cgutils.true_bit)
    with c.builder.if_then(cgutils.is_not_null(c.builder, array)):
        unboxed = c.unbox(ttype.plain, array)
        c.pyapi.decref(array)
        c.builder.store(unboxed.value, value)
        c.builder.store(unboxed.is_error, failed)
    return NativeValue(c.builder.load(value), is_error=c.builder.load(failed))


@cache
def _array_type(of: dtypes.dtype, ndim: int, order: str, readonly: bool, aligned: bool) -> Any:
    if of._is_narrow:  # not a TypeError, which would escape from `hasattr`
        raise AttributeError(f"Numba has no {of}")
    return TensorArray(numba.from_dtype(of._numpy), ndim, order, readonly, aligned=aligned)


def type_of(tensor: Tensor) -> Any:
    layout, of = tensor._layout, tensor._type.dtype
    order = "C" if layout.is_contiguous else "F" if reverse_dims(layout).is_contiguous else "A"
    aligned = tensor._address % of._numpy.alignment == 0
    return _array_type(of, layout.ndim, order, not tensor._storage.writable, aligned)


@typeof_impl.register(Tensor)
def _type_or_refusal(tensor: Tensor, context: Any) -> Any:
    """Numba comes here when `_numba_type_` gave it nothing."""
    if tensor.is_cpu and (of := tensor.dtype)._is_narrow:
        raise TypeError(
            f"Numba has no {of}: pass tensor.float(), "
            f"or its bits as tensor.view(torch.uint{8 * of.itemsize})"
        )
    return type_of(tensor) if tensor.is_cpu else None
