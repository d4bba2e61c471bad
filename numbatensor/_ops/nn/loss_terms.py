"""What every loss does before and after it computes its terms."""

from functools import reduce

from ..._core import dtypes
from ..._core.callers import warn
from ..._core.promotion import promote_types
from ..._dispatch.copying import cast
from ..._primitives.errors import UnsupportedDtype, refuse_float8
from ..._tensor.tensor import Tensor

REDUCTIONS = "none", "mean", "sum"
"""In the order of the numbers by which the functions at the top level know them."""


def reduction_of(name: str, averages: bool | None, reduces: bool | None, how: str) -> str:
    if averages is not None or reduces is not None:
        warn(f"{name}(): size_average and reduce are deprecated; use reduction")
        return "none" if reduces is False else "sum" if averages is False else "mean"
    if how not in REDUCTIONS:
        raise ValueError(f"{name}(): {how} is not a valid value for reduction")
    return how


def numbered_reduction(name: str, number: int) -> str:
    if not 0 <= number < len(REDUCTIONS):
        raise RuntimeError(f"{name}(): reduction must be 0, 1 or 2 for {REDUCTIONS}, got {number}")
    return REDUCTIONS[number]


def check_floats(name: str, *tensors: Tensor) -> None:
    for each in tensors:
        refuse_float8(name, each.dtype)
        if not each.dtype.is_floating_point:
            raise UnsupportedDtype(f"{name}(): expected floating-point tensors, got {each.dtype}")


def _dtype_of_loss(name: str, tensors: tuple[Tensor, ...]) -> dtypes.dtype:
    used = [each.dtype for each in tensors]
    refuse_float8(name, *used)
    of = reduce(promote_types, used)
    return of if of.is_floating_point or of.is_complex else dtypes.get_default_dtype()


def promoted(name: str, *tensors: Tensor) -> list[Tensor]:
    """Each tensor in the dtype of their loss, for one whose every step PyTorch rounds to that."""
    of = _dtype_of_loss(name, tensors)
    return [cast(each, of) for each in tensors]


def widened(name: str, *tensors: Tensor) -> tuple[dtypes.dtype, list[Tensor]]:
    """The dtype of these tensors' loss, and each of them in the `_opmath` of that."""
    of = _dtype_of_loss(name, tensors)
    return of, [cast(each, of._opmath) for each in tensors]


def combine_losses(losses: Tensor, how: str) -> Tensor:
    return losses if how == "none" else losses.sum() if how == "sum" else losses.mean()
