"""A tensor that has a shape and a dtype, but no dense memory.

A public op is refused by name, in `__torch_function__`. But ops are not always asked, as within
another subclass's hook, and kernels check nothing. So the fields that lead to memory raise too.
"""

from typing import Any, NoReturn

from ..._core.arguments import Ints
from ..._core.layout import row_major, strided
from ..._core.tensor_types import TensorType
from ..._tensor.tensor import Tensor, allocate


def refuse_sparse(op: str = "") -> NoReturn:
    subject = f"{op}() is" if op else "this operation is"
    raise NotImplementedError(
        f"{subject} not implemented for sparse tensors, which can only be built, coalesced, summed "
        "and converted; call .to_dense() first"
    )


class _NoDenseType(TensorType):
    """Compiled code reads a tensor's slots directly, and finds its plans by the tensor type. There
    is none for this one, and planning raises."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        return super().__getattribute__(name) if name == "__class__" else refuse_sparse()


class WithoutMemory(Tensor):
    __slots__ = ("_element_type",)
    _element_type: TensorType

    def _take_shape(self, shape: Ints, ttype: TensorType) -> None:
        """Fill Tensor's own slots, with a window that repeats one element and so is harmless."""
        element = allocate(row_major(()), ttype)
        slots = vars(Tensor)
        slots["_storage"].__set__(self, element._storage)
        slots["_address"].__set__(self, element._address)
        slots["_type"].__set__(self, _NoDenseType(ttype.dtype, ttype.backend, ttype.siblings))
        self._layout = strided(shape, (0,) * len(shape))
        self._base = None
        self._element_type = ttype

    _type = property(lambda self: self._element_type)
    _storage = _address = property(lambda self: refuse_sparse())
