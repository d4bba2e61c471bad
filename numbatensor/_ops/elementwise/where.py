"""`where`."""

from typing import Any, overload

from ..._core import dtypes
from ..._dispatch.elementwise import apply
from ..._scalar.table import WHERE
from ..._tensor.tensor import Tensor
from ..arguments import Operand, Tensors
from ..declaration import function, method


@overload
def where(condition: Tensor) -> Tensors: ...
@overload
def where(
    condition: Tensor, input: Operand, other: Operand, *, out: Tensor | None = None
) -> Tensor: ...
@function
def where(
    condition: Tensor, input: Tensor | Any = None, other: Tensor | Any = None, *, out: Any = None
) -> Any:
    """`input` where `condition` holds and `other` elsewhere, all three broadcast together.

    With the condition alone: the indices of its true elements, one tensor for each dimension.
    """
    if input is None and other is None and out is None:
        return condition.nonzero(as_tuple=True)
    of = condition._type.dtype
    if of is not dtypes.bool_ and of is not dtypes.uint8:
        raise RuntimeError(
            f"where expected condition to be a boolean tensor, but got {of}; use `condition != 0`"
        )
    return apply(WHERE, out, condition, input, other)


@method(name="where")
def where_method(self: Tensor, condition: Tensor, other: Operand) -> Tensor:
    """This tensor where `condition` holds, and `other` elsewhere."""
    return where(condition, self, other)
